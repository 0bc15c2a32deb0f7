"""Rows of a CSV or TSV file, as people and spreadsheets save them."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice

from prososeg.inputs.reading import UnusableError

FORMULA = r"'*[=+\-@\t\r]"
"""The start of text that a spreadsheet would evaluate. Apostrophes count, so that a guard can be undone."""
GUARDED = f"^'({FORMULA})"
_TITLE_ROWS = 20
_MISSING = frozenset(
    {"", "-", "na", "NA", "n/a", "N/A", "#N/A", "null", "NULL", "none", "None", "nan", "NaN"}
)
Row = tuple[int, list[str]]


def find_table(text: str, is_first: Callable[[list[str]], bool]) -> list[Row] | None:
    """The numbered rows from the first that `is_first` accepts, under whichever delimiter shows one."""
    for delimiter in "\t,;|":
        head = islice(_rows(text[:50_000], delimiter, csv.QUOTE_NONE), _TITLE_ROWS)
        first = next(
            (number for number, cells in head if is_first([cell.strip(' "') for cell in cells])), None
        )
        if first is None:
            continue
        if delimiter == "\t":  # scripts write a word's quotation marks into a TSV as they are
            with suppress(UnusableError):
                rows = list(_rows(text, delimiter, csv.QUOTE_MINIMAL, first))
                if not any("\n" in cell and "\t" in cell for _, cells in rows for cell in cells):
                    return _fully_headed(rows, delimiter)
        quoting = csv.QUOTE_NONE if delimiter == "\t" else csv.QUOTE_MINIMAL
        return _fully_headed(list(_rows(text, delimiter, quoting, first)), delimiter)
    return None


def has_row_names(rows: Iterable[list[str]], delimiter: str) -> bool:
    """Whether each row starts with a number that has no header, as R's `write.table` leaves it.

    Among commas, that could be half of a decimal number.
    """
    header, *body = rows
    is_named = all(len(row) == len(header) + 1 and row[0].isdigit() and row[-1] for row in body)
    return is_named and bool(body) and delimiter != ","


def filled(cell: str) -> str | None:
    """A cell's text, unless it is empty or says that it is missing. "Nan" may be someone's name."""
    return None if cell.strip() in _MISSING else cell.strip()


def by_column(header: list[str], row: Row) -> dict[str, str]:
    """A row's cells under the header's names; where a name is used twice, the first column has it."""
    number, cells = row
    if any(cell.strip() for cell in cells[len(header) :]):
        raise UnusableError(
            f"line {number} has more cells than the header; quote cells that hold the delimiter"
        )
    return dict(reversed(list(zip(header, [*cells, *[""] * len(header)], strict=False))))


def _fully_headed(rows: list[Row], delimiter: str) -> list[Row]:
    if rows and has_row_names((cells for _, cells in rows), delimiter):
        rows[0][1].insert(0, "")
    return rows


def _rows(text: str, delimiter: str, quoting: int, first: int = 1) -> Iterator[Row]:
    lines = islice(io.StringIO(text, newline=""), first - 1, None)
    padded = f'{delimiter} "' in text and f'{delimiter}" ' not in text  # a space after each delimiter
    reader = csv.reader(lines, delimiter=delimiter, quoting=quoting, strict=True, skipinitialspace=padded)  # type: ignore[arg-type]
    number = first
    try:
        for cells in reader:
            if "".join(cells).strip() and not (len(cells) == 1 and cells[0].startswith(("```", "# "))):
                yield number, cells
            number = first + reader.line_num
    except csv.Error as error:
        raise UnusableError(f"line {number} has a stray quotation mark or is not CSV ({error})") from error
