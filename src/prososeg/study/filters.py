"""The paper's four relevance filters, computed as Weka computes them, and their combined score."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from prososeg.cores import map_on_cores
from prososeg.models.ensemble import Column, Columns

Floats = NDArray[np.float64]
MEASURES = ("chi_squared", "information_gain", "gain_ratio", "symmetrical_uncertainty")


class Relevance(NamedTuple):
    """One feature's scores. Entropies are in bits."""

    feature: str
    rank: float
    """By combined score: 1 is the best, and ties share their mean rank."""
    combined: float
    """The sum of the four measures, each divided by its mean over the features."""
    chi_squared: float
    information_gain: float
    gain_ratio: float
    symmetrical_uncertainty: float


def rank_features(columns: Columns, labels: NDArray[np.bool_]) -> list[Relevance]:
    """Score every feature against the labels; the best comes first."""
    n_log_n = _x_log_x(np.arange(len(labels) + 1.0))
    positives = np.flatnonzero(labels)
    class_totals = np.array([len(labels) - len(positives), len(positives)])

    def measure(column: Column) -> list[float]:
        known = (
            _tabulate(column, labels) if column.dtype == object else _discretise(column, positives, n_log_n)
        )
        return _measures(known, class_totals)

    scores = np.array(list(map_on_cores(measure, list(columns.values()))))
    means = scores.mean(axis=0)
    combined = (scores / np.where(means > 0, means, 1)).sum(axis=1)
    ranks = (combined > combined[:, None]).sum(axis=1) + ((combined == combined[:, None]).sum(axis=1) + 1) / 2
    rows = np.column_stack([ranks, combined, scores]).tolist()
    return sorted(
        (Relevance(name, *row) for name, row in zip(columns, rows, strict=True)), key=lambda r: r.rank
    )


def _tabulate(column: Column, labels: NDArray[np.bool_]) -> Floats:
    """The value-by-class counts of a categorical feature's known values. A whole text is one value."""
    numbers: dict[object, int] = {None: 0, (): 0}
    codes = np.array([numbers.setdefault(entry, len(numbers)) for entry in column.tolist()])
    return np.bincount(2 * codes + labels, minlength=2 * len(numbers)).reshape(-1, 2)[2:].astype(np.float64)


def _discretise(column: Column, positives: NDArray[np.intp], n_log_n: Floats) -> Floats:
    """The bin-by-class counts of the known values, cut by Fayyad and Irani's MDL rule."""
    values, positive_values = np.sort(column), np.sort(column[positives])
    values = values[: np.searchsorted(values, np.float32("nan"))]
    positive_values = positive_values[: np.searchsorted(positive_values, np.float32("nan"))]
    if not len(values):
        return np.zeros((0, 2))

    # The best cut never falls between two values that only negatives take, so the others suffice.
    distinct, counts = np.unique(positive_values, return_counts=True)
    sides = np.column_stack([np.searchsorted(values, distinct), np.searchsorted(values, distinct, "right")])
    cumulative = np.cumsum(counts)
    below = np.concatenate([[0], sides.ravel(), [len(values)]])
    positives_below = np.concatenate(
        [[0], np.column_stack([cumulative - counts, cumulative]).ravel(), [len(positive_values)]]
    )
    below, first = np.unique(below, return_index=True)
    positives_below = positives_below[first]

    def information(total: NDArray[np.intp], positive: NDArray[np.intp]) -> Floats:
        """A set's size times its class entropy."""
        return n_log_n[total] - n_log_n[positive] - n_log_n[total - positive]

    edges = [0, len(below) - 1]
    pending = [(0, len(below) - 1)]
    while pending:
        start, end = pending.pop()
        if end - start < 2:
            continue
        left, left_positive = (
            below[start + 1 : end] - below[start],
            positives_below[start + 1 : end] - positives_below[start],
        )
        total, positive = below[end] - below[start], positives_below[end] - positives_below[start]
        best = int(
            np.argmin(information(left, left_positive) + information(total - left, positive - left_positive))
        )
        sizes = np.array([total, left[best], total - left[best]])
        hits = np.array([positive, left_positive[best], positive - left_positive[best]])
        inside = values[below[start] : below[end]]
        candidates = np.count_nonzero(inside[1:] != inside[:-1])
        if _worth_cutting(
            sizes, information(sizes, hits), 1 + ((hits > 0) & (hits < sizes)), int(candidates)
        ):
            cut = start + 1 + best
            edges.append(cut)
            pending += [(start, cut), (cut, end)]
    edges.sort()
    totals, hits = np.diff(below[edges]), np.diff(positives_below[edges])
    return np.column_stack([totals - hits, hits]).astype(np.float64)


def _worth_cutting(
    sizes: NDArray[np.intp], information: Floats, classes: NDArray[np.intp], candidates: int
) -> bool:
    """The MDL test. Each array describes the whole set, then its two halves."""
    whole_minus_halves = np.array([1, -1, -1])
    gain = information @ whole_minus_halves
    cost = (
        math.log2(candidates * (3 ** classes[0] - 2)) - (classes * information / sizes) @ whole_minus_halves
    )
    return bool(gain > 0 and gain > cost)


def _measures(known: Floats, class_totals: NDArray[np.intp]) -> list[float]:
    if len(known) < 2:
        return [0.0] * len(MEASURES)
    # Missing examples are spread over the bins in proportion, so being missing earns no credit.
    shares = known.sum(axis=1, keepdims=True) / known.sum()
    joint = (known + shares * (class_totals - known.sum(axis=0))) / class_totals.sum()
    by_value, by_class = joint.sum(axis=1), joint.sum(axis=0)
    feature_entropy, class_entropy = -_x_log_x(by_value).sum(), -_x_log_x(by_class).sum()
    gain = max(0.0, feature_entropy + class_entropy + _x_log_x(joint).sum())
    expected = np.outer(by_value, by_class)
    chi_squared = class_totals.sum() * ((joint - expected) ** 2 / np.where(expected > 0, expected, 1)).sum()
    return [chi_squared, gain, gain / feature_entropy, 2 * gain / (class_entropy + feature_entropy)]


def _x_log_x(x: Floats) -> Floats:
    return x * np.log2(np.where(x > 0, x, 1))
