"""The words in what a streaming recogniser sends: a word, a segment, a result or a notice."""

from collections.abc import Sequence
from typing import Any

from prososeg.inputs.documents import is_json, parse_json, plain
from prososeg.inputs.fields import Record, layout_of, words_of
from prososeg.inputs.reading import UnusableError
from prososeg.inputs.results import read_result
from prososeg.inputs.services import finished_turn, is_final
from prososeg.inputs.words import refuse_undecoded
from prososeg.transcript.pieces import WORD_START, RawWord, marks_word_starts
from prososeg.transcript.spelling import spelled_as


class Messages:
    """One stream's messages."""

    def __init__(self) -> None:
        self._last_turn: object = None

    def words(self, items: Any) -> list[RawWord]:
        """Read a word, a recogniser's result or segment, or a list of these; as data or as JSON text."""
        records = plain(parse_json(items) if isinstance(items, str) and is_json(items) else items)
        if not isinstance(records, dict | list):
            raise UnusableError("is not a word with its times, nor a list of them")
        is_one = isinstance(records, dict) or any(isinstance(part, int | float) for part in records[:2])
        fresh = filter(self._is_new, [records] if is_one else records)
        words = [word for record in fresh for word in _words_in(record)]
        refuse_undecoded(words)
        return words

    def _is_new(self, record: Any) -> bool:
        """AssemblyAI may send a finished turn again, formatted. By then the first has been used."""
        if (turn := finished_turn(record)) is None:
            return True
        last, self._last_turn = self._last_turn, turn
        return turn != last


def _words_in(record: Any) -> Sequence[RawWord]:
    if not isinstance(record, dict):
        return words_of([record])
    if not is_final(record) or record == {"text": ""}:  # Vosk heard nothing
        return []
    for key in ("words", "result"):
        if isinstance(record.get(key), list):
            words = words_of(record[key], record)
            if "turnorder" in record and any((word.end or 0) - (word.start or 0) >= 10 for word in words):
                words = words_of(record[key], record, per_second=1000)  # as AssemblyAI sends them
            text = record.get("text") or record.get("transcript")
            is_bare = isinstance(text, str) and not marks_word_starts(words)
            return spelled_as(words, str(text), rejoin=True) if is_bare else words
    if _is_word(record):
        return words_of([record])
    reading = read_result(record, None)
    if reading.pieces:
        return reading.words
    return [word._replace(text=word.text.strip(f"{WORD_START} ")) for word in reading.words]


def _is_word(record: Record) -> bool:
    """Whether a record's text is one word, and not that of a whole result."""
    texts = [record[key] for key in layout_of(tuple(record)).texts]
    stamps = record.get("timestamp")
    has_many_stamps = (
        isinstance(stamps, str | list)
        and any(  # FunASR
            isinstance(stamp, list) or stamp == "[" for stamp in stamps[:1]
        )
    )
    is_result = has_many_stamps or record.keys() & {"segments", "chunks", "sentenceinfo"}
    return bool(texts) and not is_result and not isinstance(texts[0], dict)
