"""Comparing a word with those around it."""

import numpy as np
from numpy.typing import NDArray

from prososeg.extraction.spans import Values
from prososeg.jit import kernel

REACH = 150
"""Words to each side from which a speaker's habits are learnt."""


def local_sum(values: Values, before: int, after: int) -> Values:
    """The sum over each word, `before` words before it and `after` words after."""
    totals = np.zeros(before + 1 + len(values) + after)
    totals[before + 1 : before + 1 + len(values)] = values
    totals = totals.cumsum()
    return totals[before + after + 1 :] - totals[: len(values)]


def usual(
    values: Values, weights: Values | float, prior: float, strength: float, reach: int = REACH
) -> Values:
    """The weighted mean over the other words nearby. It starts from `prior`, which has weight `strength`."""
    means, all_weights = np.empty(len(values)), np.empty(len(values))
    all_weights[:] = weights
    _weighted_means(values.astype(np.float64), all_weights, float(prior), float(strength), reach, means)
    return means


@kernel
def _weighted_means(
    values: Values, weights: Values, prior: float, strength: float, reach: int, means: Values
) -> None:
    for word in range(len(values)):
        if values[word] != values[word] or weights[word] != weights[word]:
            values[word] = weights[word] = 0.0
    total, weight = prior * strength, strength
    for word in range(-reach, len(values)):
        if word + reach < len(values):
            total += values[word + reach] * weights[word + reach]
            weight += weights[word + reach]
        if word > reach:
            total -= values[word - reach - 1] * weights[word - reach - 1]
            weight -= weights[word - reach - 1]
        if word >= 0:
            means[word] = (total - values[word] * weights[word]) / (weight - weights[word])


def nearest_marked(marked: NDArray[np.bool_]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each word, the last marked word before it (else -1) and the first after it (else the last word)."""
    places = np.concatenate([[-1], np.flatnonzero(marked[:-1]), [len(marked) - 1] * 2])
    words = np.arange(len(marked))
    return places[places.searchsorted(words) - 1], places[places[:-1].searchsorted(words, "right")]
