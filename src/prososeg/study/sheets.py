"""Tables of results, and their plain-text and CSV forms."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from prososeg.metrics import Estimate
from prososeg.outputs.table import guard_formulas

Cell = str | int | float | Estimate | None


class Sheet(NamedTuple):
    """A table of results. The cells of a column are of one type, or None."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    title: str = ""
    note: str = ""
    style: str = ".1f"
    """The format in which floats are shown."""

    def is_text(self, column: int) -> bool:
        return any(isinstance(row[column], str) for row in self.rows)

    def to_text(self) -> str:
        lines = [self.header, *([show(cell, self.style) for cell in row] for row in self.rows)]
        formats = [
            f"{'<' if self.is_text(column) else '>'}{max(len(line[column]) for line in lines)}"
            for column in range(len(self.header))
        ]
        body = ["  ".join(map(format, line, formats, strict=True)).rstrip() for line in lines]
        return "".join(f"{line}\n" for line in (self.title, *body, self.note) if line)

    def to_csv(self) -> str:
        """An estimate takes three columns: its value and the ends of its interval."""
        columns: dict[str, list[object]] = {}
        for index, name in enumerate(self.header):
            cells = [row[index] for row in self.rows]
            if any(isinstance(cell, Estimate) for cell in cells):
                for part, suffix in enumerate(("", " low", " high")):
                    columns[name + suffix] = [
                        round(cell[part], 2) if isinstance(cell, Estimate) else None for cell in cells
                    ]
            else:
                columns[name] = list(cells)
        return guard_formulas(pl.DataFrame(columns, strict=False).fill_nan(None)).write_csv()


def show(cell: Cell, style: str = ".1f") -> str:
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return "-"
    return format(cell, style) if isinstance(cell, float) else str(cell)
