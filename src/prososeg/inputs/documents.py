"""JSON text and results in memory, both as plain lists and dictionaries with uniform keys."""

import dataclasses
import enum
import functools
import json
import re
from collections.abc import Iterable, Mapping
from datetime import timedelta
from itertools import islice
from typing import Any

from prososeg.errors import warn_about
from prososeg.inputs.fields import layout_of
from prososeg.inputs.reading import UnusableError, within_limit
from prososeg.transcript.repair import MAX_WORDS

MAX_DEPTH = 64
_TOO_DEEP = f"is nested more than {MAX_DEPTH} levels deep, the limit"
_SCALARS = frozenset({str, int, float, bool, type(None), timedelta})
_JSON_START = re.compile(r'\s*(?:\{\s*["}\']|\[\s*[\[\]{"]|[\[{]\s*$)')
_BETWEEN_VALUES = re.compile(r"[\s,]*")
# How the SDKs and table libraries give up their contents: Polars, Arrow, pydantic, NumPy, and the rest.
_EXPORTS = ("to_dicts", "to_pylist", "model_dump", "tolist", "_asdict", "to_dict")


@functools.lru_cache(maxsize=4096)
def plain_key(key: object) -> str:
    """`startTime`, `start_time` and `Start time` are one name: `starttime`."""
    return re.sub(r"[\W_]", "", str(key)).lower()


def is_json(text: str) -> bool:
    """Whether `text` starts as a JSON object or list does."""
    return _JSON_START.match(text) is not None


def parse_json(text: str) -> Any:
    """One JSON value, or a list of the many that a streaming recogniser printed one after another."""
    decoder = json.JSONDecoder(strict=False)
    values, at = [], len(text) - len(text.lstrip())
    try:
        while at < len(text):
            value, at = decoder.raw_decode(text, at)
            values.append(value)
            at = _BETWEEN_VALUES.match(text, at).end()  # type: ignore[union-attr]
    except RecursionError as error:
        raise UnusableError(_TOO_DEEP) from error
    except ValueError as error:
        raise UnusableError(f"is not valid JSON ({error})") from error
    return values[0] if len(values) == 1 else values


def plain(value: Any, depth: int = 0) -> Any:
    """Copy any result as lists, scalars and dictionaries whose keys have passed through `plain_key`."""
    if depth > MAX_DEPTH:
        raise UnusableError(_TOO_DEEP)
    depth += 1
    if type(value) is dict:
        return {plain_key(key): v if type(v) in _SCALARS else plain(v, depth) for key, v in value.items()}
    if type(value) in (list, tuple):
        within_limit(value)
        return [item if type(item) in _SCALARS else plain(item, depth) for item in value]
    return value if type(value) in _SCALARS else plain(_contents(value), depth)


def _contents(value: Any) -> Any:
    """One step from an object towards plain data."""
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "iloc"):
        return _pandas_contents(value.astype(object).where(value.notna(), None))
    names = getattr(getattr(value, "dtype", None), "names", None)
    if names and layout_of(tuple(map(plain_key, names))).texts:  # NumPy's records
        return list(value) if value.ndim else dict(zip(names, value.tolist(), strict=True))
    for name in _EXPORTS:
        if callable(export := getattr(type(value), name, None)):  # Google's is on the class alone
            return export(value)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(response := getattr(value, "json_response", None), dict):  # AssemblyAI
        return response
    if isinstance(text := getattr(value, "json", None), str):  # Azure
        return parse_json(text)
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    if isinstance(value, str | type):
        return str(value)
    if isinstance(value, Iterable):
        items = list(islice(value, MAX_WORDS + 1))
        is_model = hasattr(value, "__fields__")  # pydantic 1 yields its fields as pairs
        return dict(items) if is_model else items
    names = getattr(value, "__dict__", None) or getattr(value, "__slots__", ())
    return {name: getattr(value, name, None) for name in names if not name.startswith("_")} or str(value)


def _pandas_contents(value: Any) -> Any:
    """A frame's rows, a row's named cells, or else a column's items."""
    if value.ndim == 2:
        columns = {plain_key(name): name for name in value.columns}
        texts = layout_of(tuple(columns)).texts
        if texts and (count := value[[columns[key] for key in texts]].isna().all(axis=1).sum()):
            advice = 'if they are not pauses, pandas may have lost a "None": use keep_default_na=False'
            warn_about("words", f"{count} rows have no text; {advice}")
        return value.to_dict("records")
    return value.to_dict() if value.index.inferred_type == "string" else value.tolist()
