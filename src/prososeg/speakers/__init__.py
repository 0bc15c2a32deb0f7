"""Speakers: turns that are given or found, and statistics for each speaker."""

from prososeg.speakers.turns import assign_speakers, to_rttm, turns_of

__all__ = ["assign_speakers", "to_rttm", "turns_of"]
