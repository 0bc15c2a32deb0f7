"""Words and their times: the records, their repair, and alignment with other text."""

from prososeg.transcript.records import (
    Interval,
    Phone,
    Seconds,
    Segmentation,
    Sentence,
    Span,
    Tier,
    Transcript,
    Word,
)

__all__ = ["Interval", "Phone", "Seconds", "Segmentation", "Sentence", "Span", "Tier", "Transcript", "Word"]
