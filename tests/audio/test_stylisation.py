import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from prososeg.audio.stylisation import median_filter, stylise

NO_BREAKS = np.empty(0, np.int64)


def test_a_peak_becomes_a_knot():
    peak = np.concatenate([np.linspace(0, 1, 21), np.linspace(1, 0, 11)[1:]]).astype(np.float32)
    fit = stylise(peak, 0.1, NO_BREAKS)
    assert (fit.firsts.tolist(), fit.stops.tolist()) == ([0, 20], [20, 31])
    np.testing.assert_allclose(fit.values, peak, atol=1e-6)


def test_a_break_splits_a_straight_line():
    fit = stylise(np.linspace(0, 1, 30, dtype=np.float32), 0.1, np.array([12]))
    assert fit.firsts.tolist() == [0, 12]


def test_the_median_removes_a_spike_and_stays_inside_its_run():
    values = np.array([1, 1, 9, 1, 1, np.nan, 5, 5], np.float32)
    np.testing.assert_array_equal(median_filter(values), [1, 1, 1, 1, 1, np.nan, 5, 5])


@given(st.integers(0, 1000), st.integers(0, 3000), st.sampled_from([0, 0.02, 0.5]))
def test_pieces_cover_exactly_the_known_frames(seed, size, missing):
    random = np.random.default_rng(seed)
    values = np.cumsum(random.normal(0, 0.05, size)).astype(np.float32)
    values[random.random(size) < missing] = np.nan
    fit = stylise(values, 0.3, NO_BREAKS)
    covered = [
        frame for first, stop in zip(fit.firsts, fit.stops, strict=True) for frame in range(first, stop)
    ]
    assert covered == np.flatnonzero(~np.isnan(values)).tolist()
    assert np.array_equal(np.isnan(fit.values), np.isnan(values))
    assert np.nanmax(np.abs(fit.values - values), initial=0) <= 0.3 + 1e-5
