"""What the catalogue's formulas are written in. Each part is computed when first used."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from prososeg.extraction.durations import PhoneStatistics, Syllables, syllables
from prososeg.extraction.spans import Values
from prososeg.extraction.speech import Speech
from prososeg.extraction.tracks import FeatureSettings, Prosody, prosody

RECORDING_START, RECORDING_END = "<s>", "</s>"


def bare(text: str) -> str:
    """A word in lower case, without punctuation or Arabic vowel marks."""
    letters = unicodedata.normalize("NFKC", text.casefold())
    return "".join(
        c for c in letters if unicodedata.category(c)[0] in "LNM" and not "\u064b" <= c <= "\u0652"
    )


@dataclass(frozen=True)
class Measures:
    speech: Speech
    settings: FeatureSettings
    phones: PhoneStatistics

    @cached_property
    def prosody(self) -> Prosody:
        return prosody(self.speech, self.settings)

    @cached_property
    def syllables(self) -> Syllables:
        return syllables(self.speech, self.phones)

    @cached_property
    def pauses(self) -> Values:
        """The time after each word in which nobody speaks. The last word's runs to the end of the audio."""
        transcript, contours = self.speech.transcript, self.speech.contours
        following = np.append(transcript.starts[1:], contours.duration if contours else np.nan)
        return np.maximum(following - np.maximum.accumulate(transcript.ends), 0).round(6)

    @cached_property
    def turn_elapsed(self) -> Values:
        return self.speech.transcript.ends - self.speech.turn_starts

    @cached_property
    def _padded_words(self) -> NDArray[np.object_]:
        texts = self.speech.transcript.texts
        spellings = {text: bare(text) or "_" for text in set(texts)}
        return np.array([RECORDING_START, *map(spellings.get, texts), RECORDING_END], dtype=object)

    def word(self, offset: int) -> NDArray[np.object_]:
        """The bare previous (-1), current (0) or next (1) word."""
        return self._padded_words[1 + offset : 1 + offset + len(self.speech)]
