"""Applying boosted decision trees. Growing them takes LightGBM; applying them does not."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain

import msgspec
import numpy as np
from numpy.typing import NDArray

from prososeg.cores import map_on_cores
from prososeg.jit import kernel

_ROWS_AT_ONCE = 256  # they stay in the processor's cache while each tree in turn judges them


class Tree(msgspec.Struct, array_like=True):
    """Nodes in any order that puts the root first and a node's two children side by side after it."""

    columns: list[int]
    """The column that a node tests; -1 at a leaf."""
    thresholds: list[float]
    """A value above the threshold goes to the second child."""
    missing: list[int]
    """The child, 0 or 1, that a missing value goes to."""
    children: list[int]
    """The first child."""
    values: list[float]
    """The mean log-odds under each node."""


class Forest(msgspec.Struct, dict=True):
    names: list[str]
    trees: list[Tree]
    base: dict[str, float] = {}
    """The trees correct the sum of these columns, each times its weight. None of them is ever missing."""

    def __post_init__(self) -> None:
        if not self.base.keys() <= set(self.names):
            raise ValueError("the trees' base is not among their columns")
        columns, _, missing, children, _, roots = self._nodes
        sizes = np.diff(roots, append=len(columns))
        in_order = (children > np.arange(len(columns))) & (children + 1 < np.repeat(roots + sizes, sizes))
        if not np.all(
            (columns < 0) | (in_order & (columns < len(self.names)) & (missing >= 0) & (missing <= 1))
        ):
            raise ValueError("a tree points outside itself")

    @cached_property
    def _nodes(self) -> tuple[NDArray, NDArray, NDArray, NDArray, NDArray, NDArray]:
        sizes = [len(tree.columns) for tree in self.trees]
        roots = np.cumsum([0, *sizes[:-1]])
        fields = zip(*map(msgspec.structs.astuple, self.trees), strict=True)
        nodes = np.array([np.fromiter(chain.from_iterable(field), np.float64) for field in fields])
        columns, missing, children = nodes[[0, 2, 3]].astype(np.int32)
        return (
            columns,
            nodes[1].astype(np.float32),
            missing,
            children + np.repeat(roots, sizes),
            nodes[4],
            roots,
        )

    def table(self, columns: Mapping[str, NDArray]) -> NDArray[np.float32]:
        """Arrange named columns as the trees expect them. A column that is not there is missing."""
        absent = np.full(len(next(iter(columns.values()))), np.nan, np.float32)
        return np.array([columns.get(name, absent) for name in self.names], np.float32).T.copy()

    def contributions(self, table: NDArray[np.float32], groups: Sequence[int]) -> NDArray[np.float64]:
        """What each group of columns adds to each row's log-odds, shape (rows, groups)."""
        totals = np.zeros((len(table), max(groups) + 1))
        for name, weight in self.base.items():
            column = self.names.index(name)
            totals[:, groups[column]] += weight * table[:, column].astype(np.float64)
        numbers = np.array(groups)
        blocks = [slice(first, first + _ROWS_AT_ONCE) for first in range(0, len(table), _ROWS_AT_ONCE)]

        def judge(block: slice) -> None:
            rows, nodes = np.empty((2, _ROWS_AT_ONCE), np.int64)
            _descend(table[block], numbers, *self._nodes, rows, nodes, totals[block])

        list(map_on_cores(judge, blocks))
        return totals

    @property
    def constant(self) -> float:
        """The log-odds that the contributions add to."""
        *_, values, roots = self._nodes
        return float(values[roots].sum())

    def log_odds(self, table: NDArray[np.float32]) -> NDArray[np.float64]:
        return self.contributions(table, [0] * len(self.names))[:, 0] + self.constant


@kernel
def _descend(
    table: NDArray[np.float32],
    groups: NDArray[np.int64],
    columns: NDArray[np.int32],
    thresholds: NDArray[np.float32],
    missing: NDArray[np.int32],
    children: NDArray[np.int64],
    values: NDArray[np.float64],
    roots: NDArray[np.int64],
    rows: NDArray[np.int64],
    nodes: NDArray[np.int64],
    totals: NDArray[np.float64],
) -> None:
    """All the rows go down a tree a step at a time, so that no branch waits on a row's own test."""
    for root in roots:
        count = len(table) if columns[root] >= 0 else 0
        for row in range(count):
            rows[row], nodes[row] = row, root
        while count:
            going_on = 0
            for place in range(count):
                row, node = rows[place], nodes[place]
                value = table[row, columns[node]]
                child = children[node] + (value > thresholds[node]) + (value != value) * missing[node]
                totals[row, groups[columns[node]]] += values[child] - values[node]
                rows[going_on], nodes[going_on] = row, child
                going_on += columns[child] >= 0
            count = going_on
