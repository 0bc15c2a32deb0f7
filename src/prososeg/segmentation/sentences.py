"""Sentences from words that carry boundary probabilities."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from prososeg.errors import ProsoSegError
from prososeg.segmentation.boundaries import bonds, probabilities_of, times_of
from prososeg.segmentation.search import Extent, Minimum, best_pieces, cut_gains
from prososeg.transcript import Seconds, Sentence, Word
from prososeg.transcript.text import text_of


def require_positive(**limits: float | None) -> None:
    """Raise unless every limit that is set is above zero."""
    for name, limit in limits.items():
        if limit is not None and not limit > 0:
            raise ProsoSegError(f"{name.replace('_', '-')} must be above 0, not {limit}")


@dataclass(frozen=True)
class LengthLimits:
    """Bounds on a sentence's length. The maxima win where the minimum cannot be met with them."""

    min_words: int | None = None
    max_words: int | None = None
    max_seconds: Seconds | None = None

    def __post_init__(self) -> None:
        require_positive(min_words=self.min_words, max_words=self.max_words, max_seconds=self.max_seconds)
        if self.min_words and self.max_words and self.min_words > self.max_words:
            raise ProsoSegError(f"min-words ({self.min_words}) is above max-words ({self.max_words})")


NO_LIMITS = LengthLimits()


def split(words: Sequence[Word], threshold: float, limits: LengthLimits = NO_LIMITS) -> list[Sentence]:
    """End a sentence wherever the boundary probability reaches `threshold`, as far as `limits` allow.

    A sentence that is too long is cut at its likeliest inner boundaries; one that is too short is
    joined to a neighbour across the less likely of its two boundaries.
    """
    counts = Extent.of_count(len(words))
    earliest = []
    if limits.max_words:
        earliest.append(counts.earliest_firsts(limits.max_words))
    if limits.max_seconds:
        earliest.append(times_of(words).earliest_firsts(limits.max_seconds))
    minimum = Minimum(counts, limits.min_words) if limits.min_words else None
    gains = cut_gains(probabilities_of(words), threshold)
    if earliest:
        gains -= bonds(words) * (gains < 0)
    pieces = best_pieces(gains, earliest, minimum)
    return [sentence_of(words[piece]) for piece in pieces]


def sentence_of(words: Sequence[Word]) -> Sentence:
    """Make one sentence of `words`. Its speaker is the one who says most of them."""
    speakers = Counter(word.speaker for word in words if word.speaker is not None)
    return Sentence(
        text=text_of(words),
        start=words[0].start,
        end=max(word.end for word in words),
        speaker=speakers.most_common(1)[0][0] if speakers else None,
        confidence=float(words[-1].boundary_probability or 0.0),
        words=tuple(words),
    )
