"""Statistics a speaker, and the correction of pitch halving and doubling that rests on them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

FEWEST_FRAMES = 50
_BINS_PER_OCTAVE = 24
_LOWEST_OCTAVE, _OCTAVES = 4, 8
_JUMP = 0.25  # octaves from one frame to the next
_SHIFTS = np.array([-1.0, 0.0, 1.0])[:, None]


def mean_and_deviation(
    values: NDArray[np.floating], speakers: NDArray[np.integer], count: int | np.integer, fewest: int
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return both for each of `count` speakers; NaN with under `fewest` values. Speaker -1 is nobody."""
    usable = ~np.isnan(values) & (speakers >= 0)
    known, owners = values[usable].astype(np.float64), speakers[usable]
    sizes = np.bincount(owners, minlength=count).astype(np.float64)
    sizes[sizes < fewest] = np.nan
    means = np.bincount(owners, known, count) / sizes
    return means, np.sqrt(np.maximum(np.bincount(owners, known * known, count) / sizes - means**2, 0))


@dataclass(frozen=True)
class Register:
    """Where speakers' pitch or energy lies: the mean and deviation of its logarithm."""

    mean: NDArray[np.float64]
    deviation: NDArray[np.float64]

    @property
    def mode(self) -> NDArray[np.float64]:
        return np.exp(self.mean)

    @property
    def baseline(self) -> NDArray[np.float64]:
        return 0.75 * self.mode

    @property
    def range(self) -> NDArray[np.float64]:
        return np.exp(self.mean + 2 * self.deviation) - self.baseline


def correct_octaves(pitch: NDArray[np.float32], speakers: NDArray[np.integer]) -> NDArray[np.float32]:
    """Double the stretches tracked an octave too low for their speaker, and halve those too high."""
    frames = np.flatnonzero(~np.isnan(pitch) & (speakers >= 0))
    size = _OCTAVES * _BINS_PER_OCTAVE
    octaves = np.log2(pitch[frames])
    bins = np.clip(((octaves - _LOWEST_OCTAVE) * _BINS_PER_OCTAVE).astype(int), 0, size - 1)
    cells = speakers[frames].astype(int) * size + bins
    histograms = np.bincount(cells, minlength=(int(speakers.max(initial=0)) + 1) * size).reshape(-1, size)
    errors = np.concatenate([_octave_errors(counts) for counts in histograms])[cells]
    # A tracker's slip is a jump. A peak that the voice glides to or from is real, so a smooth stretch
    # moves only if all its frames would.
    jumps = (np.diff(frames, prepend=-2) > 1) | (np.abs(np.diff(octaves, prepend=0)) > _JUMP)
    stretches = np.cumsum(jumps) - 1
    corrected = pitch.copy()
    corrected[frames] *= 2.0 ** -np.trunc(np.bincount(stretches, errors) / np.bincount(stretches))[stretches]
    return corrected


def _octave_errors(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """Fit three Gaussians an octave apart, with one deviation; return each bin's likeliest shift."""
    total = counts.sum()
    if total < FEWEST_FRAMES:
        return np.zeros(len(counts))
    unshifted = (np.arange(len(counts)) + 0.5) / _BINS_PER_OCTAVE - _SHIFTS
    mean = unshifted[1, np.searchsorted(counts.cumsum(), total / 2)]
    variance, weights = 0.25**2, np.array([[0.03], [0.94], [0.03]])
    for _ in range(8):
        squares = (unshifted - mean) ** 2
        densities = weights * np.exp(squares / (-2 * variance))
        shares = densities * (counts / total / (densities.sum(axis=0) + 1e-300))
        mean, variance = (shares * unshifted).sum(), max((shares * squares).sum(), 0.12**2)
        weights = shares.sum(axis=1, keepdims=True) + 1e-4
    return _SHIFTS[densities.argmax(axis=0), 0]
