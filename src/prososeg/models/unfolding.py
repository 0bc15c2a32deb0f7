"""Pauses for timings that have no gaps and no audio to show any.

A word that lasts far too long holds a pause. Tools differ on whether it comes before the word or after it,
so the words are asked which of the two places is the likelier one for a mark.
"""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from prososeg.extraction import Speech
from prososeg.extraction.evidence.context import usual
from prososeg.extraction.spans import Values, shifted
from prososeg.models.marks import Cue, Mark
from prososeg.models.words import WordModel
from prososeg.odds import logistic
from prososeg.transcript import Transcript
from prososeg.transcript.repair import likely_length

# Chosen on development speech, with the gaps closed in each direction.
_USUAL_PACE = 0.75  # a word's length over its `likely_length`, for all but slow speakers
_PAUSE = 0.2  # seconds
_LEAST_SHARE = 0.03  # of the words; with fewer that hold a pause, the times may be made up
_SHORTHAND = re.compile(r"[$%€£&@/]|\w\.\w")
_SPELLED_OUT = 2.5  # how much longer "37%", "FBI" or a web address takes than its spelling suggests
_HABIT, _HABIT_REACH = 5.0, 1000  # the weight of the tool's habit against one word's evidence; words


def unfolded(speech: Speech, word_model: WordModel) -> Speech:
    """The speech with gaps opened where its pauses are unknown, if the words' lengths show any."""
    transcript, is_unknown = speech.transcript, np.isnan(speech.edges.pauses)
    if not is_unknown[:-1].any():
        return speech
    lengths = transcript.ends - transcript.starts
    likely = _likely_lengths(transcript.texts)
    likely *= max(np.median(lengths / likely) / _USUAL_PACE, 1)
    beside = np.fmin(shifted(lengths, -1), shifted(lengths, 1))  # as long, where times were spread evenly
    spare = np.maximum(lengths - np.maximum(likely, beside), 0) * is_unknown
    holds_pause = spare > _PAUSE
    if holds_pause[is_unknown].mean() < _LEAST_SHARE:
        return speech
    after = spare * _shares_after(transcript, holds_pause, word_model)
    spans = zip((transcript.starts + spare - after).tolist(), (transcript.ends - after).tolist(), strict=True)
    words = (w._replace(start=a, end=b) for w, (a, b) in zip(transcript.words, spans, strict=True))
    return Speech(replace(transcript, words=tuple(words)), speech.contours)


def _likely_lengths(texts: list[str]) -> Values:
    is_cased = not "".join(texts).isupper()
    is_shorthand = [bool(_SHORTHAND.search(text)) or (is_cased and text[1:].isupper()) for text in texts]
    return np.array(list(map(likely_length, texts))) * np.where(is_shorthand, _SPELLED_OUT, 1)


def _shares_after(transcript: Transcript, holds_pause: NDArray[np.bool_], word_model: WordModel) -> Values:
    """How much of each word's spare time comes after it."""
    marks = word_model.marks(transcript.texts, np.full(len(holds_pause), Cue.UNKNOWN))
    marked = np.log(1.03 - np.exp(marks[:, Mark.NONE]))
    by_marks = marked - shifted(marked, -1)
    # In any language the word before a pause is drawn out, so a long one there speaks for that side.
    logs = np.log(np.minimum(transcript.ends - transcript.starts, 0.6) + 0.05)
    by_lengths = shifted(logs, 1) - shifted(logs, -1) + 0.1
    habit = usual(by_marks + by_lengths, holds_pause * 1.0, 0, 2, _HABIT_REACH)
    return logistic(np.nan_to_num(by_marks) + _HABIT * habit)
