"""All that the default model weighs at each word boundary, as named columns."""

import numpy as np
from numpy.typing import NDArray

from prososeg.extraction import Speech
from prososeg.extraction.edges import Edges
from prososeg.extraction.evidence.context import nearest_marked, usual
from prososeg.extraction.evidence.timing import Evidence, duration_evidence, pause_evidence, turn_evidence
from prososeg.extraction.evidence.voice import voice_evidence
from prososeg.extraction.evidence.writing import FARTHEST, SENTENCE_END, writing_evidence
from prososeg.extraction.spans import Values, shifted
from prososeg.models.marks import Mark, end_odds
from prososeg.models.unfolding import unfolded
from prososeg.models.words import WordModel
from prososeg.odds import logistic

Columns = dict[str, NDArray]


@np.errstate(invalid="ignore")  # NaN means missing
def gather(speech: Speech, word_model: WordModel, fresh: int | None = None) -> Columns:
    """Live, `fresh` is the number of words still undecided; those before them carry their probabilities."""
    speech = unfolded(speech, word_model, only_unheard=bool(fresh))  # live, a second pass is too slow
    edges = speech.edges
    marks = word_model.heard_marks(speech.transcript.texts, edges.pauses, speech.turn_changes, fresh)
    odds = end_odds(marks)
    ending = logistic(odds.astype(np.float64))
    if fresh:
        ending[:-fresh] = [word.boundary_probability for word in speech.transcript.words[:-fresh]]
    ending[-1] = 0  # its pause is cut short, and would mislead about the speaker's habits
    parts = [
        _word_evidence(speech, word_model, marks, odds, ending),
        writing_evidence(speech.transcript, ending),
        pause_evidence(speech, edges, ending),
        duration_evidence(speech, edges),
        turn_evidence(speech),
    ]
    if fresh:
        parts.append(_live_evidence(speech, edges))
    if speech.contours and speech.contours.silences and not edges.unheard.all():
        voice = voice_evidence(speech, speech.contours, speech.contours.silences.levels, edges, ending)
        if edges.unheard.any():
            voice = ((name, np.where(edges.unheard, np.nan, values)) for name, values in voice)
        parts.append(voice)
    columns = {name: values.astype(np.float32) for part in parts for name, values in part}
    return columns | sums_of(columns)


def sums_of(columns: Columns) -> Columns:
    """The strongest cues added up, which trees, testing one column at a time, are slow to learn."""
    # A missing stop speaks against an end only while the punctuation goes on.
    is_enclosed = (columns["words_written_mark"] > 0) | (columns["words_until_mark"] < FARTHEST)
    missing = -columns["words_ends_written"] * is_enclosed
    written = np.where(columns["words_written_mark"] == SENTENCE_END, 1, missing)
    with_pause = columns["words_end"] + np.nan_to_num(columns["pause_over_usual_end_z"]).clip(-3, 1)
    return {
        "words_written": written,
        "words_end_and_written": columns["words_end"] + 4 * written,
        "words_end_and_pause": with_pause,
        "words_end_pause_and_written": with_pause + 4 * written,
    }


def _word_evidence(
    speech: Speech, word_model: WordModel, marks: Values, odds: Values, ending: Values
) -> Evidence:
    yield "words_end", odds
    for mark in Mark:
        yield f"words_{mark.name.lower()}", marks[:, mark]
    yield (
        "words_end_over_comma",
        np.logaddexp(marks[:, Mark.STOP], marks[:, Mark.QUESTION]) - marks[:, Mark.COMMA],
    )
    yield "words_question_share", marks[:, Mark.QUESTION] - marks[:, Mark.STOP]
    for offset in (-2, -1, 1, 2):
        yield f"words_end_{offset:+}", shifted(odds, offset)
    for name, offsets in (("before", range(-6, 0)), ("after", range(1, 7))):
        yield f"words_rival_{name}", odds - np.fmax.reduce([shifted(odds, offset) for offset in offsets])
    words = np.arange(len(odds))
    previous, following = nearest_marked(ending > 0.5)
    yield "words_since_end", np.minimum(words - previous, 60)
    yield "words_until_end", np.minimum(following - words, 60)
    yield "words_end_rate", usual(ending, 1.0, 0.08, 30)
    yield "words_sureness", usual(ending, ending, 0.7, 2)
    yield "words_familiarity", usual(word_model.familiarity(speech.transcript.texts), 1.0, 5.0, 1, 40)


def _live_evidence(speech: Speech, edges: Edges) -> Evidence:
    """How much has been heard since each word."""
    now = np.where(edges.unheard, edges.ends[-1], speech.contours.duration if speech.contours else np.nan)
    yield "words_heard_after", np.minimum(np.arange(len(speech))[::-1], 8)
    yield "pause_heard_after", np.minimum(now - edges.ends, 3)
    yield "pause_speech_since", np.clip(now - edges.ends - edges.pauses, 0, 2)
