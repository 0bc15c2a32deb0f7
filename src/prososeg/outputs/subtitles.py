"""Cues as SubRip (SRT) and WebVTT files."""

import html
import re
from collections.abc import Callable, Sequence

from prososeg.outputs.cues import Cue
from prososeg.transcript import Seconds
from prososeg.transcript.text import is_right_to_left_letter

_WORD_JOINER = "\u2060"
_RIGHT_TO_LEFT_EMBEDDING, _POP_DIRECTION = "\u202b", "\u202c"

# Where there is no escape, an invisible character goes wherever a player would start to read markup.
_SUBSTATION_BREAK = re.compile(r"(?<=\\)(?=[Nnh])")  # FFmpeg draws both formats as SubStation
_SRT_MARKUP = re.compile(
    r"""(?<=<)(?=[^<]*>|[/\w])  # a tag
      | (?<=&)(?=\#?\w+;)       # an entity
      | (?<=\{)(?=\\|\w:)       # a SubStation or MicroDVD code
      | (?<=--)(?=>)            # the arrow of a timing line""",
    re.VERBOSE,
)


def to_srt(cues: Sequence[Cue]) -> str:
    """The text of a SubRip file."""
    blocks = (_block(cue, ",", lambda line: _SRT_MARKUP.sub(_WORD_JOINER, line)) for cue in cues)
    return "".join(f"{number}\n{block}" for number, block in enumerate(blocks, start=1))


def to_vtt(cues: Sequence[Cue]) -> str:
    """The text of a WebVTT file."""
    blocks = (_block(cue, ".", lambda line: html.escape(line, quote=False)) for cue in cues)
    return "WEBVTT\n\n" + "".join(blocks)


def _block(cue: Cue, decimal_mark: str, escape: Callable[[str], str]) -> str:
    lines = [_SUBSTATION_BREAK.sub(_WORD_JOINER, escape(" ".join(line.splitlines()))) for line in cue.lines]
    if cue.right_to_left:
        lines = [_held_right_to_left(line) for line in lines]
    times = f"{_timestamp(cue.start, decimal_mark)} --> {_timestamp(cue.end, decimal_mark)}"
    return "\n".join([times, *lines, "", ""])


def _held_right_to_left(line: str) -> str:
    """Many players lay lines out from the left, which puts a full stop or a Latin word on the wrong side."""
    if all(map(is_right_to_left_letter, [line[0], line[-1], *filter(str.isalpha, line)])):
        return line
    return f"{_RIGHT_TO_LEFT_EMBEDDING}{line}{_POP_DIRECTION}"


def _timestamp(time: Seconds, decimal_mark: str) -> str:
    seconds, milliseconds = divmod(round(1000 * time), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{decimal_mark}{milliseconds:03}"
