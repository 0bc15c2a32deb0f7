"""Where to cut the audio before and after each word, so that no syllable is lost or moved.

Loudness runs from 0, the recording's noise floor, to 1, its loud speech. Costs are on that scale.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from prososeg.audio import FRAME_STEP, Contours
from prososeg.transcript import Seconds, Transcript

Frames = NDArray[np.intp]

_SILENT = 0.1
_QUIET = 0.4  # up to a breath
_DEEPEST_FLOOR = 50.0  # decibels under loud speech; digital silence is no guide to the noise floor
_SMOOTHING_FRAMES = 25  # longer than the closure of a stop consonant, which is no pause
_DIP_WEIGHT = 0.3  # of the frame's own loudness, beside that around it
_REACH = 80  # frames either way from a word's given edge
_MOVING_COST = 0.1  # for a second from the given edge
_EARLY_COST = 4.0  # for a second into the word before; recognisers end words early, seldom late
_LATE_COST = 0.2  # for a second into the word after, unless an aligner timed it
_WORDS_AT_ONCE = 4096


@dataclass(frozen=True)
class Cuts:
    """For each word, where a clip that begins with it starts and where one that closes with it ends.

    Neither array decreases, and no clip's end is after the next one's start.
    """

    starts: NDArray[np.float64]
    ends: NDArray[np.float64]
    loudness: NDArray[np.float64]
    """Of every frame of the recording."""

    def loudness_at(self, times: NDArray[np.float64]) -> NDArray[np.float64]:
        return self.loudness.take(np.round(times / FRAME_STEP).astype(np.intp), mode="clip")


class _Gaps(NamedTuple):
    """The n + 1 places around n words: their given edges, and the middles of the words on either side."""

    opens: Frames
    closes: Frames
    lows: Frames
    highs: Frames


def find_cuts(transcript: Transcript, contours: Contours, padding: Seconds) -> Cuts:
    """Cut at the quietest point near each word edge, keeping up to `padding` of the silence there."""
    loudness = _loudness(contours.energy)
    last_frame = len(loudness) - 1
    gaps = _gaps(transcript, last_frame)
    around = sliding_window_view(np.pad(loudness, _SMOOTHING_FRAMES // 2), _SMOOTHING_FRAMES).mean(axis=1)
    cost = (1 - _DIP_WEIGHT) * np.maximum(around, _SILENT) + _DIP_WEIGHT * np.maximum(loudness, _SILENT)

    late_cost = _EARLY_COST if transcript.phones else _LATE_COST
    ends, starts = (_quietest(cost, edges, gaps, late_cost) for edges in (gaps.opens, gaps.closes))
    crossed, quieter = ends > starts, np.where(cost[ends] <= cost[starts], ends, starts)
    ends, starts = np.where(crossed, quieter, ends), np.where(crossed, quieter, starts)
    ends, starts = _padded(loudness, ends, starts, gaps, round(min(padding, contours.duration) / FRAME_STEP))
    start_times, end_times = (
        np.where(frames == last_frame, contours.duration, frames * FRAME_STEP) for frames in (starts, ends)
    )
    return Cuts(start_times[:-1], end_times[1:], loudness)


def _loudness(energy: NDArray[np.float32]) -> NDArray[np.float64]:
    decibels = 20 * np.log10(energy.astype(np.float64))
    floor, loud = np.percentile(decibels, [5, 95])
    if loud - floor < 10:  # hardly any of the recording is speech
        loud = max(decibels.max(), floor + 10)
    return np.clip(1 + (decibels - loud) / min(loud - floor, _DEEPEST_FLOOR), 0, 1)


def _gaps(transcript: Transcript, last_frame: int) -> _Gaps:
    firsts, lasts = (
        np.clip(np.round(times / FRAME_STEP), 0, last_frame).astype(np.intp)
        for times in (transcript.starts, transcript.ends)
    )
    closes = np.append(firsts, last_frame)
    lasts = np.minimum(lasts, closes[1:])  # where words overlap, the later one keeps its start
    middles = (firsts + lasts) // 2
    return _Gaps(np.append(0, lasts), closes, np.append(0, middles), np.append(middles, last_frame))


def _quietest(cost: NDArray[np.float64], edges: Frames, gaps: _Gaps, late_cost: float) -> Frames:
    """The best frame within reach of each edge. It never passes the middle of a word."""
    best = []
    for first in range(0, len(edges), _WORDS_AT_ONCE):
        edge, opens, closes, lows, highs = (a[first : first + _WORDS_AT_ONCE, None] for a in (edges, *gaps))
        frames = np.clip(edge + np.arange(-_REACH, _REACH + 1), lows, highs)
        straying = (
            _MOVING_COST * np.abs(frames - edge)
            + _EARLY_COST * np.maximum(opens - frames, 0)
            + late_cost * np.maximum(frames - closes, 0)
        )
        best.append(frames[np.arange(len(frames)), (cost[frames] + straying * FRAME_STEP).argmin(axis=1)])
    return np.concatenate(best)


def _padded(
    loudness: NDArray[np.float64], ends: Frames, starts: Frames, gaps: _Gaps, padding: int
) -> tuple[Frames, Frames]:
    """Slide each cut to `padding` frames from its word's sound, through breath but not through speech."""
    silent_since, silent_until = _runs(loudness <= _SILENT)
    quiet_since, quiet_until = _runs(loudness <= _QUIET)
    offsets, onsets = np.maximum(silent_since[ends], gaps.lows), np.minimum(silent_until[starts], gaps.highs)
    middles = (offsets + onsets) // 2  # neighbours share a short silence
    middles[0], middles[-1] = 0, gaps.highs[-1]
    return (
        np.minimum.reduce([offsets + padding, quiet_until[ends], middles]),
        np.maximum.reduce([onsets - padding, quiet_since[starts], middles]),
    )


def _runs(marked: NDArray[np.bool_]) -> tuple[Frames, Frames]:
    """The first and last frame of the run of marked frames around each frame; an unmarked one is its own."""
    frames = np.arange(len(marked))
    firsts = np.maximum.accumulate(np.where(marked, 0, frames + 1))
    lasts = np.minimum.accumulate(np.where(marked, frames[-1], frames - 1)[::-1])[::-1]
    return np.minimum(firsts, frames), np.maximum(lasts, frames)
