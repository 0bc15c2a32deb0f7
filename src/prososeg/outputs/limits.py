"""The settings of subtitles and clips."""

from dataclasses import dataclass

from prososeg.errors import ProsoSegError
from prososeg.segmentation.sentences import require_positive
from prososeg.transcript import Seconds


@dataclass(frozen=True)
class SubtitleLimits:
    """What one cue may hold."""

    max_line_length: int | None = None
    """Characters a line. None means 42, or 16 of Chinese or Japanese."""
    max_lines: int = 2
    max_seconds: Seconds = 7.0
    max_silence: Seconds = 1.5
    """A longer gap between two words always ends a cue."""

    def __post_init__(self) -> None:
        require_positive(
            max_line_length=self.max_line_length,
            max_lines=self.max_lines,
            max_cue_seconds=self.max_seconds,
            max_silence=self.max_silence,
        )


@dataclass(frozen=True)
class ClipLimits:
    """How long a clip may be, padding included, and how much silence it keeps at each end."""

    min_seconds: Seconds = 0.0
    max_seconds: Seconds = 30.0
    padding: Seconds = 0.2

    def __post_init__(self) -> None:
        require_positive(max_seconds=self.max_seconds)
        if not 0 <= self.min_seconds <= self.max_seconds:
            raise ProsoSegError(
                f"min-seconds must be from 0 to max-seconds ({self.max_seconds:g}), not {self.min_seconds:g}"
            )
        if not self.padding >= 0:
            raise ProsoSegError(f"padding must be 0 or more, not {self.padding:g}")
