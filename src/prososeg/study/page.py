"""The study as one self-contained HTML page."""

import math
from html import escape
from typing import cast
from urllib.parse import quote

from prososeg.extraction import PROSODIC
from prososeg.metrics import Estimate, estimate
from prososeg.study.findings import Studies
from prososeg.study.plots import error_curve, rank_dots
from prososeg.study.sheets import Cell, Sheet, show

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff }
body { max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
h2, summary { font-size: 1.15rem; font-weight: 600; margin: 2.2rem 0 .3rem }
p { max-width: 48rem; margin: .3rem 0 .6rem; color: #555 }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .7rem; text-align: right; border-bottom: 1px solid #e4e4e4; white-space: nowrap }
th { border-bottom: 2px solid #999 }
.text { text-align: left; white-space: normal }
small { color: #666 }
svg { max-width: 100%; height: auto; font-size: 12px; fill: #222 }
"""
_FOLDED = ("groups", "ranks", "folds")


def render_page(studies: Studies, sheets: dict[str, Sheet], description: str) -> str:
    """`description` says what was studied; it and every name in the data stay plain text."""
    plots = {
        "table3_forward_search": _curves(studies),
        "groups": _dots("Feature groups by language", sheets["groups"]),
        "ranks": _dots("Rank by language", sheets["ranks"]),
    }
    sections = [plots.get(name, "") + _section(name, sheet) for name, sheet in sheets.items()]
    alone = "" if len(studies) > 1 else " Tables 4 and 5 and the matrix of languages need a second language."
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"<title>Prosodic features across languages</title><style>{_STYLE}</style></head><body>\n"
        f"<h1>Prosodic features across languages</h1><p>{escape(description)}</p>"
        "<p>Scores are percentages on held-out data. Lower is better for NIST error, higher for F-measure. "
        "In brackets are 95% bootstrap intervals over stretches of 100 words; they do not cover other "
        f"speakers or other training data.{alone}</p>\n" + "\n".join(sections) + "\n</body></html>\n"
    )


def _curves(studies: Studies) -> str:
    curves = [[estimate(blocks) for blocks in study.steps] for study in studies]
    lines = [estimate(study.systems["prosodic"]).value for study in studies]
    drawn = [
        value
        for value in (*lines, *(end for curve in curves for step in curve for end in step))
        if not math.isnan(value)
    ]
    span = 10 * math.floor(min(drawn) / 10), 10 * math.floor(max(drawn) / 10) + 10
    panels = (
        error_curve(index, study.name, curves[index], lines[index], span)
        for index, study in enumerate(studies)
    )
    return f"<h2>Error against features added</h2><p>The dashed line is all 84 features.</p>{''.join(panels)}"


def _dots(title: str, sheet: Sheet) -> str:
    rows = {str(row[0]): cast(list[float], row[2:]) for row in sheet.rows}
    return f"<h2>{title}</h2>{rank_dots(title, sheet.header[2:], rows, len(PROSODIC))}"


def _section(name: str, sheet: Sheet) -> str:
    styles = [' class="text"' if sheet.is_text(column) else "" for column in range(len(sheet.header))]
    head = "".join(
        f"<th{style}>{escape(label)}</th>" for style, label in zip(styles, sheet.header, strict=True)
    )
    rows = [
        "".join(f"<td{style}>{_cell(cell)}</td>" for style, cell in zip(styles, row, strict=True))
        for row in sheet.rows
    ]
    link = f'<a download="{name}.csv" href="data:text/csv;charset=utf-8,{quote(sheet.to_csv())}">CSV</a>'
    body = (
        f'<p>{escape(sheet.note)} {link}</p><div class="scroll"><table><thead><tr>{head}</tr></thead>'
        f"<tbody>{''.join(f'<tr>{row}</tr>' for row in rows)}</tbody></table></div>"
    )
    if name in _FOLDED:
        return f"<details><summary>{escape(sheet.title)}</summary>{body}</details>"
    return f"<h2>{escape(sheet.title)}</h2>{body}"


def _cell(cell: Cell) -> str:
    if isinstance(cell, Estimate):
        value, _, interval = str(cell).partition(" ")
        return f"{value} <small>{interval}</small>"
    return escape(show(cell))
