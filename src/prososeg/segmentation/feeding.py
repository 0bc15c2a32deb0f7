"""Feeding a `Stream` from JSON lines and an audio file or pipe, which come at their own speeds."""

import contextlib
import math
import queue
import threading
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from prososeg.errors import InputError
from prososeg.inputs.documents import parse_json
from prososeg.inputs.messages import Messages
from prososeg.inputs.reading import naming
from prososeg.segmentation.stream import Stream
from prososeg.transcript import Seconds, Sentence

_PATIENCE = 0.1
_AFTER_LAST_WORD = 1.0
_BUFFERED_BLOCKS = 100


def raw_blocks(path: Path) -> Iterator[NDArray[np.int16]]:
    """Read 16-bit little-endian mono samples from a file or pipe, as they come."""
    with path.open("rb", buffering=0) as file:
        data = b""
        while more := file.read(1 << 16):
            data = data[len(data) // 2 * 2 :] + more
            yield np.frombuffer(data, "<i2", len(data) // 2)


def feed(
    stream: Stream, lines: Iterable[bytes], blocks: Iterable[NDArray], rate: int, *, is_pipe: bool = False
) -> Iterator[Sentence]:
    """Yield sentences as they are finished. At a fault, the words so far come out before it is raised.

    Audio is pushed up to the latest word's end, and from there at the pace of the clock. So a file is
    replayed in step with its words, and a silence is heard even though no word comes. A pipe is read
    however far ahead it runs, since its writer may also be feeding the recogniser.
    """
    audio = _PacedAudio(_Background(blocks, 0 if is_pipe else _BUFFERED_BLOCKS), rate)
    incoming, messages = _Background(_documents(lines), 0), Messages()
    heard_until, heard_at, number = 0.0, time.monotonic(), 0
    pushed_at = heard_at  # messages without words must not hold a pipe's audio back
    try:
        while not incoming.is_over:
            document = incoming.take(max(pushed_at + _PATIENCE - time.monotonic(), 0))
            if document is None:
                until = heard_until + time.monotonic() - heard_at if number else 0.0
                for samples in audio.up_to(until, 0):
                    yield from stream.push(samples)
                pushed_at = time.monotonic()
                continue
            number, line = document
            with naming(f"standard input, line {number}"):
                words = messages.words(parse_json(line.decode("utf-8-sig", "surrogateescape")))
            if not is_pipe:
                pushed_at = time.monotonic()
            for word in words:
                if heard_until < (end := max(word.end or 0.0, word.start or 0.0)) < math.inf:
                    heard_until, heard_at = end, time.monotonic()
                for samples in audio.up_to(heard_until, None):
                    yield from stream.push(samples)
                yield from stream.push(words=word)
                pushed_at = time.monotonic()
        for samples in audio.up_to(heard_until + _AFTER_LAST_WORD, _AFTER_LAST_WORD):
            yield from stream.push(samples)
    except InputError, OSError, KeyboardInterrupt:
        yield from _closed(stream, messages)
        raise
    yield from _closed(stream, messages)


def _closed(stream: Stream, messages: Messages) -> Iterator[Sentence]:
    """As `Stream.flush`, whose own reader of messages has seen only single words."""
    with contextlib.suppress(InputError), naming("standard input"):
        for word in messages.rest():
            yield from stream.push(words=word)
    yield from stream.flush()


def _documents(lines: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """Each line with its number, but indented JSON, as Vosk prints it, in one piece."""
    numbered = enumerate(lines, start=1)
    for number, line in numbered:
        parts = [line]
        if line.rstrip() in (b"{", b"["):
            for _, following in numbered:
                parts.append(following)
                if following.startswith((b"}", b"]")):
                    break
        yield number, b"".join(parts)


class _Background[T]:
    """Drains an iterable on a thread, so that whoever writes to it is not held up."""

    def __init__(self, items: Iterable[T], limit: int) -> None:
        self.is_over = False
        self._queue: queue.Queue[T | Exception] = queue.Queue(limit)
        threading.Thread(target=self._drain, args=(items,), daemon=True).start()

    def _drain(self, items: Iterable[T]) -> None:
        try:
            for item in items:
                self._queue.put(item)
            self._queue.put(StopIteration())
        except Exception as error:
            self._queue.put(error)

    def take(self, patience: Seconds | None) -> T | None:
        """The next item, or None if none comes in time."""
        with contextlib.suppress(queue.Empty):
            item = None if self.is_over else self._queue.get(timeout=patience)
            if not isinstance(item, Exception):
                return item
            self.is_over = True
            if not isinstance(item, StopIteration):
                raise item
        return None


class _PacedAudio:
    def __init__(self, blocks: _Background[NDArray], rate: int) -> None:
        self._blocks, self._rate = blocks, rate
        self._rest: NDArray = np.empty(0)
        self._given = 0

    def up_to(self, until: Seconds, patience: Seconds | None) -> Iterator[NDArray]:
        while (wanted := math.floor(until * self._rate) - self._given) > 0:
            block = self._rest if len(self._rest) else self._blocks.take(patience)
            if block is None:
                return
            samples, self._rest = block[:wanted], block[wanted:]
            self._given += len(samples)
            yield samples
