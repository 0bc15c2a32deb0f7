"""How loud the speech and its background are, moment by moment, in decibels."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from prososeg.audio.samples import Samples
from prososeg.audio.spectrum import BAND_CENTRES

ENERGY_FLOOR = 1e-5
Decibels = NDArray[np.float32]
"""A value a frame."""

# Chosen on development speech with added noise, so as to leave clean speech nearly as it is.
_STRETCH = 3000  # frames that share their levels: voices and rooms change in a long recording
_BLOCK = 20  # frames; longer than the closure of a stop consonant
_SHORT, _LONG = 15, 50  # blocks
_NOISY, _DROWNING = -27, -13  # the background against loud speech
_LULL, _LULL_UNDER = 30, -11  # speech that stays this many frames under this level has probably stopped
_LEAST_LULLS = 100  # frames; fewer may be weak syllables
_FILLED = -24  # lulls louder than this hold more than breaths
_EMPTY = -36  # where some are as quiet as this, the others may be a fainter speaker's words
_FAINT = 10  # a voice this far under the loud speech of its stretch is judged by itself
_MUTED = 20 * np.log10(ENERGY_FLOOR) + 1
_LOWEST_BAND = int(np.searchsorted(BAND_CENTRES, 100))
_LEAST_WITH_BACKGROUND = 300  # frames; fewer may be speech throughout
_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Levels:
    """Levels a frame, in decibels above that of loud speech."""

    sound: Decibels
    steady_noise: Decibels
    """The least background of half a minute or so."""
    noise: Decibels
    """The same, but in a noisy passage it follows the background's changes, and it counts music's peaks."""
    busy: NDArray[np.bool_]
    """Where other sound may hide parts of the pauses."""
    drowned: NDArray[np.bool_]
    """Where noise or music is so loud that no silence can be heard."""


def measure_levels(energy: Samples, voiced: NDArray[np.bool_], spectrum: NDArray[np.float16]) -> Levels:
    """The arguments are as in `Contours`. Some frame must be voiced."""
    level = 20 * np.log10(energy)
    loud, steady = _by_stretch(level, voiced)
    # Padding, a mute button or a gate says nothing of the background elsewhere.
    is_noisy = _floor(np.where(level < _MUTED, np.float32("inf"), level), _LONG) - loud > _NOISY
    if is_noisy.any():
        level = np.where(is_noisy, np.minimum(level, _without_rumble(spectrum)[: len(level)] + 3), level)
        loud, steady = _by_stretch(level, voiced)
    floor = _floor(level, _SHORT)
    noise = np.where(is_noisy, np.maximum(steady, floor - 2), steady)
    drowned = (_floor(level, _LONG) - loud > _DROWNING) & (len(level) >= _LEAST_WITH_BACKGROUND)
    peak = _ceiling(np.where(voiced, level, np.float32("-inf")), _SHORT)
    is_faint = (peak < loud - _FAINT) & (peak > floor + 13)  # a hum stays at the floor
    loud = np.where(is_faint, np.maximum(peak - 3, loud - 30), loud)
    sound = level - loud
    quietest, usual = _in_lulls(sound)
    noise = np.maximum(noise - loud, np.where((usual > _FILLED) & (quietest > _EMPTY), usual - 1, -np.inf))
    return Levels(sound, steady - loud, noise, np.maximum(noise, usual) > _FILLED, drowned)


def _in_lulls(sound: Decibels) -> Decibels:
    """The peaks of the speaker's quietest and usual pauses, as two rows.

    Music fades between its notes, so a floor would miss it.
    """
    peaks, levels = -_opened(-sound, _LULL), np.full((2, len(sound)), -np.inf, np.float32)
    for stretch in _stretches(len(sound)):
        lulls = peaks[stretch][peaks[stretch] < _LULL_UNDER]
        if len(lulls) >= _LEAST_LULLS:
            levels[:, stretch] = [_quantile(lulls, 0.1)], [_quantile(lulls, 0.5)]
    return levels


def _by_stretch(level: Decibels, voiced: NDArray[np.bool_]) -> Decibels:
    """The level of loud speech and of the background, as two rows."""
    overall = _quantile(level[voiced], 0.8)
    levels = np.empty((2, len(level)), np.float32)
    for stretch in _stretches(len(level)):
        speech = level[stretch][voiced[stretch]]
        loud = max(_quantile(speech, 0.8), overall - 20) if len(speech) > 100 else overall
        levels[:, stretch] = [loud], [_quantile(level[stretch], 0.04)]
    return levels


def _stretches(frames: int) -> Iterator[slice]:
    count = max(frames // _STRETCH, 1)
    return (slice(frames * index // count, frames * (index + 1) // count) for index in range(count))


def _quantile(values: Decibels, share: float) -> float:
    place = int(share * len(values))
    return float(np.partition(values, place)[place])


def _without_rumble(spectrum: NDArray[np.float16]) -> Decibels:
    """The level without the lowest bands, where wind, traffic and a DC offset lie."""
    rows = spectrum[:, _LOWEST_BAND:]
    parts = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
    powers = np.concatenate([np.exp(part, dtype=np.float32).sum(axis=1) for part in parts]).repeat(2)
    powers[1:-1:2] = np.maximum(powers[1:-1:2], powers[2::2])  # these frames lie between two rows
    return 10 * np.log10(np.maximum(powers, np.float32(ENERGY_FLOOR**2)))


def _floor(level: Decibels, span: int) -> Decibels:
    """The highest level that `span` blocks in a row stay above."""
    return _opened(_in_blocks(level).mean(axis=1), span).repeat(_BLOCK)[: len(level)]


def _ceiling(level: Decibels, span: int) -> Decibels:
    """The lowest level that `span` blocks in a row stay under."""
    return -_opened(-_in_blocks(level).max(axis=1), span).repeat(_BLOCK)[: len(level)]


def _in_blocks(level: Decibels) -> Decibels:
    return np.append(level, level[-1:].repeat(-len(level) % _BLOCK)).reshape(-1, _BLOCK)


def _opened(values: Decibels, span: int) -> Decibels:
    """A morphological opening: it removes peaks shorter than `span`, and leaves steps where they are."""
    span = min(span, len(values))
    lows = sliding_window_view(values, span).T.min(axis=0)
    lows = np.concatenate([lows[:1].repeat(span - 1), lows, lows[-1:].repeat(span - 1)])
    return sliding_window_view(lows, span).T.max(axis=0)
