"""Feature extraction: one table, a row a word. (The name `prososeg.features` is the function.)"""

from prososeg.extraction.catalogue import (
    CATALOGUE,
    CUES,
    DEFINITIONS_VERSION,
    LEXICAL,
    PROSODIC,
    Feature,
    extract,
)
from prososeg.extraction.durations import PhoneStatistics
from prososeg.extraction.loading import load_speech
from prososeg.extraction.recipe import Recipe
from prososeg.extraction.speech import Speech, prepare_speech
from prososeg.extraction.tracks import FeatureSettings, prosody

__all__ = [
    "CATALOGUE",
    "CUES",
    "DEFINITIONS_VERSION",
    "LEXICAL",
    "PROSODIC",
    "Feature",
    "FeatureSettings",
    "PhoneStatistics",
    "Recipe",
    "Speech",
    "extract",
    "load_speech",
    "prepare_speech",
    "prosody",
]
