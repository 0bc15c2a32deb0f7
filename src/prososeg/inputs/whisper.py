"""Whisper and its relatives, and any result that keeps its words in a list or in a list of segments."""

from typing import Any

from prososeg.inputs.fields import field, in_seconds, seconds, word_of
from prososeg.inputs.reading import Reading, no_word_times
from prososeg.transcript.pieces import RawWord, marks_word_starts
from prososeg.transcript.text import has_unspaced

WHISPER_ADVICE = (
    "run Whisper with --word_timestamps True (faster-whisper: word_timestamps=True; "
    'OpenAI API: timestamp_granularities=["word"]; Hugging Face: return_timestamps="word")'
)


def read_segments(segments: list[Any]) -> Reading:
    """Segments that each hold `words`: Whisper, faster-whisper, WhisperX, our own sentences."""
    if not any(field(segment, "words") for segment in segments) and segments:
        raise no_word_times(WHISPER_ADVICE)
    speakers = (field(segment, "speaker", "speaker_id") for segment in segments)
    groups = [
        [word_of(item, speaker) for item in field(segment, "words") or ()]
        for segment, speaker in zip(segments, speakers, strict=True)
    ]
    spaced = marks_word_starts([word for group in groups for word in group])
    words: list[RawWord] = []
    for segment, group in zip(segments, groups, strict=True):
        text = field(segment, "text") or ""
        if not group:  # the aligner gave up on this segment, but its words were said
            group = [RawWord(f" {word}", speaker=field(segment, "speaker")) for word in text.split()]
        elif not spaced:
            group = spaced_as(text, group)
        if group:
            group[0] = group[0]._replace(text=f" {group[0].text}")
            words += _bounded(group, segment)
    return Reading(in_seconds(words), pieces=True)


def spaced_as(text: str, words: list[RawWord]) -> list[RawWord]:
    """Put a space before each whole word. In unspaced scripts only `text` shows which Latin items are whole."""
    if not has_unspaced(text) or "".join(text.split()) != "".join("".join(w.text.split()) for w in words):
        return [word._replace(text=f" {word.text}") for word in words]
    spaced, at = [], 0
    for word in words:
        space = " " if text[at : at + 1].isspace() else ""
        spaced.append(word._replace(text=space + word.text))
        for letter in "".join(word.text.split()):
            at = text.index(letter, at) + 1
    return spaced


def _bounded(words: list[RawWord], segment: dict[str, Any]) -> list[RawWord]:
    """Lend a segment's own edges to untimed words there, so that the pause stays between the segments."""
    if words[0].start is not None and words[-1].end is not None:
        return words
    start, end = seconds(field(segment, "start")), seconds(field(segment, "end"))
    times = [time for word in words for time in (word.start, word.end) if time is not None]
    if start is not None and words[0].start is None and (not times or start < times[0]):
        words[0] = words[0]._replace(start=start)
    if end is not None and words[-1].end is None and (not times or end > times[-1]):
        words[-1] = words[-1]._replace(end=end)
    return words
