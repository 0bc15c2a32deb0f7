"""What is known about the place after each word, as arrays for the search."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from prososeg.odds import log_odds
from prososeg.segmentation.search import Extent
from prososeg.transcript import Sentence, Word
from prososeg.transcript.phrases import inside_phrases
from prososeg.transcript.text import CLOSERS, INNER_MARKS, SENTENCE_MARKS, has_doubtful_dot, is_title

_CLAUSE_MARKS = tuple(SENTENCE_MARKS + INNER_MARKS + "—–")
_CLOSERS = CLOSERS + "\"'"
_CLAUSE_MARK_STRENGTH = 4.0
# Matches two items joined by "|". A small kana starts no word, and short katakana are seldom whole.
_INSIDE = re.compile(
    r"\|[ーぁぃぅぇぉっゃゅょァィゥェォッャュョ々]|^[ァ-ー]{1,2}\|[ァ-ー]|[ァ-ー]\|[ァ-ー]{1,2}\W*$"
    r"|\d\|(?:\d{3}\b|[%€$£₽])|[万萬億亿兆]\|\d"  # a number in groups, or its sign
)
_BOND = 8.0
_UNHEARD = 0.3  # the probability of an end at a doubtful dot, under which it is taken for none


def probabilities_of(words: Sequence[Word]) -> NDArray[np.float64]:
    """Each word's boundary probability; 0 where it has none."""
    return np.array([word.boundary_probability or 0.0 for word in words], dtype=np.float64)


def break_strengths(words: Sequence[Word], held: NDArray[np.float64]) -> NDArray[np.float64]:
    """How well each word would end a part of a sentence: its log-odds, raised by a comma or the like.

    `held` is the words' `bonds`.
    """
    marked = np.array([word.text.rstrip(_CLOSERS).endswith(_CLAUSE_MARKS) for word in words], dtype=bool)
    return log_odds(probabilities_of(words)) + np.where(held, -held, _CLAUSE_MARK_STRENGTH * marked)


def bonds(words: Sequence[Word]) -> NDArray[np.float64]:
    """The log-odds against a forced cut after an abbreviation, or in a number or an unspaced phrase."""
    binds = [_leads_on(a) or bool(_INSIDE.search(f"{a.text}|{b.text}")) for a, b in pairwise(words)]
    return _BOND * np.sum([[*binds, False], inside_phrases(words)], axis=0)


def _leads_on(word: Word) -> bool:
    """Whether the word's dot only shortens it or makes it an ordinal."""
    return is_title(word.text) or (
        has_doubtful_dot(word.text) and (word.boundary_probability or 0) < _UNHEARD
    )


def times_of(words: Sequence[Word]) -> Extent:
    """The words' times, as a way to size pieces."""
    return Extent.of_times([word.start for word in words], [word.end for word in words])


def gaps_after(words: Sequence[Word]) -> NDArray[np.float64]:
    """The seconds after each word in which no word is spoken; 0 after the last."""
    times = times_of(words)
    return np.maximum(np.append(times.starts[1:], 0.0) - times.ends, 0.0)


def turn_changes(words: Sequence[Word]) -> NDArray[np.bool_]:
    """Whether the word after each word is another speaker's."""
    return np.array([*(word.speaker != following.speaker for word, following in pairwise(words)), False])


def sentence_ends(sentences: Sequence[Sentence]) -> NDArray[np.bool_]:
    """Whether each word of `sentences` is the last of its sentence."""
    stops = np.cumsum([len(sentence.words) for sentence in sentences])
    return np.isin(np.arange(1, stops[-1] + 1), stops)
