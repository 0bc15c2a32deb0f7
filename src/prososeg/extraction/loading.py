"""From a user's files to `Speech`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from prososeg.audio import AudioSource, PitchRange, analyse, read_blocks
from prososeg.errors import InputError
from prososeg.extraction.speech import Speech, prepare_speech
from prososeg.files import StrPath
from prososeg.inputs import read_turns, resolve_words
from prososeg.inputs.neighbours import TIMING_SUFFIXES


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
    """Read one recording. The arguments are those of `prososeg.segment`.

    The audio is analysed last, so that a fault in another file is reported without the wait.
    """
    for name, path in (("speakers", speakers), ("transcript", transcript)):
        if not isinstance(path, str | os.PathLike | None):
            raise InputError(name, f"expected a file's path, not {type(path).__name__}")
    audio_name = Path(audio).name if isinstance(audio, str | os.PathLike) else None
    if audio_name and Path(audio_name).suffix.lower() in TIMING_SUFFIXES:
        raise InputError(audio, "is not audio; pass word timings with --words")
    try:
        turns = None if speakers is None else read_turns(speakers, audio_name=audio_name, channel=channel)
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
        if audio is None or not timed.words:  # there is nothing to analyse, or nothing to do it for
            return prepare_speech(timed, None, turns=turns, num_speakers=num_speakers)
    except InputError:
        if audio is not None:  # audio that cannot be opened is the first cause
            next(read_blocks(audio, channel=channel))
        raise
    contours = analyse(audio, pitch_range=pitch_range, channel=channel)
    return prepare_speech(timed, contours, turns=turns, num_speakers=num_speakers)
