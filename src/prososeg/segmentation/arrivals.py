"""Whole words from items that arrive a few at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

from prososeg.inputs.documents import is_json, parse_json, plain
from prososeg.inputs.fields import layout_of, words_of
from prososeg.inputs.reading import UnusableError, naming
from prososeg.inputs.results import read_result
from prososeg.inputs.words import refuse_undecoded
from prososeg.transcript import Seconds, Word
from prososeg.transcript.pieces import WORD_START, RawWord, is_only_marks, marks_word_starts
from prososeg.transcript.repair import repair
from prososeg.transcript.text import OPENERS

SOURCE = "live words"
_LONGEST_WORD: Seconds = 40.0


def raw_words(items: Any) -> list[RawWord]:
    """Read a word, a recogniser's result or segment, or a list of these; as data or as JSON text."""
    records = plain(parse_json(items) if isinstance(items, str) and is_json(items) else items)
    if not isinstance(records, dict | list):
        raise UnusableError("is not a word with its times, nor a list of them")
    listed = records if isinstance(records, list) else [records]
    words = [word for record in listed for word in _words_in(record)]
    refuse_undecoded(words)
    return words


def _words_in(record: Any) -> Sequence[RawWord]:
    if not isinstance(record, dict):
        return words_of([record])
    for key in ("words", "result"):
        if isinstance(record.get(key), list):
            return words_of(record[key], record)
    if "partial" in record or record == {"text": ""}:  # Vosk has nothing final to say
        return []
    keys = layout_of(tuple(record))
    if keys.texts and not record.keys() & {"segments", "chunks"}:
        return words_of([record])
    reading = read_result(record, None)
    return (
        reading.words
        if reading.pieces
        else [w._replace(text=w.text.strip(WORD_START + " ")) for w in reading.words]
    )


def _refuse_milliseconds(words: Sequence[RawWord]) -> None:
    lengths = [word.end - word.start for word in words if word.start is not None and word.end is not None]
    if lengths and (typical := median(lengths)) >= _LONGEST_WORD:
        raise UnusableError(f"has words that last about {typical:g}; give a stream its times in seconds")


@dataclass
class Arrival:
    """A word that is in no finished sentence yet."""

    word: Word
    since: Seconds
    """When the wait for it began: at its end, or when it came if that was later."""


class Arrivals:
    """The words that wait for their sentence. The last may still grow by a piece or a mark."""

    def __init__(self) -> None:
        self.waiting: list[Arrival] = []
        self._last: Word | None = None
        self._held: list[RawWord] = []
        self._in_pieces = False

    def add(self, items: Any, now: Seconds) -> None:
        with naming(SOURCE):
            raw = self._held + raw_words(items)
            if self._last is None:
                _refuse_milliseconds(raw)
        self._in_pieces = self._in_pieces or marks_word_starts(raw)
        has_word = self._last or not all(is_only_marks(item.text) for item in raw)
        complete = len(raw) if has_word else 0
        while complete and self._awaits_word(raw[complete - 1].text):
            complete -= 1
        words = self._repaired(raw[:complete]) if complete else []
        self._held = raw[complete:]
        if complete and not words and self._last:  # it grew into a label, such as "[Music]"
            del self.waiting[-1:]
            self._last = self.waiting[-1].word if self.waiting else None
        if words and self._last:
            grown, words = words[0], words[1:]
            if self.waiting:
                arrival = self.waiting[-1]
                if grown.end > arrival.word.end:
                    arrival.since = max(grown.end, now)
                self._last = arrival.word = grown._replace(
                    boundary_probability=arrival.word.boundary_probability
                )
            elif any(map(str.isalnum, rest := grown.text.removeprefix(self._last.text))):
                words.insert(0, grown._replace(text=rest, start=self._last.end))  # too late to join its word
        self.waiting += [Arrival(word, max(word.end, now)) for word in words]
        self._last = words[-1] if words else self._last

    @staticmethod
    def _awaits_word(text: str) -> bool:
        """Whether an item is only marks that may belong to a word still to come."""
        return not text.strip(OPENERS + " ") or text in (' "', " '")

    def _repaired(self, raw: list[RawWord]) -> list[Word]:
        """The last word, perhaps grown, and then the new ones. Nothing goes before what came earlier."""
        if self._last is None:
            return list(repair(raw, SOURCE, pieces=self._in_pieces, warn=False))
        floor = self._last.start + 0.001
        later = [
            item._replace(start=floor) if item.start is not None and item.start < floor else item
            for item in raw
        ]
        return list(repair([RawWord.of(self._last), *later], SOURCE, pieces=self._in_pieces, warn=False))
