"""Carrying times from timed words to a text that says nearly the same."""

import bisect
import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from prososeg.transcript.align import align, flatten, tokens_of
from prososeg.transcript.pieces import RawWord
from prososeg.transcript.records import Word
from prososeg.transcript.text import signs_around, spaces_before

Run = tuple[int, int, int]
"""Equal tokens: their place among those heard, their place in the text, and how many they are."""

_INSTANT = 0.002
_PAUSE = 0.1
_STRAY = 8  # a short match beside this many unmatched tokens is probably chance


def time_words(texts: Sequence[str], heard: Sequence[Word]) -> list[RawWord]:
    """Give each of `texts` the time of what was heard in its place. Words not heard stay untimed."""
    tokens, ends = flatten(texts)
    sounds = [part for word in heard for part in _by_token(word)]
    times: list[Word | None] = []
    used = 0
    for first, start, size in _matches(tokens, [sound.text for sound in sounds]):
        missed, spare = tokens[len(times) : start], sounds[used:first]
        unsaid = len(missed) - len(spare) if len(missed) >= len(spare) + _STRAY else 0
        if size and not times:  # a preface: what was heard is its end
            times, missed = [None] * unsaid, missed[unsaid:]
        elif times and not size:
            missed = missed[: len(missed) - unsaid]
        times += _shared_out(missed, spare)
        times += sounds[first : first + size]
        used = first + size
    words = []
    for text, (start, stop) in zip(texts, pairwise([0, *ends]), strict=True):
        own = [time for time in times[start:stop] if time]
        words.append(RawWord(text, own[0].start, own[-1].end, own[0].speaker) if own else RawWord(text))
    return words


def regrouped(words: Sequence[Word], heard: Sequence[Word]) -> tuple[Word, ...]:
    """Join the characters of an unspaced script again where they were heard as one word."""
    starts = [word.start for word in heard]
    joined: list[Word] = []
    for word, has_space in zip(words, spaces_before(words), strict=True):
        owner = heard[bisect.bisect(starts, word.start + _INSTANT) - 1]
        is_inside = owner.start + _INSTANT < word.start < owner.end - _INSTANT
        is_parted = not joined or has_space or signs_around(joined[-1].text)[1] or signs_around(word.text)[0]
        if is_inside and not is_parted:
            joined[-1] = joined[-1]._replace(text=joined[-1].text + word.text, end=word.end)
        else:
            joined.append(word)
    return tuple(joined)


def _by_token(word: Word) -> list[Word]:
    tokens = tokens_of(word.text)
    step = (word.end - word.start) / max(len(tokens), 1)
    return [
        Word(
            token,
            round(word.start + index * step, 6),
            round(word.start + (index + 1) * step, 6),
            word.speaker,
        )
        for index, token in enumerate(tokens)
    ]


def _matches(tokens: list[str], heard: list[str]) -> list[Run]:
    """The runs that are no chance, then an empty one at the end."""
    *found, last = ((run.a, run.b, run.size) for run in align(tokens, heard).as_matching_blocks())
    runs = [(0, 0, 0), *_closed_up(found, tokens, heard), last]
    extra = [(b[0] - a[0]) - (b[1] - a[1]) for a, b in pairwise(runs)]
    stranded = [count >= 2 or index in (0, len(extra) - 1) for index, count in enumerate(extra)]
    trusted = [
        run
        for index, run in enumerate(runs[1:-1])
        if run[2] > 2 or not all(stranded[index : index + 2]) or sum(extra[index : index + 2]) < _STRAY
    ] or runs[1:-1]
    return [*trusted, runs[-1]]


def _closed_up(runs: list[Run], tokens: list[str], heard: list[str]) -> list[Run]:
    """Move each run in line with a longer neighbour if it matches there too: an alignment may pick either."""
    runs, weights = list(runs), [size for _, _, size in runs]
    for index, other in [*pairwise(range(len(runs) - 1, -1, -1)), *pairwise(range(len(runs)))]:
        first, start, size = runs[other]
        place = first + runs[index][1] - runs[index][0]
        is_closer = place > start if other < index else place < start
        if (
            is_closer
            and weights[index] > size
            and tokens[place : place + size] == heard[first : first + size]
        ):
            runs[other], weights[other] = (first, place, size), weights[index]
    return runs


def _shared_out(tokens: list[str], sounds: list[Word]) -> Sequence[Word | None]:
    """Share misheard sounds among the tokens by their letters, keeping pauses between tokens."""
    if not tokens or not sounds or len(sounds) > 2 * len(tokens) + 3:
        return [None] * len(tokens)
    own, theirs = (np.array([0, *accumulate(map(len, side))]) for side in (tokens, [s.text for s in sounds]))
    edges = np.interp(own / own[-1], theirs / theirs[-1], np.arange(len(theirs)))  # counted in sounds
    pauses = [(b.start - a.end, index) for index, (a, b) in enumerate(pairwise(sounds), start=1)]
    for pause, index in sorted(pauses):
        if pause > _PAUSE and len(tokens) > 1:
            edges[1 + np.abs(edges[1:-1] - index).argmin()] = index
    shares = []
    for token, (low, high) in zip(tokens, pairwise(edges.tolist()), strict=True):
        first, last = sounds[math.floor(low)], sounds[math.ceil(high) - 1]
        start = first.start + (low - math.floor(low)) * (first.end - first.start)
        end = last.end - (math.ceil(high) - high) * (last.end - last.start)
        shares.append(Word(token, round(start, 3), round(end, 3), first.speaker))
    return shares
