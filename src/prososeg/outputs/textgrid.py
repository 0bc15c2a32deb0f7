"""Sentences as a tier of a Praat TextGrid, in the long text form.

Written here rather than through praatio, which refuses two tiers of one name; Praat allows them.
"""

import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, groupby, islice, pairwise

import numpy as np

from prososeg.transcript import Interval, Seconds, Segmentation, Sentence, Tier, Word
from prososeg.transcript.overlaps import queued

SENTENCE_TIER = "sentences"
_SHORTEST_INTERVAL = 0.001


def to_textgrid(segmentation: Segmentation) -> str:
    """The source's tiers, or else the words and speakers, followed by a tier of sentences."""
    words = queued(segmentation.words)
    sentences = _in_single_file(_spans(segmentation.sentences, iter(words)))
    tiers = [*(_kept(segmentation.tiers) or _word_tiers(words)), Tier(SENTENCE_TIER, sentences)]
    entries = [entry for tier in tiers for entry in tier.entries]
    start = min([0.0, *(entry.start for entry in entries)])
    end = max([segmentation.duration or _SHORTEST_INTERVAL, *(entry.end for entry in entries)])
    lines = [
        'File type = "ooTextFile"',
        'Object class = "TextGrid"',
        "",
        f"xmin = {_number(start)}",
        f"xmax = {_number(end)}",
        "tiers? <exists>",
        f"size = {len(tiers)}",
        "item []:",
    ]
    for number, tier in enumerate(tiers, start=1):
        lines.append(f"    item [{number}]:")
        lines.extend(f"        {line}" for line in _tier_lines(tier, start, end))
    return "".join(f"{line}\n" for line in lines)


def _kept(tiers: Sequence[Tier]) -> list[Tier]:
    """The tiers as they were, except that an earlier tier of sentences gives up its name."""
    taken = {tier.name for tier in tiers}
    free_names = (name for number in count(1) if (name := f"{SENTENCE_TIER}-{number}") not in taken)
    return [
        replace(tier, name=next(free_names)) if tier.name.strip().lower() == SENTENCE_TIER else tier
        for tier in tiers
    ]


def _spans(sentences: Sequence[Sentence], words: Iterator[Word]) -> Iterator[Interval]:
    """The sentences, timed by the next so many of `words`."""
    for sentence in sentences:
        own = list(islice(words, len(sentence.words)))
        yield Interval(sentence.text, own[0].start, max(word.end for word in own))


def _word_tiers(words: Sequence[Word]) -> list[Tier]:
    intervals = _in_single_file(Interval(word.text, word.start, word.end) for word in words)
    if len({word.speaker for word in words}) < 2:
        return [Tier("words", intervals)]
    turns = []
    for speaker, group in groupby(range(len(words)), key=lambda index: words[index].speaker):
        indices = list(group)
        turns.append(Interval(speaker or "", intervals[indices[0]].start, intervals[indices[-1]].end))
    return [Tier("words", intervals), Tier("speakers", tuple(turns))]


def _in_single_file(intervals: Iterable[Interval]) -> tuple[Interval, ...]:
    """Shorten overlapping intervals and widen empty ones, since Praat would drop them."""
    placed: list[Interval] = []
    for label, start, end in intervals:
        if placed:
            start = max(start, min(placed[-1].end, round(placed[-1].start + _SHORTEST_INTERVAL, 9)))
            placed[-1] = placed[-1]._replace(end=min(placed[-1].end, start))
        placed.append(Interval(label, start, max(end, round(start + _SHORTEST_INTERVAL, 9))))
    return tuple(placed)


def _gapless(entries: Sequence[Interval], start: Seconds, end: Seconds) -> list[Interval]:
    """The labelled entries, and blanks between them that are divided only where the source's were."""
    dividers = sorted({one.end for one, other in pairwise(entries) if not one.label and not other.label})

    def blanks(first: Seconds, last: Seconds) -> list[Interval]:
        inner = dividers[bisect.bisect_right(dividers, first) : bisect.bisect_left(dividers, last)]
        return [Interval("", *span) for span in pairwise([first, *inner, last])] if first < last else []

    filled = []
    for entry in entries:
        if entry.label:
            filled += [*blanks(start, entry.start), entry]
            start = entry.end
    return filled + blanks(start, end)


def _tier_lines(tier: Tier, start: Seconds, end: Seconds) -> Iterator[str]:
    yield f"class = {_quoted('TextTier' if tier.is_points else 'IntervalTier')}"
    yield f"name = {_quoted(tier.name)}"
    yield f"xmin = {_number(start)}"
    yield f"xmax = {_number(end)}"
    if tier.is_points:
        yield f"points: size = {len(tier.entries)}"
        for number, point in enumerate(tier.entries, start=1):
            yield f"points [{number}]:"
            yield f"    number = {_number(point.start)}"
            yield f"    mark = {_quoted(point.label)}"
        return
    intervals = _gapless(tier.entries, start, end)
    yield f"intervals: size = {len(intervals)}"
    for number, interval in enumerate(intervals, start=1):
        yield f"intervals [{number}]:"
        yield f"    xmin = {_number(interval.start)}"
        yield f"    xmax = {_number(interval.end)}"
        yield f"    text = {_quoted(interval.label)}"


def _number(time: Seconds) -> str:
    return np.format_float_positional(time, trim="-")


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
