"""Reading timed words, speaker turns and reference sentences. Formats are told apart by content."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from prososeg.errors import InputError, warn_about
from prososeg.files import StrPath
from prososeg.inputs import captions, nist, textgrid
from prososeg.inputs.documents import is_json, parse_json
from prososeg.inputs.languages import language_code
from prososeg.inputs.markup import is_captions
from prososeg.inputs.names import of_channel
from prososeg.inputs.reading import (
    NOT_UNICODE,
    ToolWords,
    UnusableError,
    naming,
    no_word_times,
    read_text,
    within_limit,
)
from prososeg.inputs.results import read_result
from prososeg.inputs.tables import read_table
from prososeg.inputs.units import in_seconds
from prososeg.transcript import Interval, Transcript
from prososeg.transcript.labels import passages_of
from prososeg.transcript.pieces import RawWord
from prososeg.transcript.repair import repair
from prososeg.transcript.text import HAN, split_sentences, word_count

Tiers = str | Sequence[str] | None
_HAN_OR_HIRAGANA = re.compile(f"[\u3041-\u3096{HAN}]")
_STRAY_BYTE = re.compile("[\ud800-\udfff]")
_MARKUP = re.compile(r"\s*(?:\{\\rtf|<!doctype |<html|<\?xml)", re.IGNORECASE)
_ADVICE = (
    "it is timed by phrase, so ask the tool for words (Whisper: --word_timestamps True and JSON output; "
    'whisper.cpp: --output-json-full; Hugging Face: return_timestamps="word"; YouTube: automatic captions)'
)


def read_words(
    source: object,
    *,
    audio_name: str | None = None,
    channel: int | None = None,
    tiers: Tiers = None,
    warn: bool = True,
) -> Transcript:
    """Read and repair one recording's timed words.

    Parameters
    ----------
    source
        A file of any supported tool, that tool's result in memory, a list of words or a data frame.
    audio_name
        The audio's file name, which picks the recording from a source that holds several.
    channel
        Keep only this channel's words, counting from 1, where the source has several channels.
    tiers
        The TextGrid tiers that hold the words, and optionally the phones.
    warn
        Whether to sum up repairs in a `ProsoSegWarning`.
    """
    if isinstance(source, Transcript):
        return source
    if isinstance(source, bytes):
        source, is_text = source.decode("utf-8-sig", "surrogateescape"), True
    else:
        is_text = isinstance(source, str) and is_json(source) and source.rstrip().endswith(("}", "]"))
    path = source if isinstance(source, str | os.PathLike) and not is_text else None
    name = "words" if path is None else os.fspath(path)
    with naming(name):
        if path is not None:
            reading = _read_file(path, audio_name, tiers)
        else:
            reading = read_result(
                parse_json(source) if isinstance(source, str) else source, audio_name, tiers
            )
        raw = of_channel(reading.words, channel)
        within_limit(raw)
        refuse_undecoded(raw)
        refuse_phrases(raw)
        words = repair(raw if reading.tiers else in_seconds(raw), name, pieces=reading.pieces, warn=warn)
    is_unchosen = channel and not any(word.channel for word in raw)
    if warn and is_unchosen and len({word.speaker for word in raw} - {None}) > 1:
        warn_about(name, "has several speakers but no channels, so all its words are kept")
    phones = tuple(sorted(reading.phones, key=lambda phone: phone.start))
    is_sure = bool(reading.tiers) or all(word.speaker == word.channel for word in raw)
    language = language_code(reading.language)
    return Transcript(words, phones, language, reading.tiers, name, is_sure, reading.is_from_whisper)


def read_turns(
    path: StrPath, *, audio_name: str | None = None, channel: int | None = None
) -> tuple[Interval, ...]:
    """Read speaker turns from an RTTM file; `audio_name` and `channel` choose where it has several."""
    with naming(path):
        return nist.parse_turns(read_text(path), audio_name, channel)


def read_reference(path: StrPath, heard: Sequence[str] = ()) -> list[str]:
    """Read sentences from punctuated text, a sentence a line, or a TextGrid's "sentences" tier.

    Given the words that were `heard`, speakers' names and time stamps that nobody said are left out.
    """
    return sentences_in(read_text(path), path, heard)


def sentences_in(text: str, path: StrPath, heard: Sequence[str] = ()) -> list[str]:
    """As `read_reference`, for the text that was read from `path`."""
    with naming(path):
        if textgrid.is_textgrid(text):
            sentences = textgrid.read_sentence_tier(text, heard)
        elif is_json(text) or is_captions(text) or _MARKUP.match(text) or "\0" in text:
            raise UnusableError("is not plain text; save its words alone as a UTF-8 .txt file")
        else:
            said = "".join(passage.text for passage in passages_of(text, heard)) if heard else text
            sentences = split_sentences(said)
    if not sentences:
        raise InputError(path, "has no text")
    return sentences


def refuse_undecoded(words: Sequence[RawWord]) -> None:
    """Raise if a word or its speaker holds bytes that are not text."""
    if _is_undecoded("".join(word.text + (word.speaker or "") for word in words)):
        raise UnusableError(NOT_UNICODE)


def _read_file(path: StrPath, audio_name: str | None, tiers: Tiers) -> ToolWords:
    text = read_text(path, errors="surrogateescape")  # whisper.cpp cuts characters between its tokens
    if not text.strip():
        raise UnusableError("is empty")
    if is_json(text):
        return read_result(parse_json(text), audio_name, tiers)
    if _is_undecoded(text) and not text.startswith("ooBinaryFile"):
        raise UnusableError(NOT_UNICODE)
    if textgrid.is_textgrid(text):
        return textgrid.read_tiers(textgrid.parse_tiers(text), tiers)
    if is_captions(text):
        return captions.read_captions(text)
    if nist.is_rttm(text):
        return nist.read_rttm_words(text, audio_name)
    if Path(path).suffix.lower() == ".ctm":
        return nist.read_ctm(text, audio_name)
    if table := read_table(text, audio_name):
        return table
    if nist.is_ctm(text):
        return nist.read_ctm(text, audio_name)
    if Path(path).suffix.lower().startswith(".json"):
        return read_result(parse_json(text), audio_name, tiers)
    raise no_word_times(
        "give a recogniser's JSON, a TextGrid, a CTM, or a table with columns word, start, end"
    )


def _is_undecoded(text: str) -> bool:
    return "\0" in text or (not text.isascii() and _STRAY_BYTE.search(text) is not None)


def refuse_phrases(items: Sequence[RawWord]) -> None:
    """Raise if most of the text is in items of three words or more."""
    sizes = [
        max(
            word_count(item.text),
            0 if item.text.isascii() else len(_HAN_OR_HIRAGANA.findall(item.text)) // 2,
        )
        for item in items
    ]
    phrases = [size for size in sizes if size >= 3]
    if sum(phrases) > sum(sizes) / 2 and len(phrases) > len(sizes) / 5:
        raise no_word_times(_ADVICE)
