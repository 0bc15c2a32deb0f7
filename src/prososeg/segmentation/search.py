"""The one constrained search: where to cut a run of words into sentences, cues or clips.

A piece is the words `first` to `stop - 1`. Each cut has a gain, positive where a cut is wanted.
The search finds the pieces with the greatest total gain among those that respect the limits.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from prososeg.odds import log_odds

_TOLERANCE = 1e-9

OVERRIDING = 1e4
"""A gain or cost that outweighs anything that probabilities can say about a few cuts."""


@dataclass(frozen=True)
class Extent:
    """A way to size a piece, `ends[stop - 1] - starts[first]`. Neither array ever decreases."""

    starts: NDArray[np.float64]
    ends: NDArray[np.float64]

    @classmethod
    def of_count(cls, count: int) -> Extent:
        """Size as the number of words."""
        places = np.arange(count, dtype=np.float64)
        return cls(places, places + 1)

    @classmethod
    def of_times(cls, starts: ArrayLike, ends: ArrayLike) -> Extent:
        """Size as seconds, for words that may overlap."""
        earliest = np.minimum.accumulate(np.asarray(starts, np.float64)[::-1])[::-1]
        return cls(earliest, np.maximum.accumulate(np.asarray(ends, np.float64)))

    def earliest_firsts(self, maximum: float) -> NDArray[np.intp]:
        """For each last word, the earliest first word that keeps the piece within `maximum`."""
        return np.searchsorted(self.starts, self.ends - maximum - _TOLERANCE, side="left")

    def latest_firsts(self, minimum: float) -> NDArray[np.intp]:
        """For each last word, the latest first word that makes the piece reach `minimum`, or -1."""
        return np.searchsorted(self.starts, self.ends - minimum + _TOLERANCE, side="right") - 1


@dataclass(frozen=True)
class Minimum:
    """A size below which a piece costs up to `cost`: half for being short, half by how short it is."""

    extent: Extent
    size: float
    cost: float = OVERRIDING


def cut_gains(probabilities: ArrayLike, threshold: float) -> NDArray[np.float64]:
    """The gain of a cut after each word: positive exactly where its probability reaches `threshold`."""
    margins = np.abs(log_odds(probabilities) - log_odds(threshold)) + 1e-6
    return np.where(np.asarray(probabilities, np.float64) >= threshold, margins, -margins)


def firsts_after(barriers: NDArray[np.bool_]) -> NDArray[np.intp]:
    """For each last word, the earliest first word if a cut must follow every word marked in `barriers`."""
    firsts = np.zeros(len(barriers), dtype=np.intp)
    firsts[1:] = np.where(barriers[:-1], np.arange(1, len(barriers)), 0)
    return np.maximum.accumulate(firsts)


def best_pieces(
    gains: NDArray[np.float64], earliest: Sequence[NDArray[np.intp]] = (), minimum: Minimum | None = None
) -> list[slice]:
    """Cut words into the pieces with the greatest total gain.

    Parameters
    ----------
    gains
        The gain of cutting after each word. The last word always ends a piece.
    earliest
        Hard limits. Each gives, for every last word, the earliest word at which its piece may start,
        and never decreases. A single word is always allowed, so a solution exists.
    minimum
        A soft limit, which gives way to the hard ones.

    Returns
    -------
    Consecutive slices that cover all the words. The time taken is linear in their number.
    """
    count = len(gains)
    places = np.arange(count)
    lows = np.minimum(np.max([np.zeros_like(places), *earliest], axis=0), places).tolist()
    minimum = minimum or Minimum(Extent(np.zeros(count), np.zeros(count)), 0.0)
    highs = np.minimum(minimum.extent.latest_firsts(minimum.size), places).tolist()
    starts, ends = minimum.extent.starts.tolist(), minimum.extent.ends.tolist()

    totals = [0.0]  # totals[stop]: the best total for the first `stop` words
    firsts = []  # firsts[stop - 1]: where the last piece of that solution starts
    window: deque[int] = deque()  # first words that make a piece of a good size, best total first
    admitted = 0
    for last, (gain, low, high) in enumerate(zip(gains.tolist(), lows, highs, strict=True)):
        while admitted <= high:
            while window and totals[window[-1]] <= totals[admitted]:
                window.pop()
            window.append(admitted)
            admitted += 1
        while window and window[0] < low:
            window.popleft()
        best_first, best_total = (window[0], totals[window[0]]) if window else (last, -np.inf)
        for first in range(max(low, high + 1), last + 1):
            total = totals[first] - minimum.cost * (1 - (ends[last] - starts[first]) / (2 * minimum.size))
            if total > best_total:
                best_first, best_total = first, total
        totals.append(best_total + gain)
        firsts.append(best_first)

    pieces = []
    stop = count
    while stop:
        pieces.append(slice(firsts[stop - 1], stop))
        stop = firsts[stop - 1]
    return pieces[::-1]
