"""Synthetic voices with known pitch, for the tests and the pitch benchmark."""

from typing import NamedTuple

import numpy as np

VOWELS = np.array(
    [[730, 1090, 2440], [270, 2290, 3010], [300, 870, 2240], [530, 1840, 2480], [570, 840, 2410]], float
)


class Voice(NamedTuple):
    samples: np.ndarray
    pitch: np.ndarray  # hertz every 10 ms, NaN where unvoiced
    syllables: list[tuple[float, float]]


def voice(pitch, seconds=3.0, *, rate=16000, snr=40.0, lowest=0.0, tract=1.0, seed=0):
    """Return syllables around `pitch` hertz, parted by fricatives and pauses, in white noise.

    Harmonics under `lowest` hertz are left out, as on a telephone. `tract` scales the formants.
    """
    rng = np.random.default_rng(seed)
    samples, truth = np.zeros((2, round(seconds * rate)))
    syllables = []
    start = rate // 10
    while (end := start + round(rng.uniform(0.1, 0.35) * rate)) < len(samples) - rate // 10:
        truth[start:end] = _glide(pitch, end - start, rate, rng)
        formants = tract * VOWELS[rng.integers(len(VOWELS))]
        samples[start:end] = _vowel(truth[start:end], formants, rate, lowest, rng) * rng.uniform(0.03, 0.1)
        syllables.append((start / rate, end / rate))
        start = min(end + round(rng.uniform(0.04, 0.2) * rate), len(samples))
        if rng.random() < 0.5:
            samples[end:start] = 0.01 * np.diff(rng.standard_normal(start - end + 1))
    samples += rng.standard_normal(len(samples)) * samples[truth > 0].std() * 10 ** (-snr / 20)
    frames = truth[np.arange(0, len(truth), rate / 100).astype(int)]
    return Voice(samples.astype(np.float32), np.where(frames > 0, frames, np.nan), syllables)


def _glide(pitch, length, rate, rng):
    """A rise or fall of up to a third of an octave, with 1% jitter."""
    jitter = 0.01 * rng.standard_normal(int(length * pitch / rate) + 2)
    jitter = np.interp(np.arange(length) * pitch / rate, np.arange(len(jitter)), jitter)
    spread = np.clip(np.log2([60 / pitch, 500 / pitch]), -1 / 6, 1 / 6)
    return pitch * 2 ** np.linspace(*rng.uniform(*spread, 2), length) * (1 + jitter)


def _vowel(pitch, formants, rate, lowest, rng):
    harmonics = np.arange(1, int(min(rate / 2, 5000) / pitch.max()) + 1)
    hertz = harmonics * pitch.mean()
    response = (hertz >= lowest) / (1 + 1j * hertz / 150)
    for formant in [*formants, 1.4 * formants[-1]]:
        response = response / (1 - (hertz / formant) ** 2 + 1j * hertz * (70 + 0.04 * formant) / formant**2)
    cycle = np.fft.irfft(np.r_[0, response], 4096)
    wave = np.interp(np.cumsum(pitch / rate) % 1 * 4096, np.arange(4096), cycle / cycle.std())
    edge = np.minimum(np.arange(len(wave)), np.arange(len(wave))[::-1]) / rate
    return (wave + 0.05 * rng.standard_normal(len(wave))) * np.minimum(edge / 0.015, 1)
