"""95% intervals by the block bootstrap.

The unit that is resampled is a stretch of about a hundred words of one recording. Stretches keep
neighbouring errors together, and still give an interval for a language that has two recordings.
They do not cover the variation between speakers.
"""

import math
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from prososeg.metrics.counts import Counts

Blocks = Sequence[Counts]
"""The counts of each stretch. Join the lists of several recordings to pool them."""
Measure = Literal["precision", "recall", "f_measure", "nist_error"]

BLOCK_WORDS = 100
RESAMPLES = 2000


class Estimate(NamedTuple):
    """A figure with its 95% interval. The interval is NaN where there is only one stretch."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        if math.isnan(self.value):
            return "-"
        interval = "" if math.isnan(self.low) else f" ({self.low:.1f} to {self.high:.1f})"
        return f"{self.value:.1f}{interval}"


def count_blocks(truth: Set[int], found: Set[int]) -> list[Counts]:
    """Count one recording stretch by stretch; boundaries are positions in the reference's words.

    The stretches depend on the reference alone, so that two systems' counts can be paired.
    """
    last = max(truth, default=0) // BLOCK_WORDS

    def tally(positions: Iterable[int]) -> list[int]:
        blocks = np.minimum(np.fromiter(positions, np.int64) // BLOCK_WORDS, last)
        return np.bincount(blocks, minlength=last + 1).tolist()

    return list(map(Counts, tally(truth & found), tally(found - truth), tally(truth - found), strict=True))


def estimate(blocks: Blocks, measure: Measure = "nist_error") -> Estimate:
    """The pooled measure and its interval."""
    return _summarise(getattr(sum(blocks, Counts()), measure), _resample(blocks, measure), len(blocks))


def paired_difference(first: Blocks, second: Blocks) -> Estimate:
    """The first system's NIST error minus the second's, on the same stretches."""
    if len(first) != len(second):
        raise ValueError(f"cannot pair {len(first)} stretches with {len(second)}")
    value = sum(first, Counts()).nist_error - sum(second, Counts()).nist_error
    return _summarise(value, _resample(first, "nist_error") - _resample(second, "nist_error"), len(first))


def _resample(blocks: Blocks, measure: Measure) -> NDArray[np.float64]:
    return np.array([getattr(counts, measure) for counts in _draws(blocks)])


def _draws(blocks: Blocks) -> Iterator[Counts]:
    """Totals of resampled stretches. The fixed seed draws the same stretches for every system."""
    if not blocks:
        return
    table = np.array([(block.hits, block.false_alarms, block.misses) for block in blocks]).T.copy()
    random = np.random.default_rng(0)
    batch = 100  # bounds the memory on a large corpus
    for _ in range(RESAMPLES // batch):
        chosen = random.integers(len(blocks), size=(batch, len(blocks)))
        yield from map(Counts, *table[:, chosen].sum(axis=2).tolist(), strict=True)


def _summarise(value: float, samples: NDArray[np.float64], blocks: int) -> Estimate:
    defined = samples[~np.isnan(samples)]
    if blocks < 2 or not len(defined):
        return Estimate(value, math.nan, math.nan)
    low, high = np.percentile(defined, [2.5, 97.5])
    return Estimate(value, float(low), float(high))
