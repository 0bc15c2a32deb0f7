"""Deciding where a recording's words come from."""

import os
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from prososeg.errors import InputError, ProsoSegError, warn_about
from prososeg.files import StrPath, refuse_overwrite, replacing
from prososeg.inputs.languages import checked_language
from prososeg.inputs.neighbours import timing_file_beside
from prososeg.inputs.recogniser import DEFAULT_MODEL, recognise
from prososeg.inputs.saved import Options, refuse_other_options, to_json
from prososeg.inputs.whisper import spaced_as
from prososeg.inputs.words import Tiers, read_reference, read_words
from prososeg.transcript import Transcript
from prososeg.transcript.align import flatten, shared_share
from prososeg.transcript.repair import refuse_too_many, repair
from prososeg.transcript.text import join_words, split_words
from prososeg.transcript.timing import regrouped, time_words

if TYPE_CHECKING:
    from prososeg.audio import AudioSource

_ABOVE_CHANCE = 0.15
_DOUBTFUL = 0.5
_PASSAGE = 8  # words in a row; a recogniser often misses fewer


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
    text = None if transcript is None else "\n".join(read_reference(transcript))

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
        refuse_overwrite(save_words, [audio, words, transcript])
        with replacing(save_words) as temporary:  # a bad name fails before the slow part
            found = heard()
            used = Options(channel, (model or DEFAULT_MODEL) if words is None else None)
            temporary.write_bytes(to_json(found, used).encode())
    return found if text is None else _with_text(found, text, str(transcript))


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
    timed = time_words(texts, heard.words)
    runs = (list(run) for is_unheard, run in groupby(timed, lambda word: word.start is None) if is_unheard)
    if share < _DOUBTFUL:
        warn_about(source, f"only {share:.0%} of its words were recognised, so its times are rough")
    elif passages := [run for run in runs if len(run) >= _PASSAGE]:
        first = join_words(word.text for word in passages[0][:5])
        count = sum(map(len, passages))
        warn_about(source, f"{count} words were not heard, such as {first!r}; their times are guesses")
    words = repair(spaced_as(text, timed), source, pieces=True, warn=False)
    return replace(heard, words=regrouped(words, heard.words), tiers=(), source=source)
