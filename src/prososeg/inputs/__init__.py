"""Reading what users have: timed words, speaker turns, reference sentences and lists of recordings."""

from prososeg.inputs.languages import checked_language, language_code
from prososeg.inputs.manifest import OnFailure, Recording, read_manifest
from prososeg.inputs.neighbours import AUDIO_SUFFIXES
from prososeg.inputs.resolve import resolve_words
from prososeg.inputs.words import read_reference, read_turns, read_words

__all__ = [
    "AUDIO_SUFFIXES",
    "OnFailure",
    "Recording",
    "checked_language",
    "language_code",
    "read_manifest",
    "read_reference",
    "read_turns",
    "read_words",
    "resolve_words",
]
