"""Pitch, loudness, creak, breath and syllable nuclei around each boundary."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from prososeg.audio import BAND_CENTRES, Contours
from prososeg.audio.levels import Levels
from prososeg.audio.stylisation import median_filter
from prososeg.extraction.edges import Edges
from prososeg.extraction.evidence.context import nearest_marked, usual
from prososeg.extraction.evidence.timing import PHRASE_PAUSE, Evidence
from prososeg.extraction.spans import Spans, Values, cover, summarise
from prososeg.extraction.speech import Speech
from prososeg.speakers.statistics import correct_octaves, mean_and_deviation

Contour = NDArray[Any]  # float32, a value a frame
_NAN = np.float32("nan")
_TELEPHONE = np.flatnonzero((BAND_CENTRES > 200) & (BAND_CENTRES < 3400))  # the same at any sample rate
_BLOCK = 20_000


class Surroundings:
    """Spans of frames before each word's end and after the next word's start."""

    def __init__(self, speech: Speech, edges: Edges) -> None:
        self.firsts, self.ends = speech.frames(edges.starts), speech.frames(edges.ends)
        self.resumes = np.append(self.firsts[1:], 1 << 40)

    def before(self, contour: Contour, far: int, near: int = 0) -> Spans:
        return summarise(contour, self.ends - far, self.ends - near)

    def after(self, contour: Contour, far: int, near: int = 0) -> Spans:
        return summarise(contour, self.resumes + near, self.resumes + far)


def voice_evidence(
    speech: Speech, contours: Contours, levels: Levels, edges: Edges, ending: Values
) -> Evidence:
    """`ending` is a first guess at each word's boundary probability, from which habits are learnt."""
    around = Surroundings(speech, edges)
    owners = cover(around.firsts, around.ends, speech.speakers, len(contours.pitch))
    in_words = owners >= 0

    def centred(contour: Contour) -> tuple[Contour, Values]:
        means, deviations = mean_and_deviation(contour, owners, speech.speakers.max() + 1, 10)
        return contour - np.append(means, np.nan).astype(np.float32)[owners], deviations[speech.speakers]

    tracked = 12 * np.log2(contours.pitch)
    semitones, spread = centred(median_filter(12 * np.log2(correct_octaves(contours.pitch, owners))))
    loudness, _ = centred(np.where(levels.sound > -35, levels.sound, np.float32(-35)))
    sonority, tilt, flux = _spectral_contours(contours)
    tilt, _ = centred(np.where(np.isnan(tracked), _NAN, tilt))
    flux, _ = centred(flux)
    previous, following = nearest_marked(edges.pauses > PHRASE_PAUSE)
    paused = edges.pauses > 0.12

    def against_habit(name: str, values: Values, at_ends: float, inside: float) -> Evidence:
        yield name, values
        end, inner = usual(values, ending, at_ends, 3), usual(values, (1 - ending) * paused, inside, 3)
        yield f"{name}_over_usual_end", values - end
        yield f"{name}_like_end", (values - (end + inner) / 2) * (end - inner)

    for cue, contour, scale in (
        ("pitch", semitones / 3.5, 3.5 / np.maximum(spread, 1.5)),
        ("energy", loudness / 8, 1.0),
    ):
        final, onset = around.before(contour, 30), around.after(contour, 50)
        long_before, long_after = around.before(contour, 100), around.after(contour, 120)
        yield from against_habit(f"{cue}_final", final.mean * scale, -0.7, -0.2)
        yield from against_habit(f"{cue}_onset", onset.max * scale, 1.2, 0.8)
        yield from against_habit(f"{cue}_reset", (long_after.mean - long_before.mean) * scale, 0.6, 0.1)
        yield f"{cue}_last_second", long_before.mean * scale
        yield f"{cue}_final_min", final.min * scale
        yield f"{cue}_final_max", final.max * scale
        yield f"{cue}_last", final.last * scale
        yield f"{cue}_last_fall", (final.last - final.max) * scale
        yield f"{cue}_last_rise", (final.last - final.min) * scale
        for near, far in ((0, 12), (20, 35), (35, 60)):
            yield f"{cue}_before_{far}0ms", around.before(contour, far, near).mean * scale
        yield f"{cue}_onset_first", around.after(contour, 15).mean * scale
        yield f"{cue}_onset_mean", onset.mean * scale
        yield f"{cue}_next_second", long_after.mean * scale
        yield f"{cue}_step", (onset.mean - final.mean) * scale
        yield f"{cue}_peak_reset", (long_after.max - long_before.max) * scale
        yield f"{cue}_declination", (long_before.mean - around.before(contour, 300, 100).mean) * scale
        yield (
            f"{cue}_long_reset",
            (around.after(contour, 250).mean - around.before(contour, 250).mean) * scale,
        )
        for name, other in (("previous", previous), ("next", following)):
            yield (
                f"{cue}_final_over_{name}_phrase",
                np.where(other >= 0, final.mean - final.mean[other], np.nan) * scale,
            )
        yield (
            f"{cue}_onset_over_previous_phrase",
            np.where(previous >= 0, onset.max - onset.max[previous], np.nan) * scale,
        )
    yield "pitch_spread", spread
    yield "pitch_voice_change", np.abs(around.after(tracked, 100).mean - around.before(tracked, 150).mean)

    # Creak shows as weak or jumping periodicity, and breathiness as a steep spectrum.
    voicing = np.where(in_words, contours.voicing, _NAN)
    jitter = np.minimum(np.abs(np.diff(tracked, prepend=_NAN)), np.float32(3))
    yield from against_habit("pitch_final_voicing", around.before(voicing, 25).mean, 0.5, 0.6)
    yield "pitch_final_jitter", around.before(jitter, 30).mean
    yield "energy_final_tilt", around.before(tilt, 25).mean
    yield "energy_tilt_reset", around.after(tilt, 50).mean - around.before(tilt, 50).mean

    # A breath is sound above the background, away from the edges of a pause.
    above_noise = levels.sound - np.maximum(levels.noise, np.float32(-55))
    breath = summarise(above_noise, around.ends + 10, np.minimum(around.resumes, around.ends + 300) - 4)
    yield "pause_breath_peak", breath.max
    yield "pause_breath", breath.mean
    yield "pause_breath_over_usual", breath.mean - usual(breath.mean, 1.0, 6, 1)
    yield "pause_background", np.maximum(levels.noise.take(around.ends, mode="clip"), -30)
    yield "pause_quiet_before", around.before(levels.sound, 8).mean
    yield (
        "pause_depth",
        summarise(levels.sound, around.ends - 5, np.minimum(around.resumes, around.ends + 300) + 5).min,
    )

    # Slow speech changes its spectrum slowly, and spaces its syllable nuclei widely.
    yield "duration_final_flux", around.before(flux, 25).mean
    yield "duration_onset_flux", around.after(flux, 40).mean
    nuclei = _nuclei(sonority, ~np.isnan(tracked) & in_words)
    last = np.searchsorted(nuclei, around.ends) - 1
    padded = np.append(nuclei, [np.nan] * 3)
    syllable = np.exp(usual(np.log(np.clip(padded[last] - padded[last - 1], 8, 50)), 1.0, 3.0, 10))
    yield "duration_from_nucleus", (around.ends - padded[last]) / syllable
    yield "duration_last_syllables", (around.ends - padded[last - 1]) / syllable
    yield (
        "duration_next_syllables",
        np.where(
            around.resumes > len(owners),
            np.nan,
            padded[np.searchsorted(nuclei, around.resumes) + 1] - around.resumes,
        )
        / syllable,
    )


def _spectral_contours(contours: Contours) -> NDArray[np.float32]:
    """Sonority, spectral tilt and spectral change, a row each, a column a frame."""
    rows = np.empty((3, len(contours.spectrum)), np.float32)
    for first in range(0, len(contours.spectrum), _BLOCK):
        bands = contours.spectrum[first : first + _BLOCK, _TELEPHONE[0] : _TELEPHONE[-1] + 1].astype(
            np.float32
        )
        third = bands.shape[1] // 3
        low, middle, high = (bands[:, part * third : (part + 1) * third].mean(axis=1) for part in range(3))
        rows[:, first : first + _BLOCK] = (
            low + middle,
            low - high,
            np.abs(np.diff(bands, axis=0, prepend=bands[:1])).mean(axis=1),
        )
    return np.repeat(rows, 2, axis=1)[:, : len(contours.pitch)]


def _nuclei(sonority: Contour, allowed: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The frames where sonority peaks, at least 80 ms apart."""
    rows = np.convolve(np.pad(sonority[::2], 4, "edge"), [1, 2, 1], "valid")
    centre = rows[3:-3]
    is_peak = allowed[::2].copy()
    for step in (1, 2, 3):
        is_peak &= (centre > rows[3 - step : len(rows) - 3 - step]) & (
            centre >= rows[3 + step : len(rows) - 3 + step]
        )
    return 2 * np.flatnonzero(is_peak)
