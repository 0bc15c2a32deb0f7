"""NIST's line formats: CTM (words) and RTTM (speaker turns, sometimes words)."""

import math
import re
from collections import defaultdict
from pathlib import PurePath, PureWindowsPath

from prososeg.inputs.reading import Reading, UnusableError, no_word_times
from prososeg.transcript import Interval, Seconds
from prososeg.transcript.pieces import RawWord, is_silence

_COMMENT = (";", "#")
_RTTM_LINE = re.compile(r"^[ \t]*(?:SPEAKER|LEXEME|SPKR-INFO)[ \t]", re.MULTILINE)
_CTM_LINE = re.compile(r"^(?![;#])(?:\S+[ \t]+){2,}?[\d.]+[ \t]+[\d.]+[ \t]+\S", re.MULTILINE)
_SIDE = re.compile(r"[-_]([AB12])$")  # Kaldi names a call's sides sw02001-A and sw02001-B
_CTM_NON_WORDS = {"non-lex", "non-speech", "misc", "noscore"}

Line = tuple[int, list[str]]


def is_rttm(text: str) -> bool:
    """Whether the start of `text` holds an RTTM record."""
    return _RTTM_LINE.search(text[:20_000]) is not None


def is_ctm(text: str) -> bool:
    """Whether the start of `text` holds a CTM record."""
    return _CTM_LINE.search(text[:2_000]) is not None


def read_ctm(text: str, audio_name: str | None) -> Reading:
    """Lines of `recording channel start duration word [confidence [type speaker]]`."""
    lines = _of_recording(_lines(text), 0, audio_name)
    several = len({(fields[0], *fields[1:2]) for _, fields in lines}) > 1
    words, passing = [], False
    for number, fields in lines:
        if len(fields) < 5:
            raise UnusableError(f"line {number} is not `recording channel start duration word`")
        name, channel, _, _, label, confidence, kind, speaker = [*fields, "NA", "NA", "NA"][:8]
        if label.upper() in ("<ALT_BEGIN>", "<ALT>", "<ALT_END>"):  # only the first alternative is kept
            passing = label.upper() == "<ALT>"
        elif not (passing or is_silence(label) or label == "@" or kind in _CTM_NON_WORDS):
            side = _SIDE.search(name)
            channel = side[1] if side and side[1] in "AB" else channel
            who = _given(speaker) or (channel if several else None)
            label = re.sub(r"^\((.+)\)$|(?<=\w)\(\d\)$", r"\1", label).replace("<space>", " ")
            words.append(RawWord(label, *_span(number, fields[2:4]), who, _confidence(confidence)))
    return Reading(words)


def read_rttm_words(text: str, audio_name: str | None) -> Reading:
    """The LEXEME lines of an RTTM file."""
    lines = _records(text, "LEXEME", audio_name)
    if not lines:
        raise no_word_times("it holds only speaker turns, so pass it as --speakers beside a file of words")
    several = len({fields[2] for _, fields in lines}) > 1
    words = []
    for number, fields in lines:
        speaker = _given(fields[7]) or (fields[2] if several else None)
        confidence = _confidence(fields[8]) if len(fields) > 8 else None
        words.append(RawWord(fields[5], *_span(number, fields[3:5]), speaker, confidence))
    return Reading(words)


def parse_turns(text: str, audio_name: str | None) -> tuple[Interval, ...]:
    """The SPEAKER lines of an RTTM file, by start time."""
    turns = []
    for number, fields in _records(text, "SPEAKER", audio_name):
        start, end = _span(number, fields[3:5])
        if start is None or end is None or end < start:
            raise UnusableError(f"line {number} has a turn with no start or duration")
        name = [fields[7], *fields[8:-2]] if fields[-1] == "<NA>" else fields[7:8]  # it may hold spaces
        turns.append(Interval(" ".join(filter(_given, name)) or fields[2], start, end))
    if not turns:
        raise UnusableError("has no SPEAKER lines; speaker turns are read from an RTTM file")
    return tuple(sorted(turns, key=lambda turn: turn.start))


def _lines(text: str) -> list[Line]:
    numbered = enumerate((line.split() for line in text.splitlines()), start=1)
    return [(number, fields) for number, fields in numbered if fields and not fields[0].startswith(_COMMENT)]


def _records(text: str, kind: str, audio_name: str | None) -> list[Line]:
    lines = []
    for number, fields in _lines(text):
        if fields[0].upper() == kind:
            # Diarisers write the audio's name as it is, spaces and all, so look for the channel after it.
            channel = next((i for i in range(2, len(fields) - 5) if _starts_record(fields[i : i + 4])), 2)
            fields[1:channel] = [" ".join(fields[1:channel])]
            if len(fields) < 8:
                raise UnusableError(f"line {number} has {len(fields)} fields where RTTM has 9 or 10")
            lines.append((number, fields))
    return _of_recording(lines, 1, audio_name)


def _starts_record(fields: list[str]) -> bool:
    return fields[3] == "<NA>" and "<NA>" not in fields[1:3]


def _of_recording(lines: list[Line], column: int, audio_name: str | None) -> list[Line]:
    """The lines of the recording named as the audio is. A lone recording may have any name."""
    by_name: dict[str, list[Line]] = defaultdict(list)
    for line in lines:
        by_name[line[1][column]].append(line)
    if len(by_name) < 2:
        return lines
    if audio_name:
        audio = PurePath(audio_name)
        wanted = {_plain(audio.name), _plain(audio.stem)}
        for form in (str, lambda name: PureWindowsPath(name).stem, lambda name: _SIDE.sub("", name)):
            for target in sorted(wanted, key=len, reverse=True):
                if names := [name for name in by_name if _plain(form(name)) == target]:
                    return [line for name in names for line in by_name[name]]
    listed = ", ".join(list(by_name)[:5]) + (", ..." if len(by_name) > 5 else "")
    cause = (
        f"none is named as the audio ({audio_name})" if audio_name else "only the audio's name can choose one"
    )
    raise UnusableError(f"holds {len(by_name)} recordings ({listed}) and {cause}")


def _plain(name: str) -> str:
    return name.casefold().replace(" ", "_")


def _given(field: str) -> str | None:
    return None if field.lower() in ("<na>", "na", "null", "unknown", "*") else field


def _span(number: int, fields: list[str]) -> tuple[Seconds | None, Seconds | None]:
    try:
        start, length = (
            float(field.rstrip("*").replace(",", ".")) if _given(field) else None for field in fields
        )
    except ValueError as error:
        raise UnusableError(
            f"line {number}: {' '.join(fields)[:40]!r} is not a start and a duration"
        ) from error
    if start is None or length is None or not math.isfinite(start + length):
        return start, None
    return start, round(start + length, 6)


def _confidence(field: str) -> float | None:
    return float(field) if re.fullmatch(r"0?\.\d+|0|1(\.0*)?", field) else None
