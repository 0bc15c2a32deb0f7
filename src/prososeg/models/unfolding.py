"""Pauses for timings that have few gaps or none.

A word that lasts far too long holds a pause. Tools differ on whether it comes before the word or after it,
so the words are asked which of the two places is the likelier one for a mark.
"""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from prososeg.extraction import Speech
from prososeg.extraction.evidence.context import local_sum
from prososeg.extraction.spans import Values, shifted
from prososeg.models.marks import Mark
from prososeg.models.words import WordModel
from prososeg.odds import logistic
from prososeg.transcript import Transcript
from prososeg.transcript.repair import likely_length

# Chosen on development speech, with the gaps closed in each direction.
_USUAL_PACE = 0.75  # a word's length over its `likely_length`, for all but slow speakers
_PAUSE = 0.2  # seconds
_GAP = 0.1
_MOST_GAPS, _MOST_GAPS_HEARD = 3, 0.1  # for each pause that a word holds
_REACH = 100  # words
_LEAST_SHARE = 0.03  # of the words; with fewer that hold a pause, the times may be made up
_SHORTHAND = re.compile(r"[$%€£&@/]|\w\.\w")
_SPELLED_OUT = 2.5  # how much longer "37%", "FBI" or a web address takes than its spelling suggests
_SAMPLE = 600  # words from which the tool's habit is learnt
_CLEAR_HABIT = 1.0  # less than this may point to the wrong side, as in an unknown language


def unfolded(speech: Speech, word_model: WordModel, *, only_unheard: bool = False) -> Speech:
    """The speech with gaps opened, where the words' lengths show pauses.

    Where the audio is of use, that takes a clear side and hardly any gaps, and not `only_unheard`.
    """
    if only_unheard and not speech.edges.unheard.any():
        return speech
    transcript = speech.transcript
    spare = _hidden_pauses(transcript, np.where(speech.edges.unheard, _MOST_GAPS, _MOST_GAPS_HEARD))
    if not spare.any():
        return speech
    habit = _habit(transcript, spare > _PAUSE, word_model)
    if only_unheard or abs(habit) < _CLEAR_HABIT:
        spare *= speech.edges.unheard
    if not spare.any():
        return speech  # with the edges that it has found
    after = spare * logistic(5 * habit)
    if abs(habit) < _CLEAR_HABIT:  # at either end, it is likelier the silence around the speech
        after[[0, -1]] = 0, spare[-1]
    spans = zip((transcript.starts + spare - after).tolist(), (transcript.ends - after).tolist(), strict=True)
    words = (w._replace(start=a, end=b) for w, (a, b) in zip(transcript.words, spans, strict=True))
    return Speech(replace(transcript, words=tuple(words)), speech.contours)


def _hidden_pauses(transcript: Transcript, most_gaps: Values) -> Values:
    """The words' spare times, in stretches where they hold enough of the pauses."""
    is_gap = transcript.gaps > _GAP
    spare = _spare_times(transcript) * ~is_gap
    words, gaps, hidden = (
        local_sum(flags, _REACH, _REACH) for flags in (np.ones(len(spare)), is_gap, spare > _PAUSE)
    )
    return spare * ((gaps <= most_gaps * hidden) & (hidden >= _LEAST_SHARE * words))


def _spare_times(transcript: Transcript) -> Values:
    """By how much each word is longer than its spelling and the speaker's pace explain."""
    texts, lengths = transcript.texts, transcript.ends - transcript.starts
    is_cased = sum(map(str.isupper, texts)) < len(texts) / 2
    is_shorthand = [bool(_SHORTHAND.search(text)) or (is_cased and text[1:].isupper()) for text in texts]
    likely = np.array(list(map(likely_length, texts))) * np.where(is_shorthand, _SPELLED_OUT, 1)
    likely *= max(np.median(lengths / likely) / _USUAL_PACE, 1)
    beside = np.fmin(shifted(lengths, -1), shifted(lengths, 1))  # as long, where times were spread evenly
    return np.fmax(lengths - np.maximum(likely, beside), 0)


def _habit(transcript: Transcript, holds_pause: NDArray[np.bool_], word_model: WordModel) -> float:
    """Above zero if the pauses come after the words that hold them, and below if before."""
    first = max(int(holds_pause.argmax()) - _SAMPLE // 10, 0)
    sample = slice(first, first + _SAMPLE)
    marked = np.log(1.03 - np.exp(word_model.deaf_marks(transcript.texts[sample])[:, Mark.NONE]))
    # In any language the word before a pause is drawn out, so a long one there speaks for that side.
    logs = np.log(np.minimum(transcript.ends - transcript.starts, 0.6)[sample] + 0.05)
    votes = marked - shifted(marked, -1) + shifted(logs, 1) - shifted(logs, -1) + 0.1
    return float(np.nansum(votes[holds_pause[sample]]) / (holds_pause[sample].sum() + 2))
