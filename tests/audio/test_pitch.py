import numpy as np
import pytest
from voices import voice

from prososeg.audio import PitchRange, analyse
from prososeg.errors import ProsoSegError

TIMES = np.arange(32000) / 16000


def harmonics(hertz):
    phase = 2 * np.pi * np.cumsum(np.broadcast_to(hertz, TIMES.shape)) / 16000
    return sum(0.1 * np.sin(number * phase) / number for number in range(1, 6))


@pytest.mark.parametrize("hertz", [60, 85, 120, 200, 320, 500])
@pytest.mark.parametrize("settings", [{}, {"snr": 10}, {"rate": 8000}, {"rate": 44100}])
def test_synthetic_voices(hertz, settings):
    spoken = voice(hertz, **settings)
    found, true = np.nan_to_num([analyse((spoken.samples, settings.get("rate", 16000))).pitch, spoken.pitch])
    assert np.mean(np.abs(found - true) > 0.2 * true) < (0.08 if hertz < 100 else 0.04)
    both = found * true > 0
    assert np.median(np.abs(np.log2(found[both] / true[both]))) < 0.01


def test_a_glide_is_followed_without_lag():
    contours = analyse((harmonics(100 * 2**TIMES), 16000))
    octaves = np.log2(contours.pitch / 100)[5:-5] - contours.times[5:-5]
    assert np.abs(octaves).max() < 0.01
    assert abs(octaves.mean()) < 0.002  # 2 ms


@pytest.mark.parametrize("gain", [0.01, 30000])
def test_gain_and_offset_change_nothing(gain):
    samples = voice(150).samples
    shifted = analyse((gain * (samples + 0.002), 16000)).pitch
    same = np.isclose(shifted, analyse((samples, 16000)).pitch, rtol=1e-3, equal_nan=True)
    assert same.mean() > 0.99


def test_noise_is_unvoiced():
    assert np.isnan(analyse((np.random.default_rng(0).normal(0, 0.1, 80000), 16000)).pitch).mean() > 0.98


def test_voicing_agrees_with_the_pitch():
    contours = analyse((voice(150, snr=5).samples, 16000))
    assert 0 <= contours.voicing.min() < contours.voicing.max() <= 1
    np.testing.assert_array_equal(contours.voicing > 0.5, contours.pitch > 0)


@pytest.mark.parametrize(("hertz", "limits"), [(40, (30, 200)), (800, (200, 1000))])
def test_the_range_can_be_moved(hertz, limits):
    pitch = analyse((harmonics(hertz), 16000), pitch_range=PitchRange(*limits)).pitch
    assert np.median(pitch[10:-10]) == pytest.approx(hertz, rel=0.02)


def test_no_pitch_lies_outside_the_range():
    pitch = analyse((harmonics(100 * 2**TIMES), 16000), pitch_range=PitchRange(150, 300)).pitch
    assert 150 <= np.nanmin(pitch) < np.nanmax(pitch) <= 300


@pytest.mark.parametrize("limits", [(300, 100), (0, 100), (100, 5000), (np.nan, 100)])
def test_a_senseless_range_is_refused(limits):
    with pytest.raises(ProsoSegError, match="pitch floor"):
        PitchRange(*limits)
