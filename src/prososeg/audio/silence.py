"""Where nobody speaks, judged against the recording's own levels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from prososeg.audio.levels import Decibels, Levels

SHORTEST_SILENCE, _SHORTEST_IN_NOISE = 5, 15
"""Frames."""
QUIET, LOUD = -25, -10
"""Decibels against loud speech."""


def runs(mask: NDArray[np.bool_]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The first frame of each run of true values, and the frame after its last."""
    padded = np.concatenate([[False], mask, [False]])
    edges = np.flatnonzero(padded[1:] != padded[:-1])
    return edges[::2], edges[1::2]


@dataclass(frozen=True)
class Silences:
    """Silence `i` covers frames `firsts[i]` to `stops[i] - 1`. It may hold a breath or a click."""

    firsts: NDArray[np.int64]
    stops: NDArray[np.int64]
    levels: Levels


def find_silences(levels: Levels, voiced: NDArray[np.bool_]) -> Silences:
    """A silence runs from the first quiet frame after some speech to the last before the next."""
    quiet = levels.sound < _quiet_below(levels.noise)
    sure_speech = ~quiet & (voiced | (levels.sound > LOUD))
    firsts, stops = runs(sure_speech)
    is_long = stops - firsts >= 3
    quiet_frames = np.flatnonzero(quiet)
    earliest = np.searchsorted(quiet_frames, np.append(0, stops[is_long]))
    latest = np.searchsorted(quiet_frames, np.append(firsts[is_long], len(quiet))) - 1
    counts = latest - earliest + 1
    # In fluent speech a changing background is overestimated, so short dips are held to the steady one.
    plain = np.append(0, np.cumsum((levels.sound < _quiet_below(levels.steady_noise))[quiet]))
    found = (plain[latest + 1] - plain[earliest] >= SHORTEST_SILENCE) | (counts >= _SHORTEST_IN_NOISE)
    return Silences(quiet_frames[earliest[found]], quiet_frames[latest[found]] + 1, levels)


def _quiet_below(noise: Decibels) -> Decibels:
    return np.minimum(np.maximum(noise + 5, QUIET), LOUD)
