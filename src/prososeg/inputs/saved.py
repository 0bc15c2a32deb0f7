"""The file of `--save-words`, which is found beside the audio next time."""

import json
from pathlib import Path

import msgspec

from prososeg.errors import InputError
from prososeg.transcript import Transcript
from prososeg.transcript.text import text_of

_NAMES = ("word", "start", "end", "speaker", "probability")


class Options(msgspec.Struct):
    """Besides the language, those on which the words depend. Words that were given have no model."""

    channel: int | None
    asr_model: str | None


class _Saved(msgspec.Struct):
    saved_with: Options
    language: str | None = None


def to_json(transcript: Transcript, options: Options) -> str:
    """The words in Whisper's layout."""
    words = [
        {name: value for name, value in zip(_NAMES, word, strict=False) if value is not None}
        for word in transcript.words
    ]
    text = text_of(transcript.words)
    document = {
        "saved_with": msgspec.to_builtins(options),
        "language": transcript.language,
        "text": text,
        "segments": [{"text": text, "words": words}] if words else [],
    }
    document |= {"from_whisper": True} if transcript.is_from_whisper else {}
    return json.dumps(document, ensure_ascii=False) + "\n"


def refuse_other_options(path: Path, wanted: Options, language: str | None) -> None:
    """Raise if `path` holds words that were saved for another channel, model or language."""
    try:
        document = msgspec.json.decode(path.read_bytes(), type=_Saved)
    except OSError, ValueError, RecursionError:  # another tool's file, or a fault that reading will report
        return
    saved = document.saved_with
    if saved.channel != wanted.channel:
        cause = (
            f"holds the words of channel {saved.channel}"
            if saved.channel
            else "holds all the channels' words"
        )
    elif wanted.asr_model and Path(wanted.asr_model).name != Path(saved.asr_model or "").name:
        cause = f"was not recognised with --asr-model {wanted.asr_model}"
    elif saved.asr_model and language not in (None, document.language):
        cause = f"was not recognised as the language {language!r}"
    else:
        return
    raise InputError(path, f"{cause}; move it away to recognise the speech again, or name it with --words")
