import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prososeg.audio import analyse, read_blocks
from prososeg.audio.levels import _opened
from prososeg.cli.example import EXAMPLE

RATE = 16000
SPEECH = np.concatenate(list(read_blocks(EXAMPLE / "talk.opus")))
TIMES = np.arange(len(SPEECH)) / RATE
HISS = np.random.default_rng(0).normal(0, SPEECH.std(), len(SPEECH))
RUMBLE = SPEECH.std() * (np.sin(2 * np.pi * 23 * TIMES) + np.sin(2 * np.pi * 31 * TIMES))
NOTES = np.exp(-12 * (TIMES % 0.25)) * np.sin(2 * np.pi * 220 * 2 ** (TIMES // 0.25 % 5 / 6) * TIMES)
DEGRADED = {
    "music": SPEECH + NOTES * SPEECH.std() / NOTES.std() / 6,
    "another voice": SPEECH + SPEECH[::-1] / 6,
    "noise, padded with zeros": np.append(SPEECH + HISS / 5, np.zeros(3 * RATE)),
    "noise that starts": SPEECH + HISS / 4 * (TIMES > 6),
    "noise that swells": SPEECH + HISS / 5 * 10 ** (np.sin(TIMES / 2) / 4),
    "rumble": SPEECH + RUMBLE,
    "a DC offset": SPEECH + SPEECH.std(),
    "a faint second half": SPEECH * np.where(TIMES[-1] / 2 < TIMES, 0.05, 1),
}


def silent_frames(samples):
    silences = analyse((samples, RATE)).silences
    silent = np.zeros(len(silences.levels.sound), bool)
    for first, stop in zip(silences.firsts, silences.stops, strict=True):
        silent[first:stop] = stop - first >= 25
    return silent[: len(SPEECH) // 160]


@pytest.mark.parametrize("condition", DEGRADED)
def test_the_pauses_are_found_as_in_clean_speech(condition):
    clean, found = silent_frames(SPEECH), silent_frames(DEGRADED[condition])
    assert (clean & found).sum() > 0.75 * (clean | found).sum()


def test_a_fainter_speaker_is_not_taken_for_background():
    levels = analyse((SPEECH * np.where(TIMES % 9 < 4, 1, 0.22), RATE)).silences.levels
    assert np.median(levels.noise) < -40


def test_audio_with_no_voice_has_no_silences():
    assert analyse((np.zeros(RATE), RATE)).silences is None


@given(st.lists(st.integers(-9, 9), min_size=1, max_size=30), st.integers(1, 12))
def test_an_opening_is_the_best_minimum_of_the_windows_around_each_value(values, span):
    size = min(span, len(values))
    windows = [range(first, first + size) for first in range(len(values) - size + 1)]
    expected = [max(min(values[i] for i in w) for w in windows if at in w) for at in range(len(values))]
    assert _opened(np.array(values, np.float32), span).tolist() == expected
