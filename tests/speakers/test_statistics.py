import numpy as np

from prososeg.speakers.statistics import correct_octaves, mean_and_deviation


def test_halving_and_doubling_are_undone_for_each_speaker():
    speakers = np.repeat([0, 1], 1000)
    true = (np.array([110, 220])[speakers] * 2 ** np.random.default_rng(0).normal(0, 0.05, 2000)).astype(
        np.float32
    )
    tracked = true.copy()
    tracked[3::20] /= 2
    tracked[5::50] *= 2
    np.testing.assert_allclose(correct_octaves(tracked, speakers), true)


def test_a_lively_voice_keeps_its_peaks():
    pitch = (180 * 2 ** np.random.default_rng(0).normal(0, 0.3, 5000)).astype(np.float32)
    assert np.mean(correct_octaves(pitch, np.zeros(5000, int)) != pitch) < 0.01


def test_a_peak_that_the_voice_glides_up_to_is_not_halved():
    steady = 180 * 2 ** np.random.default_rng(0).normal(0, 0.03, 1000)
    peak = 180 * 2 ** np.sin(np.linspace(0, np.pi, 40)) ** 4
    pitch = np.concatenate([steady, [np.nan], peak]).astype(np.float32)
    np.testing.assert_array_equal(correct_octaves(pitch, np.zeros(len(pitch), int)), pitch)


def test_a_high_syllable_that_falls_back_is_not_halved():
    steady = 197 * 2 ** np.random.default_rng(0).normal(0, 0.1, 1000)
    syllable = [329, 352, 362, 365, 360, 356, 343, 325, 288, 273, 248]
    pitch = np.concatenate([steady, [np.nan], syllable]).astype(np.float32)
    np.testing.assert_array_equal(correct_octaves(pitch, np.zeros(len(pitch), int)), pitch)


def test_too_few_values_give_no_statistics():
    means, deviations = mean_and_deviation(np.array([1.0, 3, np.nan, 7, 9]), np.array([0, 0, 0, 1, -1]), 2, 2)
    np.testing.assert_array_equal([means, deviations], [[2, np.nan], [1, np.nan]])
