"""Deciding where a recording's words come from."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from prososeg.errors import InputError, ProsoSegError
from prososeg.files import StrPath, check_output, write_text
from prososeg.inputs.languages import checked_language
from prososeg.inputs.neighbours import timing_file_beside, warn_of_unusable
from prososeg.inputs.own_text import read_own_text, with_own_text
from prososeg.inputs.recogniser import DEFAULT_MODEL, recognise
from prososeg.inputs.saved import Options, refuse_other_options, to_json
from prososeg.inputs.words import Tiers, read_words
from prososeg.transcript import Transcript

if TYPE_CHECKING:
    from prososeg.audio import AudioSource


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
    JSON file to keep the former in, as `words` for next time.
    """
    code = checked_language(language)
    path = Path(audio) if isinstance(audio, str | os.PathLike) else None
    model = None if asr_model is None else os.fspath(asr_model)
    beside = None
    if words is None and path is not None:
        if not path.exists():
            raise InputError(audio, "cannot be read (No such file or directory)")
        words = beside = timing_file_beside(path, tiers)
        if beside:
            refuse_other_options(beside, Options(channel, model), code)
        else:
            warn_of_unusable(path, tiers)
    text = None if transcript is None else read_own_text(transcript)

    def heard() -> Transcript:
        if words is not None:
            found = read_words(words, audio_name=path.name if path else None, channel=channel, tiers=tiers)
        elif audio is not None:
            found = recognise(audio, model=asr_model, language=code, channel=channel)
        else:
            raise ProsoSegError("give audio, or timed words with --words")
        return replace(found, language=code) if code else found

    if save_words is not None and Path(save_words).suffix.lower() != ".json":
        raise InputError(save_words, "word timings are saved as JSON; name a .json file")
    is_saved = beside and save_words and beside.resolve() == Path(save_words).resolve()  # by an earlier run
    if save_words is None or is_saved:
        found = heard()
    else:
        check_output(save_words, [audio, words, transcript])
        found = heard()
        used = Options(channel, (model or DEFAULT_MODEL) if words is None else None)
        write_text(save_words, to_json(found, used))
    return found if text is None else with_own_text(found, text, str(transcript))
