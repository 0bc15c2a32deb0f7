"""Reasons to listen to a clip before trusting it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from prososeg.audio import FRAME_STEP
from prososeg.audio.silence import runs
from prososeg.extraction import Speech
from prososeg.extraction.spans import Values
from prososeg.outputs.cuts import Cuts
from prososeg.outputs.limits import ClipLimits
from prososeg.transcript import Seconds, Word
from prososeg.transcript.repair import ROUNDING, likely_length

SHORTEST_CLIP: Seconds = 0.05
_SPEECH_LOUDNESS = 0.6
_NO_PAUSE_LOUDNESS = 0.4
_LOST_SPEECH = 0.15  # seconds of speech between two clips, or before a first word, that are worth a look
_WORDLESS_SPEECH = 0.6  # the same between two words of a clip, where recognisers' early ends leave some
_LEAST_HEARD = 0.1  # of a word's likely length
_SURE = 0.6


@dataclass(frozen=True)
class Doubt:
    """A reason to listen to a clip. `edge` is "start", "end" or "whole"."""

    edge: str
    reason: str


class Audit:
    """Finds the doubts about any clip of one recording."""

    def __init__(
        self,
        speech: Speech,
        words: Sequence[Word],
        at_sentence_end: NDArray[np.bool_],
        at_turn_end: NDArray[np.bool_],
        cuts: Cuts,
        limits: ClipLimits,
    ) -> None:
        self._words, self._cuts, self._limits = words, cuts, limits
        self._at_sentence_end, self._at_turn_end = at_sentence_end, at_turn_end
        self._wordless, self._unheard = _mismatches(speech, cuts)
        self._overlapped = _overlapped(speech)

    def doubts(self, piece: slice, start: Seconds, end: Seconds) -> Iterator[Doubt]:
        """For the clip that holds the words of `piece`, and runs from `start` to `end`."""
        yield from (Doubt("whole", reason) for reason in _length_doubts(end - start, self._limits))
        if _speech_between(self._cuts, start, self._words[piece.start].start) >= _LOST_SPEECH:
            yield Doubt("start", "speech or loud noise comes before its first word")
        if self._wordless[piece][:-1].any():
            yield Doubt("whole", "speech or loud noise inside it has no words in the text")
        if self._unheard[piece].any():
            yield Doubt("whole", "some words of its text lie in silence, or have no time to be said")
        if self._overlapped[piece].any():
            yield Doubt("whole", "another speaker talks at the same time")
        for edge, time, before in (("start", start, piece.start - 1), ("end", end, piece.stop - 1)):
            yield from (Doubt(edge, reason) for reason in self._cut_doubts(time, before))

    def _cut_doubts(self, time: Seconds, before: int) -> Iterator[str]:
        """For a cut at `time`, after the word numbered `before`."""
        cuts = self._cuts
        if cuts.loudness_at(np.array(time)) > _NO_PAUSE_LOUDNESS:
            yield "no pause to cut in"
        if not 0 <= before < len(self._words) - 1:
            return
        probability = self._words[before].boundary_probability or 0.0
        if not self._at_sentence_end[before]:
            cause = "at a change of speaker" if self._at_turn_end[before] else "to keep the limits on length"
            yield f"cut inside a sentence, {cause}"
        elif probability < _SURE:
            yield f"unsure sentence boundary (probability {probability:.2f})"
        if _speech_between(cuts, cuts.ends[before], cuts.starts[before + 1]) >= _LOST_SPEECH:
            yield "speech or loud noise beside this cut is in no clip"


def _mismatches(speech: Speech, cuts: Cuts) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """The words that are followed by speech without words, and those in a run of words without speech."""
    transcript = speech.transcript

    def seconds_above(loudness: float, starts: Values, ends: Values) -> Values:
        totals = np.append(0, np.cumsum(cuts.loudness > loudness)) * FRAME_STEP
        return totals[speech.frames(ends)] - totals[speech.frames(starts)]

    gaps = np.maximum.accumulate(transcript.ends), np.append(transcript.starts[1:], 0)
    heard = seconds_above(_NO_PAUSE_LOUDNESS, transcript.starts, transcript.ends)
    unheard = heard < _LEAST_HEARD * np.array(list(map(likely_length, transcript.texts)))
    firsts, stops = runs(unheard)
    unheard[firsts[stops - firsts == 1]] = False  # a lone word is mostly just mistimed
    return seconds_above(_SPEECH_LOUDNESS, *gaps) >= _WORDLESS_SPEECH, unheard


def _overlapped(speech: Speech) -> NDArray[np.bool_]:
    """The words that share their time with another. Repair has parted those of one speaker."""
    starts, ends = speech.transcript.starts, speech.transcript.ends
    earlier_ends = np.append(0, np.maximum.accumulate(ends)[:-1])
    return (starts < earlier_ends - ROUNDING) | (ends > np.append(starts[1:], np.inf) + ROUNDING)


def _length_doubts(seconds: Seconds, limits: ClipLimits) -> Iterator[str]:
    if seconds < SHORTEST_CLIP:
        yield "almost no sound: its words share their time with others, or lie past the end of the audio"
    elif seconds < limits.min_seconds - 1e-6:
        yield f"only {seconds:.2f} s long, and no neighbour of the same speaker has room for it"
    elif seconds > limits.max_seconds + 1e-6:
        yield f"{seconds:.2f} s long, but a single word"


def _speech_between(cuts: Cuts, start: Seconds, end: Seconds) -> Seconds:
    """How much of this time is as loud as speech."""
    loudness = cuts.loudness[round(start / FRAME_STEP) : round(end / FRAME_STEP)]
    return np.count_nonzero(loudness > _SPEECH_LOUDNESS) * FRAME_STEP
