"""Parting the words of people who talk at once."""

import bisect
from collections.abc import Sequence
from itertools import pairwise

from prososeg.transcript.records import Word
from prososeg.transcript.repair import ROUNDING

_RUN_PAUSE = 0.3  # seconds; a speaker's words with shorter gaps are one run
_OUTLASTING = 0.15  # a run that goes on this long after the one that it overlaps has taken the floor
_HURRY = 2

Run = list[Word]


def untangled(words: Sequence[Word]) -> tuple[list[Word], list[Run]]:
    """Return the words of whoever holds the floor, and the runs said wholly during them, such as "mm-hm".

    One who takes the floor early comes after the one who gives it up.
    """
    floor: list[Run] = []
    asides: list[Run] = []
    for run in _runs(words):
        if floor and run[-1].end < floor[-1][-1].end + _OUTLASTING and _are_simultaneous(floor[-1], run):
            asides.append(run)
        else:
            floor.append(run)
    return [word for run in floor for word in run], asides


def queued(words: Sequence[Word]) -> list[Word]:
    """Delay the words that come after later ones, and hurry those that follow until they have caught up."""
    retimed, is_late = list(words[:1]), False
    for word in words[1:]:
        previous = retimed[-1]
        if is_late := word.start < (previous.end if is_late else previous.start):
            end = max(word.end, previous.end, round(previous.end + (word.end - word.start) / _HURRY, 6))
            retimed.append(word._replace(start=previous.end, end=end))
        else:
            retimed.append(word)
    return retimed


def _runs(words: Sequence[Word]) -> list[Run]:
    """A run ends at a pause, or where another speaker gets a word in without overlapping it."""
    runs: list[Run] = []
    latest: dict[str | None, Run] = {}
    for previous, word in pairwise([words[0], *words]):
        run = latest.get(word.speaker)
        goes_on = run and (previous is run[-1] or _are_simultaneous([run[-1], word], [previous]))
        if not (run and goes_on and word.start - run[-1].end < _RUN_PAUSE):
            runs.append(run := [])
            latest[word.speaker] = run
        run.append(word)
    return runs


def _are_simultaneous(holder: Run, run: Run) -> bool:
    """Whether two of their words overlap, by more than one voice's do through rounding."""
    first = bisect.bisect_right(holder, run[0].start, key=lambda word: word.end)
    near = holder[first : bisect.bisect_left(holder, run[-1].end, key=lambda word: word.start)]
    return any(
        min(one.end, other.end) - max(one.start, other.start) > ROUNDING for one in near for other in run
    )
