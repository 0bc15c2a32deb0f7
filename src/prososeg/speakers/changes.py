"""How likely a change of speaker is at each word gap, before any voice is compared."""

from collections.abc import Sequence

import numpy as np

from prososeg.speakers.products import Floats
from prososeg.speakers.voices import ROW_STEP, SpeechRows
from prososeg.transcript import Transcript
from prososeg.transcript.text import ends_sentence

# Minus the log-odds of a change, rounded from counts on the train and dev interviews.
_SILENCES = (0.0, 0.2, 0.4, 0.65, 1.0, 1.5)  # seconds
_COSTS = (7.0, 5.0, 3.2, 1.5, 0.7, 0.5)
_AT_SENTENCE_END = 0.8  # times the cost
_INSIDE_SENTENCE = 2.5  # added to it
_PUNCTUATED_WITHIN = 40  # words either side; recognisers stop punctuating in mid-file


def silences(transcript: Transcript, speech: SpeechRows) -> Floats:
    """Return the seconds without speech between the middle of each word and that of the next."""
    sizes = np.bincount(speech.words, minlength=len(transcript.words))
    medians = speech.rows[np.minimum(np.cumsum(sizes) - (sizes + 1) // 2, len(speech.rows) - 1)]
    middles = np.where(sizes > 0, medians, np.rint((transcript.starts + transcript.ends) / 2 / ROW_STEP))
    silent_rows = middles - np.searchsorted(speech.rows, middles.astype(np.intp))
    return (np.maximum(np.diff(silent_rows), 0) * ROW_STEP).astype(np.float32)


def change_costs(texts: Sequence[str], pauses: Floats) -> Floats:
    """Return the cost of a change after each word but the last, from its pause and any punctuation."""
    costs = np.interp(pauses, _SILENCES, _COSTS)
    is_end = np.fromiter(map(ends_sentence, texts[:-1], texts[1:], strict=True), bool)
    gaps, ends = np.arange(len(costs)), np.flatnonzero(is_end)
    first, last = np.searchsorted(ends, [gaps - _PUNCTUATED_WITHIN, gaps + _PUNCTUATED_WITHIN])
    costs = np.where(is_end, _AT_SENTENCE_END * costs, costs + _INSIDE_SENTENCE * (first < last))
    return costs.astype(np.float32)
