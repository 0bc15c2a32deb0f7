"""Describing the voice in each word, with a small network over the spectrum and the pitch."""

import functools
from importlib import resources
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from prososeg.audio import BANDS, FRAME_STEP, Contours
from prososeg.cores import map_on_cores
from prososeg.jit import kernel
from prososeg.speakers.products import Floats, product
from prososeg.transcript import Transcript

Indices = NDArray[np.intp]

ROW_STEP = 2 * FRAME_STEP
"""Seconds between rows of the spectrum."""
INPUTS = BANDS + 3
DIMENSIONS = 33
"""Of a voice: 32 from the network, then loudness. The network has as many outputs."""
NETWORK_FILE = "network.npz"

_DEPTH = 13.0  # natural-log units of power kept under a row's strongest band
_LOUDNESS_SCALE = 0.1  # enough to help place short words, too little to split a speaker
_CLEAR = 6  # decibels above the background
_LEAST_SOUND = -28, -12  # against loud speech, in quiet and in noise
_LAYERS = 3
_ROWS_AT_ONCE = 2048
_TINY = np.float32(1e-9)


class SpeechRows(NamedTuple):
    """The rows of the spectrum that hold speech, in order, and the word that each belongs to."""

    rows: Indices
    words: Indices


class Voices(NamedTuple):
    """The voice in each of some words, phrases or speakers."""

    points: Floats
    """A row each. Like voices point the same way."""
    weights: Floats
    """How much was heard: about 1 for a row of clear speech, and 0 for a word without any."""


def speech_rows(transcript: Transcript, contours: Contours) -> SpeechRows:
    """Find the rows inside words that stand clear of the background: recognisers pad words with silence."""
    rows = np.empty(0, np.intp)
    if contours.silences:
        levels = contours.silences.levels
        rows = np.flatnonzero(levels.sound[::2] > np.clip(levels.noise[::2] + _CLEAR, *_LEAST_SOUND))
    times = rows * ROW_STEP
    words = np.searchsorted(transcript.starts, times, side="right") - 1
    inside = (words >= 0) & (times < transcript.ends[words])
    return SpeechRows(rows[inside], words[inside])


def network_inputs(spectrum: NDArray[np.floating], pitch: Floats, voicing: Floats) -> Floats:
    """Return, for each row, the shape of its spectrum, its pitch and its voicing. Loudness is left out."""
    bands = spectrum.astype(np.float32)
    bands = np.maximum(bands - bands.max(axis=1, keepdims=True), -_DEPTH)
    inputs = np.empty((len(bands), INPUTS), np.float32)
    inputs[:, :BANDS] = (bands - bands.mean(axis=1, keepdims=True)) / 2
    inputs[:, BANDS] = np.nan_to_num(2 * np.log2(pitch / 160))
    inputs[:, BANDS + 1] = pitch > 0
    inputs[:, BANDS + 2] = voicing
    return inputs


def describe_words(contours: Contours, speech: SpeechRows, count: int) -> Voices:
    """Return the voice in each of `count` words: a unit vector, and loudness against the recording's."""
    sums = np.zeros((count, DIMENSIONS), np.float32)
    weights = np.zeros(count, np.float32)
    parts = [slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(speech.rows), _ROWS_AT_ONCE)]
    described = map_on_cores(lambda part: _describe_rows(contours, speech.rows[part]), parts)
    for part, voices in zip(parts, described, strict=True):
        _accumulate(*voices, speech.words[part], sums, weights)
    loudness = sums[:, -1] / (weights + _TINY) - sums[:, -1].sum() / weights.sum()
    sums[:, :-1], sums[:, -1] = unit(sums[:, :-1]), _LOUDNESS_SCALE * loudness
    return Voices(sums, weights)


def pool(voices: Voices, groups: Indices) -> Voices:
    """Return the weighted mean and the total weight of each group, numbered from 0."""
    weights = np.zeros(groups.max() + 1, np.float32)
    sums = np.zeros((len(weights), DIMENSIONS), np.float32)
    _accumulate(*voices, groups, sums, weights)
    sums /= weights[:, None] + _TINY
    return Voices(sums, weights)


def unit(points: Floats) -> Floats:
    """Scale each row to length 1, leaving zeros as they are."""
    return points / (np.linalg.norm(points, axis=1, keepdims=True) + _TINY)


def _describe_rows(contours: Contours, rows: Indices) -> Voices:
    values = network_inputs(contours.spectrum[rows], contours.pitch[2 * rows], contours.voicing[2 * rows])
    for depth, (weight, bias) in enumerate(_layers()):
        values = product(np.maximum(values, 0, out=values) if depth else values, weight)
        values += bias
    # The last output says how telling the row is. Its logistic averages a quarter on clear speech.
    weights = 4 / (1 + np.exp(-values[:, -1].clip(-20, 20)))
    values[:, -1] = np.log(contours.energy[2 * rows])
    return Voices(values, weights)


@functools.cache
def _layers() -> list[tuple[Floats, Floats]]:
    """Load the weights that `recipes/speakers.py` fitted."""
    with (resources.files("prososeg.speakers") / NETWORK_FILE).open("rb") as file, np.load(file) as stored:
        arrays = {name: array.astype(np.float32) for name, array in stored.items()}
    return [(arrays[f"weight{depth}"], arrays[f"bias{depth}"]) for depth in range(_LAYERS)]


@kernel
def _accumulate(points: Floats, weights: Floats, groups: Indices, sums: Floats, totals: Floats) -> None:
    for row in range(len(points)):
        group, weight = groups[row], weights[row]
        totals[group] += weight
        for column in range(DIMENSIONS):
            sums[group, column] += weight * points[row, column]
