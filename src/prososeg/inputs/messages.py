"""The words in what a streaming recogniser sends: a word, a segment, a result or a notice."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, filterfalse
from typing import Any

from prososeg.inputs import whisper
from prososeg.inputs.documents import is_json, parse_json, plain, plain_key
from prososeg.inputs.fields import Record, layout_of, words_of
from prososeg.inputs.reading import UnusableError
from prososeg.inputs.results import read_result
from prososeg.inputs.streams import (
    as_final,
    draft_in,
    ends_segment,
    finished_turn,
    is_draft_segment,
    is_final,
    is_from_soniox,
    is_telling,
)
from prososeg.inputs.words import refuse_phrases, refuse_undecoded
from prososeg.transcript.pieces import WORD_START, RawWord, marks_word_starts
from prososeg.transcript.spelling import spelled_as
from prososeg.transcript.text import split_words, word_count

_LONGEST_NAME = 3  # words that a recogniser may send as one
_RESULT_KEYS = frozenset({"segments", "chunks", "sentenceinfo", "nbest", "recognitionstatus", "timestamps"})


class Messages:
    """One stream's messages."""

    def __init__(self) -> None:
        self.in_pieces = False
        """Whether a word has come with a leading space, so that an item without one continues a word."""
        self._draft: Record | None = None
        """Unfinished words that nothing has replaced yet."""
        self._has_begun = False
        self._last_turn: object = None
        self._latest: dict[str | None, object] = {}
        """The text and start of the last item that a result gave on each channel."""

    def words(self, items: Any) -> list[RawWord]:
        """Read a word, a recogniser's result or segment, or a list of these; as data or as JSON text."""
        if isinstance(items, RawWord):
            words = [items]
        else:
            items = plain(items)
            words = self._read(
                plain(parse_json(items)) if isinstance(items, str) and is_json(items) else items
            )
        self.in_pieces = self.in_pieces or marks_word_starts(words)
        return words

    def rest(self) -> list[RawWord]:
        """At the end of the stream, the words that were never sent as final."""
        return self.words(as_final(self._draft)) if self._draft else []

    def _read(self, records: Any) -> list[RawWord]:
        if not isinstance(records, dict | list):
            raise UnusableError("is not a word with its times, nor a list of them")
        is_one = isinstance(records, dict) or any(isinstance(part, int | float) for part in records[:2])
        fresh = list(self._with_drafts(filter(self._is_new, [records] if is_one else records)))
        groups = [_words_in(record, self.in_pieces) for record in fresh]
        if not self.in_pieces and marks_word_starts([*chain(*groups)]):  # then whole words must be marked too
            groups = [_words_in(record, in_pieces=True) for record in fresh]
        words = [*chain(*groups)]
        refuse_undecoded(words)
        if not self._has_begun and any(word_count(word.text) > _LONGEST_NAME for word in words):
            refuse_phrases(words)
        words = [*chain(*map(self._unrepeated, fresh, groups, strict=True))]
        if words and not self.in_pieces and any(map(is_from_soniox, fresh)):  # its first piece has no space
            words[0], self.in_pieces = words[0]._replace(text=WORD_START + words[0].text), True
        self._has_begun = self._has_begun or bool(words)
        return words

    def _with_drafts(self, records: Iterable[Any]) -> Iterator[Any]:
        """The records, and before each any draft that it leaves standing."""
        for record in records:
            if self._draft and ends_segment(record, self._draft):
                yield as_final(self._draft)
                self._draft = None
            if isinstance(record, dict) and (record.get("segments") or is_telling(record)):
                self._draft = draft_in(record)
            yield record

    def _unrepeated(self, record: Any, words: Sequence[RawWord]) -> Sequence[RawWord]:
        """Drop what a service's result says again before its news, as Google's do with diarisation."""
        if not isinstance(record, dict) or _is_word(record) or is_from_soniox(record):
            return words
        timed = {place: word for place, word in enumerate(words) if word.start is not None and word.end != 0}
        keys = {place: (plain_key(word.text), word.start) for place, word in timed.items()}
        repeated = {w.channel: at for at, w in timed.items() if self._latest.get(w.channel) == keys[at]}
        self._latest |= {word.channel: keys[place] for place, word in timed.items()}
        return [word for place, word in enumerate(words) if place > repeated.get(word.channel, -1)]

    def _is_new(self, record: Any) -> bool:
        """AssemblyAI may send a finished turn again, formatted. By then the first has been used."""
        if (turn := finished_turn(record)) is None:
            return True
        last, self._last_turn = self._last_turn, turn
        return turn != last


def _words_in(record: Any, in_pieces: bool) -> Sequence[RawWord]:
    if not isinstance(record, dict):
        return words_of([record])
    if not is_final(record) or record == {"text": ""}:  # Vosk heard nothing
        return []
    for key in ("words", "result"):
        if isinstance(record.get(key), list) and (record[key] or not record.get("timestamps")):  # sherpa-onnx
            words = words_of(record[key], record)
            if "turnorder" in record and any((word.end or 0) - (word.start or 0) >= 10 for word in words):
                words = words_of(record[key], record, per_second=1000)  # as AssemblyAI sends them
            text = record.get("text") or record.get("transcript")
            if isinstance(text, str) and not marks_word_starts(words):
                words = _as_written(words, text, record, in_pieces)
            return words and whisper.bounded(words, record)
    if _is_word(record):
        return words_of([record])
    if isinstance(record.get("segments"), list):  # WhisperLive sends its last one again when it is complete
        record = record | {"segments": list(filterfalse(is_draft_segment, record["segments"]))}
    reading = read_result(record, None)
    if is_from_soniox(record):  # its messages may part inside a word
        return reading.words
    if reading.pieces:
        return [*(w._replace(text=WORD_START + w.text) for w in reading.words[:1]), *reading.words[1:]]
    words = [word._replace(text=word.text.strip(f"{WORD_START} ")) for word in reading.words]
    return whisper.all_spaced(words) if in_pieces else words


def _as_written(words: list[RawWord], text: str, record: Record, in_pieces: bool) -> list[RawWord]:
    """Bare words as their record's text spells them, and as a segment's text spaces them."""
    if "start" not in record or (words and not whisper.shows_spacing(text)):
        return spelled_as(words, text, rejoin=True)
    items = words or words_of(split_words(text), record)  # the aligner may have given up
    whole = whisper.whole_words(text, spelled_as(items, text, rejoin=True))
    return whisper.all_spaced(whole) if in_pieces else whole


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
    is_result = has_many_stamps or record.keys() & _RESULT_KEYS
    return bool(texts) and not is_result and not isinstance(texts[0], dict)
