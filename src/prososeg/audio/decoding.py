"""Reading audio in blocks, from any file that FFmpeg can decode or from samples in memory."""

import itertools
import os
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Real
from operator import itemgetter
from pathlib import Path

import av
import numpy as np
from numpy.typing import ArrayLike, NDArray

from prososeg.audio.clock import Delay, noting_delays
from prososeg.audio.samples import (
    ANALYSIS_RATE,
    IN_MEMORY,
    Resampler,
    Samples,
    as_channels,
    checked_rate,
    to_mono,
)
from prososeg.errors import InputError, warn_about
from prososeg.files import StrPath

AudioSource = StrPath | tuple[ArrayLike, int]
"""A local file, or samples and their rate in hertz."""

_Block = tuple[int, NDArray[np.generic]]  # a rate, and samples with a row a channel

_TAGS = (b"ID3", b"TAG", b"APETAGEX")  # they stand amid MP3 files that were joined end to end
_BLOCK_SAMPLES = 1 << 18
_LOCAL_ONLY = {"protocol_whitelist": "file"}  # a playlist must not reach the network either
# Overhead dwarfs decoding in FFmpeg's small WAV packets, and so does its search of each for another codec.
_WAV_OPTIONS = {"max_size": "65536", "max_probe_packets": "1"}


def read_blocks(
    source: AudioSource,
    *,
    rate: int | None = ANALYSIS_RATE,
    channel: int | None = None,
    delays: list[Delay] | None = None,
) -> Iterator[Samples]:
    """Yield the audio as consecutive mono blocks of some seconds each, with full scale at 1.

    Parameters
    ----------
    source
        A local file, or `(samples, rate)`: integers or floats, with channels on either axis.
    rate
        The rate to resample to, in hertz. None keeps the source's.
    channel
        The channel to read, counting from 1. None mixes them.
    delays
        A list to which to add where a file's sound starts late or has a gap. The blocks have neither.
    """
    name = source if isinstance(source, str | os.PathLike) else IN_MEMORY
    blocks = _decode(source, delays) if isinstance(source, str | os.PathLike) else _slice(source)
    is_empty = True
    for source_rate, stretch in itertools.groupby(blocks, key=itemgetter(0)):  # joined files change rate
        rate = rate or source_rate
        resampler = Resampler(checked_rate(source_rate, name), rate)
        for _, channels in stretch:
            is_empty = False
            yield resampler.push(to_mono(channels, channel, name))
        if len(rest := resampler.flush()):
            yield rest
    if is_empty:
        raise InputError(name, "holds no audio samples")


def sample_rate(source: AudioSource) -> int:
    """Return the rate, in hertz, of the blocks that `read_blocks(source, rate=None)` yields."""
    if not isinstance(source, str | os.PathLike):
        return _unpack(source)[0]
    for rate, _ in _decode(source):  # headers can be wrong: HE-AAC declares half its rate
        return rate
    raise InputError(source, "holds no audio samples")


def _unpack(source: object) -> _Block:
    if not isinstance(source, tuple | list) or len(source) != 2:
        cause = f"expected a path or (samples, sample rate), not {type(source).__name__}"
        raise InputError("audio", cause + "; pass timed words as words=" * isinstance(source, list | dict))
    samples, rate = source[::-1] if isinstance(source[0], Real) else source  # SciPy puts the rate first
    return checked_rate(rate), as_channels(samples)


def _slice(source: object) -> Iterator[_Block]:
    rate, channels = _unpack(source)
    for start in range(0, channels.shape[1], _BLOCK_SAMPLES):
        yield rate, channels[:, start : start + _BLOCK_SAMPLES]


@contextmanager
def _opened(path: StrPath) -> Iterator[av.container.InputContainer]:
    file = Path(path)
    try:
        if file.is_dir():
            raise InputError(path, "is a folder, not an audio file")
        if file.is_file() and file.stat().st_size == 0:
            raise InputError(path, "is empty")
        url = f"file:{file.absolute()}"
        options = _LOCAL_ONLY | (_WAV_OPTIONS if file.suffix.lower() == ".wav" else {})
        with av.open(url, container_options=options) as container:
            if not container.streams.audio:
                raise InputError(path, "has no audio track")
            yield container
    except FileNotFoundError as error:
        raise InputError(path, "no such file") from error
    except PermissionError as error:
        raise InputError(path, "cannot be read (permission denied)") from error
    except (av.FFmpegError, OSError) as error:
        raise InputError(path, f"cannot be decoded as audio ({error.strerror})") from error


def _decode(path: StrPath, delays: list[Delay] | None = None) -> Iterator[_Block]:
    """Gather a file's frames, which are often 20 ms long, into blocks."""
    with _opened(path) as container:
        decoded = _frames(container, path)
        if delays is not None:
            decoded = noting_delays(decoded, container, delays)
        for (rate, _, _), frames in itertools.groupby(decoded, key=_shape):
            queue = av.AudioFifo()
            for frame in frames:
                frame.pts = None  # or the queue refuses the gaps that real files have
                queue.write(frame)
                if queue.samples >= _BLOCK_SAMPLES and (block := queue.read()):
                    yield rate, _channels(block)
            if block := queue.read():
                yield rate, _channels(block)


def _shape(frame: av.AudioFrame) -> tuple[int, str, str]:
    return frame.sample_rate, frame.format.name, frame.layout.name


def _frames(container: av.container.InputContainer, path: StrPath) -> Iterator[av.AudioFrame]:
    """Decode the main audio track. Silence stands in for a damaged packet, so later times stay right."""
    damaged = made_up = 0
    is_empty = True
    tracks = container.streams.audio
    main = next((track for track in tracks if av.stream.Disposition.default in track.disposition), tracks[0])
    for packet in container.demux(main):
        try:
            frames = packet.decode()
        except av.FFmpegError:
            damaged += not bytes(packet).startswith(_TAGS)
            continue
        for frame in frames:
            while made_up < damaged:
                made_up += 1
                yield _silence_like(frame)
            is_empty = False
            yield frame
    if damaged and is_empty:
        raise InputError(path, "cannot be decoded as audio (its track is damaged, or in an unknown codec)")
    if damaged:
        warn_about(path, f"damaged or cut short; {damaged} packet(s) of audio could not be decoded")


def _silence_like(frame: av.AudioFrame) -> av.AudioFrame:
    silence = av.AudioFrame("flt", frame.layout, frame.samples)
    silence.sample_rate = frame.sample_rate
    silence.planes[0].update(bytes(silence.planes[0].buffer_size))
    return silence


def _channels(frame: av.AudioFrame) -> NDArray[np.generic]:
    # PyAV has no array for 64-bit integers, and crashes when it counts eight planes or more.
    if frame.format.bits == 64 or (frame.format.is_planar and frame.layout.nb_channels >= 8):
        (frame,) = av.AudioResampler("flt").resample(frame)
    samples = frame.to_ndarray()
    return samples if frame.format.is_planar else samples.reshape(frame.samples, -1).T
