"""A model and the user's settings: from speech to sentences."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, pairwise
from typing import Any

from prososeg.audio import AudioSource
from prososeg.errors import ProsoSegError
from prososeg.extraction import Speech, load_speech
from prososeg.extraction.spans import Values
from prososeg.models import Model
from prososeg.segmentation.playing import played_spans
from prososeg.segmentation.punctuation import punctuated_pieces
from prososeg.segmentation.sentences import NO_LIMITS, LengthLimits, split
from prososeg.transcript import Segmentation, Sentence, Word
from prososeg.transcript.overlaps import queued, untangled


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise ProsoSegError(f"threshold must be from 0 to 1, not {threshold:g}")


def closed(probabilities: Values) -> list[float]:
    """A recording's last word always ends a sentence, so its probability is 1."""
    return [*probabilities[:-1].tolist(), 1.0]


@dataclass(frozen=True)
class Segmenter:
    model: Model
    threshold: float | None = None
    punctuate: bool = False
    limits: LengthLimits = NO_LIMITS
    untangle: bool = False

    def __post_init__(self) -> None:
        check_threshold(self.threshold)

    def load(self, audio: AudioSource | None, words: Any = None, **reading: Any) -> Speech:
        """Read a recording as the model's training data was read. `reading` is passed to `load_speech`."""
        return load_speech(audio, words, pitch_range=self.model.pitch_range, **reading)

    @property
    def cutoff(self) -> float:
        """The user's threshold, or else the model's."""
        return self.model.threshold if self.threshold is None else self.threshold

    def segment(self, speech: Speech) -> Segmentation:
        transcript = speech.transcript
        sentences = self._untangled(speech) if self.untangle else self._sentences(speech, [transcript.words])
        duration = speech.contours.duration if speech.contours else None
        played = played_spans(speech)
        return Segmentation(
            sentences, transcript.language, transcript.tiers, duration, played, transcript.is_from_whisper
        )

    def _untangled(self, speech: Speech) -> list[Sentence]:
        """The model hears the floor as if nobody talked over it, and reads the asides by themselves."""
        floor, asides = untangled(speech.transcript.words)
        if tuple(floor) == speech.transcript.words:
            return self._sentences(speech, [floor])
        turns = [list(turn) for _, turn in groupby(floor, key=lambda word: word.speaker)]
        sides = []
        for runs, contours in ((turns, speech.contours), (asides, None)):
            if words := tuple(queued(list(chain(*runs)))):
                pieces = self._sentences(Speech(replace(speech.transcript, words=words), contours), runs)
                sides.append(self._wholes(pieces))
        return list(chain.from_iterable(heapq.merge(*sides, key=lambda whole: whole[0].start)))

    def _wholes(self, pieces: Sequence[Sentence]) -> list[Sequence[Sentence]]:
        """Group the pieces into which a limit has cut each sentence."""
        least = min(self.cutoff, self.model.threshold)
        stops = [stop for stop, piece in enumerate(pieces, 1) if piece.confidence >= least]
        return [pieces[first:stop] for first, stop in pairwise([0, *stops])]

    def _sentences(self, speech: Speech, runs: Sequence[Sequence[Word]]) -> list[Sentence]:
        """Split each of `runs`, which together hold the words of `speech` with the times to give out."""
        prediction = self.model.predict(speech)
        sentences: list[Sentence] = []
        first = 0
        for run in runs:
            scored = zip(run, closed(prediction.probabilities[first : first + len(run)]), strict=True)
            words = [Word(*word[:5], probability, word.spaced) for word, probability in scored]
            for whole in self._wholes(split(words, self.cutoff, self.limits)):
                first += sum(len(piece.words) for piece in whole)
                if self.punctuate:
                    whole = punctuated_pieces(
                        whole, prediction.is_question(first - 1), speech.transcript.language
                    )
                sentences += whole
        return sentences
