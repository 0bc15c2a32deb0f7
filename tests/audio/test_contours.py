import itertools
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from voices import voice

from prososeg.audio import BAND_CENTRES, BANDS, ContourTracker, PitchRange, analyse, join_contours

SPEECH = voice(140, 2).samples


def assert_same(first, second):
    for name in ("pitch", "energy", "voicing", "spectrum", "duration"):
        np.testing.assert_array_equal(getattr(first, name), getattr(second, name), strict=True)


@pytest.mark.parametrize(("samples", "frames"), [(1, 1), (160, 1), (161, 2), (321, 3), (16000, 100)])
def test_there_is_a_frame_every_10_ms(samples, frames):
    contours = analyse((SPEECH[:samples], 16000))
    assert contours.duration == samples / 16000
    for contour in (contours.pitch, contours.energy, contours.voicing):
        assert (contour.shape, contour.dtype) == ((frames,), np.float32)
    assert (contours.spectrum.shape, contours.spectrum.dtype) == (((frames + 1) // 2, BANDS), np.float16)


def test_frames_are_centred_on_their_times():
    click = np.zeros(16000)
    click[8000] = 1
    contours = analyse((click, 16000))
    assert contours.times[contours.energy > 1e-4].tolist() == pytest.approx([0.49, 0.5, 0.51])
    assert contours.spectrum.mean(axis=1).argmax() == 25


def test_energy_and_spectrum_of_a_tone():
    contours = analyse((0.5 * np.sin(2 * np.pi * 1000 * np.arange(16000) / 16000), 16000))
    assert contours.energy[50] == pytest.approx(0.5 / np.sqrt(2), rel=1e-3)
    assert np.exp(contours.spectrum[25].astype(float)).sum() == pytest.approx(0.125, rel=0.01)
    assert BAND_CENTRES[contours.spectrum[25].argmax()] == pytest.approx(1000, abs=60)


@pytest.mark.filterwarnings("error")
def test_silence_is_unvoiced_and_finite():
    contours = analyse((np.zeros(16000), 16000))
    assert np.isnan(contours.pitch).all()
    assert (contours.energy == np.float32(1e-5)).all()
    assert (contours.voicing < 0.01).all()
    assert np.isfinite(contours.spectrum).all()


@settings(max_examples=25)
@given(st.lists(st.integers(0, len(SPEECH)), max_size=40), st.sampled_from([8000, 16000, 44100]))
def test_chunk_sizes_change_nothing(cuts, rate):
    tracker = ContourTracker(rate)
    parts = [*map(tracker.push, np.split(SPEECH, sorted(cuts))), tracker.flush()]
    assert_same(join_contours(parts), analyse((SPEECH, rate)))


def test_threads_change_nothing():
    samples = np.tile(SPEECH, 45)
    tracker = ContourTracker(16000)
    assert_same(join_contours([tracker.push(samples), tracker.flush()]), analyse((samples, 16000)))


@pytest.mark.parametrize("rate", [8000, 16000, 48000])
@pytest.mark.parametrize("pitch_range", [PitchRange(), PitchRange(30, 400)])
def test_frames_are_under_120_ms_behind(rate, pitch_range):
    tracker, frames = ContourTracker(rate, pitch_range), 0
    for start, end in itertools.pairwise(range(0, rate // 2, 37)):
        frames += len(tracker.push(SPEECH[start:end]).pitch)
        assert end / rate - frames * 0.01 < 0.12


def test_a_tracker_without_audio_flushes_nothing():
    assert len(ContourTracker(44100).flush().pitch) == 0


def test_a_tracker_keeps_no_history():
    tracker = ContourTracker(16000)
    tracker.push(SPEECH)
    tracemalloc.start()
    for _ in range(300):
        tracker.push(SPEECH)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 3 * SPEECH.nbytes


def test_a_steady_offset_adds_no_energy():
    samples = np.concatenate([SPEECH, np.zeros(16000, np.float32), SPEECH])
    samples += np.random.default_rng(0).normal(0, 1e-3, len(samples))
    plain, offset = (analyse((samples + shift, 16000)).energy[2:-2] for shift in (0, 0.02))
    np.testing.assert_allclose(offset, plain, rtol=0.1)
