"""The study's plots, as inline SVG."""

import math
from collections.abc import Mapping, Sequence
from html import escape

from prososeg.metrics import Estimate

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333")  # Okabe and Ito's
_SHAPES = ("M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "M-3.5-3.5h7v7h-7z", "M0-5l5 8.5h-10z", "M0-5l5 5-5 5-5-5z")


def error_curve(
    series: int, title: str, steps: Sequence[Estimate], everything: float, span: tuple[int, int]
) -> str:
    """NIST error against features added, in its interval, and a dashed line for all the features."""
    left, right, top, bottom = 46, 250, 30, 200
    low, high = span

    def x(step: int) -> float:
        return left + 10 + (right - left - 20) * step / max(1, len(steps) - 1)

    def y(error: float) -> float:
        return bottom - (bottom - top) * (error - low) / (high - low)

    def path(errors: Sequence[float]) -> list[str]:
        return [f"{x(step):.1f},{y(error):.1f}" for step, error in enumerate(errors) if not math.isnan(error)]

    values, lows, highs = zip(*steps, strict=True)
    colour = _COLOURS[series % len(_COLOURS)]
    parts = [_text(left, 18, title, "start", 'font-weight="bold"')]
    for tick in range(low, high + 1, 10 * math.ceil((high - low) / 80)):
        parts += [_line(left, y(tick), right, y(tick)), _text(left - 6, y(tick) + 4, str(tick), "end")]
    parts += [
        _text(x(step), bottom + 16, str(step + 1))
        for step in range(0, len(steps), math.ceil(len(steps) / 10))
    ]
    parts += [
        _text((left + right) / 2, bottom + 34, "features added"),
        _text(0, 0, "NIST error, %", "middle", f'transform="translate(12 {(top + bottom) / 2}) rotate(-90)"'),
        f'<polygon points="{" ".join(path(lows) + path(highs)[::-1])}" fill="{colour}" opacity=".15"/>',
        _line(left, y(everything), right, y(everything), 'stroke="#333" stroke-dasharray="5 4"'),
        f'<polyline points="{" ".join(path(values))}" fill="none" stroke="{colour}" stroke-width="2"/>',
        *(_marker(series, x(step), y(error.value), str(error)) for step, error in enumerate(steps)),
    ]
    return _svg(right + 10, bottom + 42, f"{title}: NIST error against features added", parts)


def rank_dots(title: str, series: Sequence[str], rows: Mapping[str, Sequence[float]], worst: int) -> str:
    """A line for each of `rows`, with a marker for each series at its rank."""
    left, right, spacing, per_line = 270, 860, 17, 5
    top = 36 + 20 * math.ceil(len(series) / per_line)
    bottom = top + spacing * len(rows)

    def x(rank: float) -> float:
        return left + (right - left) * (rank - 1) / (worst - 1)

    parts = []
    for index, name in enumerate(series):
        across, down = left + 120 * (index % per_line), 12 + 20 * (index // per_line)
        parts += [_marker(index, across, down, name), _text(across + 10, down + 4, name, "start")]
    parts.append(_text(left - 14, top - 14, "rank (1 is the best)", "end", 'font-style="italic"'))
    for tick in (1, *range(10, worst + 1, 10)):
        parts += [_line(x(tick), top - 8, x(tick), bottom - 8), _text(x(tick), top - 14, str(tick))]
    for index, (label, ranks) in enumerate(rows.items()):
        down = top + spacing * index
        parts += [_text(left - 14, down + 4, label, "end"), _line(left - 8, down, right, down)]
        parts.append(_line(x(min(ranks)), down, x(max(ranks)), down, 'stroke="#999"'))
        parts += [
            _marker(i, x(rank), down, f"{label}, {series[i]}: {rank:.1f}") for i, rank in enumerate(ranks)
        ]
    return _svg(right + 12, bottom, title, parts)


def _svg(width: int, height: int, label: str, parts: Sequence[str]) -> str:
    size = f'viewBox="0 0 {width} {height}" width="{width}"'
    return f'<svg {size} role="img" aria-label="{escape(label)}">{"".join(parts)}</svg>'


def _text(x: float, y: float, text: str, anchor: str = "middle", style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {style}>{escape(text)}</text>'


def _line(x1: float, y1: float, x2: float, y2: float, style: str = 'stroke="#e8e8e8"') -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" {style}/>'


def _marker(series: int, x: float, y: float, tip: str) -> str:
    shape, colour = _SHAPES[series % len(_SHAPES)], _COLOURS[series % len(_COLOURS)]
    style = f'transform="translate({x:.1f} {y:.1f})" fill="{colour}" opacity=".85"'
    return f'<path d="{shape}" {style}><title>{escape(tip)}</title></path>'
