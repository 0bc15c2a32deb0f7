"""Whole words from items that arrive a few at a time."""

from dataclasses import dataclass
from typing import Any

from prososeg.inputs.messages import Messages
from prososeg.inputs.reading import naming
from prososeg.inputs.units import refuse_milliseconds
from prososeg.transcript import Seconds, Word
from prososeg.transcript.pieces import RawWord, is_only_marks
from prososeg.transcript.repair import JITTER, repair
from prososeg.transcript.text import OPENERS

SOURCE = "live words"
_OTHERS_JITTER: Seconds = 0.3


@dataclass
class Arrival:
    """A word that is in no finished sentence yet."""

    word: Word
    since: Seconds
    """When the wait for it began: at its end, or when it came if that was later."""


class Arrivals:
    """The words that wait for their sentence. The last may still grow by a piece or a mark."""

    def __init__(self) -> None:
        self.waiting: list[Arrival] = []
        self._messages = Messages()
        self._last: Word | None = None
        self._held: list[RawWord] = []
        self._channels: set[str] = set()

    def add(self, items: Any, now: Seconds) -> list[Arrival]:
        """Take more items. If they cannot follow the waiting words, give those up and return them."""
        with naming(SOURCE):
            raw = self._messages.words(items)
            if self._last is None:
                refuse_milliseconds(raw)
        channels = self._channels | {item.channel for item in raw if item.channel}
        if len(channels) > 1:
            raw = [item._replace(speaker=item.speaker or item.channel) for item in raw]
        earlier: list[Arrival] = []
        if self._steps_back(raw) or len(self._channels) == 1 < len(channels):
            repair(raw, SOURCE, warn=False)  # a refusal must come before anything is given up
            earlier, self.waiting, self._last = self.waiting, [], None
        self._channels = channels
        self._append(self._held + raw, now)
        return earlier

    def rest(self) -> list[RawWord]:
        """As `Messages.rest`."""
        with naming(SOURCE):
            return self._messages.rest()

    def _steps_back(self, raw: list[RawWord]) -> bool:
        """Whether the items were said well before the last word, as when one side of a call comes late."""
        last = self._last
        return last is not None and any(
            item.start < last.start - (JITTER if item.speaker in (None, last.speaker) else _OTHERS_JITTER)
            for item in raw
            if item.start is not None and item.start >= 0 and (item.start or item.end)
            if not is_only_marks(item.text)
        )

    def _append(self, raw: list[RawWord], now: Seconds) -> None:
        has_word = self._last or not all(is_only_marks(item.text) for item in raw)
        complete = len(raw) if has_word else 0
        while complete and self._awaits_word(raw[complete - 1].text):
            complete -= 1
        words = self._repaired(raw[:complete]) if complete else []
        self._held = raw[complete:]
        if complete and not words and self._last:  # it grew into a label, such as "[Music]"
            del self.waiting[-1:]
            self._last = self.waiting[-1].word if self.waiting else None
        if words and self._last:
            grown, words = words[0], words[1:]
            if self.waiting:
                arrival = self.waiting[-1]
                if grown.end > arrival.word.end:
                    arrival.since = max(grown.end, now)
                self._last = arrival.word = grown._replace(
                    boundary_probability=arrival.word.boundary_probability
                )
            elif any(map(str.isalnum, rest := grown.text.removeprefix(self._last.text))):
                words.insert(0, grown._replace(text=rest, start=self._last.end))  # too late to join its word
        self.waiting += [Arrival(word, max(word.end, now)) for word in words]
        self._last = words[-1] if words else self._last

    @staticmethod
    def _awaits_word(text: str) -> bool:
        """Whether an item is only marks that may belong to a word still to come."""
        return not text.strip(OPENERS + " ") or text in (' "', " '")

    def _repaired(self, raw: list[RawWord]) -> list[Word]:
        """The last word, perhaps grown, and then the new ones. Nothing goes before what came earlier."""
        if self._last is not None:
            floor = self._last.start + 0.001
            later = [
                item._replace(start=floor) if item.start is not None and item.start < floor else item
                for item in raw
            ]
            raw = [RawWord.of(self._last), *later]
        return list(repair(raw, SOURCE, pieces=self._messages.in_pieces, warn=False, is_whole=False))
