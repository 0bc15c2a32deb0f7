"""Where nobody speaks, judged against the recording's own levels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from prososeg.audio.contours import Contours

SHORTEST_SILENCE = 5
"""Frames."""
QUIET, LOUD = -25, -10
"""Decibels against loud speech."""
_STRETCH = 3000  # frames that share their levels: voices and rooms change in a long recording
_LEAST_WITH_BACKGROUND = 300  # frames; fewer may be speech throughout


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
    level: NDArray[np.float32]
    """Each frame's energy in decibels above that of loud speech."""
    noise: NDArray[np.float32]
    """The level of the background at each frame, on the same scale."""

    @property
    def drowned(self) -> NDArray[np.bool_]:
        """The frames where noise or music is so loud that no silence can be heard."""
        return (self.noise > LOUD - 1) & (len(self.noise) >= _LEAST_WITH_BACKGROUND)


def find_silences(contours: Contours) -> Silences:
    """A silence runs from the first quiet frame after some speech to the last before the next."""
    level = 20 * np.log10(contours.energy)
    voiced = ~np.isnan(contours.pitch)
    loud, noise = _local_levels(level, voiced)
    level -= loud
    noise -= loud
    quiet = level < np.minimum(np.maximum(noise + 5, QUIET), LOUD)
    sure_speech = ~quiet & (voiced | (level > LOUD))
    firsts, stops = runs(sure_speech)
    is_long = stops - firsts >= 3
    quiet_frames = np.flatnonzero(quiet)
    earliest = np.searchsorted(quiet_frames, np.append(0, stops[is_long]))
    latest = np.searchsorted(quiet_frames, np.append(firsts[is_long], len(level))) - 1
    found = latest - earliest + 1 >= SHORTEST_SILENCE
    return Silences(quiet_frames[earliest[found]], quiet_frames[latest[found]] + 1, level, noise)


def _local_levels(level: NDArray[np.float32], voiced: NDArray[np.bool_]) -> NDArray[np.float32]:
    """The level of loud speech and of the background at each frame, as two rows."""
    overall = _quantile(level[voiced] if voiced.any() else level, 0.8)
    edges = np.linspace(0, len(level), max(len(level) // _STRETCH, 1) + 1).astype(int)
    levels = []
    for stretch in map(slice, edges[:-1], edges[1:], strict=True):
        speech = level[stretch][voiced[stretch]]
        loud = max(_quantile(speech, 0.8), overall - 20) if len(speech) > 100 else overall
        levels.append((loud, _quantile(level[stretch], 0.04)))
    return np.repeat(np.array(levels, np.float32).T, np.diff(edges), axis=1)


def _quantile(values: NDArray[np.float32], share: float) -> float:
    place = int(share * len(values))
    return float(np.partition(values, place)[place])
