"""Statistics of a contour over spans of frames, and arrays shifted by a word."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from prososeg.jit import kernel

Values = NDArray[Any]
"""Numbers of any type, with NaN for missing."""


class Spans(NamedTuple):
    """Statistics of the known frames in each span; NaN where there are none."""

    max: Values
    min: Values
    mean: Values
    first: Values
    last: Values


def summarise(values: NDArray[np.float32], firsts: NDArray[np.int64], stops: NDArray[np.int64]) -> Spans:
    """Summarise `values[first:stop]` for each span. Spans may overlap or reach outside the contour."""
    table = np.empty((len(Spans._fields), len(firsts)))
    _summarise(values, firsts, stops, table)
    return Spans(table[0], table[1], table[2], table[3], table[4])  # quicker than unpacking


def shifted(values: NDArray[np.generic], by: int) -> Values:
    """Each word's value `by` words later (earlier if negative); NaN past the ends."""
    moved = np.full(len(values), np.nan)
    if by >= 0:
        moved[: max(len(values) - by, 0)] = values[by:]
    else:
        moved[-by:] = values[:by]
    return moved


def cover(
    firsts: NDArray[np.int64], stops: NDArray[np.int64], labels: NDArray[np.int64], size: int
) -> NDArray[np.int32]:
    """Label `size` frames from ordered spans; -1 outside them. Where spans overlap the later one wins."""
    stops = np.maximum(np.minimum(stops, np.append(firsts[1:], size)), firsts)
    edges = np.concatenate([[0], np.column_stack([firsts, stops]).ravel(), [size]])
    runs = np.full(2 * len(firsts) + 1, -1, np.int32)
    runs[1::2] = labels
    return np.repeat(runs, np.diff(edges))


@kernel
def _summarise(
    values: NDArray[np.float32],
    firsts: NDArray[np.int64],
    stops: NDArray[np.int64],
    table: NDArray[np.float64],
) -> None:
    for span in range(len(firsts)):
        known, total = 0, 0.0
        highest = lowest = first = last = values.dtype.type(0)
        for frame in range(firsts[span] if firsts[span] > 0 else 0, stops[span]):
            if frame >= len(values):
                break
            if values[frame] == values[frame]:
                last = values[frame]
                if known == 0:
                    highest = lowest = first = last
                highest = last if last > highest else highest
                lowest = last if last < lowest else lowest
                total += last
                known += 1
        if known:
            table[0, span], table[1, span], table[2, span] = highest, lowest, total / known
            table[3, span], table[4, span] = first, last
        else:
            for row in range(5):
                table[row, span] = np.nan
