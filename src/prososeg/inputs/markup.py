"""The cues of a SubRip or WebVTT file, and the text that they show."""

import functools
import html
import re
from itertools import batched

TIME = r"(?:\d+:)?\d\d:\d\d[.,]\d+"
# A cue's times, with the identifier that may stand above them.
_CUE = re.compile(rf"(?:(?<=\n\n)(?!.*-->).+\n)?^[ \t]*({TIME})[ \t]*-->[ \t]*({TIME}).*", re.MULTILINE)
# A cue's number needs no empty line above it, unless it could be the text of the cue before.
_CUE_NUMBER = re.compile(rf"^(?!.*-->)(.*\n)[ \t]*\d+[ \t]*(?=\n[ \t]*{TIME}[ \t]*-->)", re.MULTILINE)
_LINE_END = re.compile(r"\r+\n|\r")
_TAG = re.compile(  # with ruby readings, and SubStation's codes such as {\an8}; but "<25 or >30" is text
    rf"<rt>[^<>]*|</?[a-z][^\s<>]* ?>|<(?:v|lang|font|span)[ .][^<>]*>|<\w+ [\w-]+=[^<>]*>"
    rf"|<{TIME}>|\{{\\[^{{}}]*\}}",
    re.IGNORECASE,
)
_BREAK = re.compile("<br ?/?>", re.IGNORECASE)
_VOICE = re.compile(r"<v(?:\.\S+)? ([^<>]+)>")
_WHISPERX_VOICE = re.compile(r"(?<=\n)\[(SPEAKER_\d+)\]: ")
_NOTE = re.compile(r"\n\n(?:NOTE|STYLE)\b.*", re.DOTALL)
SOUND = re.compile(r"(?:\[[^\[\]_]*\]|[♪♫\s])+")  # "[ __ ]" is a word that YouTube would not print
BEFORE_COLON = re.compile(r"[^\s:：]+(?: [^\s:：]+){0,3}(?=: |:$|：)")

Cue = tuple[str, str, str]
"""Its start, its end and its body."""


def is_captions(text: str) -> bool:
    """Whether `text` starts as WebVTT or SubRip does."""
    return text.lstrip().startswith("WEBVTT") or _CUE.search(text[:200]) is not None


def header_and_cues(text: str) -> tuple[str, list[Cue]]:
    """A cue that is listed twice counts once."""
    text = _CUE_NUMBER.sub(r"\1", _WHISPERX_VOICE.sub(r"<v \1>", _LINE_END.sub("\n", text)))
    header, *parts = _CUE.split(text)
    cues = {
        (start, end, body.strip()): (start, end, body) for start, end, body in batched(parts, 3, strict=True)
    }
    return header, [(start, end, _BREAK.sub("\n", _NOTE.sub("", body))) for start, end, body in cues.values()]


@functools.lru_cache(maxsize=256)  # a highlight shows the same text in many cues
def shown_text(markup: str) -> str:
    return " ".join(without_tags(markup).split())


def without_tags(markup: str) -> str:
    return html.unescape(_TAG.sub("", markup))


def voice_of(body: str) -> str | None:
    return voice[1] if (voice := _VOICE.search(body)) else None
