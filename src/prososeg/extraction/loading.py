"""From a user's files to `Speech`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from prososeg.audio import AudioSource, PitchRange, analyse
from prososeg.extraction.speech import Speech, prepare_speech
from prososeg.files import StrPath
from prososeg.inputs import read_turns, resolve_words


def load_speech(
    audio: AudioSource | None,
    words: Any = None,
    *,
    speakers: StrPath | None = None,
    num_speakers: int | None = None,
    language: str | None = None,
    channel: int | None = None,
    tiers: Sequence[str] | None = None,
    transcript: StrPath | None = None,
    asr_model: str | None = None,
    save_words: StrPath | None = None,
    pitch_range: PitchRange = PitchRange(),
) -> Speech:
    """Read one recording. The arguments are those of `prososeg.segment`."""
    contours = None if audio is None else analyse(audio, pitch_range=pitch_range, channel=channel)
    timed = resolve_words(
        audio,
        words,
        transcript=transcript,
        language=language,
        channel=channel,
        tiers=tiers,
        asr_model=asr_model,
        save_words=save_words,
    )
    audio_name = Path(audio).name if isinstance(audio, str | os.PathLike) else None
    turns = None if speakers is None else read_turns(speakers, audio_name=audio_name)
    return prepare_speech(timed, contours, turns=turns, num_speakers=num_speakers)
