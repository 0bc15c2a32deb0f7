"""Pauses, phrases, lengthening and turns: what word edges tell."""

import functools
import unicodedata
from collections.abc import Iterator

import numpy as np

from prososeg.extraction.edges import Edges
from prososeg.extraction.evidence.context import local_sum, nearest_marked, usual
from prososeg.extraction.spans import Values, shifted
from prososeg.extraction.speech import Speech

Evidence = Iterator[tuple[str, Values]]
PHRASE_PAUSE = 0.2


@functools.lru_cache(maxsize=1 << 15)
def spelled_length(text: str) -> float:
    """About how many sounds a word has. A digit or a syllabic character stands for several."""
    sounds = 1.5
    for character in text:
        if character.isalnum():
            sounds += 4 if character.isdigit() else 3 if unicodedata.east_asian_width(character) == "W" else 1
    return sounds


def pause_evidence(speech: Speech, edges: Edges, ending: Values) -> Evidence:
    """`ending` is a first guess at each word's boundary probability, from which habits are learnt."""
    gaps, pauses = speech.transcript.gaps, edges.pauses
    yield "pause_length", pauses
    yield "pause_given", gaps
    yield "pause_given_share", usual((gaps > 0.1) * 1.0, pauses > 0.3, 0.7, 1)
    yield "pause_second_choice", edges.doubts
    yield "pause_distance", edges.distances
    yield "pause_unvoiced_gap", shifted(edges.starts, 1) - edges.ends - pauses
    for offset in (-2, -1, 1, 2):
        yield f"pause_length_{offset:+}", shifted(pauses, offset)

    logs = np.log(pauses + 0.1)
    at_ends = usual(logs, ending, -0.3, 1.5)
    inside = usual(logs, (1 - ending) * (pauses > 0.12), -0.9, 3)
    spread = np.sqrt(usual((logs - at_ends) ** 2, ending, 0.25, 3))
    yield "pause_over_usual_end", logs - at_ends
    yield "pause_over_usual_end_z", (logs - at_ends) / spread
    yield "pause_over_usual_inner", logs - inside
    yield "pause_over_usual", logs - usual(logs, pauses > PHRASE_PAUSE, -0.55, 2)
    yield "pause_over_nearby", logs - usual(logs, pauses > PHRASE_PAUSE, -0.55, 0.5, 25)
    yield "pause_usual_end", at_ends
    yield "pause_usual_end_spread", spread
    yield "pause_inner_rate", usual((pauses > PHRASE_PAUSE) * 1.0, 1 - ending, 0.1, 20)

    words = np.arange(len(speech))
    for name, marked in (("phrase", pauses > PHRASE_PAUSE), ("equal", logs > at_ends - 0.3)):
        previous, following = nearest_marked(marked)
        yield f"pause_{name}_seconds_before", edges.ends - edges.starts[previous + 1]
        yield (
            f"pause_{name}_seconds_after",
            np.where(following > words, edges.ends[following] - shifted(edges.starts, 1), np.nan),
        )
        yield f"pause_over_previous_{name}", np.where(previous >= 0, logs - logs[previous], np.nan)
        yield f"pause_over_next_{name}", np.where(following < words[-1], logs - logs[following], np.nan)


def duration_evidence(speech: Speech, edges: Edges) -> Evidence:
    """Lengthening, judged from the spelling and the speaker's pace."""
    lengths = np.maximum(edges.ends - edges.starts, 0.02)
    sounds = np.array([spelled_length(text) for text in speech.transcript.texts])
    pace = np.log(lengths / sounds)
    stretch = pace - usual(pace, 1.0, -3.0, 5)
    yield "duration_word", lengths
    yield "duration_sounds", sounds
    yield "duration_stretch", stretch
    yield "duration_extra", lengths * (1 - np.exp(-stretch))
    yield "duration_stretch_-1", shifted(stretch, -1)
    yield "duration_stretch_+1", shifted(stretch, 1)
    yield "duration_stretch_before", local_sum(stretch, 3, 0) - stretch
    yield "duration_stretch_after", local_sum(stretch, 0, 3) - stretch


def turn_evidence(speech: Speech) -> Evidence:
    changes = speech.turn_changes
    previous, following = nearest_marked(changes)
    words = np.arange(len(speech))
    yield "turn_change", changes * 1.0
    yield "turn_words_since", np.where(previous >= 0, np.minimum(words - previous, 30), 30)
    yield "turn_words_until", np.where(changes[following], np.minimum(following - words, 30), 30)
    yield "turn_rate", usual(changes * 1.0, 1.0, 0.0, 20)
