"""Spelling bare timed words as the running text has them, for tools that punctuate only the text."""

import re
from itertools import pairwise

from prososeg.transcript.align import align, flatten, tokens_of
from prososeg.transcript.pieces import RawWord
from prososeg.transcript.text import (
    INNER_MARKS,
    SENTENCE_MARKS,
    ends_sentence,
    has_doubtful_dot,
    signs_around,
    split_words,
)

_MARKS = SENTENCE_MARKS + INNER_MARKS
_BREAK = re.compile(r"(?:[—―…?!]|--|\.\.)\W*\w")  # within a written word, which is then two spoken ones


def spelled_as(words: list[RawWord], text: str, *, rejoin: bool = False) -> list[RawWord]:
    """Give bare words their marks and signs from `text`. With `rejoin`, "2" and "5" become its "2.5"."""
    if not text or any(_is_punctuated(word.text) for word in words):
        return words
    written = split_words(text)
    tokens, ends = _flattened(written)
    heard, cuts = _flattened([word.text for word in words])
    same, places = _correspondence(tokens, heard)
    spans = [(number, *span) for number, span in enumerate(pairwise([0, *cuts])) if span[0] < span[1]]
    starting = {start: number for number, start, _ in spans}
    ending = {stop: number for number, _, stop in spans}
    # Where the tool lists a sign as an item, the words beside it must not get it again.
    listed = {number for number, word in enumerate(words) if word.text.strip() and not tokens_of(word.text)}
    spelled = dict(enumerate(words))
    for word, (start, stop) in zip(written, pairwise([0, *ends]), strict=True):
        before, after = signs_around(word)
        first, last = starting.get(same.get(start, -1)), ending.get(places.get(stop, -1))
        has_sign = (first or 0) - 1 in listed or (last or 0) + 1 in listed
        is_bare = start < stop and not has_sign and all(token in same for token in range(start, stop))
        is_whole = rejoin and is_bare and not _BREAK.search(word[len(before) :])
        if is_whole and first is not None and last == first + stop - start - 1 > first:
            for number in range(first + 1, last + 1):
                del spelled[number]
            spelled[first] = words[first]._replace(text=word, end=words[last].end)
            ending[places[stop]] = first
            continue
        if is_bare and first is not None and not signs_around(spelled[first].text)[0]:
            spelled[first] = spelled[first]._replace(text=before + spelled[first].text)
        if last is not None:
            if last + 1 in listed and after.startswith(words[last + 1].text):
                last += 1  # the marks follow "%"
            if (own := signs_around(words[last].text)[1]) or not is_bare:
                is_title = after == "." and not ends_sentence(word)  # "Mr." for "mister"
                after = "".join(sign for sign in after.removeprefix(own) if sign in _MARKS and not is_title)
            spelled[last] = spelled[last]._replace(text=spelled[last].text + after)
    return list(spelled.values())


def _is_punctuated(word: str) -> bool:
    """Whether a word has a mark. The dot of "U.S." or "Mr." is only its spelling."""
    if word.endswith("."):
        return ends_sentence(word) and not has_doubtful_dot(word)
    return word.endswith(tuple(_MARKS))


def _flattened(texts: list[str]) -> tuple[list[str], list[int]]:
    """As `flatten`, but an apostrophe parts tokens, since a tool may list "qu" and "il" for "qu'il"."""
    return flatten([re.sub("['’]", " ", text) for text in texts])


def _correspondence(tokens: list[str], heard: list[str]) -> tuple[dict[int, int], dict[int, int]]:
    """The heard token that each written one equals, and the same for the places between tokens."""
    same: dict[int, int] = {}
    written_places: dict[int, int] = {}
    for first, start, size in align(tokens, heard).as_matching_blocks():
        same.update((start + step, first + step) for step in range(size))
        for step in range(size + 1 if size else 0):
            written_places.setdefault(first + step, start + step)
    if same:  # both end in something spelled differently, such as a number
        written_places.setdefault(len(heard), len(tokens))
    return same, {written: place for place, written in reversed(written_places.items())}
