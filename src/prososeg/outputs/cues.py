"""Cutting sentences into subtitle cues, breaking cues into lines and timing them."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from prososeg.outputs.limits import SubtitleLimits
from prososeg.segmentation.boundaries import (
    bonds,
    break_strengths,
    gaps_after,
    sentence_ends,
    times_of,
    turn_changes,
)
from prososeg.segmentation.search import OVERRIDING, Extent, Minimum, best_pieces, firsts_after
from prososeg.transcript import Seconds, Segmentation, Sentence, Span, Word
from prososeg.transcript.overlaps import queued
from prososeg.transcript.text import direction_of, ends_sentence, is_unspaced, spaces_before, text_of

LINE_LENGTH = 42
WIDE_LINE_LENGTH = 16
"""For Chinese and Japanese."""

_DIRECTION_MARKS = 2  # room kept on a right-to-left line
_ORPHAN_SIZE = 14  # in Latin characters; a smaller cue joins a neighbour if it can
_ORPHAN_COST = 8.0
_SENTENCE_GAIN = 5.0
_SENTENCE_GAIN_A_SECOND = 0.3  # of silence, so that a short sentence joins its nearer neighbour
_INNER_CUT_COST = 2.0
_UNEVEN_LINE_COST = 20.0  # for a break one whole line away from the even one
_READING_SPEED = 17.0  # Latin characters a second
_READABLE_SECONDS = 1.0
_LONGEST_HOLD = 1.0
_VISIBLE_MILLISECONDS = 100


@dataclass(frozen=True)
class Cue:
    """Lines of plain text and when they are shown. Times are whole milliseconds."""

    lines: tuple[str, ...]
    start: Seconds
    end: Seconds
    words: Sequence[Word]
    right_to_left: bool = False


def make_cues(segmentation: Segmentation, limits: SubtitleLimits) -> list[Cue]:
    """Cues that hold every word once, in order, and never overlap."""
    played = dict(segmentation.played)
    words = queued([_as_played(word, played) for word in segmentation.words])
    if not words:
        return []
    lengths = [len(sentence.words) for sentence in segmentation.sentences]
    wide = np.repeat([_is_wide(sentence) for sentence in segmentation.sentences], lengths)
    reversed_ = np.repeat([_is_right_to_left(sentence) for sentence in segmentation.sentences], lengths)
    usual_lengths = np.where(wide, WIDE_LINE_LENGTH, LINE_LENGTH)
    line_lengths = np.maximum((limits.max_line_length or usual_lengths) - _DIRECTION_MARKS * reversed_, 1)

    characters = np.array([len(word.text) for word in words])
    spaces = np.array(spaces_before(words))
    width = _laid_out(characters / line_lengths, spaces / line_lengths)
    scale = LINE_LENGTH / usual_lengths
    reading = _laid_out(characters * scale, spaces * scale)
    # A word counts for a limited size, so that no word is enough alone, however long.
    substance = _laid_out(np.minimum(characters * scale, 0.6 * _ORPHAN_SIZE), spaces)

    gaps = gaps_after(words)
    held = bonds(words)
    strengths = break_strengths(words, held)
    full_stops = [*(ends_sentence(word.text, following.text) for word, following in pairwise(words)), True]
    gains = np.where(
        sentence_ends(segmentation.sentences) | ((held == 0) & full_stops),
        _SENTENCE_GAIN + _SENTENCE_GAIN_A_SECOND * gaps,
        np.minimum(strengths - _INNER_CUT_COST, -0.1),
    )
    earliest = [
        _earliest_firsts_within_lines(width, limits.max_lines, held),
        times_of(words).earliest_firsts(limits.max_seconds),
        firsts_after(turn_changes(words) | (gaps > limits.max_silence)),
    ]
    pieces = best_pieces(gains, earliest, Minimum(substance, _ORPHAN_SIZE, _ORPHAN_COST))

    delay = max(words[-1].end - segmentation.sentences[-1].words[-1].end, 0)
    duration = segmentation.duration + delay if segmentation.duration else np.inf
    times = _display_times(words, pieces, reading, limits.max_seconds, duration)
    cues = []
    for piece, (start, end) in zip(pieces, times, strict=True):
        spoken = words[piece]
        lines = _break_lines(Extent(width.starts[piece], width.ends[piece]), strengths[piece])
        texts = tuple(text_of(spoken[line]) for line in lines)
        cues.append(Cue(texts, start, end, spoken, bool(reversed_[piece].mean() >= 0.5)))
    return cues


def _as_played(word: Word, played: dict[Span, Span]) -> Word:
    span = played.get((word.start, word.end))
    return word._replace(start=span[0], end=span[1]) if span else word


def _is_right_to_left(sentence: Sentence) -> bool:
    if sentence.text.isascii():
        return False
    directions = [direction_of(word.text) for word in sentence.words]
    return any(directions) and sum(directions) <= 0


def _is_wide(sentence: Sentence) -> bool:
    """Whether Chinese or Japanese characters take up most of the sentence's width."""
    if sentence.text.isascii():
        return False
    wide = sum(unicodedata.east_asian_width(c) in "WF" and is_unspaced(c) for c in sentence.text)
    return wide * LINE_LENGTH / WIDE_LINE_LENGTH >= len(sentence.text) - wide


def _laid_out(sizes: NDArray[np.floating], spaces_before: NDArray[np.number | np.bool_]) -> Extent:
    ends = np.cumsum(sizes + spaces_before, dtype=np.float64)
    return Extent(ends - sizes, ends)


def _earliest_firsts_within_lines(width: Extent, lines: int, held: NDArray[np.float64]) -> NDArray[np.intp]:
    """For each last word, the earliest first word, found by filling lines backwards with whole phrases."""
    lasts = np.arange(len(width.ends))
    line_firsts = np.minimum(width.earliest_firsts(1.0), lasts)
    free = np.flatnonzero(np.append(True, held == 0))
    unbroken = free[free.searchsorted(line_firsts)]
    line_firsts = np.where(unbroken <= lasts, unbroken, line_firsts)
    firsts = line_firsts
    for _ in range(min(lines, len(firsts)) - 1):
        firsts = line_firsts[np.maximum(firsts - 1, 0)]
    return firsts


def _break_lines(width: Extent, strengths: NDArray[np.float64]) -> list[slice]:
    """The fewest lines that hold a cue, of nearly even width, broken where the speech breaks."""
    line_firsts = np.minimum(width.earliest_firsts(1.0), np.arange(len(strengths)))
    count, first = 1, line_firsts[-1]
    while first:
        count, first = count + 1, line_firsts[first - 1]
    if count == 1:
        return [slice(None)]
    offsets = width.ends - width.starts[0]
    even_breaks = offsets[-1] * np.arange(1, count) / count
    unevenness = np.abs(offsets[:, None] - even_breaks).min(axis=1)
    gains = np.minimum(strengths, 0) - _UNEVEN_LINE_COST * unevenness * (1 + 5 * unevenness) - OVERRIDING
    return best_pieces(gains, [line_firsts])


def _display_times(
    words: Sequence[Word], pieces: list[slice], reading: Extent, longest: Seconds, duration: Seconds
) -> list[tuple[Seconds, Seconds]]:
    """Show each cue from its first word to its last, and for longer if reading needs it and there is room."""
    starts: list[int] = []
    for piece in pieces:  # cues that start together take turns
        earliest = starts[-1] + _VISIBLE_MILLISECONDS if starts else 0
        starts.append(max(round(1000 * words[piece.start].start), earliest))
    times = []
    for piece, start, following in zip(pieces, starts, [*starts[1:], np.inf], strict=True):
        spoken_end = max(word.end for word in words[piece])
        reading_seconds = (reading.ends[piece.stop - 1] - reading.starts[piece.start]) / _READING_SPEED
        read_by = start / 1000 + max(reading_seconds, _READABLE_SECONDS)
        held_end = min(read_by, spoken_end + _LONGEST_HOLD, duration)
        end = max(round(1000 * max(spoken_end, held_end)), start + _VISIBLE_MILLISECONDS)
        times.append((start / 1000, min(end, following, start + max(np.floor(1000 * longest), 1)) / 1000))
    return times
