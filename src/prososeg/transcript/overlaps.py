"""Parting the words of people who talk at once."""

import math
from collections.abc import Sequence
from itertools import accumulate

from prososeg.transcript.records import Word
from prososeg.transcript.repair import ROUNDING

_RUN_PAUSE = 0.3  # seconds; a speaker's words with shorter gaps are one run
_OUTLASTING = 0.15  # a run that goes on this long after the one that it overlaps has taken the floor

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
        elif floor and run[-1].start < floor[-1][-1].start and not _are_simultaneous(floor[-1], run):
            floor[-1] = sorted(floor[-1] + run, key=lambda word: word.start)  # it only fills a gap
        else:
            floor.append(run)
    return [word for run in floor for word in run], asides


def queued(words: Sequence[Word]) -> list[Word]:
    """Retime the words that come after later ones: they start when those end, or else with the next."""
    latest_starts = list(accumulate((word.start for word in words), max))
    latest_ends = list(accumulate((word.end for word in words), max))
    retimed, limit = list(words), math.inf
    for index in reversed(range(len(words))):
        word = words[index]
        if word.start < latest_starts[index]:
            start = min(latest_ends[index - 1], limit)
            retimed[index] = word._replace(start=start, end=max(word.end, start))
        limit = retimed[index].start
    return retimed


def _runs(words: Sequence[Word]) -> list[Run]:
    runs: list[Run] = []
    latest: dict[str | None, Run] = {}
    for word in words:
        if word.speaker not in latest or word.start - latest[word.speaker][-1].end >= _RUN_PAUSE:
            latest[word.speaker] = []
            runs.append(latest[word.speaker])
        latest[word.speaker].append(word)
    return runs


def _are_simultaneous(holder: Run, run: Run) -> bool:
    """Whether two of their words overlap, by more than one voice's do through rounding."""
    near = [word for word in holder if word.end > run[0].start and word.start < run[-1].end]
    return any(
        min(one.end, other.end) - max(one.start, other.start) > ROUNDING for one in near for other in run
    )
