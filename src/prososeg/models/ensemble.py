"""Decision stumps and the sum of their outputs: all that applying a boosted model needs."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from prososeg.odds import logistic

Column = NDArray[Any]
"""A feature's values: float32 with NaN for missing, or objects. Objects are strings or None in a
categorical feature, and tuples of tokens in a text feature."""
Columns = Mapping[str, Column]
Test = Literal["at_least", "equals", "contains"]


def question_for(column: Column) -> Test:
    """The test that a stump applies to this kind of column."""
    if column.dtype != object:
        return "at_least"
    return "contains" if isinstance(column[0], tuple) else "equals"


class Stump(NamedTuple):
    """One question about one feature, and half the log-odds that each answer adds."""

    feature: str
    test: Test
    value: float | str
    missing: float
    """The output for a missing number. A missing token counts as absent."""
    no: float
    yes: float

    def apply(self, column: Column) -> NDArray[np.float64]:
        if self.test == "at_least":
            threshold = np.float32(self.value)
            answers = (column >= threshold).view(np.uint8) * np.uint8(2) + (column < threshold)
            return np.array([self.missing, self.no, self.yes]).take(answers)
        if self.test == "equals":
            return np.where(column == np.array(self.value, dtype=object), self.yes, self.no)
        return np.array([self.yes if self.value in tokens else self.no for tokens in column])


def score(stumps: Iterable[Stump], columns: Columns, rows: int) -> NDArray[np.float64]:
    """The ensemble's score F for each row; uncalibrated, P(boundary) = 1 / (1 + exp(-2F))."""
    total = np.zeros(rows)
    for stump in stumps:
        total += stump.apply(columns[stump.feature])
    return total


class Classifier(NamedTuple):
    """Stumps, the line that turns their score into calibrated log-odds, and the decision threshold."""

    stumps: tuple[Stump, ...]
    slope: float = 2.0
    intercept: float = 0.0
    threshold: float = 0.5

    @property
    def features(self) -> list[str]:
        """The features that the stumps ask about, in order of first use."""
        return list(dict.fromkeys(stump.feature for stump in self.stumps))

    def probabilities(self, columns: Columns, rows: int) -> NDArray[np.float64]:
        return logistic(self.slope * score(self.stumps, columns, rows) + self.intercept)
