"""Pitch and energy, stylised and summarised around each word boundary."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from prososeg.audio import FRAME_STEP
from prososeg.audio.stylisation import Stylised, median_filter, stylise
from prososeg.extraction.spans import Spans, Values, cover, shifted, summarise
from prososeg.extraction.speech import Speech
from prososeg.speakers.statistics import FEWEST_FRAMES, Register, correct_octaves, mean_and_deviation

WINDOW = 0.2
"""Seconds before a word's end, and after the next word's start."""
PITCH_TOLERANCE = 2 / 12 * np.log(2)  # two semitones
ENERGY_TOLERANCE = 3 / 20 * np.log(10)  # three decibels
LEAST_OVERLAP = 3
"""Frames that a piece of the fit must share with a word to give it a slope."""


@dataclass(frozen=True)
class FeatureSettings:
    """Choices in how features are measured. A model records the ones it was trained with."""

    break_at_words: bool = False
    """Start a new piece of the stylisation at every word edge."""


@dataclass(frozen=True)
class Track:
    """Pitch or energy around each boundary. What concerns the next word is NaN at a change of speaker."""

    word: Spans
    next: Spans
    word_end: Spans
    next_start: Spans
    slope: Values
    next_slope: Values
    slope_deviation: Values
    register: Register


@dataclass(frozen=True)
class Prosody:
    """A recording's two tracks, and its stylised pitch in hertz a frame."""

    pitch: Track
    energy: Track
    stylised_pitch: NDArray[np.float32]


def prosody(speech: Speech, settings: FeatureSettings = FeatureSettings()) -> Prosody:
    """Correct, stylise and summarise the contours. Without audio every value is NaN."""
    nothing = np.empty(0, np.float32)
    pitch, energy = (speech.contours.pitch, speech.contours.energy) if speech.contours else (nothing, nothing)
    firsts, stops = speech.frames(speech.transcript.starts), speech.frames(speech.transcript.ends)
    turn_firsts, turn_stops = speech.frames(speech.turn_starts), speech.frames(speech.turn_ends)
    opening = np.append(True, speech.turn_changes[:-1])
    in_turns = cover(turn_firsts[opening], turn_stops[opening], speech.speakers[opening], len(pitch))
    in_words = cover(firsts, stops, speech.speakers, len(pitch))
    breaks = np.concatenate([firsts, stops] if settings.break_at_words else [turn_firsts, turn_stops])

    log_pitch = np.log(correct_octaves(pitch, in_turns))
    pitch_fit = stylise(median_filter(log_pitch), PITCH_TOLERANCE, breaks)
    stylised_pitch = np.exp(pitch_fit.values)
    log_energy = np.log(energy)
    energy_fit = stylise(np.where(in_turns >= 0, log_energy, np.float32("nan")), ENERGY_TOLERANCE, breaks)
    return Prosody(
        _track(speech, stylised_pitch, log_pitch, pitch_fit, in_turns),
        _track(speech, energy, log_energy, energy_fit, in_words),
        stylised_pitch,
    )


def _track(
    speech: Speech,
    values: NDArray[np.float32],
    logs: NDArray[np.float32],
    fit: Stylised,
    owners: NDArray[np.int32],
) -> Track:
    starts, ends, speakers = speech.transcript.starts, speech.transcript.ends, speech.speakers
    firsts, stops = speech.frames(starts), speech.frames(ends)
    same_speaker = np.where(speech.turn_changes, np.nan, 1.0)

    def of_next(column: Values) -> Values:
        return shifted(column, 1) * same_speaker

    words = summarise(values, firsts, stops)
    endings = summarise(values, speech.frames(np.maximum(ends - WINDOW, speech.turn_starts)), stops)
    beginnings = summarise(values, firsts, speech.frames(np.minimum(starts + WINDOW, speech.turn_ends)))
    slopes = _piece_slopes(fit)
    first_slopes, last_slopes = _word_slopes(fit, slopes, firsts, stops)
    count = speakers.max() + 1
    mean, deviation = mean_and_deviation(logs, owners, count, FEWEST_FRAMES)
    _, slope_deviation = mean_and_deviation(slopes, owners[fit.firsts], count, 3)
    return Track(
        word=words,
        next=Spans(*map(of_next, words)),
        word_end=endings,
        next_start=Spans(*map(of_next, beginnings)),
        slope=last_slopes,
        next_slope=of_next(first_slopes),
        slope_deviation=slope_deviation[speakers],
        register=Register(mean[speakers], deviation[speakers]),
    )


def _piece_slopes(fit: Stylised) -> Values:
    """Each piece's slope in the contour's own unit a second."""
    steps = fit.stops - 1 - fit.firsts
    rise = np.exp(fit.values[fit.stops - 1]) - np.exp(fit.values[fit.firsts])
    return rise / (np.where(steps >= LEAST_OVERLAP - 1, steps, np.nan) * FRAME_STEP)


def _word_slopes(
    fit: Stylised, slopes: Values, firsts: NDArray[np.int64], stops: NDArray[np.int64]
) -> tuple[Values, Values]:
    """The slopes of the first and the last piece that each word overlaps by enough."""
    usable = ~np.isnan(slopes)
    earliest = np.searchsorted(fit.stops[usable], firsts + LEAST_OVERLAP, side="left")
    latest = np.searchsorted(fit.firsts[usable], stops - LEAST_OVERLAP, side="right") - 1
    found = (earliest <= latest) & (stops - firsts >= LEAST_OVERLAP)
    padded = np.append(slopes[usable], np.nan)
    return padded[np.where(found, earliest, -1)], padded[np.where(found, latest, -1)]
