"""The settings on which the catalogue's values depend."""

from dataclasses import dataclass, field

from prososeg.audio import PitchRange
from prososeg.extraction.durations import PhoneStatistics
from prososeg.extraction.tracks import FeatureSettings


@dataclass(frozen=True)
class Recipe:
    """How features were computed. It travels from a table to a model, and on to new recordings."""

    settings: FeatureSettings = field(default_factory=FeatureSettings)
    pitch_range: PitchRange = field(default_factory=PitchRange)
    phones: PhoneStatistics | None = None
    """None stands for the shipped statistics."""
