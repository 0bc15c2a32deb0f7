"""Smoothing a contour and fitting straight pieces to it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from prososeg.jit import kernel

MEDIAN_REACH = 3
"""Frames to each side: a median of seven."""
SHORTEST_PIECE = 3
_LONG_SPAN = 400


@dataclass(frozen=True)
class Stylised:
    """A continuous piecewise-linear fit. Piece `i` covers frames `firsts[i]` to `stops[i] - 1`."""

    values: NDArray[np.float32]
    firsts: NDArray[np.int64]
    stops: NDArray[np.int64]


def median_filter(values: NDArray[np.float32]) -> NDArray[np.float32]:
    """Take a running median inside each run of known values; it narrows towards a run's ends."""
    smoothed = values.copy()
    _median_filter(values, smoothed, np.empty(2 * MEDIAN_REACH + 1, np.float32))
    return smoothed


def stylise(values: NDArray[np.float32], tolerance: float, breaks: NDArray[np.int64]) -> Stylised:
    """Fit each run of known values, splitting at the worst frame until all are within `tolerance`.

    A new run also starts at each frame in `breaks`. NaN stays NaN.
    """
    known = np.concatenate([[False], ~np.isnan(values), [False]])
    is_edge = known[1:] != known[:-1]
    is_edge[breaks] = True
    edges = np.flatnonzero(is_edge)
    is_run = known[edges[:-1] + 1]
    fitted, is_knot = values.copy(), np.zeros(len(is_edge), np.bool_)
    _fit(fitted, edges[:-1][is_run], edges[1:][is_run], tolerance, is_knot, np.empty(4096, np.int64))
    edges = np.flatnonzero(is_edge | is_knot)
    is_piece = known[edges[:-1] + 1]
    return Stylised(fitted, edges[:-1][is_piece], edges[1:][is_piece])


@kernel
def _median_filter(
    values: NDArray[np.float32], smoothed: NDArray[np.float32], window: NDArray[np.float32]
) -> None:
    for frame in range(len(values)):
        if values[frame] != values[frame]:
            continue
        window[0] = values[frame]
        size, reach = 1, 1
        while reach <= MEDIAN_REACH and reach <= frame and frame + reach < len(values):
            pair = values[frame - reach], values[frame + reach]
            if pair[0] != pair[0] or pair[1] != pair[1]:
                break
            for value in pair:
                place = size
                while place > 0 and window[place - 1] > value:
                    window[place] = window[place - 1]
                    place -= 1
                window[place] = value
                size += 1
            reach += 1
        smoothed[frame] = window[size // 2]


@kernel
def _fit(
    values: NDArray[np.float32],
    run_firsts: NDArray[np.int64],
    run_stops: NDArray[np.int64],
    tolerance: float,
    is_knot: NDArray[np.bool_],
    pending: NDArray[np.int64],
) -> None:
    for run in range(len(run_firsts)):
        left, depth = run_firsts[run], 1
        pending[0] = run_stops[run] - 1
        while depth > 0:
            right = pending[depth - 1]
            span = right - left
            slope = (values[right] - values[left]) / span if span else 0.0
            # A long span is split in its middle half, which bounds both the time and the depth.
            margin = span // 4 if span > _LONG_SPAN else SHORTEST_PIECE
            worst, worst_error = -1, -1.0 if span > _LONG_SPAN else tolerance
            for frame in range(left + margin, right - margin + 1):
                error = abs(values[frame] - values[left] - slope * (frame - left))
                if error > worst_error:
                    worst, worst_error = frame, error
            if worst >= 0:
                is_knot[worst] = True
                pending[depth] = worst
                depth += 1
            else:
                for frame in range(left + 1, right):
                    values[frame] = values[left] + slope * (frame - left)
                left = right
                depth -= 1
