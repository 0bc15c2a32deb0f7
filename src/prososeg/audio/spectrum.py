"""Log mel band powers."""

import numpy as np
from numpy.typing import NDArray

from prososeg.audio.samples import ANALYSIS_RATE, Samples
from prososeg.jit import kernel

BANDS = 40
WINDOW = 512
"""Samples under each spectrum: 32 ms."""

_POWER_FLOOR = np.float32(1e-13)

_MEL_EDGES = np.linspace(0, np.log1p(ANALYSIS_RATE / 2 / 700), BANDS + 2)
_EDGES = 700 * np.expm1(_MEL_EDGES)
BAND_CENTRES = _EDGES[1:-1]
"""The centre of each band, in hertz."""

_HANN = np.hanning(WINDOW + 1)[:-1]
_TAPER = (_HANN * np.sqrt(2 / WINDOW / np.sum(_HANN**2))).astype(np.float32)  # bands sum to the mean square
_FREQUENCIES = np.fft.rfftfreq(WINDOW, 1 / ANALYSIS_RATE)
_TRIANGLES = np.array([np.interp(_FREQUENCIES, _EDGES[b : b + 3], [0, 1, 0]) for b in range(BANDS)])
_WEIGHTS = np.repeat(_TRIANGLES, 2, axis=1).astype(np.float32)  # for real and imaginary parts in turn
_SPANS = np.array([np.flatnonzero(row)[[0, -1]] + [0, 1] for row in _WEIGHTS], np.uint64)


def log_mel(samples: Samples, step: int) -> NDArray[np.float16]:
    """Return the natural log of the power in each band, for a window every `step` samples."""
    windows = np.lib.stride_tricks.sliding_window_view(samples, WINDOW)[::step]
    # NumPy transforms float32 in single precision only when it has a scale factor of that type to apply.
    spectra = np.fft.rfft(windows * (_TAPER * WINDOW), norm="forward")
    powers = np.empty((len(windows), BANDS), np.float32)
    _sum_bands(spectra.view(np.float32), _WEIGHTS, _SPANS, powers)
    return np.log(powers + _POWER_FLOOR).astype(np.float16)


@kernel
def _sum_bands(parts: Samples, weights: Samples, spans: NDArray[np.uint64], powers: Samples) -> None:
    for row in range(len(parts)):
        for band in range(BANDS):
            total = np.float32(0)
            for part in range(spans[band, 0], spans[band, 1]):
                total += weights[band, part] * parts[row, part] * parts[row, part]
            powers[row, band] = total
