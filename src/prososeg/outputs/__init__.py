"""What users take away: text, JSON, subtitles, TextGrids, clips and the page."""

from collections.abc import Iterable
from pathlib import Path

from prososeg.errors import InputError, ProsoSegError
from prososeg.files import StrPath
from prososeg.outputs.cues import make_cues
from prososeg.outputs.limits import ClipLimits, SubtitleLimits
from prososeg.outputs.plain import to_json, to_text
from prososeg.outputs.subtitles import to_srt, to_vtt
from prososeg.outputs.textgrid import to_textgrid
from prososeg.transcript import Segmentation, Sentence

__all__ = ["FORMATS", "ClipLimits", "SubtitleLimits", "extension_of", "format_for", "render"]

FORMATS = {"txt": ".txt", "json": ".json", "srt": ".srt", "vtt": ".vtt", "textgrid": ".TextGrid"}
"""Each format's name and file extension."""

_USUAL_SUBTITLES = SubtitleLimits()


def format_for(path: StrPath) -> str:
    """The format that the extension of `path` names; plain text where it has none."""
    name = Path(path).suffix.lower().removeprefix(".") or "txt"
    if name not in FORMATS:
        known = ", ".join(FORMATS.values())
        raise InputError(path, f"the extension names no output format; use one of {known}, or give --format")
    return name


def extension_of(format: str) -> str:
    """The file extension of one of `FORMATS`, in any case."""
    if format.lower() not in FORMATS:
        raise ProsoSegError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    return FORMATS[format.lower()]


def render(
    segmentation: Segmentation | Iterable[Sentence], format: str, subtitles: SubtitleLimits = _USUAL_SUBTITLES
) -> str:
    """The text of a file in one of `FORMATS`, for a result or for the sentences of a `Stream`."""
    if not isinstance(segmentation, Segmentation):
        segmentation = Segmentation(tuple(segmentation))
    match extension_of(format):
        case ".txt":
            return to_text(segmentation)
        case ".json":
            return to_json(segmentation)
        case ".srt":
            return to_srt(make_cues(segmentation, subtitles))
        case ".vtt":
            return to_vtt(make_cues(segmentation, subtitles))
        case _:
            return to_textgrid(segmentation)
