"""The contours of a live stream's last minute or so, measured in steps of a fixed length."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from prososeg.audio import FRAME_STEP, ContourTracker, join_contours
from prososeg.audio.samples import as_channels, checked_rate, to_mono
from prososeg.transcript import Seconds

KEPT_SECONDS = 90
"""How far words may lag the audio and still be judged with it."""


class RecentAudio:
    def __init__(self, sample_rate: int, step: Seconds) -> None:
        self._rate, self._step = checked_rate(sample_rate), step
        self._tracker = ContourTracker(self._rate)
        self._unmeasured = np.empty(0, np.float32)
        self._odd_byte = b""
        self._measured = 0  # samples
        self._steps = 0
        self.contours = join_contours([])
        self.first_frame = 0
        """Where `contours` begins in the stream."""

    @property
    def time(self) -> Seconds:
        """How much audio has been added."""
        return (self._measured + len(self._unmeasured)) / self._rate

    def add(self, samples: ArrayLike | bytes) -> None:
        if isinstance(samples, memoryview) and samples.itemsize > 1:
            samples = np.asarray(samples)
        if isinstance(samples, bytes | bytearray | memoryview):
            data = self._odd_byte + samples
            samples, self._odd_byte = np.frombuffer(data, "<i2", len(data) // 2), data[len(data) // 2 * 2 :]
        self._unmeasured = np.concatenate([self._unmeasured, to_mono(as_channels(samples))])

    def steps(self) -> Iterator[Seconds]:
        """Measure each whole step that has been added, and yield the time at its end."""
        while (size := round((self._steps + 1) * self._step * self._rate) - self._measured) <= len(
            self._unmeasured
        ):
            self._measure(size)
            self._steps += 1
            yield self._steps * self._step

    def finish(self) -> None:
        self._measure(len(self._unmeasured))
        self.contours = join_contours([self.contours, self._tracker.flush()])

    def _measure(self, size: int) -> None:
        piece, self._unmeasured = self._unmeasured[:size], self._unmeasured[size:]
        self._measured += size
        frames = len(self.contours.pitch)
        dropped = max(frames - round(KEPT_SECONDS / FRAME_STEP), 0)
        self.contours = join_contours([self.contours.between(dropped, frames), self._tracker.push(piece)])
        self.first_frame += dropped
