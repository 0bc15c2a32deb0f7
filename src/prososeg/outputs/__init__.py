"""What users take away: text, JSON, subtitles, TextGrids, clips and the page."""

from pathlib import Path

from prososeg.errors import InputError, ProsoSegError
from prososeg.files import StrPath
from prososeg.outputs import plain
from prososeg.outputs.limits import ClipLimits, SubtitleLimits
from prososeg.transcript import Segmentation

__all__ = ["FORMATS", "ClipLimits", "SubtitleLimits", "format_for", "render"]

FORMATS = {"txt": ".txt", "json": ".json"}
"""Each format's name and file extension."""

_USUAL_SUBTITLES = SubtitleLimits()


def format_for(path: StrPath) -> str:
    """The format that the extension of `path` names; plain text where it has none."""
    name = Path(path).suffix.lower().removeprefix(".") or "txt"
    if name not in FORMATS:
        known = ", ".join(FORMATS.values())
        raise InputError(path, f"the extension names no output format; use one of {known}, or give --format")
    return name


def render(segmentation: Segmentation, format: str, subtitles: SubtitleLimits = _USUAL_SUBTITLES) -> str:
    """The text of a file in one of `FORMATS`."""
    match format.lower():
        case "txt":
            return plain.to_text(segmentation)
        case "json":
            return plain.to_json(segmentation)
    raise ProsoSegError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
