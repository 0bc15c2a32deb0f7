"""The paper's 84 prosodic and 5 lexical features: one list drives their extraction, tallies and manual.

In formulas `w` is this word, `n` the next, `we` the 200 ms before `w` ends and `nb` the 200 ms after `n`
starts. The speaker's mode is `M`, baseline `B`, range `G` and deviation of slopes `D`.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from prososeg.extraction.durations import PhoneStatistics, Syllables, shipped_statistics
from prososeg.extraction.measures import Measures
from prososeg.extraction.spans import Values, shifted
from prososeg.extraction.speech import Speech
from prososeg.extraction.tracks import FeatureSettings, Track

DEFINITIONS_VERSION = 1
"""Raised whenever a feature's value changes for the same input."""
CUES = ("pause", "pitch", "energy", "duration", "turn", "words")

Column = NDArray[Any]
LookAhead = Literal["none", "next word", "turn"]


@dataclass(frozen=True)
class Feature:
    """One column of the table. `look_ahead` is how much must follow the word before it can be known."""

    name: str
    group: str
    cue: str
    unit: str
    formula: str
    look_ahead: LookAhead
    compute: Callable[[Measures], Column]
    kind: Literal["continuous", "categorical"] = "continuous"


# name, unit, formula, function. "{}" in a unit stands for the contour's own.
_Row = tuple[str, str, str, Callable[[Track], Column]]
_LOG, _RATIO = "log ratio", "ratio"
STATISTIC_PAIRS = (("max", "max"), ("max", "min"), ("min", "max"), ("min", "min"), ("mean", "mean"))
"""The statistics of this word and of the next that are compared across the boundary."""


def _across_boundary(a: str, b: str) -> tuple[_Row, _Row, _Row]:
    return (
        (f"word_{a}_over_next_{b}", _LOG, f"ln(w.{a} / n.{b})",
         lambda t: np.log(getattr(t.word, a) / getattr(t.next, b))),
        (f"window_{a}_over_next_{b}", _LOG, f"ln(we.{a} / nb.{b})",
         lambda t: np.log(getattr(t.word_end, a) / getattr(t.next_start, b))),
        (f"{a}_to_next_{b}_in_range", _RATIO, f"(w.{a} - n.{b}) / G",
         lambda t: (getattr(t.word, a) - getattr(t.next, b)) / t.register.range),
    )  # fmt: skip


def _slope_pattern(track: Track) -> Column:
    patterns = np.array(["ff", "fr", "rf", "rr", None], dtype=object)
    is_missing = np.isnan(track.slope + track.next_slope)
    return patterns[np.where(is_missing, -1, 2 * (track.slope > 0) + (track.next_slope > 0))]


_CONTOUR_ROWS: dict[str, list[_Row]] = {
    "(word)": [
        ("mean_minus_baseline", "{}", "w.mean - B", lambda t: t.word.mean - t.register.baseline),
        ("mean_over_baseline", _LOG, "ln(w.mean / B)", lambda t: np.log(t.word.mean / t.register.baseline)),
        ("mean_in_range", _RATIO, "(w.mean - B) / G",
         lambda t: (t.word.mean - t.register.baseline) / t.register.range),
        ("max_over_mode", _LOG, "ln(w.max / M)", lambda t: np.log(t.word.max / t.register.mode)),
        ("max_in_range", _RATIO, "(w.max - M) / G",
         lambda t: (t.word.max - t.register.mode) / t.register.range),
        ("first_over_last", _LOG, "ln(w.first / w.last)", lambda t: np.log(t.word.first / t.word.last)),
    ],
    "(final)": [
        ("last_minus_baseline", "{}", "w.last - B", lambda t: t.word.last - t.register.baseline),
        ("last_over_baseline", _LOG, "ln(w.last / B)", lambda t: np.log(t.word.last / t.register.baseline)),
        ("end_min_minus_baseline", "{}", "we.min - B", lambda t: t.word_end.min - t.register.baseline),
        ("end_min_over_baseline", _LOG, "ln(we.min / B)",
         lambda t: np.log(t.word_end.min / t.register.baseline)),
    ],
    "(cross-boundary)": [
        *(_across_boundary(a, b)[family] for family in range(3) for a, b in STATISTIC_PAIRS),
        ("first_over_next_first", _LOG, "ln(w.first / n.first)",
         lambda t: np.log(t.word.first / t.next.first)),
        ("last_over_next_first", _LOG, "ln(w.last / n.first)", lambda t: np.log(t.word.last / t.next.first)),
        ("next_max_over_mode", _LOG, "ln(n.max / M)", lambda t: np.log(t.next.max / t.register.mode)),
    ],
    "slope": [
        ("final_slope", "{}/s", "w.slope", lambda t: t.slope),
        ("final_slope_relative", "1/s", "w.slope / w.last", lambda t: t.slope / t.word.last),
        ("slope_change", "{}/s", "w.slope - n.slope", lambda t: t.slope - t.next_slope),
        ("slope_change_scaled", _RATIO, "(w.slope - n.slope) / D",
         lambda t: (t.slope - t.next_slope) / t.slope_deviation),
        ("slope_pattern", "rr, rf, fr, ff", "rise or fall of w.slope, then of n.slope", _slope_pattern),
    ],
}  # fmt: skip

_DURATION_ROWS: list[tuple[str, str, str, Callable[[Syllables], Values]]] = [
    ("vowel_z", "z", "z of the vowel", lambda s: s.vowel_z),
    ("vowel_ratio", _RATIO, "the vowel's length / its label's mean", lambda s: s.vowel_ratio),
    ("rhyme_phone_duration", "s", "A, the mean length of the rhyme's phones", lambda s: s.rhyme_duration),
    ("rhyme_phone_z", "z", "Q, the mean z of the rhyme's phones", lambda s: s.rhyme_z),
    ("rhyme_phone_duration_by_speaker", _RATIO, "A / the speaker's mean A",
     lambda s: s.rhyme_duration / s.speaker_rhyme_duration),
    ("rhyme_phone_z_by_speaker", "z", "Q - the speaker's mean Q", lambda s: s.rhyme_z - s.speaker_rhyme_z),
]  # fmt: skip


def _contour_features(cue: str, own_unit: str) -> Iterator[Feature]:
    def on_track(function: Callable[[Track], Column]) -> Callable[[Measures], Column]:
        return lambda measures: function(getattr(measures.prosody, cue))

    for group, rows in _CONTOUR_ROWS.items():
        for name, unit, formula, function in rows:
            yield Feature(
                f"{cue}_{name}",
                f"{cue.title()} {group}",
                cue,
                unit.format(own_unit),
                formula,
                "next word" if "n." in formula or "nb." in formula else "none",
                on_track(function),
                "categorical" if function is _slope_pattern else "continuous",
            )


def _duration_features(which: str, syllable: str) -> Iterator[Feature]:
    def a_word(function: Callable[[Syllables], Values]) -> Callable[[Measures], Column]:
        return lambda measures: getattr(measures.syllables, which)(function(measures.syllables))

    group = f"Duration ({which})"
    for name, unit, formula, function in _DURATION_ROWS:
        yield Feature(
            f"{which}_{name}", group, "duration", unit, f"{formula}, {syllable}", "none", a_word(function)
        )


def _lexical_feature(name: str, *offsets: int) -> Feature:
    def compute(measures: Measures) -> Column:
        joined = measures.word(offsets[0])
        for offset in offsets[1:]:
            joined = joined + "#" + measures.word(offset)
        return joined

    formula = "#".join(("previous word", "w", "n")[offset + 1] for offset in offsets)
    return Feature(
        name,
        "Lexical",
        "words",
        "text",
        formula,
        "next word" if 1 in offsets else "none",
        compute,
        "categorical",
    )


_TURN = ("Turn-related", "turn")
CATALOGUE = (
    *_contour_features("pitch", "Hz"),
    *_contour_features("energy", "RMS"),
    *_duration_features("last", "in the last syllable"),
    *_duration_features("max", "greatest of all syllables"),
    Feature("pause_after", "Pause", "pause", "s", "max(0, n.start - w.end)", "next word", lambda m: m.pauses),
    Feature("pause_before", "Pause", "pause", "s", "the previous word's pause_after", "none",
            lambda m: shifted(m.pauses, -1)),
    Feature("turn_elapsed", *_TURN, "s", "w.end - the turn's start", "none", lambda m: m.turn_elapsed),
    Feature("turn_position", *_TURN, _RATIO, "turn_elapsed / the turn's length", "turn",
            lambda m: m.turn_elapsed / (m.speech.turn_ends - m.speech.turn_starts)),
    Feature("turn_final", *_TURN, "0 or 1", "w is its turn's last word", "next word",
            lambda m: np.append(m.speech.turn_changes[:-1], True)),
    Feature("turn_index", *_TURN, "count", "the number of earlier turns", "none", lambda m: m.speech.turns),
    _lexical_feature("previous_word", -1),
    _lexical_feature("current_word", 0),
    _lexical_feature("next_word", 1),
    _lexical_feature("current_next_bigram", 0, 1),
    _lexical_feature("previous_current_next_trigram", -1, 0, 1),
)  # fmt: skip
PROSODIC = tuple(feature.name for feature in CATALOGUE if feature.cue != "words")
LEXICAL = tuple(feature.name for feature in CATALOGUE if feature.cue == "words")


def extract(
    speech: Speech,
    settings: FeatureSettings = FeatureSettings(),
    phones: PhoneStatistics | None = None,
    features: Iterable[Feature] = CATALOGUE,
) -> dict[str, Column]:
    """Compute the features, a row a word.

    Continuous columns are float32 with NaN for missing; categorical ones hold strings and None.
    Without `phones`, durations are measured against the shipped statistics.
    """
    measures = Measures(speech, settings, phones or shipped_statistics())
    columns = {}
    with np.errstate(all="ignore"):
        for feature in features:
            column = feature.compute(measures)
            if feature.kind == "continuous":
                column = column.astype(np.float32)
                column[np.isinf(column)] = np.nan
            columns[feature.name] = column
    return columns
