"""Deciding where a recording's words come from."""

import json
import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from prososeg.errors import InputError, ProsoSegError, ProsoSegWarning
from prososeg.files import StrPath, refuse_overwrite, replacing
from prososeg.inputs.languages import checked_language
from prososeg.inputs.neighbours import timing_file_beside
from prososeg.inputs.recogniser import recognise
from prososeg.inputs.whisper import spaced_as
from prososeg.inputs.words import Tiers, read_reference, read_words
from prososeg.transcript import Transcript
from prososeg.transcript.align import flatten, shared_share
from prososeg.transcript.repair import refuse_too_many, repair
from prososeg.transcript.text import split_words, text_of
from prososeg.transcript.timing import regrouped, time_words

if TYPE_CHECKING:
    from prososeg.audio import AudioSource

_ABOVE_CHANCE = 0.15
_DOUBTFUL = 0.5


def resolve_words(
    audio: AudioSource | None,
    words: object = None,
    *,
    transcript: StrPath | None = None,
    language: str | None = None,
    channel: int | None = None,
    tiers: Tiers = None,
    asr_model: StrPath | None = None,
    save_words: StrPath | None = None,
) -> Transcript:
    """Return the given words, or else those of the timing file beside the audio, or else recognised ones.

    With `transcript`, a text file, its words take their place and their times. `save_words` names a
    JSON file to keep the result in, as `words` for next time.
    """
    code = checked_language(language)
    path = Path(audio) if isinstance(audio, str | os.PathLike) else None
    is_given = words is not None
    if not is_given and path is not None:
        if not path.exists():
            raise InputError(audio, "cannot be read (No such file or directory)")
        words = timing_file_beside(path, tiers)
    text = None if transcript is None else "\n".join(read_reference(transcript))

    def resolved() -> Transcript:
        if words is not None:
            found = read_words(words, audio_name=path.name if path else None, channel=channel, tiers=tiers)
        elif audio is not None:
            found = recognise(audio, model=asr_model, language=code, channel=channel)
        else:
            raise ProsoSegError("give audio, or timed words with --words")
        found = replace(found, language=code) if code else found
        return found if text is None else _with_text(found, text, str(transcript))

    if save_words is None:
        return resolved()
    if Path(save_words).suffix.lower() != ".json":
        raise InputError(save_words, "word timings are saved as JSON; name a .json file")
    if not is_given and isinstance(words, Path) and words.resolve() == Path(save_words).resolve():
        return resolved()  # saved by an earlier run of the same command
    refuse_overwrite(save_words, [audio, words, transcript])
    with replacing(save_words) as temporary:  # opened first, so that a bad name fails before the slow part
        result = resolved()
        temporary.write_bytes(_as_json(result).encode())
    return result


def _with_text(heard: Transcript, text: str, source: str) -> Transcript:
    """Time the user's own words through those that were heard."""
    texts = split_words(text)
    refuse_too_many(len(texts), source)
    written, spoken = (len(flatten(side)[0]) for side in (texts, heard.texts))
    if written > 1.5 * spoken + 20 or not spoken:
        cause = (
            f"has {written:,} words, but {heard.source} has {spoken:,}; give the text of this recording alone"
        )
        raise InputError(source, cause)
    share = shared_share(texts, heard.texts)
    if share < _DOUBTFUL and share < shared_share(texts[::-1], heard.texts) + _ABOVE_CHANCE:
        raise InputError(
            source, f"shares only {share:.0%} of its words with {heard.source}; is it the right text?"
        )
    if share < _DOUBTFUL:
        message = f"{source}: only {share:.0%} of its words were recognised, so its times are rough"
        warnings.warn(message, ProsoSegWarning, stacklevel=2)
    words = repair(spaced_as(text, time_words(texts, heard.words)), source, pieces=True, warn=False)
    return replace(heard, words=regrouped(words, heard.words), tiers=(), source=source)


def _as_json(transcript: Transcript) -> str:
    names = ("word", "start", "end", "speaker", "probability")
    words = [
        {name: value for name, value in zip(names, word, strict=False) if value is not None}
        for word in transcript.words
    ]
    text = text_of(transcript.words)
    segments = [{"text": text, "words": words}] if words else []
    return (
        json.dumps({"language": transcript.language, "text": text, "segments": segments}, ensure_ascii=False)
        + "\n"
    )
