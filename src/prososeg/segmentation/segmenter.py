"""A model and the user's settings: from speech to sentences."""

from dataclasses import dataclass
from typing import Any

from prososeg.audio import AudioSource
from prososeg.errors import ProsoSegError
from prososeg.extraction import Speech, load_speech
from prososeg.extraction.spans import Values
from prososeg.models import Model
from prososeg.segmentation.playing import played_spans
from prososeg.segmentation.punctuation import punctuated
from prososeg.segmentation.sentences import NO_LIMITS, LengthLimits, split
from prososeg.transcript import Segmentation, Word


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

    def __post_init__(self) -> None:
        check_threshold(self.threshold)

    def load(self, audio: AudioSource | None, words: Any = None, **reading: Any) -> Speech:
        """Read a recording as the model's training data was read. `reading` is passed to `load_speech`."""
        return load_speech(audio, words, pitch_range=self.model.pitch_range, **reading)

    def segment(self, speech: Speech) -> Segmentation:
        transcript, prediction = speech.transcript, self.model.predict(speech)
        scored = zip(transcript.words, closed(prediction.probabilities), strict=True)
        words = [Word(*word[:5], probability, word.spaced) for word, probability in scored]
        sentences = split(
            words, self.model.threshold if self.threshold is None else self.threshold, self.limits
        )
        if self.punctuate:
            last = -1
            for index, sentence in enumerate(sentences):
                last += len(sentence.words)
                sentences[index] = punctuated(sentence, prediction.is_question(last), transcript.language)
        duration = speech.contours.duration if speech.contours else None
        return Segmentation(sentences, transcript.language, transcript.tiers, duration, played_spans(speech))
