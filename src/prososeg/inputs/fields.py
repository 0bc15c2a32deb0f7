"""One word from one record, under whichever names and units a tool gives its fields."""

import functools
import math
import re
import statistics
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from itertools import pairwise
from typing import Any, NamedTuple

from prososeg.inputs.reading import UnusableError
from prososeg.transcript import Seconds
from prososeg.transcript.pieces import RawWord

# Names are compared without case or separators, best first.
_TEXT = (
    "punctuatedword",
    "word",
    "displaytext",
    "text",
    "content",
    "value",
    "token",
    "label",
    "transcript",
    "w",
)
_START = (
    "start",
    "starttime",
    "startoffset",
    "begin",
    "begintime",
    "onset",
    "ts",
    "offset",
    "from",
    "tmin",
    "xmin",
)
_END = ("end", "endtime", "endoffset", "stop", "endts", "to", "tmax", "xmax")
_DURATION = ("duration", "dur")
_SPEAKER = ("speaker", "speakerlabel", "speakerid", "speakertag", "speakername", "spk")
_CONFIDENCE = ("confidence", "probability", "score", "conf", "prob", "p")
_UNITS = {"": 1, "s": 1, "sec": 1, "secs": 1, "seconds": 1, "ms": 1e3, "millis": 1e3, "milliseconds": 1e3}
_UNITS["inticks"] = 1e7
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):(\d+(?:\.\d*)?)|PT(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_UNKNOWN = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "--undefined--"})


class Layout(NamedTuple):
    """The keys of a record's fields. A time's key comes with its count of units in a second."""

    text: str | None
    start: tuple[str, float] | None
    end: tuple[str, float] | None
    duration: tuple[str, float] | None
    speaker: str | None
    confidence: str | None


@functools.lru_cache(maxsize=1024)
def plain_key(key: object) -> str:
    """`startTime`, `start_time` and `Start time` are one name."""
    return re.sub(r"[\W_]", "", str(key)).lower()


def field(record: object, *names: str) -> Any:
    """The first of the named fields that `record` has a value for, or None."""
    if not isinstance(record, Mapping):
        return None
    values = {plain_key(key): value for key, value in record.items()}
    return next((value for name in names if (value := values.get(plain_key(name))) is not None), None)


@functools.lru_cache(maxsize=256)
def layout_of(keys: tuple[str, ...]) -> Layout:
    """Find the fields of a word among a record's keys or a table's column names."""
    known = {plain_key(key): key for key in reversed(keys)}

    def named(names: Iterable[str]) -> str | None:
        return next((known[name] for name in names if name in known), None)

    def timed(names: Iterable[str]) -> tuple[str, float] | None:
        spellings = ((name + unit, count) for name in names for unit, count in _UNITS.items())
        return next(((known[name], count) for name, count in spellings if name in known), None)

    # Beside an onset, an offset is the end.
    end = timed(_END) or (timed(["offset"]) if timed(["onset"]) else None)
    text = named([*_TEXT, "words"])
    return Layout(text, timed(_START), end, timed(_DURATION), named(_SPEAKER), named(_CONFIDENCE))


def seconds(value: Any, per_second: float = 1) -> Seconds | None:
    """Read a number, "1.5s", "0:01.5", "PT1.5S", a timedelta or protobuf's {seconds, nanos}."""
    if type(value) is float:
        return value / per_second if value == value else None
    if value is None:
        return None
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, Mapping):
        return int(value.get("seconds") or 0) + int(value.get("nanos") or 0) / 1e9
    try:
        if not isinstance(value, str):
            return seconds(float(value), per_second)
        text = value.strip().replace(",", ".")
        if text.lower() in _UNKNOWN:
            return None
        if clock := _CLOCK.fullmatch(text):
            hours, minutes, rest = (float(clock[i] or clock[i + 3] or 0) for i in (1, 2, 3))
            return round(hours * 3600 + minutes * 60 + rest, 7)
        return float(text[:-2]) / 1000 if text.endswith("ms") else float(text.removesuffix("s")) / per_second
    except (ValueError, TypeError, OverflowError) as error:
        raise UnusableError(f"{str(value)[:40]!r} is not a time") from error


def speaker_name(value: object) -> str | None:
    """A speaker's label as text. Zero is a speaker; "UU" is Speechmatics' unknown."""
    if value is None:
        return None
    name = (f"{value:g}" if isinstance(value, float) else str(value)).strip()
    return None if name.lower() in _UNKNOWN or name == "UU" else name


def word_of(record: Any, speaker: object = None, per_second: float = 1) -> RawWord:
    """Read a mapping, or a tuple of (text, start, end) or (start, end, text). `speaker` is the default."""
    if not isinstance(record, dict):
        record = _named(record)
    keys = layout_of(tuple(record))
    text = record[keys.text] if keys.text else None
    if text is None:
        text = next((record[key] for key in ("word", "text") if record.get(key) is not None), None)
    if not isinstance(text, str | int | float) and (text is not None or keys.text is None):
        raise UnusableError(
            f"has an item with no word in it (its fields: {', '.join(map(str, record))[:80]})"
        )
    start, end, length = (
        seconds(record[key[0]], per_second if key[1] == 1 else key[1]) if key else None for key in keys[1:4]
    )
    if keys.start is None and (pair := field(record, "timestamp", "timestamps")):
        start, end = (seconds(time, per_second) for time in pair)
    if end is None and start is not None and length is not None:
        end = round(start + length, 7)
    own = speaker_name(record[keys.speaker]) if keys.speaker else None
    confidence = _probability(record[keys.confidence]) if keys.confidence else None
    return RawWord("" if text is None else str(text), start, end, own or speaker_name(speaker), confidence)


def in_seconds(words: list[RawWord]) -> list[RawWord]:
    """Convert times whose unit was not stated, where the words' lengths show them to be milliseconds."""
    times = [time for word in words for time in (word.start, word.end) if time is not None]
    lengths = [
        w.end - w.start for w in words if w.start is not None and w.end is not None and w.end > w.start
    ]
    lengths = lengths or [later - time for time, later in pairwise(times) if later > time]
    typical = statistics.median(lengths) if lengths else 0
    if typical < 10 or not all(map(math.isfinite, times)):
        return words
    if not 60 <= typical <= 1500:
        raise UnusableError(f"has words that last about {typical:g}; give times in seconds or milliseconds")
    return [word._replace(start=seconds(word.start, 1000), end=seconds(word.end, 1000)) for word in words]


def _named(row: Any) -> dict[str, Any]:
    if isinstance(row, str):
        return {"text": row}
    if not isinstance(row, Sequence) or len(row) < 2:
        raise UnusableError(f"has an item that is not a word with its times: {str(row)[:40]!r}")
    if len(row) == 2 and isinstance(row[1], list):
        row = [row[0], *row[1]]
    names = ("text", "start", "end") if isinstance(row[0], str) else ("start", "end", "text")
    if len(row) == 2 and isinstance(row[1], str):
        names = ("start", "text", "end")
    extras = {"speaker" if isinstance(value, str) else "confidence": value for value in row[4:2:-1]}
    return dict(zip(names, row, strict=False)) | extras


def _probability(value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if 0 <= number <= 1 else None
