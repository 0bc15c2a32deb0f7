"""A CSV or TSV file with a row a word."""

import functools
import re

from prososeg.inputs.delimited import GUARDED, Row, by_column, find_table
from prososeg.inputs.documents import plain_key
from prososeg.inputs.fields import Record, layout_of, word_of
from prososeg.inputs.names import RECORDING_COLUMNS, ByRecording
from prososeg.inputs.reading import ToolWords, UnusableError, within_limit
from prososeg.transcript import Phone
from prososeg.transcript.pieces import RawWord, is_silence, marks_word_starts, without_silences

_TIME = re.compile(r"\s*(?:\d+:){0,2}\d+(?:[.,]\d+)?\s*")
_GROUPED = re.compile(r"\s*[1-9]\d{0,2}[.,]\d{3}\s*")
# Files with no header, by which cells of a row are times.
_UNNAMED = {
    (False, True, True): ["word", "start", "end"],
    (True, True, False): ["start", "end", "word"],  # Audacity's labels
    (False, False, True, True): ["word", "alignedword", "start", "end"],  # Gentle
}


def read_table(text: str, audio_name: str | None) -> ToolWords | None:
    """Words under a header that names the word and its start, or in a known order. None if no table."""
    if not (table := _table(text)):
        return None
    header, recordings = table
    rows = recordings.of(audio_name)
    within_limit(rows)
    records = [(row[0], by_column(header, row)) for row in rows]
    _refuse_grouped_digits(header, records)
    words, phones = [], []
    for number, record in records:
        word = _word(number, record)
        if "pauseafter" in record:  # our own table of features
            word = word._replace(text=re.sub(GUARDED, r"\1", word.text))
        if not (record.get("type") or record.get("tier") or "").strip().lower().endswith(("phone", "phones")):
            words.append(word)
        elif word.start is not None and word.end is not None and not is_silence(word.text.strip()):
            phones.append(Phone(word.text.strip(), word.start, word.end, word.speaker))
    if _ends_with_total(words):
        words.pop()
    if words and not any(word.text.strip() for word in words):
        raise UnusableError("has times, but its column of words is empty")
    if marks_word_starts(words, share=0.5) and not all(word.text.startswith(" ") for word in words):
        return ToolWords(words, phones, pieces=True)
    return ToolWords(without_silences(words), phones)


@functools.lru_cache(maxsize=1)  # one file may serve a whole folder
def _table(text: str) -> tuple[list[str], ByRecording[Row]] | None:
    if rows := find_table(text, _is_header):
        header = [plain_key(cell) for cell in rows[0][1]]
        rows = [row for row in rows[1:] if row[1] != rows[0][1]]  # joined files repeat their header
    elif rows := find_table(text, lambda cells: _shape(cells) in _UNNAMED):
        header = _unnamed_columns(rows)
        rows = find_table(text, lambda cells: len(cells) == len(header)) or rows
    else:
        return None
    column = next((name for name in RECORDING_COLUMNS if name in header), None)
    return header, ByRecording(
        [(by_column(header, row)[column].strip() if column else "", row) for row in rows]
    )


def _is_header(cells: list[str]) -> bool:
    keys = layout_of(tuple(map(plain_key, cells)))
    return bool(keys.texts and keys.start)


def _shape(cells: list[str]) -> tuple[bool, ...]:
    return tuple(_TIME.fullmatch(cell) is not None for cell in cells)


def _unnamed_columns(rows: list[Row]) -> list[str]:
    names = _UNNAMED.get(_shape(rows[0][1]))
    if names is None:
        raise UnusableError("needs a header row that names the columns word, start and end")
    return names


def _word(number: int, record: Record) -> RawWord:
    try:
        return word_of(record)
    except UnusableError as error:
        raise UnusableError(f"line {number}: {error}") from error


def _ends_with_total(words: list[RawWord]) -> bool:
    """Whether the last row is a spreadsheet's sums, not somebody saying "total"."""
    if len(words) < 4 or plain_key(words[-1].text) not in ("total", "sum"):
        return False
    return abs(sum(word.start or 0 for word in words[:-1]) - (words[-1].start or 0)) < 0.01


def _refuse_grouped_digits(header: list[str], records: list[tuple[int, dict[str, str]]]) -> None:
    """Beside whole numbers such as 850, "1,200" is milliseconds with a separator, not 1.2 seconds."""
    keys = layout_of(tuple(header))
    columns = [key for key in (keys.start, keys.end) if key]
    cells = [(number, record[name], unit) for number, record in records for name, unit in columns]
    marked = [cell for cell in cells if "," in cell[1] or "." in cell[1]]
    if not marked or not all(_GROUPED.fullmatch(text) for _, text, _ in marked):
        return
    number, text, unit = marked[0]
    if unit > 1 or any(
        n <= number and cell.strip().isdecimal() and len(cell.strip()) == 3 for n, cell, _ in cells
    ):
        raise UnusableError(
            f"line {number}: {text!r} is ambiguous; save the times without thousands separators"
        )
