"""Reading timed words from any tool's file or result, told apart by content."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from prososeg.errors import InputError
from prososeg.files import StrPath
from prososeg.inputs import nist, textgrid, whisper
from prososeg.inputs.languages import language_code
from prososeg.inputs.reading import Reading, UnusableError, read_text
from prososeg.transcript import Interval, Transcript
from prososeg.transcript.repair import repair
from prososeg.transcript.text import split_sentences


@contextmanager
def _naming(source: object) -> Iterator[None]:
    try:
        yield
    except UnusableError as error:
        raise InputError(source, str(error)) from error


def read_words(source, *, audio_name=None, channel=None, tiers=None) -> Transcript:
    if isinstance(source, Transcript):
        return source
    name = str(source) if isinstance(source, str | os.PathLike) else "words"
    with _naming(name):
        if isinstance(source, str | os.PathLike):
            text = read_text(source)
            if textgrid.is_textgrid(text):
                reading = textgrid.read_textgrid(text, tiers)
            elif nist.is_rttm(text):
                reading = nist.read_rttm_words(text, audio_name)
            elif Path(source).suffix == ".ctm":
                reading = nist.read_ctm(text, audio_name)
            else:
                document = json.loads(text)
                reading = replace(
                    whisper.read_segments(document["segments"]), language=document.get("language")
                )
        else:
            reading = Reading(
                [whisper.word_of(w._asdict() if hasattr(w, "_asdict") else w) for w in source], pieces=None
            )
    words = repair(reading.words, name, pieces=reading.pieces)
    phones = tuple(sorted(reading.phones, key=lambda phone: phone.start))
    return Transcript(words, phones, language_code(reading.language), reading.tiers, name)


def read_turns(path: StrPath, *, audio_name: str | None = None) -> tuple[Interval, ...]:
    """Read speaker turns from an RTTM file; `audio_name` picks the recording if it has several."""
    with _naming(path):
        return nist.parse_turns(read_text(path), audio_name)


def read_reference(path: StrPath) -> list[str]:
    """Read sentences from punctuated text, a sentence a line, or a TextGrid's "sentences" tier."""
    text = read_text(path)
    with _naming(path):
        sentences = textgrid.read_sentence_tier(text) if textgrid.is_textgrid(text) else split_sentences(text)
    if not sentences:
        raise InputError(path, "has no sentences")
    return sentences
