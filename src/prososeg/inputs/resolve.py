"""Deciding where a recording's words come from."""

import os
from dataclasses import replace
from pathlib import Path

from prososeg.inputs.languages import language_code
from prososeg.inputs.words import read_words
from prososeg.transcript import Transcript


def resolve_words(
    audio, words, *, transcript=None, language=None, channel=None, tiers=None, asr_model=None, save_words=None
) -> Transcript:
    name = Path(audio).name if isinstance(audio, str | os.PathLike) else None
    result = read_words(words, audio_name=name, channel=channel, tiers=tiers)
    return replace(result, language=language_code(language) or result.language)
