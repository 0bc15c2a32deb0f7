"""Telling the unit of times that do not state it, by how long the words last."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from prososeg.inputs.fields import seconds
from prososeg.inputs.reading import UnusableError
from prososeg.transcript import Seconds
from prososeg.transcript.pieces import RawWord, is_silence

_HALLUCINATED = 10  # different words, which Whisper may stretch over silence or music
_LONGEST_LIVE: Seconds = 40.0  # Whisper may stretch a word over its whole window of 30 s


def in_seconds(words: Sequence[RawWord]) -> Sequence[RawWord]:
    """Convert milliseconds. Refuse frames and other units."""
    lengths = _lengths(words)
    typical = median(lengths) if lengths else 0
    if not lengths or 10 <= typical < 60:  # these may be a CTC model's spikes
        steps = [b - a for a, b in pairwise(w.start for w in _spoken(words) if w.start is not None) if b > a]
        least_ratio = 3 if len(steps) > 2 else 10
        if len(steps) >= (1 if lengths else 2) and median(steps) > least_ratio * typical:
            lengths, typical = steps, median(steps)
    if 60 <= typical <= 1500:
        return [word._replace(start=seconds(word.start, 1000), end=seconds(word.end, 1000)) for word in words]
    is_counted = typical >= 3 and all(length == round(length) for length in lengths)
    is_stretched = typical <= 1500 and len({word.text for word in words}) <= _HALLUCINATED
    if (is_counted or (typical >= 10 and not is_stretched)) and len(lengths) > 2:
        raise UnusableError(f"has words that last about {typical:g}; give times in seconds or milliseconds")
    return words


def refuse_milliseconds(words: Sequence[RawWord]) -> None:
    """For a stream, whose first words are too few to convert by."""
    if (lengths := _lengths(words)) and (typical := median(lengths)) >= _LONGEST_LIVE:
        raise UnusableError(f"has words that last about {typical:g}; give a stream its times in seconds")


def _spoken(words: Sequence[RawWord]) -> list[RawWord]:
    """Not the labels for silence or music, which may last minutes."""
    labels = {text for text in {word.text for word in words} if is_silence(text.strip())}
    return [word for word in words if word.text not in labels]


def _lengths(words: Sequence[RawWord]) -> list[float]:
    spans = ((word.start, word.end) for word in _spoken(words))
    return [end - start for start, end in spans if start is not None and end is not None and end > start]
