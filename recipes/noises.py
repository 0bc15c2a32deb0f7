"""Synthetic backgrounds for the corpus's clean recordings. Each takes the speech's samples."""

from collections.abc import Callable

import numpy as np

from prososeg.audio import Contours, analyse, read_blocks
from prososeg.audio.samples import ANALYSIS_RATE as RATE
from prososeg.files import StrPath

Noise = Callable[[np.ndarray, np.random.Generator], np.ndarray]
_TUNE, _NOTE, _SCENE, _FRAME = 40 * RATE, 2 * RATE, 5 * RATE, RATE // 100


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


def echoes(speech: np.ndarray, random: np.random.Generator, seconds: float | None = None) -> np.ndarray:
    """A room's reverberation, which falls by 60 dB in `seconds`."""
    length = int((seconds or random.uniform(0.3, 1.3)) * RATE)
    response = dull_hiss(np.empty(length), random) * np.logspace(0, -3, length)
    size = 1 << (len(speech) + length).bit_length()
    return np.fft.irfft(np.fft.rfft(speech, size) * np.fft.rfft(response, size))[: len(speech)]


def music(speech: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Struck notes of random pitch and strength."""
    tune, times, place = np.zeros(_TUNE + _NOTE), np.arange(_NOTE) / RATE, 0
    while place < min(_TUNE, len(speech)):
        phases = 2 * np.pi * 110 * 2 ** (random.integers(30) / 12) * times
        tone = sum(np.sin(harmonic * phases) / harmonic**1.5 for harmonic in range(1, 6))
        tune[place : place + _NOTE] += random.lognormal(0, 0.4) * np.exp(-random.uniform(2, 6) * times) * tone
        place += RATE * random.choice([1, 2, 2, 4]) // 4
    return tune[:place]


def band(speech: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Held chords over a bass, with a beat."""
    beat = int(random.uniform(0.2, 0.6) * RATE)
    times, dullness = np.arange(2 * beat) / RATE, random.uniform(0.5, 2)
    drum = np.resize(coloured(times[:beat], random) * np.exp(-random.uniform(8, 40) * times[:beat]), 2 * beat)
    bars, drumming = [], random.uniform(0, 3) / drum.std()
    for _ in range(4):
        pitches = 2 ** (random.integers(24, size=4) / 12) * [45, 130, 180, 260]
        phases = (2 * np.pi * pitches[:, None] * times).astype(np.float32)
        chord = sum(random.lognormal(size=4) @ np.sin(n * phases) / n**dullness for n in range(1, 8))
        bars.append(chord / chord.std() + drumming * drum / 3)
    return np.concatenate(bars)


def coloured(speech: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Hiss through a random filter, from a rumble to a whistle."""
    length = min(len(speech), RATE)
    spectrum = np.fft.rfft(random.normal(size=length))
    octaves = np.log2(np.linspace(30, RATE / 2, len(spectrum)) / 30)
    gains = np.interp(octaves, range(9), random.normal(0, 0.6, 9)) - random.uniform(0, 0.7) * octaves
    return np.fft.irfft(spectrum * np.exp(gains), length)


def mixed(samples: np.ndarray, noise: np.ndarray, decibels: float) -> np.ndarray:
    """Add `noise`, repeated as needed, that many decibels below the samples."""
    noise = np.resize(noise, len(samples))
    return samples + noise * (samples.std() / noise.std() * 10 ** (-decibels / 20))


def compressed(samples: np.ndarray, ratio: float) -> np.ndarray:
    """Even out the level, as a call's gain control does. It lifts breaths and the background."""
    powers = np.resize(samples**2, (len(samples) // _FRAME + 1, _FRAME)).mean(axis=1) / samples.var()
    smoothed = np.convolve(powers, np.exp(-np.arange(100) / 25) / 25)[: len(powers)]
    gains = (smoothed + 3e-4) ** ((1 / ratio - 1) / 2)
    return np.tanh(samples * np.interp(np.arange(len(samples)) / _FRAME, np.arange(len(gains)), gains))


def changing(samples: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Give each few seconds of the samples a background of its own, or none."""
    pieces = np.array_split(samples, max(len(samples) // _SCENE, 1))
    kinds = random.choice([None, music, band, band, coloured, coloured, hiss], len(pieces))
    return np.concatenate(
        [
            mixed(piece, noise(piece, random), random.uniform(6, 28)) if noise else piece
            for piece, noise in zip(pieces, kinds, strict=True)
        ]
    )


def degraded(
    audio: StrPath,
    rate: int = RATE,
    noise: Noise | None = None,
    decibels: float = 0,
    seed: int = 0,
    ratio: float = 1,
) -> Contours:
    """The contours at a sample rate, perhaps with noise that many decibels below the recording.

    A `ratio` above 1 then compresses it.
    """
    samples = np.concatenate(list(read_blocks(audio, rate=rate)))
    if noise:
        samples = mixed(samples, noise(samples, np.random.default_rng(seed)), decibels)
    return analyse((compressed(samples, ratio) if ratio > 1 else samples, rate))
