import numpy as np
import pytest

from prososeg.models.binning import bin_columns
from prososeg.models.boosting import boost
from prososeg.models.tuning import calibrate, tune


def noisy(seed, rows):
    random = np.random.default_rng(seed)
    labels = random.random(rows) < 0.2
    columns = {f"noise{index}": random.normal(size=rows).astype("f4") for index in range(10)}
    return {"signal": (random.normal(size=rows) + 2 * labels).astype("f4"), **columns}, labels


def test_tuning_stops_before_the_booster_learns_the_noise():
    assert len(tune(boost(bin_columns(*noisy(0, 500)), 1000), *noisy(1, 2000))[0].stumps) < 100


def test_calibration_mends_overconfidence_and_changes_no_decision():
    dev, (test, labels) = noisy(1, 5000), noisy(2, 20_000)
    stumps = tuple(boost(bin_columns(*noisy(0, 500)), 300))
    raw = tune(stumps, *dev)[0]._replace(stumps=stumps)
    calibrated = calibrate(raw, *dev)
    before, after = raw.probabilities(test, len(labels)), calibrated.probabilities(test, len(labels))
    assert np.array_equal(before >= raw.threshold, after >= calibrated.threshold)
    assert before[before > 0.7].mean() - labels[before > 0.7].mean() > 0.1
    assert after[after > 0.7].mean() == pytest.approx(labels[after > 0.7].mean(), abs=0.04)


def test_a_separable_development_set_keeps_the_threshold_in_the_middle():
    columns = {"x": np.arange(50, dtype=np.float32)}
    labels = columns["x"] >= 40
    classifier = calibrate(tune(boost(bin_columns(columns, labels), 20), columns, labels)[0], columns, labels)
    assert 0.2 < classifier.threshold < 0.8
    assert np.array_equal(classifier.probabilities(columns, 50) >= classifier.threshold, labels)
