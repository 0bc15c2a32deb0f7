"""`prososeg segment --live`."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from prososeg.errors import InputError, ProsoSegError


def segment_live(
    audio: Path | None, sample_rate: int | None, channel: int | None, format: str, **settings: Any
) -> None:
    """Print each sentence as soon as it is finished. `settings` are those of `Stream`."""
    from prososeg.audio import read_blocks
    from prososeg.audio.samples import ANALYSIS_RATE
    from prososeg.files import emit
    from prososeg.inputs import checked_language
    from prososeg.outputs.plain import sentence_to_json, sentence_to_text
    from prososeg.segmentation.feeding import feed, raw_blocks
    from prososeg.segmentation.stream import Stream

    checked_language(settings["language"])
    if format not in ("txt", "json"):
        raise ProsoSegError(f"--live writes txt or json, not {format}")
    if sample_rate and channel not in (None, 1):
        raise ProsoSegError("raw audio is mono, so --channel does not go with --sample-rate")
    if sys.stdin is None:
        raise ProsoSegError("--live reads words on standard input, which is closed")
    if audio and not audio.exists():
        raise InputError(audio, "no such file")
    if audio and not sample_rate and (not audio.is_file() or audio.suffix.lower() in (".raw", ".pcm")):
        raise InputError(audio, "raw audio (16-bit little-endian, mono) needs --sample-rate")
    rate = sample_rate or ANALYSIS_RATE
    stream = Stream(rate if audio else None, **settings)
    blocks: Iterable[Any] = (
        [] if audio is None else raw_blocks(audio) if sample_rate else read_blocks(audio, channel=channel)
    )
    # Not `sys.stdin`: Python cannot exit cleanly while another thread waits on that.
    lines = os.fdopen(sys.stdin.fileno(), "rb", closefd=False)
    line_of = sentence_to_json if format == "json" else sentence_to_text
    for sentence in feed(stream, lines, blocks, rate, is_pipe=bool(audio and not audio.is_file())):
        emit(f"{line_of(sentence)}\n")
