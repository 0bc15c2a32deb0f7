"""One word from one record, under whichever names and units a tool gives its fields."""

import functools
import re
import unicodedata
from collections.abc import Iterable
from datetime import timedelta
from typing import Any, NamedTuple

from prososeg.inputs.reading import UnusableError
from prososeg.transcript import Seconds
from prososeg.transcript.pieces import RawWord

Record = dict[str, Any]

# Keys as `documents.plain_key` spells them, best first.
_TEXT = "punctuatedword word displaytext text content value token label transcript words"
_START = "start starttime startoffset begin begintime beginoffset onset ts offset from tmin xmin time"
_END = "end endtime endoffset stop endts endtimestamp to tmax xmax"
_DURATION = "duration dur"
_SPEAKER = "speaker speakerlabel speakerid speakertag speakername spk"
_CHANNEL = "channel channellabel channeltag channelindex channelnumber channelid"
_CONFIDENCE = "confidence probability score conf prob p"
_UNITS = {
    **dict.fromkeys(["", "s", "sec", "secs", "seconds", "inseconds"], 1.0),
    **dict.fromkeys(["ms", "msec", "millis", "milliseconds"], 1e3),
    "inticks": 1e7,
}
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):(\d+(?:\.\d*)?)|PT(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_GROUPED = re.compile(r"\d{1,3}([ ',.])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+")  # 1,003.1 or 1 003,1
_UNKNOWN = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "?", "--undefined--"})
_NO_SPEAKER = frozenset({"UU", "Unknown", "UNKNOWN", "PENDING"})  # Speechmatics, Azure and AssemblyAI


class Layout(NamedTuple):
    """The keys of a record's fields. A time's key comes with its count of units in a second."""

    texts: tuple[str, ...]
    start: tuple[str, float] | None
    end: tuple[str, float] | None
    duration: tuple[str, float] | None
    speakers: tuple[str, ...]
    channels: tuple[str, ...]
    confidences: tuple[str, ...]


@functools.lru_cache(maxsize=256)
def layout_of(keys: tuple[str, ...]) -> Layout:
    """Find the fields of a word among a record's keys or a table's column names."""

    def named(names: str) -> tuple[str, ...]:
        return tuple(name for name in names.split() if name in keys)

    def timed(names: str) -> tuple[str, float] | None:
        spellings = (
            (prefix + name + unit, count)
            for name in names.split()
            for unit, count in _UNITS.items()
            for prefix in ("", "word")
        )
        return next((spelling for spelling in spellings if spelling[0] in keys), None)

    end = timed(_END) or (
        timed("offset") if timed("onset") else None
    )  # beside an onset, an offset is the end
    return Layout(
        named(_TEXT),
        timed(_START),
        end,
        timed(_DURATION),
        named(_SPEAKER),
        named(_CHANNEL),
        named(_CONFIDENCE),
    )


def seconds(value: Any, per_second: float = 1) -> Seconds | None:
    """Read a number, "1.5s", "0:01.5", "PT1.5S", a timedelta or protobuf's {seconds, nanos}."""
    if value is None:
        return None
    try:
        if isinstance(value, float | int):
            return value / per_second if value == value else None
        if isinstance(value, timedelta):
            return value.total_seconds()
        if isinstance(value, dict) and value.keys() <= {"seconds", "nanos"}:
            return int(value.get("seconds") or 0) + int(value.get("nanos") or 0) / 1e9
        text = value.strip() if value.isascii() else unicodedata.normalize("NFKC", value).strip()
        if grouped := _GROUPED.fullmatch(text):
            text = text.replace(grouped[1], "")
        text = text.replace(",", ".")
        if text.lower() in _UNKNOWN:
            return None
        if clock := _CLOCK.fullmatch(text):
            hours, minutes, rest = (float(clock[i] or clock[i + 3] or 0) for i in (1, 2, 3))
            return round(hours * 3600 + minutes * 60 + rest, 7)
        if text.endswith("s"):
            return float(text[:-2]) / 1000 if text.endswith("ms") else float(text[:-1])
        return float(text) / per_second
    except (ValueError, TypeError, AttributeError, OverflowError) as error:
        raise UnusableError(f"{str(value)[:40]!r} is not a time") from error


def label_in(record: Record, keys: Iterable[str]) -> str | None:
    """The first label under `keys`, as text. Zero is a label."""
    for key in keys:
        value = record.get(key)
        if isinstance(value, dict):
            value = value.get("name") or value.get("id")
        if isinstance(value, str | int | float):
            label = str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()
            if label.lower() not in _UNKNOWN and label not in _NO_SPEAKER:
                return label
    return None


def words_of(
    items: Iterable[Any] | None, parent: Record | None = None, per_second: float = 1
) -> list[RawWord]:
    """Read a list of words. `parent` holds them, and its speaker and channel are theirs by default."""
    parent = parent or {}
    speaker, channel = label_in(parent, _SPEAKER.split()), label_in(parent, _CHANNEL.split())
    records = (item if isinstance(item, dict) else _named(item) for item in items or ())
    return [word_of(record, speaker, channel, per_second) for record in records if is_spoken(record)]


def is_spoken(item: Record) -> bool:
    """Whether an item is neither an event nor one of Soniox's drafts and translations."""
    return (
        item.get("type") not in ("audio_event", "spacing", "speaker-change")
        and item.get("isfinal") is not False
        and item.get("translationstatus") != "translation"
    )


def word_of(
    record: Record, speaker: str | None = None, channel: str | None = None, per_second: float = 1
) -> RawWord:
    """Read one word. `per_second` is the unit of times whose keys name none."""
    keys = layout_of(tuple(record))
    text = next((record[key] for key in keys.texts if record[key] not in (None, "")), "")
    if not keys.texts or not isinstance(text, str | int | float):
        raise UnusableError(f"has an item with no word in it (its fields: {', '.join(record)[:80]})")
    start, end, length = (
        seconds(record[key[0]], per_second if key[1] == 1 else key[1]) if key else None for key in keys[1:4]
    )
    if keys.start is None and (stamp := record.get("timestamp")) is not None:
        start = seconds(stamp[0] if isinstance(stamp, list) else stamp, per_second)
        end = seconds(stamp[1], per_second) if isinstance(stamp, list) else end
    if end is None and start is not None and length is not None:
        end = round(start + length, 7)
    if keys.speakers or keys.channels:
        speaker, channel = (
            label_in(record, keys.speakers) or speaker,
            label_in(record, keys.channels) or channel,
        )
    confidence = probability(record[keys.confidences[0]]) if keys.confidences else None
    return RawWord(str(text), start, end, speaker, confidence, channel)


def probability(value: Any) -> float | None:
    """`value` as a number from 0 to 1, or None if it is anything else."""
    try:
        number = float(value.replace(",", ".") if isinstance(value, str) else value)
    except TypeError, ValueError, OverflowError:
        return None
    return number if 0 <= number <= 1 else None


def _named(row: Any) -> Record:
    """Name the parts of (text, start, end) or (start, end, text), then any speaker and confidence."""
    if isinstance(row, str):
        return {"text": row}
    if not isinstance(row, list) or len(row) < 2:
        raise UnusableError(f"has an item that is not a word with its times: {str(row)[:40]!r}")
    if isinstance(row[1], list):
        row = [row[0], *row[1], *row[2:]]
    names = ["start", "end"]
    names.insert(next((index for index, part in enumerate(row[:3]) if isinstance(part, str)), 0), "text")
    extras = {"speaker" if isinstance(value, str | int) else "confidence": value for value in row[4:2:-1]}
    return dict(zip(names, row, strict=False)) | extras
