"""Choosing one recording from a file of many by the audio's name, and one channel by its number."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import PurePath, PureWindowsPath

from prososeg.inputs.reading import UnusableError
from prososeg.transcript.pieces import RawWord

RECORDING_COLUMNS = ("recording", "file", "filename", "audio")
SIDE = re.compile(r"[-_]([AB])$")  # Kaldi names a call's sides sw02001-A and sw02001-B


class ByRecording[T]:
    """A file's entries, by the names of their recordings. An entry with none goes with the one before it."""

    def __init__(self, entries: Sequence[tuple[str, T]]) -> None:
        self._all = [entry for _, entry in entries]
        self._by_name: dict[str, list[T]] = defaultdict(list)
        latest = ""
        for name, entry in entries:
            latest = name or latest
            self._by_name[latest].append(entry)

    def of(self, audio_name: str | None) -> list[T]:
        """The entries whose recording is named as the audio is. A lone recording may have any name."""
        known = list(self._by_name)
        if names := named_as(known, audio_name):
            return [entry for name in names for entry in self._by_name[name]]
        if len({SIDE.sub("", name) for name in known}) < 2:
            return list(self._all)
        listed = ", ".join(name[:40] for name in known[:5]) + (", ..." if len(known) > 5 else "")
        cause = (
            f"none is named as the audio ({audio_name})"
            if audio_name
            else "there is no audio's name to choose by"
        )
        raise UnusableError(f"holds {len(known)} recordings ({listed}) and {cause}")


def named_as(names: Collection[str], audio_name: str | None) -> list[str]:
    """Those of the recordings' names that stand for the audio."""
    audio = PurePath(audio_name or "")
    for form in (str, lambda name: PureWindowsPath(name).stem, lambda name: SIDE.sub("", name)):
        for wanted in (audio.name, audio.stem):
            if found := [name for name in names if wanted and _loosely(form(name)) == _loosely(wanted)]:
                return [wanted] if wanted in found else found
    return []


def of_channel(words: Sequence[RawWord], channel: int | None) -> Sequence[RawWord]:
    """Of words on several channels, keep those of `channel` (from 1), or make the channels speakers."""
    by_label: dict[str, list[RawWord]] = defaultdict(list)
    for word in words:
        if word.channel is not None:
            by_label[word.channel].append(word)
    if len(by_label) < 2:
        return words
    labels = sorted(by_label)
    if (
        len({tuple(word[:3] for word in own) for own in by_label.values()}) == 1
    ):  # mono sound in a stereo file
        return [word for word in words if word.channel in (labels[0], None)]
    if channel is not None:
        kept = channel_label(labels, channel, "words"), None
        return [word for word in words if word.channel in kept]
    speakers = [speaker for own in by_label.values() for speaker in {word.speaker for word in own} - {None}]
    reused = len(set(speakers)) < len(speakers)  # each channel counts its speakers from the start
    return [
        word._replace(
            speaker=f"{word.channel}-{word.speaker}"
            if reused and word.speaker
            else word.speaker or word.channel
        )
        for word in _channel_by_channel(words)
    ]


def _channel_by_channel(words: Sequence[RawWord]) -> list[RawWord]:
    """Keep pieces and marks beside their word, whatever the other side says meanwhile."""
    by_label: dict[str | None, list[RawWord]] = defaultdict(list)
    latest = None
    for word in words:
        latest = word.channel or latest
        by_label[latest].append(word)
    return [word for own in by_label.values() for word in own]


def channel_label(labels: list[str], channel: int, contents: str) -> str:
    """Which of the sorted labels is `channel`, counting from 1. Tools count from A, from 0 or from 1."""
    digits = [int(found[0]) for label in labels if (found := re.search(r"\d{1,4}$", label))]
    is_numbered = len(digits) == len(labels)
    numbers = [digit + (0 in digits) for digit in digits] if is_numbered else range(1, len(labels) + 1)
    if channel not in numbers:
        raise UnusableError(f"has no {contents} on channel {channel} (its channels: {', '.join(labels)})")
    return labels[numbers.index(channel)]


def folded(name: str) -> str:
    """A file's name without its case or the encoding of its accents, which macOS disregards."""
    return unicodedata.normalize("NFC", name).casefold()


def _loosely(name: str) -> str:
    return folded(name).replace(" ", "_")
