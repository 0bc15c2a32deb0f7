"""Pitch: peaks of the normalised cross-correlation, then the best path through them.

The design follows RAPT (Talkin 1995) and Praat (Boersma 1993). It differs in correlating only the band
below 1.5 kHz, in centring both stretches on the frame, and in deciding each frame a fixed time later.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from prososeg.audio.filters import weighted_sums
from prososeg.audio.samples import ANALYSIS_RATE, Samples
from prososeg.errors import ProsoSegError
from prososeg.jit import kernel

_LOWEST, _HIGHEST = 30, 1000
_DECIMATION = 4
_RATE = ANALYSIS_RATE // _DECIMATION
_HOP = _RATE // 100
_WINDOW = 96  # 24 ms
_FILTER_TAPS = 160
_STATES = 5  # unvoiced, then the strongest candidates
_DELAY = 6  # frames seen before one is decided

_LOW_PASS = 1500.0
_BALLAST = 0.07  # share of the full band's power added to the norm, so that fricatives score low
_OCTAVE_COST = 0.045  # an octave: every multiple of the period correlates as well as the period
_JUMP_COST = 0.375  # an octave between frames
_SWITCH_COST = 0.14  # between voiced and unvoiced
_VOICING_THRESHOLD = 0.43
_QUIET = 11.5  # decibels under the recent peak from which a frame needs more to count as voiced
_QUIET_COST = 0.03  # a decibel
_PEAK_DECAY = 0.03  # decibels a frame
_SHARPNESS = 6.0  # log-odds of voicing for a unit of path score
_ABSENT = -100.0


@dataclass(frozen=True)
class PitchRange:
    """The lowest and highest pitch to look for, in hertz."""

    floor: float = 55.0
    ceiling: float = 600.0

    def __post_init__(self) -> None:
        if not _LOWEST <= self.floor < self.ceiling <= _HIGHEST:
            raise ProsoSegError(
                f"the pitch floor must be under the ceiling and both from {_LOWEST} to {_HIGHEST} Hz, "
                f"not {self.floor:g} and {self.ceiling:g}"
            )


class Candidates(NamedTuple):
    """A row a frame and a column a state. Column 0 stands for unvoiced."""

    octaves: Samples
    """The base-2 logarithm of the pitch."""
    strengths: Samples
    levels: Samples
    """The power of each frame's low band, in decibels."""


def _band_pass() -> Samples:
    offsets = np.arange(_FILTER_TAPS) - _FILTER_TAPS // 2
    low_pass = np.sinc(2 * _LOW_PASS / ANALYSIS_RATE * offsets) * np.exp(-0.5 * (offsets / 10) ** 2)
    rumble = np.ones(_FILTER_TAPS)
    return (low_pass / low_pass.sum() - rumble / rumble.sum()).astype(np.float32)


_BAND_PASS = _band_pass()
_HANN = np.hanning(_WINDOW + 1)[:-1]
_TAPER = (_HANN / _HANN.sum()).astype(np.float32)


def _longest_lag(pitch_range: PitchRange) -> int:
    return math.ceil(_RATE / pitch_range.floor) + 1


def _reach(pitch_range: PitchRange) -> int:
    """How far a window moves from the frame's centre, in decimated samples."""
    return _longest_lag(pitch_range) // 2 + 1


def margin(pitch_range: PitchRange) -> int:
    """Return the samples that `find_candidates` needs on either side of a frame's centre."""
    return (_WINDOW // 2 + _reach(pitch_range)) * _DECIMATION + _FILTER_TAPS // 2


def find_candidates(samples: Samples, energy: Samples, pitch_range: PitchRange) -> Candidates:
    """Find possible pitches for each frame of `energy`; the first is centred `margin` samples in."""
    low_band = weighted_sums(samples, _BAND_PASS, _DECIMATION)
    power = weighted_sums(low_band * low_band, _TAPER, 1)
    longest = _longest_lag(pitch_range)
    reach = _reach(pitch_range)
    lags = np.ones((len(energy), _STATES), np.float32)
    strengths = np.full_like(lags, _ABSENT)
    ballast = np.float32(_BALLAST) * energy * energy
    bias = (_OCTAVE_COST * np.log2(np.maximum(np.arange(longest + 1), 1) * 200 / _RATE)).astype(np.float32)
    limits = _RATE / pitch_range.ceiling, _RATE / pitch_range.floor
    scratch = np.zeros(longest + 1, np.float32)
    _correlate(low_band, np.sqrt(power), ballast, _TAPER, bias, reach, *limits, scratch, lags, strengths)
    levels = 10 * np.log10(power[reach::_HOP][: len(energy)] + np.float32(1e-20))
    return Candidates(np.log2(_RATE / lags), strengths, levels)


@kernel
def _correlate(
    signal: Samples,
    amplitude: Samples,
    ballast: Samples,
    taper: Samples,
    bias: Samples,
    reach: int,
    shortest: float,
    longest: float,
    correlation: Samples,
    lags: Samples,
    strengths: Samples,
) -> None:
    first, last = int(shortest) - 1, len(correlation) - 1
    for frame in range(len(lags)):
        origin = frame * _HOP + reach
        for lag in range(first, last + 1):
            early = np.uint64(origin - lag // 2)
            late = early + np.uint64(lag)
            total = np.float32(0)
            for tap in range(_WINDOW):
                total += taper[tap] * signal[early + np.uint64(tap)] * signal[late + np.uint64(tap)]
            correlation[lag] = total / (amplitude[early] * amplitude[late] + ballast[frame])
        for lag in range(first + 1, last):
            before, peak, after = correlation[lag - 1], correlation[lag], correlation[lag + 1]
            if peak < 0.2 or peak <= before or peak < after:
                continue
            slope, cosine = 0.5 * (after - before), 0.5 * (after + before) / peak
            exact = lag + 0.5 * slope / (peak - peak * cosine)
            # The height of a sinusoid through the three points: a parabola would undersell high voices.
            height = math.sqrt(peak * peak + slope * slope / (1.0 - cosine * cosine if cosine > 0 else 1.0))
            strength = height - bias[lag]
            place = _STATES - 1
            if not shortest <= exact <= longest or not strength > strengths[frame, place]:
                continue
            while place > 1 and strength > strengths[frame, place - 1]:
                strengths[frame, place] = strengths[frame, place - 1]
                lags[frame, place] = lags[frame, place - 1]
                place -= 1
            strengths[frame, place] = strength
            lags[frame, place] = exact


class PathFinder:
    """Chooses among candidates as they arrive, by Viterbi search with a fixed delay."""

    def __init__(self) -> None:
        self._octaves = self._strengths = np.empty((0, _STATES), np.float32)
        self._arrival = np.zeros(_STATES, np.float32)  # the best scores up to the first undecided frame
        self._peak = -math.inf
        self._frames = 0

    def add(self, candidates: Candidates) -> None:
        """Take the next frames, and score their unvoiced state against the loudest recent frame."""
        octaves, strengths, levels = candidates
        decay = _PEAK_DECAY * np.arange(self._frames, self._frames + len(levels))
        peaks = np.maximum(np.maximum.accumulate(levels + decay), self._peak)
        strengths[:, 0] = _VOICING_THRESHOLD + _QUIET_COST * np.clip(peaks - decay - levels - _QUIET, 0, 50)
        if not self._frames:
            self._arrival[:] = strengths[0]
        self._peak, self._frames = peaks[-1], self._frames + len(levels)
        self._octaves = np.concatenate([self._octaves, octaves])
        self._strengths = np.concatenate([self._strengths, strengths])

    @property
    def ready(self) -> int:
        """How many frames have been followed by enough others to be decided."""
        return max(len(self._octaves) - _DELAY, 0)

    def decide(self, count: int) -> tuple[Samples, Samples]:
        """Return the pitch and the voicing probability of the next `count` frames."""
        chosen, lead = np.empty((2, count), np.float32)
        moves = np.empty((len(self._octaves), _STATES, _STATES), np.float32)
        scratch = np.empty((2, _STATES), np.float32)
        _search(self._octaves, self._strengths, self._arrival, moves, scratch, chosen, lead)
        self._octaves, self._strengths = self._octaves[count:], self._strengths[count:]
        pitch = np.where(lead > 0, np.exp2(chosen), np.float32(np.nan))
        return pitch, (1 + np.tanh(_SHARPNESS / 2 * lead, dtype=np.float32)) / 2


@kernel
def _search(
    octaves: Samples,
    strengths: Samples,
    arrival: Samples,
    moves: NDArray[np.float32],
    future: Samples,
    chosen: Samples,
    lead: Samples,
) -> None:
    """Find each frame's best candidate, and by how much its best path beats the best unvoiced one."""
    lowest = np.float32(-1e9)
    last = len(octaves) - 1
    for frame in range(last):
        for old in range(_STATES):
            for new in range(_STATES):
                if old and new:
                    cost = _JUMP_COST * abs(octaves[frame, old] - octaves[frame + 1, new])
                else:
                    cost = _SWITCH_COST if old or new else 0.0
                moves[frame, old, new] = strengths[frame + 1, new] - cost
    for frame in range(len(chosen)):
        for state in range(_STATES):
            future[0, state] = 0
        for ahead in range(min(frame + _DELAY, last) - 1, frame - 1, -1):
            for old in range(_STATES):
                best = lowest
                for new in range(_STATES):
                    score = moves[ahead, old, new] + future[0, new]
                    best = score if score > best else best
                future[1, old] = best
            for state in range(_STATES):
                future[0, state] = future[1, state]
        best = lowest
        for state in range(1, _STATES):
            score = arrival[state] + future[0, state]
            if score > best:
                best, chosen[frame] = score, octaves[frame, state]
        lead[frame] = best - arrival[0] - future[0, 0]
        if frame < last:
            for new in range(_STATES):
                best = lowest
                for old in range(_STATES):
                    score = arrival[old] + moves[frame, old, new]
                    best = score if score > best else best
                future[1, new] = best
            for state in range(_STATES):
                arrival[state] = future[1, state] - future[1, 0]
