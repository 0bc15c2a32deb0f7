"""The one filter loop behind band-passing, decimation and windowed power."""

import numpy as np

from prososeg.audio.samples import Samples
from prososeg.jit import kernel


def weighted_sums(signal: Samples, weights: Samples, step: int) -> Samples:
    """Slide `weights` along `signal`, `step` samples at a time, as far as they fit."""
    sums = np.empty((len(signal) - len(weights)) // step + 1, np.float32)
    _slide(signal, weights, step, sums)
    return sums


@kernel
def _slide(signal: Samples, weights: Samples, step: int, sums: Samples) -> None:
    for position in range(len(sums)):
        start = np.uint64(position * step)  # unsigned indices need no wrap-around, so the loop vectorises
        total = np.float32(0)
        for tap in range(len(weights)):
            total += weights[tap] * signal[start + np.uint64(tap)]
        sums[position] = total
