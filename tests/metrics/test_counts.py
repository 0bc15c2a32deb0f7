import math

import numpy as np
import pytest

from prososeg.metrics import Counts


def test_measures_of_a_counted_example():
    # reference   a b | c d | e f | g h | i
    # hypothesis  a b | c | d | e f g h i
    counts = Counts(hits=2, false_alarms=1, misses=2)
    assert counts == Counts(hits=2, false_alarms=1, misses=2)
    assert counts.precision == pytest.approx(66.67, abs=0.01)
    assert counts.recall == 50
    assert counts.f_measure == pytest.approx(57.14, abs=0.01)
    assert counts.nist_error == 75


def test_labels_count_as_positions_do():
    truth, found = np.array([1, 0, 1, 0, 1], bool), np.array([1, 1, 0, 0, 0], bool)
    assert Counts.of_labels(truth, found) == Counts(hits=1, false_alarms=1, misses=2)


def test_counts_pool_before_dividing():
    assert (Counts(1, 0, 0) + Counts(0, 0, 9)).nist_error == 90


def test_finding_nothing_scores_100_and_no_reference_is_undefined():
    assert Counts(0, 0, 7).nist_error == 100
    assert math.isnan(Counts(0, 3, 0).nist_error)
