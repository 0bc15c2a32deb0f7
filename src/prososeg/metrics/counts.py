"""Additive counts of boundaries, and the paper's measures."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Counts:
    """How a hypothesis fares against a reference. Add counts up before taking a measure.

    Measures are in percent, and NaN where they are undefined.
    """

    hits: int = 0
    false_alarms: int = 0
    misses: int = 0

    @classmethod
    def of_labels(cls, truth: NDArray[np.bool_], found: NDArray[np.bool_]) -> Counts:
        hits = int(np.count_nonzero(truth & found))
        return cls(hits, int(np.count_nonzero(found)) - hits, int(np.count_nonzero(truth)) - hits)

    def __add__(self, other: Counts) -> Counts:
        return Counts(
            self.hits + other.hits, self.false_alarms + other.false_alarms, self.misses + other.misses
        )

    @property
    def boundaries(self) -> int:
        """The number of boundaries in the reference."""
        return self.hits + self.misses

    @property
    def errors(self) -> int:
        return self.false_alarms + self.misses

    @property
    def precision(self) -> float:
        return _percent(self.hits, self.hits + self.false_alarms)

    @property
    def recall(self) -> float:
        return _percent(self.hits, self.boundaries)

    @property
    def f_measure(self) -> float:
        return _percent(2 * self.hits, 2 * self.hits + self.errors)

    @property
    def nist_error(self) -> float:
        """Errors over reference boundaries: 100 for finding nothing, and worse is possible."""
        return _percent(self.errors, self.boundaries)


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else math.nan
