from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prososeg.segmentation.search import Extent, Minimum, best_pieces, cut_gains, firsts_after


@given(
    words=st.lists(st.tuples(st.floats(-9, 9), st.integers(1, 5), st.booleans()), min_size=1, max_size=9),
    maximum=st.integers(1, 20),
    minimum=st.integers(1, 8),
)
def test_the_search_is_as_good_as_trying_every_way_to_cut(words, maximum, minimum):
    gains, sizes, barriers = (np.array(column) for column in zip(*words, strict=True))
    extent = Extent(np.cumsum(sizes) - sizes, np.cumsum(sizes))

    def total(edges):
        worth = 0.0
        for first, stop in pairwise(edges):
            size = sizes[first:stop].sum()
            if stop - first > 1 and (size > maximum or barriers[first : stop - 1].any()):
                return -np.inf
            worth += gains[stop - 1] - (6 * (1 - size / (2 * minimum)) if size < minimum else 0)
        return worth

    count = len(words)
    every_way = [(0, *cuts, count) for n in range(count) for cuts in combinations(range(1, count), n)]
    limits = [extent.earliest_firsts(maximum), firsts_after(barriers)]
    pieces = best_pieces(gains, limits, Minimum(extent, minimum, cost=6))
    assert total([0, *(piece.stop for piece in pieces)]) == pytest.approx(max(map(total, every_way)))


@pytest.mark.parametrize("threshold", [0, 0.5, 1])
def test_a_cut_is_wanted_exactly_from_the_threshold(threshold):
    probabilities = np.array([0, 1e-12, 0.4999, 0.5, 1 - 1e-12, 1])
    assert ((cut_gains(probabilities, threshold) > 0) == (probabilities >= threshold)).all()


def test_no_words_give_no_pieces():
    assert best_pieces(np.empty(0)) == []
