"""Whisper and its relatives, and any result that keeps its words in a list or in a list of segments."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

from prososeg.inputs.fields import Record, probability, seconds, words_of
from prososeg.inputs.reading import ToolWords, no_word_times
from prososeg.transcript.pieces import (
    TRAILING_MARKS,
    WORD_START,
    RawWord,
    is_only_marks,
    join_pieces,
    marks_word_starts,
)
from prososeg.transcript.spelling import spelled_as
from prososeg.transcript.text import INNER_MARKS, OPENERS, SENTENCE_MARKS, has_unspaced, split_words

_SET_OFF_MARK = re.compile(r"\s[?!:;»](?!\S)|«\s|^\s*[-–—]\s")  # as in French, and before a reply
_ASTRAY = 500  # milliseconds
_ADVICE = (
    "run Whisper with --word_timestamps True (faster-whisper: word_timestamps=True; "
    'OpenAI API: timestamp_granularities=["word"]; WhisperX: its alignment step)'
)


def read_segments(segments: list[Record], *, spaced_by_text: bool = False) -> ToolWords:
    """Segments that each hold `words`: Whisper, faster-whisper, WhisperX, our own sentences.

    With `spaced_by_text`, only a segment's text shows where its words start, in any script.
    """
    groups = [words_of(segment.get("words") or _timed_tokens(segment), segment) for segment in segments]
    if not any(groups) and any(segment.get("text") for segment in segments):
        raise no_word_times(_ADVICE)
    spaced = marks_word_starts([word for group in groups for word in group])
    pieces = spaced or spaced_by_text or any(has_unspaced(segment.get("text") or "") for segment in segments)
    words: list[RawWord] = []
    for segment, group in zip(segments, groups, strict=True):
        text = segment.get("text") or ""
        if not group:  # the aligner gave up on this segment, but its words were said
            group = spaced_as(text, words_of(split_words(text), segment))
        elif pieces and not spaced:
            group = spaced_as(text, group)
        elif not pieces and shows_spacing(text):
            group = whole_words(text, group)
        if group:
            group[0] = group[0]._replace(text=WORD_START + group[0].text)
            words += bounded(group, segment)
    return ToolWords(words, pieces=pieces)


def shows_spacing(text: str) -> bool:
    """Whether a segment's text is spaced otherwise than its items would be."""
    return has_unspaced(text) or _SET_OFF_MARK.search(text) is not None


def whole_words(text: str, items: list[RawWord]) -> list[RawWord]:
    """Join a segment's items as its text does. Where the script has spaces, only marks are joined on."""
    first, stop = 0, len(items)  # the marks outside these belong to the segments before and after
    while first < stop and not items[first].text.strip(TRAILING_MARKS):
        first += 1
    while first < stop and not items[stop - 1].text.strip(OPENERS):
        stop -= 1
    spaced = spaced_as(text, items)[:stop]
    if not has_unspaced(text):
        for index, (before, item) in enumerate(pairwise(items[:stop]), start=1):
            if not is_only_marks(before.text) and not is_only_marks(item.text):
                spaced[index] = item._replace(text=WORD_START + item.text)
    words = [word._replace(channel=items[0].channel) for word in join_pieces(spaced[first:], pieces=True)]
    return [*items[:first], *words, *items[stop:]] if words else items


def read_flat(document: Record, items: list[Any]) -> ToolWords:
    """One list of words beside the whole text: OpenAI's API, AssemblyAI, ElevenLabs, Hugging Face."""
    words = words_of(items, document, per_second=1000 if "audiourl" in document else 1)
    text = document.get("text") or document.get("transcript")
    text = text if isinstance(text, str) else ""
    for item in items:
        if isinstance(item, dict) and item.get("type") == "audio_event":
            text = text.replace(item["text"], " ", 1)
    if text.strip() and not items:
        raise no_word_times(_ADVICE)
    by_character = all(len(word.text) == 1 for word in words) and any(word.text == " " for word in words)
    if by_character or marks_word_starts(words):
        return ToolWords(words, pieces=True)
    words = spelled_as(words, text, rejoin=True)
    return ToolWords(spaced_as(text, words), pieces=True) if has_unspaced(text) else ToolWords(words)


def read_whisper_cpp(document: Record) -> ToolWords:
    """Tokens (--output-json-full), or segments of one token or word (--max-len 1)."""
    words: list[RawWord] = []
    segments = document["transcription"]
    turns = list(accumulate((bool(s.get("speakerturnnext")) for s in segments[:-1]), initial=0))
    for segment, turn in zip(segments, turns, strict=True):
        speaker = segment.get("speaker") if segment.get("speaker") != "?" else None
        speaker = speaker or (turn % 2 + 1 if turns[-1] else None)  # --tinydiarize does not say who speaks
        tokens = segment.get("tokens") or []
        for item in (
            _in_segment(tokens, segment) if any("offsets" in token for token in tokens) else [segment]
        ):
            span = item.get("offsets") or {}
            start, end = (seconds(span.get(key), 1000) for key in ("from", "to"))
            confidence = probability(item.get("p"))
            words.append(RawWord(item["text"], start, end, str(speaker) if speaker else None, confidence))
    whole = whole_characters(words)
    pieces = any(word.text.startswith(" ") or has_unspaced(word.text) for word in whole)
    return ToolWords(whole, language=(document.get("result") or {}).get("language"), pieces=pieces)


def whole_characters(tokens: Sequence[RawWord]) -> list[RawWord]:
    """Join the tokens between which a character is cut. Its loose bytes are held as surrogates."""
    joined: list[RawWord] = []
    for token in tokens:
        if joined and "\udc80" <= joined[-1].text[-1:] <= "\udcff":
            data = (joined[-1].text + token.text).encode(errors="surrogateescape")
            joined[-1] = joined[-1]._replace(text=data.decode(errors="surrogateescape"), end=token.end)
        else:
            joined.append(token)
    # A window of audio can end inside a character, whose other bytes then never come.
    return [token._replace(text=token.text.encode(errors="ignore").decode()) for token in joined]


def all_spaced(words: Sequence[RawWord]) -> list[RawWord]:
    """Mark whole words as such among pieces. Loose punctuation stays with the word before."""
    marks = SENTENCE_MARKS + INNER_MARKS
    return [word._replace(text=WORD_START + word.text) if word.text.strip(marks) else word for word in words]


def spaced_as(text: str, words: list[RawWord]) -> list[RawWord]:
    """Put a space before each item that has one in `text`: amid Chinese, the only sign of a whole word."""
    if "".join(text.split()) != "".join("".join(word.text.split()) for word in words):
        return all_spaced(words)
    spaced, at = [], 0
    for word in words:
        space = " " if text[at : at + 1].isspace() else ""
        spaced.append(word._replace(text=space + word.text))
        for letter in "".join(word.text.split()):
            at = text.index(letter, at) + 1
    return spaced


def _timed_tokens(segment: Record) -> list[Record]:
    """Parakeet's. Whisper's own tokens are only numbers."""
    return [token for token in segment.get("tokens") or () if isinstance(token, dict) and "start" in token]


def _in_segment(tokens: list[Record], segment: Record) -> list[Record]:
    """With --vad, whisper.cpp times tokens as if silence were cut out. Spread those over their segment."""
    times = [time for token in tokens for time in (token.get("offsets") or {}).values()]
    span = segment.get("offsets") or {}
    if not times or min(times) > span.get("from", 0) - _ASTRAY or max(times) > span["to"] - _ASTRAY:
        return tokens
    first, scale = min(times), (span["to"] - span["from"]) / max(max(times) - min(times), 1)

    def moved(offsets: Record) -> Record:
        return {key: round(span["from"] + (time - first) * scale) for key, time in offsets.items()}

    return [token | {"offsets": moved(token.get("offsets") or {})} for token in tokens]


def bounded(words: list[RawWord], segment: Record) -> list[RawWord]:
    """Lend a segment's own edges to untimed words there, so that the pause stays between the segments."""
    if words[0].start is not None and words[-1].end is not None:
        return words
    start, end = seconds(segment.get("start")), seconds(segment.get("end"))
    times = [time for word in words for time in (word.start, word.end) if time is not None]
    speakers = [word.speaker for word in words if word.speaker]
    if start is not None and words[0].start is None and (not times or start < times[0]):
        words[0] = words[0]._replace(start=start, speaker=next(iter(speakers), None))
    if end is not None and words[-1].end is None and (not times or end > times[-1]):
        words[-1] = words[-1]._replace(end=end, speaker=next(reversed(speakers), None))
    return words
