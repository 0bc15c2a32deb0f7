import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prososeg.metrics import Counts, count_blocks, estimate, paired_difference

positions = st.sets(st.integers(1, 1000))


@given(positions, positions, positions)
def test_stretches_add_up_and_depend_on_the_reference_alone(truth, found, other):
    assert sum(count_blocks(truth, found), Counts()) == Counts(
        len(truth & found), len(found - truth), len(truth - found)
    )
    assert len(count_blocks(truth, found)) == len(count_blocks(truth, other))


def missing_at_random(seed):
    return [
        Counts(10 - missed, 0, missed)
        for missed in np.random.default_rng(seed).binomial(10, 0.3, 100).tolist()
    ]


def test_interval_is_as_wide_as_the_binomial_one():
    result = estimate(missing_at_random(0))
    assert result.low < result.value < result.high
    assert result.high - result.low == pytest.approx(2 * 196 * math.sqrt(0.3 * 0.7 / 1000), rel=0.2)


def test_pairing_detects_a_small_steady_difference():
    first = missing_at_random(1)
    second = [block + Counts(0, index % 10 == 0, 0) for index, block in enumerate(first)]
    difference = paired_difference(second, first)
    assert difference.value == pytest.approx(1)
    assert difference.low > 0
    assert estimate(second).low < estimate(first).value  # which separate intervals would not show


def test_one_stretch_gives_no_interval():
    assert str(estimate([Counts(3, 0, 1)])) == "25.0"
    assert str(estimate([])) == "-"
