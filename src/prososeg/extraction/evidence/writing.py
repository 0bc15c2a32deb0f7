"""Punctuation and capitals, where a transcript has them."""

from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from prososeg.extraction.evidence.context import REACH, local_sum, nearest_marked, usual
from prososeg.extraction.evidence.timing import Evidence
from prososeg.extraction.spans import Values, shifted
from prososeg.transcript import Transcript
from prososeg.transcript.text import (
    CLOSERS,
    DASHES,
    ELLIPSES,
    INNER_MARKS,
    ends_in_mark,
    ends_sentence,
    has_doubtful_dot,
    is_reported,
    is_title,
)

OTHER_MARK, INNER_MARK, SENTENCE_END = 1, 2, 3
FARTHEST = 60
"""Words. A mark further off says nothing about whether this stretch is punctuated."""
RECOGNISED_LEAD, WRITTEN_LEAD = 0.6, 12.0
"""Log-odds for a written end. A recogniser's marks are guesses."""
_ELLIPSIS_LEAD = 1.0  # in a writer's text, where it may also mark a hesitation
_LONE_LEAD = 2.0  # against inner ends before a text's only mark, which some tools put after anything
_HEARD_END = 0.4  # a probability
_ENDS_OF_A_LAPSE = 1.0
_LONGEST_WRITTEN_RUN = 30
"""Words that a writer may leave without a mark, however they are said, as in a title or a quoted sign."""


def written_stops(transcript: Transcript) -> NDArray[np.bool_]:
    """Whether each word's own punctuation ends a sentence."""
    texts = transcript.texts
    return np.array(
        [
            not text[-1].isalnum() and ends_sentence(text, after) and not is_reported(texts, index)
            for index, (text, after) in enumerate(zip_longest(texts, texts[1:]))
        ]
    )


def writing_evidence(transcript: Transcript, ending: Values) -> Evidence:
    """`ending` is a first guess at each word's boundary probability, made without the punctuation."""
    texts, words = transcript.texts, np.arange(len(transcript.words))
    unquoted = [text.rstrip(CLOSERS + "\"'") for text in texts]
    commas = np.array([text.endswith(tuple(INNER_MARKS)) for text in unquoted])
    ellipses = np.array([text.endswith(ELLIPSES) for text in unquoted])
    stops, sure = _possible_stops(transcript, ellipses, ending)
    marked = np.array([ends_in_mark(text) for text in texts]) | stops
    is_recognised = transcript.is_recognised
    lapsed = _lapsed(marked, ending, 0 if is_recognised else _LONGEST_WRITTEN_RUN)
    capitals = np.array(
        [text[0].isupper() and not text.isupper() and text[:2] not in ("I'", "I’") for text in texts]
    )
    yield "words_written_mark", np.select([stops, commas, marked], [SENTENCE_END, INNER_MARK, OTHER_MARK], 0)
    yield "words_written_question", np.array([text[-1] in "?？؟" for text in texts]) * 1.0
    yield "words_written_stop_-1", shifted(stops, -1)
    yield "words_written_stop_+1", shifted(stops, 1)
    yield "words_next_capital", shifted(capitals, 1)
    for name, flags in (("stop", stops), ("mark", marked)):
        previous, following = nearest_marked(flags)
        since = np.where((previous >= 0) & ~lapsed, np.minimum(words - previous, FARTHEST), FARTHEST)
        until = np.where(
            flags[following] & (following > words) & ~lapsed,
            np.minimum(following - words, FARTHEST),
            FARTHEST,
        )
        yield f"words_since_{name}", since
        yield f"words_until_{name}", until
        yield f"words_between_{name}s", since + until
    # How far the punctuation nearby agrees with what is heard tells how far to trust it.
    yield "words_ends_written", usual(stops * 1.0, ending**2, 0.0, 0.3, 40) * ~lapsed
    yield "words_ends_written_widely", usual(stops * 1.0, ending**2, 0.0, 0.3) * ~lapsed
    yield "words_ends_as_commas", usual(commas * 1.0, ending**2, 0.0, 0.3) * ~lapsed
    near_stops = (local_sum(stops, FARTHEST, FARTHEST) > 0) & ~lapsed
    yield "words_stops_heard", np.where(near_stops, usual(ending, stops, 0.7, 2), np.nan)
    deference = RECOGNISED_LEAD * sure if is_recognised else _deference(transcript, sure, marked, ending)
    deference[sure & ellipses] = 0 if is_recognised else _ELLIPSIS_LEAD
    deference[(stops & ~sure) | lapsed] = 0
    yield (
        "rule_punctuation",
        np.where(np.array(list(map(is_title, texts))) & ~stops, -WRITTEN_LEAD, deference),
    )


def _lapsed(marked: NDArray[np.bool_], ending: Values, longest_run: int) -> NDArray[np.bool_]:
    """The words of each longer run without a mark in which several ends are heard. They are read as bare."""
    runs = np.cumsum(marked) - marked
    is_lapse = (np.bincount(runs, ending**2 * ~marked) > _ENDS_OF_A_LAPSE) & (np.bincount(runs) > longest_run)
    return ~marked & is_lapse[runs]


def _possible_stops(
    transcript: Transcript, ellipses: NDArray[np.bool_], ending: Values
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """The marks that may end a sentence, and those that surely do: not "U.S.", nor "Yahoo! in"."""
    texts, stops = transcript.texts, written_stops(transcript)
    stops |= ellipses & "".join(texts).islower()  # with no capitals at all, a small letter says nothing
    initials = np.array([*(text.lstrip(DASHES + " ") for text in texts), ""], "U1")
    upper, lower = np.char.isupper(initials[1:]), np.char.islower(initials[1:])
    if (stops & lower).any() and not (stops & upper).any():  # then a small letter marks no speech tag
        stops |= [text[-1] in "?!" for text in texts]
    doubtful = np.array([has_doubtful_dot(text) for text in texts])
    is_cased = local_sum(stops * (1.0 * upper - lower), REACH, REACH) >= 0
    # A digit has no case to tell "house No. 5" from "She said no. 5 people left."
    dotted = np.array([text[-1] == "." and not is_title(text) for text in texts])
    heard = dotted & np.char.isdigit(initials[1:]) & (ending > _HEARD_END)
    return stops | (doubtful & upper) | heard, stops & ~doubtful & ~(lower & is_cased)


def _deference(
    transcript: Transcript, stops: NDArray[np.bool_], marked: NDArray[np.bool_], ending: Values
) -> Values:
    """Log-odds to add so that a writer's punctuation is kept, even where a reference would run on.

    Its sentence ends stand, and none is added at a mark where most ends are written,
    nor elsewhere where nearly all are, unless the text's layout gave the word a probability.
    """
    following = nearest_marked(stops)[1]
    is_closed = stops[following] & (following - np.arange(len(stops)) < FARTHEST)
    is_lone = not marked[:-1].any()
    is_closed &= not (is_lone and transcript.texts[0][0].islower())
    # A writer may put a comma where an end is heard, but seldom nothing at all.
    among_all = usual(stops, np.where(stops, 1.0, ending**2), 0.0, 0.1)
    among_unmarked = usual(stops, np.where(marked, stops, ending**2), 0.0, 0.1, 40) * is_closed
    trust = np.maximum(
        np.interp(among_all, (0.3, 0.55), (0, 1)) * marked, np.interp(among_unmarked, (0.7, 0.9), (0, 1))
    )
    trust *= [word.boundary_probability is None for word in transcript.words]
    return np.where(stops, WRITTEN_LEAD, -trust * (_LONE_LEAD if is_lone else WRITTEN_LEAD))
