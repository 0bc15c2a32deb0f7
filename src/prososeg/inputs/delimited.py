"""Rows of a CSV or TSV file, as people and spreadsheets save them."""

import csv
import io
from collections.abc import Callable
from itertools import islice

from prososeg.inputs.reading import UnusableError

_TITLE_ROWS = 20
Row = tuple[int, list[str]]


def find_table(text: str, is_first: Callable[[list[str]], bool]) -> list[Row] | None:
    """The numbered rows from the first that `is_first` accepts, under whichever delimiter shows one."""
    for delimiter in "\t,;|":
        try:
            head = list(islice(_reader(text[:50_000], delimiter), _TITLE_ROWS))
        except csv.Error:
            continue
        first = next((index for index, cells in enumerate(head) if is_first(cells)), None)
        if first is not None:
            return _rows(text, delimiter, first)
    return None


def _reader(text: str, delimiter: str, quoted: bool = True):  # type: ignore[no-untyped-def]
    quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, quoting=quoting)


def _rows(text: str, delimiter: str, first: int) -> list[Row]:
    reader = _reader(text, delimiter)
    try:
        return [(reader.line_num, cells) for cells in islice(reader, first, None) if "".join(cells).strip()]
    except csv.Error as error:
        raise UnusableError(f"line {reader.line_num} is not valid CSV ({error})") from error
