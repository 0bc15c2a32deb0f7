"""Turning features into small integers, once, for any number of trainings on subsets of them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from prososeg.cores import map_on_cores
from prososeg.jit import kernel
from prososeg.models.ensemble import Column, Columns, Test, question_for

MAX_BINS = 255
_LOWEST = np.finfo(np.float32).min
_NARROW_CODES = 256

# A feature's record in `Binned.layout`.
LAYOUT = np.dtype(
    [
        ("ordered", np.bool_),  # continuous
        ("wide", np.bool_),  # which matrix holds its codes
        ("first_row", np.int64),
        ("end_row", np.int64),  # a text feature has a matrix row for each token of its longest text
        ("offset", np.int64),  # where its codes start in a histogram of all features
        ("size", np.int64),  # how many codes it has
    ],
    align=True,
)


class _Coded(NamedTuple):
    test: Test
    values: Column
    codes: NDArray[np.unsignedinteger]


@dataclass(frozen=True)
class Binned:
    """Training examples as codes, the negative examples first.

    Code 0 is a missing value. Code c > 0 stands for `values[feature][c - 1]`: a token, or the
    inclusive lower edge of a bin.
    """

    names: list[str]
    tests: list[Test]
    values: list[Column]
    layout: NDArray[np.void]
    narrow: NDArray[np.uint8]
    wide: NDArray[np.uint32]
    counts: NDArray[np.float64]
    """For each class, how many examples have each code."""
    negatives: int

    def varies(self, name: str) -> bool:
        """Whether the feature tells any two examples apart."""
        offset, size = self.layout[["offset", "size"]][self.names.index(name)].tolist()
        return bool(np.count_nonzero(self.counts[:, offset : offset + size].sum(axis=0)) > 1)


def bin_columns(columns: Columns, labels: NDArray[np.bool_], max_bins: int | None = MAX_BINS) -> Binned:
    """Code `columns`. With `max_bins` None every midpoint is a candidate threshold, as in BoosTexter."""
    order = np.argsort(labels, kind="stable")
    negatives = len(labels) - int(np.count_nonzero(labels))

    def code(column: Column) -> tuple[_Coded, NDArray[np.int64]]:
        test, values, codes = (
            _code_tokens(column) if column.dtype == object else _code_numbers(column, max_bins)
        )
        codes = codes.take(order, axis=1)
        classes = np.split(codes, [negatives], axis=1)
        counts = [np.bincount(part.ravel(), minlength=len(values) + 1) for part in classes]
        return _Coded(test, values, codes), np.array(counts)

    features, counts = zip(*map_on_cores(code, list(columns.values())), strict=True)

    layout = np.zeros(len(features), LAYOUT)
    matrices: tuple[list[Column], list[Column]] = [], []
    offset = 0
    for index, feature in enumerate(features):
        size = len(feature.values) + 1
        wide = size > _NARROW_CODES
        first_row = len(matrices[wide])
        matrices[wide].extend(feature.codes)
        layout[index] = (feature.test == "at_least", wide, first_row, len(matrices[wide]), offset, size)
        offset += size
    return Binned(
        names=list(columns),
        tests=[feature.test for feature in features],
        values=[feature.values for feature in features],
        layout=layout,
        narrow=np.array(matrices[0], np.uint8).reshape(-1, len(labels)),
        wide=np.array(matrices[1], np.uint32).reshape(-1, len(labels)),
        counts=np.concatenate(counts, axis=1).astype(np.float64),
        negatives=negatives,
    )


def lower_edges(column: Column, max_bins: int | None) -> NDArray[np.float32]:
    """The lowest float, then midpoints between distinct values: all, or enough for equally full bins."""
    distinct, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    if max_bins is None or len(distinct) <= max_bins:
        above = np.arange(1, len(distinct))
    else:
        # A very common value, such as a pause of zero, takes up one bin's share and no more.
        mass = np.cumsum(np.minimum(counts, -(-counts.sum() // max_bins)))
        above = np.unique(np.searchsorted(mass, np.arange(1, max_bins) * (mass[-1] / max_bins)) + 1)
        above = above[above < len(distinct)]
    low, high = distinct[above - 1], distinct[above]
    middle = ((low.astype(np.float64) + high) / 2).astype(np.float32)
    return np.concatenate([[_LOWEST], np.where(middle > low, middle, high)], dtype=np.float32)


def _code_numbers(column: Column, max_bins: int | None) -> _Coded:
    column = np.array(column, np.float32)
    edges = lower_edges(column, max_bins)
    padded = np.full(1 << len(edges).bit_length(), np.nan, np.float32)
    padded[1 : len(edges) + 1] = edges
    codes = np.zeros(len(column), np.uint32)
    _search(padded, column, codes)
    return _Coded("at_least", edges, codes.astype(np.min_scalar_type(len(edges)))[np.newaxis])


@kernel
def _search(edges: NDArray[np.float32], column: NDArray[np.float32], codes: NDArray[np.uint32]) -> None:
    """Binary search without branches, a bit of every code at a time. NaN compares false and gets 0."""
    step = len(edges) // 2
    while step:
        bit = np.uint32(step)
        for row in range(len(column)):
            codes[row] += bit * np.uint32(column[row] >= edges[codes[row] + bit])
        step //= 2


def _code_tokens(column: Column) -> _Coded:
    """Number the tokens in order of first appearance, which is the order in which ties are broken."""
    entries = column.tolist()
    numbers: dict[str | None, int] = {None: 0}
    test = question_for(column)
    if test == "equals":
        codes = np.array([[numbers.setdefault(entry, len(numbers)) for entry in entries]], np.uint32)
    else:
        texts = [dict.fromkeys(entry) for entry in entries]
        codes = np.zeros((max(1, *map(len, texts)), len(texts)), np.uint32)
        for row, text in enumerate(texts):
            codes[: len(text), row] = [numbers.setdefault(token, len(numbers)) for token in text]
    # A feature that is always missing still needs a question: one that no example says yes to.
    return _Coded(test, np.array(list(numbers)[1:] or [""], dtype=object), codes)
