"""Carrying times and punctuation between a text and timed words that say nearly the same."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from prososeg.transcript.align import align, flatten, tokens_of
from prososeg.transcript.pieces import RawWord
from prososeg.transcript.records import Word
from prososeg.transcript.text import CLOSERS, INNER_MARKS, SENTENCE_MARKS, split_words

_MARKS = SENTENCE_MARKS + INNER_MARKS
_PAUSE = 0.1
_STRAY = 8  # a short match beside this many unmatched tokens is probably chance


def time_words(texts: Sequence[str], heard: Sequence[Word]) -> list[RawWord]:
    """Give each of `texts` the time of what was heard in its place. Words not heard stay untimed."""
    tokens, ends = flatten(texts)
    sounds = [part for word in heard for part in _by_token(word)]
    times: list[Word | None] = []
    used = 0
    for first, start, size in _matches(tokens, [sound.text for sound in sounds]):
        times += _shared_out(tokens[len(times) : start], sounds[used:first])
        times += sounds[first : first + size]
        used = first + size
    words = []
    for text, (start, stop) in zip(texts, pairwise([0, *ends]), strict=True):
        own = [time for time in times[start:stop] if time]
        words.append(RawWord(text, own[0].start, own[-1].end, own[0].speaker) if own else RawWord(text))
    return words


def punctuated(words: list[RawWord], text: str) -> list[RawWord]:
    """Give bare words the marks that follow them in `text`, for tools that punctuate only the text."""
    if not any(mark in text for mark in _MARKS) or any(word.text.endswith(tuple(_MARKS)) for word in words):
        return words
    written = split_words(text)
    tokens, ends = flatten(written)
    heard, cuts = flatten([word.text for word in words])
    marks: dict[int, str] = {}
    for word, end in zip(written, ends, strict=True):
        bare = word.rstrip(CLOSERS + "\"'")
        marks[end] = marks.get(end, "") + bare[len(bare.rstrip(_MARKS)) :]
    places: dict[int, int] = {}
    blocks = [block for block in align(tokens, heard).as_matching_blocks() if block.size]
    for first, start, size in blocks:
        for step in range(size + 1):
            places.setdefault(first + step, start + step)
    if blocks:  # both end in something spelled differently, such as a number
        places.setdefault(len(heard), len(tokens))
    return [
        word._replace(text=word.text + marks.get(places.get(cut, -1), "")) if cut > before else word
        for word, (before, cut) in zip(words, pairwise([0, *cuts]), strict=True)
    ]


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


def _matches(tokens: list[str], heard: list[str]) -> list[tuple[int, int, int]]:
    """Runs of equal tokens as (place in `heard`, place in `tokens`, length), then an empty one at the end."""
    runs = [(0, 0, 0), *((run.a, run.b, run.size) for run in align(tokens, heard).as_matching_blocks())]
    extra = [(b[0] - a[0]) - (b[1] - a[1]) for a, b in pairwise(runs)]
    stranded = [count >= 2 or index in (0, len(extra) - 1) for index, count in enumerate(extra)]
    trusted = [
        run
        for index, run in enumerate(runs[1:-1])
        if run[2] > 2 or not all(stranded[index : index + 2]) or sum(extra[index : index + 2]) < _STRAY
    ] or runs[1:-1]
    return [*trusted, runs[-1]]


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
