"""Turning samples of any type, channel count and rate into mono float32."""

import numbers
from collections.abc import Iterable, Iterator

import av
import numpy as np
from numpy.typing import ArrayLike, NDArray

from prososeg.errors import InputError

Samples = NDArray[np.float32]

ANALYSIS_RATE = 16000
IN_MEMORY = "audio samples"
"""The name of in-memory audio in messages."""

_MIN_RATE, _MAX_RATE = 1000, 768000
_MAX_CHANNELS = 64
_LEAST_OFFSET = 1e-4  # of the power; speech alone leaves far less
_MAX_AMPLITUDE = 2.0**32  # floats may hold unscaled 32-bit values; far beyond, their squares overflow


def checked_rate(rate: object, source: object = IN_MEMORY) -> int:
    """Return `rate` as a whole number of hertz."""
    if not isinstance(rate, numbers.Real) or not _MIN_RATE <= float(rate) <= _MAX_RATE:
        raise InputError(source, f"the sample rate must be {_MIN_RATE} to {_MAX_RATE} Hz, not {rate!r}")
    return round(float(rate))


def as_channels(samples: ArrayLike) -> NDArray[np.generic]:
    """View a user's samples with a row a channel. The shorter axis is taken for the channels."""
    try:
        array = np.asarray(samples)
    except ValueError as error:
        raise InputError(IN_MEMORY, "the channels differ in length") from error
    except (TypeError, RuntimeError) as error:  # a tensor on a GPU, with gradients or in bfloat16
        raise InputError(IN_MEMORY, f"cannot be made a NumPy array ({error})") from error
    if array.dtype.kind not in "iuf" or array.ndim not in (1, 2):
        raise InputError(IN_MEMORY, "expected an array of integers or floats with one or two axes")
    if array.ndim == 1 or not array.size:
        return array.reshape(1, -1)
    if min(array.shape) > _MAX_CHANNELS:
        raise InputError(IN_MEMORY, f"the shape {array.shape} has more than {_MAX_CHANNELS} channels")
    return array.T if array.shape[0] >= array.shape[1] else array


def to_mono(channels: NDArray[np.generic], channel: int | None = None, source: object = IN_MEMORY) -> Samples:
    """Pick a channel, counting from 1, or mix them all. Full scale becomes 1."""
    if channel is not None:
        if not 1 <= channel <= len(channels):
            raise InputError(source, f"there is no channel {channel}; choose from 1 to {len(channels)}")
        channels = channels[channel - 1 : channel]
    rows = _to_float(channels, source)
    if len(rows) == 1:
        return rows[0]
    mixed = rows.mean(axis=0)
    if len(rows) == 2 and _power(mixed) < 0.01 * min(_power(rows[0]), _power(rows[1])):
        return rows[0]  # one channel is wired in reverse, and mixing would cancel the speech
    return mixed


def centred(blocks: Iterable[Samples]) -> Iterator[Samples]:
    """Remove a recorder's steady offset, which would count as energy. A short block takes the last one's."""
    offset = np.float32(0)
    for block in blocks:
        if len(block) >= ANALYSIS_RATE:
            mean = block.mean()
            offset = mean * (mean**2 > _LEAST_OFFSET * _power(block) / len(block))
        yield block - offset if offset else block


def within_full_scale(samples: Samples) -> Samples:
    """For playing. Floats beyond full scale are a hot recording, or far beyond it, unscaled integers."""
    peak = np.abs(samples).max(initial=0)
    scale = 1 if peak <= 2 else peak if peak <= 100 else 2**15 if peak <= 2**16 else 2**31
    return np.clip(samples / np.float32(scale), -1, 1)


def _power(samples: Samples) -> float:
    return float(np.einsum("i,i", samples, samples))


def _to_float(channels: NDArray[np.generic], source: object) -> Samples:
    kind, size = channels.dtype.kind, channels.dtype.itemsize
    with np.errstate(over="ignore"):
        rows = channels.astype(np.float32, order="C", copy=False)
    if kind == "f":
        if rows.size and not -_MAX_AMPLITUDE <= rows.min() <= rows.max() <= _MAX_AMPLITUDE:
            raise InputError(source, "some samples are NaN, infinite or far beyond full scale")
        return rows
    bits = 16 if size == 8 else 8 * size  # Python's own integers arrive as int64; no recorder has 64 bits
    rows *= np.float32(2.0 ** (1 - bits))
    if kind == "u":
        rows -= 1
    return rows


class Resampler:
    """Changes the rate of a mono stream. The output does not depend on how the input is chunked."""

    def __init__(self, source_rate: int, target_rate: int) -> None:
        self._source_rate = source_rate
        self._filter = av.AudioResampler("flt", "mono", target_rate) if source_rate != target_rate else None

    def push(self, samples: Samples) -> Samples:
        if self._filter is None or not len(samples):
            return samples
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples)[None], format="flt", layout="mono")
        frame.sample_rate = self._source_rate
        return _joined(self._filter.resample(frame))

    def flush(self) -> Samples:
        return _joined(self._filter.resample(None) if self._filter else [])


def _joined(frames: list[av.AudioFrame]) -> Samples:
    return np.concatenate([np.empty(0, np.float32), *(frame.to_ndarray()[0] for frame in frames)])
