"""Contours: what is measured every 10 ms while the audio goes by."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from prososeg.audio import pitch, spectrum
from prososeg.audio.clock import Delay
from prososeg.audio.decoding import AudioSource, read_blocks
from prososeg.audio.filters import weighted_sums
from prososeg.audio.levels import ENERGY_FLOOR, measure_levels
from prososeg.audio.pitch import PitchRange
from prososeg.audio.samples import (
    ANALYSIS_RATE,
    Resampler,
    Samples,
    as_channels,
    centred,
    checked_rate,
    to_mono,
)
from prososeg.audio.silence import Silences, find_silences
from prososeg.cores import thread_count
from prososeg.transcript import Seconds

FRAME_STEP = 0.01

_HOP = round(FRAME_STEP * ANALYSIS_RATE)
_ENERGY_WINDOW = 400  # 25 ms
_AVERAGE = np.full(_ENERGY_WINDOW, 1 / _ENERGY_WINDOW, np.float32)
_PIECE = 1024 * _HOP  # samples measured at once: few enough to stay in the processor's cache
_DEFAULT_RANGE = PitchRange()


@dataclass(frozen=True, eq=False)
class Contours:
    """Measurements of consecutive frames. Frame `i` is centred at `i * FRAME_STEP` seconds."""

    pitch: Samples
    """Hertz, as tracked; NaN where unvoiced."""
    energy: Samples
    """Root mean square over 25 ms, with full scale at 1 and a floor of 1e-5."""
    voicing: Samples
    """From 0 to 1; over a half where there is a pitch."""
    spectrum: NDArray[np.float16]
    """Natural logs of the powers in `BANDS` mel bands up to 8 kHz: a row for every second frame."""
    duration: Seconds
    delays: NDArray[np.float64] = field(default_factory=lambda: np.empty((0, 2)))
    """A row for each `Delay` of the file's sound."""

    @property
    def times(self) -> NDArray[np.float64]:
        return np.arange(len(self.pitch), dtype=np.float64) * FRAME_STEP

    @cached_property
    def silences(self) -> Silences | None:
        """None if no voice is heard."""
        voiced = ~np.isnan(self.pitch)
        return (
            find_silences(measure_levels(self.energy, voiced, self.spectrum), voiced)
            if voiced.any()
            else None
        )

    def between(self, first: int, stop: int) -> Contours:
        """Frames `first` to `stop - 1`, timed from the first, which must be even."""
        frames, rows = slice(first, stop), slice(first // 2, -(-stop // 2))
        hertz = self.pitch[frames]
        return Contours(
            hertz, self.energy[frames], self.voicing[frames], self.spectrum[rows], len(hertz) * FRAME_STEP
        )


class _Measurements(NamedTuple):
    candidates: pitch.Candidates
    energy: Samples
    spectrum: NDArray[np.float16]


class ContourTracker:
    """Measures audio as it arrives. The frames are the same whatever the sizes of the chunks.

    `push` and `flush` return the frames that have become final, and the `duration` that those cover.
    Every result but the last holds an even number of frames, so their spectra can simply be joined.
    """

    def __init__(self, sample_rate: int, pitch_range: PitchRange = _DEFAULT_RANGE) -> None:
        self._resampler = Resampler(checked_rate(sample_rate), ANALYSIS_RATE)
        self._pitch_range = pitch_range
        self._margin = pitch.margin(pitch_range)
        self._path = pitch.PathFinder()
        self._samples = np.zeros(self._margin, np.float32)  # from a margin before the next frame to measure
        self._energy = np.empty(0, np.float32)  # these two wait for the pitch to be decided
        self._spectrum = np.empty((0, spectrum.BANDS), np.float16)
        self._unreported = 0  # samples

    def push(self, samples: ArrayLike) -> Contours:
        """Take more audio. The frames returned so far end less than 0.12 s before it does."""
        for piece in self._cut(self._resampler.push(to_mono(as_channels(samples)))):
            self._queue(self._measure(piece))
        return self._release()

    def flush(self) -> Contours:
        """End the audio and return the remaining frames."""
        for piece in self._cut(self._resampler.flush(), is_last=True):
            self._queue(self._measure(piece))
        return self._release(is_last=True)

    def _push_all(self, blocks: Iterable[Samples]) -> Iterator[Contours]:
        """Do the work of `push` and `flush`, measuring in other threads while this one decodes."""
        threads = thread_count()
        with ThreadPoolExecutor(threads) as pool:
            pending: deque[Future[_Measurements]] = deque()
            for block in blocks:
                pending.extend(pool.submit(self._measure, piece) for piece in self._cut(block))
                while len(pending) > 2 * threads:
                    self._queue(pending.popleft().result())
                yield self._release()
            for future in pending:
                self._queue(future.result())
        yield self.flush()

    def _cut(self, samples: Samples, is_last: bool = False) -> list[Samples]:
        """Return overlapping pieces, each holding whole pairs of frames and their margins."""
        self._unreported += len(samples)
        padding = np.zeros(self._margin + _HOP if is_last else 0, np.float32)
        held = np.concatenate([self._samples, samples, padding])
        overlap = 2 * self._margin - _HOP + 1
        end = max(len(held) - overlap, 0) // (2 * _HOP) * (2 * _HOP)
        self._samples = held[end:]
        return [held[start : min(start + _PIECE, end) + overlap] for start in range(0, end, _PIECE)]

    def _measure(self, piece: Samples) -> _Measurements:
        def under_windows(width: int) -> Samples:
            return piece[self._margin - width // 2 : len(piece) - self._margin + width // 2]

        power = weighted_sums(np.square(under_windows(_ENERGY_WINDOW)), _AVERAGE, _HOP)
        energy = np.maximum(np.sqrt(power), np.float32(ENERGY_FLOOR))
        candidates = pitch.find_candidates(piece, energy, self._pitch_range)
        return _Measurements(candidates, energy, spectrum.log_mel(under_windows(spectrum.WINDOW), 2 * _HOP))

    def _queue(self, measured: _Measurements) -> None:
        self._path.add(measured.candidates)
        self._energy = np.concatenate([self._energy, measured.energy])
        self._spectrum = np.concatenate([self._spectrum, measured.spectrum])

    def _release(self, is_last: bool = False) -> Contours:
        covered = self._unreported if is_last else self._path.ready // 2 * 2 * _HOP
        self._unreported -= covered
        frames = -(-covered // _HOP)
        rows = -(-frames // 2)
        hertz, voicing = self._path.decide(frames)
        energy, self._energy = self._energy[:frames], self._energy[frames:]
        bands, self._spectrum = self._spectrum[:rows], self._spectrum[rows:]
        return Contours(hertz, energy, voicing, bands, covered / ANALYSIS_RATE)


def analyse(
    source: AudioSource, *, pitch_range: PitchRange = _DEFAULT_RANGE, channel: int | None = None
) -> Contours:
    """Measure a whole recording, holding only a few seconds of its samples at a time.

    Parameters
    ----------
    source
        A local file, or `(samples, rate)`.
    pitch_range
        Where to look for the pitch.
    channel
        The channel to measure, counting from 1. None mixes them.
    """
    tracker = ContourTracker(ANALYSIS_RATE, pitch_range)
    delays: list[Delay] = []
    blocks = centred(read_blocks(source, channel=channel, delays=delays))
    contours = join_contours(tracker._push_all(blocks))
    return replace(contours, delays=np.reshape(delays, (-1, 2)))


def join_contours(parts: Iterable[Contours]) -> Contours:
    """Join the consecutive results of a `ContourTracker`."""
    # Growing in place avoids holding the parts and the whole at once.
    hertz, energy, voicing, bands = bytearray(), bytearray(), bytearray(), bytearray()
    samples = 0
    for part in parts:
        hertz += part.pitch.tobytes()
        energy += part.energy.tobytes()
        voicing += part.voicing.tobytes()
        bands += part.spectrum.tobytes()
        samples += round(part.duration * ANALYSIS_RATE)
    return Contours(
        np.frombuffer(hertz, np.float32),
        np.frombuffer(energy, np.float32),
        np.frombuffer(voicing, np.float32),
        np.frombuffer(bands, np.float16).reshape(-1, spectrum.BANDS),
        samples / ANALYSIS_RATE,
    )
