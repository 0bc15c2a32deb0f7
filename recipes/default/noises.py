"""Synthetic backgrounds for the corpus's clean recordings. Each takes the speech's samples."""

from collections.abc import Callable

import numpy as np

from prososeg.audio import Contours, analyse, read_blocks
from prososeg.audio.samples import ANALYSIS_RATE as RATE
from prososeg.files import StrPath

Noise = Callable[[np.ndarray, np.random.Generator], np.ndarray]
_TUNE, _NOTE = 40 * RATE, 2 * RATE


def hiss(speech: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return random.normal(size=len(speech))


def dull_hiss(speech: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return np.convolve(hiss(speech, random), np.ones(4), "same")


def voice(speech: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The speech played backwards."""
    return speech[::-1]


def babble(speech: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Eight such voices."""
    return sum(np.roll(voice(speech, random), len(speech) * number // 8) for number in range(8))


def music(speech: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Struck notes of random pitch and strength."""
    tune, times, place = np.zeros(_TUNE + _NOTE), np.arange(_NOTE) / RATE, 0
    while place < min(_TUNE, len(speech)):
        phases = 2 * np.pi * 110 * 2 ** (random.integers(30) / 12) * times
        tone = sum(np.sin(harmonic * phases) / harmonic**1.5 for harmonic in range(1, 6))
        tune[place : place + _NOTE] += random.lognormal(0, 0.4) * np.exp(-random.uniform(2, 6) * times) * tone
        place += RATE * random.choice([1, 2, 2, 4]) // 4
    return tune[:place]


def mixed(samples: np.ndarray, noise: np.ndarray, decibels: float) -> np.ndarray:
    """Add `noise`, repeated as needed, that many decibels below the samples."""
    noise = np.resize(noise, len(samples))
    return samples + noise * (samples.std() / noise.std() * 10 ** (-decibels / 20))


def degraded(
    audio: StrPath, rate: int = RATE, noise: Noise | None = None, decibels: float = 0, seed: int = 0
) -> Contours:
    """The contours at a sample rate, perhaps with noise that many decibels below the recording."""
    samples = np.concatenate(list(read_blocks(audio, rate=rate)))
    if noise:
        samples = mixed(samples, noise(samples, np.random.default_rng(seed)), decibels)
    return analyse((samples, rate))
