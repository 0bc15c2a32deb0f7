"""A recording made ready for measuring: its words, their speakers and its contours."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from prososeg.audio import FRAME_STEP, Contours
from prososeg.errors import InputError
from prososeg.extraction.edges import Edges, find_edges
from prososeg.extraction.fitting import fit_to_audio
from prososeg.speakers import assign_speakers
from prososeg.transcript import Interval, Transcript


@dataclass(frozen=True)
class Speech:
    """Words with their speakers assigned, and the contours of their audio if there is any."""

    transcript: Transcript
    contours: Contours | None

    def __len__(self) -> int:
        return len(self.transcript.words)

    @cached_property
    def edges(self) -> Edges:
        return find_edges(self.transcript, self.contours.silences if self.contours else None)

    @cached_property
    def speakers(self) -> NDArray[np.int64]:
        """Each word's speaker, numbered from 0 in order of appearance."""
        numbers: dict[str | None, int] = {}
        return np.array([numbers.setdefault(word.speaker, len(numbers)) for word in self.transcript.words])

    @cached_property
    def turn_changes(self) -> NDArray[np.bool_]:
        """Whether another speaker says the next word."""
        return np.append(self.speakers[1:] != self.speakers[:-1], False)

    @cached_property
    def turns(self) -> NDArray[np.int64]:
        """Each word's turn, numbered from 0."""
        return np.cumsum(self.turn_changes) - self.turn_changes

    @cached_property
    def turn_starts(self) -> NDArray[np.float64]:
        """When each word's turn starts."""
        return self.transcript.starts[self._turn_firsts][self.turns]

    @cached_property
    def turn_ends(self) -> NDArray[np.float64]:
        """When each word's turn ends."""
        return np.maximum.reduceat(self.transcript.ends, self._turn_firsts)[self.turns]

    @property
    def _turn_firsts(self) -> NDArray[np.int64]:
        return np.append(0, np.flatnonzero(self.turn_changes) + 1)

    def frames(self, times: NDArray[np.float64]) -> NDArray[np.int64]:
        """The first frame at or after each time, kept within the audio."""
        count = len(self.contours.pitch) if self.contours else 0
        return np.minimum(np.maximum(np.ceil(times / FRAME_STEP - 1e-6), 0), count).astype(np.int64)


def prepare_speech(
    transcript: Transcript,
    contours: Contours | None,
    *,
    turns: Sequence[Interval] | None = None,
    num_speakers: int | None = None,
    assign: Callable[..., Transcript] = assign_speakers,
) -> Speech:
    """Check that the words can belong to the audio, and give them their speakers by `assign`."""
    if not transcript.words:
        raise InputError(transcript.source, "holds no words")
    if contours:
        transcript = fit_to_audio(transcript, contours, turns)
    return Speech(assign(transcript, contours, turns=turns, num_speakers=num_speakers), contours)
