"""NIST's line formats: CTM (words) and RTTM (speaker turns, sometimes words)."""

import functools
import math
import re

from prososeg.inputs.fields import probability
from prososeg.inputs.names import SIDE, ByRecording, channel_label
from prososeg.inputs.reading import ToolWords, UnusableError, within_limit
from prososeg.transcript import Interval, Seconds
from prososeg.transcript.pieces import RawWord, marks_word_starts, without_silences

_COMMENT = (";", "#")
_RTTM_LINE = re.compile(r"^[ \t]*(?:SPEAKER|LEXEME|SPKR-INFO)[ \t]", re.MULTILINE)
_CTM_LINE = re.compile(r"^(?![;#])(?:\S+[ \t]+){2,}?[\d.]+[ \t]+[\d.]+[ \t]+\S", re.MULTILINE)
_DECIMAL = re.compile(r"\d*\.\d+")
_OPTIONAL_OR_VARIANT = re.compile(r"^\((.+)\)$|(?<=\w)\(\d\)$")  # (uh) and the(2)
_CTM_NON_WORDS = {"non-lex", "non-speech", "misc", "noscore"}

Line = tuple[int, list[str]]


def is_rttm(text: str) -> bool:
    """Whether the start of `text` holds an RTTM record."""
    return _RTTM_LINE.search(text[:20_000]) is not None


def is_ctm(text: str) -> bool:
    """Whether the start of `text` holds a CTM record."""
    return _CTM_LINE.search(text[:2_000]) is not None


def read_ctm(text: str, audio_name: str | None) -> ToolWords:
    """Lines of `recording channel start duration word [confidence [type speaker]]`."""
    lines = _ctm_recordings(text).of(audio_name)
    within_limit(lines)
    words, passing = [], False
    for number, fields in lines:
        name, channel, _, _, label, confidence, kind, speaker = [*fields, "NA", "NA", "NA"][:8]
        if label.upper() in ("<ALT_BEGIN>", "<ALT>", "<ALT_END>"):  # only the first alternative is kept
            passing = label.upper() == "<ALT>"
        elif not (passing or label in ("@", "<b>") or kind in _CTM_NON_WORDS):
            side = SIDE.search(name)
            label = _OPTIONAL_OR_VARIANT.sub(r"\1", label).replace("<space>", " ")
            start, end = _span(number, fields[2:4])
            words.append(
                RawWord(
                    label, start, end, _given(speaker), probability(confidence), side[1] if side else channel
                )
            )
    return ToolWords(without_silences(words), pieces=marks_word_starts(words))


@functools.lru_cache(maxsize=1)  # one file may serve a whole folder
def _ctm_recordings(text: str) -> ByRecording[Line]:
    lines = _lines(text)
    for number, fields in lines:
        if len(fields) < 5:
            raise UnusableError(f"line {number} is not `recording channel start duration word`")
    if len(lines) > 1 and all(_DECIMAL.fullmatch(fields[4]) for _, fields in lines):
        raise UnusableError("has times where its words should be; a recording's name must have no spaces")
    return ByRecording([(line[1][0], line) for line in lines])


def read_rttm_words(text: str, audio_name: str | None) -> ToolWords:
    """The LEXEME lines of an RTTM file."""
    lines = _records(text, "LEXEME", audio_name)
    if not lines:
        raise UnusableError("holds speaker turns but no words; pass it as --speakers, beside a file of words")
    words = []
    for number, fields in lines:
        confidence = probability(fields[8]) if len(fields) > 8 else None
        words.append(
            RawWord(fields[5], *_span(number, fields[3:5]), _given(fields[7]), confidence, fields[2])
        )
    return ToolWords(words)


def parse_turns(text: str, audio_name: str | None, channel: int | None = None) -> tuple[Interval, ...]:
    """The SPEAKER lines of an RTTM file, by start time. If it has several channels, `channel` picks one."""
    turns = []
    for number, fields in _records(text, "SPEAKER", audio_name):
        start, end = _span(number, fields[3:5])
        if start is None or end is None or end < start:
            raise UnusableError(f"line {number} has a turn with no start or duration")
        name = [fields[7], *fields[8:-2]] if fields[-1] == "<NA>" else fields[7:8]  # it may hold spaces
        side = found[1] if (found := SIDE.search(fields[1])) else fields[2]
        turns.append((side, Interval(" ".join(part for part in name if part != "<NA>") or side, start, end)))
    if not turns:
        raise UnusableError("has no SPEAKER lines; speaker turns are read from an RTTM file")
    # A diariser that is run on each channel counts its speakers from the start.
    reused = len({(side, turn.label) for side, turn in turns}) > len({turn.label for _, turn in turns})
    if channel is not None and len(sides := sorted({side for side, _ in turns})) > 1:
        chosen = channel_label(sides, channel, "turns")
        turns = [(side, turn) for side, turn in turns if side == chosen]
    named = (turn._replace(label=f"{side}-{turn.label}") if reused else turn for side, turn in turns)
    return tuple(sorted(named, key=lambda turn: turn.start))


def recording_names(text: str) -> set[str]:
    """The recordings that a CTM or RTTM file holds."""
    if is_rttm(text):
        return {fields[1] for kind in ("SPEAKER", "LEXEME") for _, fields in _of_kind(text, kind)}
    return {fields[0] for _, fields in _lines(text)}


def _lines(text: str) -> list[Line]:
    numbered = enumerate((line.split() for line in text.splitlines()), start=1)
    return [(number, fields) for number, fields in numbered if fields and not fields[0].startswith(_COMMENT)]


def _records(text: str, kind: str, audio_name: str | None) -> list[Line]:
    return _rttm_recordings(text, kind).of(audio_name)


@functools.lru_cache(maxsize=2)
def _rttm_recordings(text: str, kind: str) -> ByRecording[Line]:
    return ByRecording([(line[1][1], line) for line in _of_kind(text, kind)])


def _of_kind(text: str, kind: str) -> list[Line]:
    lines = [line for line in _lines(text) if line[1][0].upper() == kind]
    for number, fields in lines:
        if kind == "SPEAKER" and "<NA>" in fields[6:] and "<NA>" not in fields[:6]:
            channel = fields.index("<NA>") - 3  # diarisers write the audio's name as it is, spaces and all
            fields[1:channel] = [" ".join(fields[1:channel])]
        if len(fields) < 8:
            raise UnusableError(f"line {number} has {len(fields)} fields where RTTM has 9 or 10")
    return lines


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
