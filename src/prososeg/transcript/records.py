"""The records that every stage shares. Times are seconds from the start of the audio."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Seconds = float
Span = tuple[Seconds, Seconds]


class Word(NamedTuple):
    """One spoken word, spelled as its source spelled it, with any punctuation attached."""

    text: str
    start: Seconds
    end: Seconds
    speaker: str | None = None
    confidence: float | None = None
    """The recogniser's confidence in the word, from 0 to 1."""
    boundary_probability: float | None = None
    """The probability that a sentence ends after the word. Segmentation sets it, or a text's layout."""
    spaced: bool = False
    """Whether the source has a space before the word where the script needs none, as between Thai phrases."""


class Interval(NamedTuple):
    """A labelled stretch of time: a speaker's turn or an entry of a tier."""

    label: str
    start: Seconds
    end: Seconds


class Phone(NamedTuple):
    label: str
    start: Seconds
    end: Seconds
    speaker: str | None = None


@dataclass(frozen=True)
class Tier:
    """A tier of the source TextGrid. In a point tier every entry starts where it ends."""

    name: str
    entries: tuple[Interval, ...]
    is_points: bool = False
    domain: Span | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Transcript:
    """A recording's repaired words: starts never decrease, and no word ends before it starts."""

    words: tuple[Word, ...]
    phones: tuple[Phone, ...] = ()
    language: str | None = None
    """A lower-case ISO 639 code such as "en", where the source or the user gave one."""
    tiers: tuple[Tier, ...] = ()
    source: str = "words"
    """The name to use in messages."""
    has_sure_speakers: bool = False
    """Whether the words' speakers come from tiers or channels, and so are no recogniser's guesses."""
    is_from_whisper: bool = False
    """Whether the source's layout shows that, as where it gives no confidences."""

    @property
    def is_recognised(self) -> bool:
        """Whether the punctuation is a recogniser's guess, and not a writer's."""
        return self.is_from_whisper or any(word.confidence is not None for word in self.words)

    @cached_property
    def texts(self) -> list[str]:
        return [word.text for word in self.words]

    @cached_property
    def starts(self) -> NDArray[np.float64]:
        return np.array([word.start for word in self.words], dtype=np.float64)

    @cached_property
    def ends(self) -> NDArray[np.float64]:
        return np.array([word.end for word in self.words], dtype=np.float64)

    @cached_property
    def gaps(self) -> NDArray[np.float64]:
        """The time from each word's end to the next word's start; NaN after the last."""
        return np.maximum(np.append(self.starts[1:], np.nan) - self.ends, 0)


@dataclass(frozen=True)
class Sentence:
    """Consecutive words that form a sentence."""

    text: str
    start: Seconds
    end: Seconds
    speaker: str | None
    confidence: float
    """The probability that a sentence really ends where this one does."""
    words: Sequence[Word]


@dataclass(frozen=True)
class Segmentation:
    """A recording's sentences, in spoken order."""

    sentences: Sequence[Sentence]
    language: str | None = None
    tiers: tuple[Tier, ...] = ()
    """The tiers of the source TextGrid, for writing them back."""
    duration: Seconds | None = None
    """The length of the audio, where there was audio."""
    played: Sequence[tuple[Span, Span]] = field(default=(), repr=False)
    """For subtitles: a word's own start and end, and when a player sounds it, where those differ."""
    is_from_whisper: bool = field(default=False, repr=False)

    @property
    def words(self) -> list[Word]:
        return [word for sentence in self.sentences for word in sentence.words]
