"""A file's two clocks. Recognisers count samples from the first, but a player follows the time stamps."""

from collections.abc import Iterable, Iterator

import av
import numpy as np
from numpy.typing import NDArray

from prososeg.transcript import Seconds

Delay = tuple[Seconds, Seconds]
"""From this time in the samples on, a player is that much later."""

_LEAST_GAP: Seconds = 0.2  # muxers and codecs leave less
_SPLICE = (-1.0, 10.0)  # seconds; in a broadcast format, a player closes up a jump beyond these


def noting_delays(
    frames: Iterable[av.AudioFrame], container: av.container.InputContainer, delays: list[Delay]
) -> Iterator[av.AudioFrame]:
    """Pass the frames on. Add to `delays` where the sound starts late, or has a gap."""
    origin = (container.start_time or 0) / av.time_base
    may_be_spliced = container.format.flags & av.format.Flags.ts_discont.value
    counted = delay = 0.0
    for frame in frames:
        if (stamp := frame.time) is not None:
            ahead = stamp - origin - counted
            if may_be_spliced and counted and not _SPLICE[0] <= ahead - delay <= _SPLICE[1]:
                origin += ahead - delay
            elif abs(max(ahead, 0) - delay) > _LEAST_GAP:  # stamps that lag cannot hurry the sound
                delay = max(ahead, 0)
                delays.append((counted, delay))
        counted += frame.samples / frame.sample_rate
        yield frame


def delays_at(times: NDArray[np.float64], delays: NDArray[np.float64]) -> NDArray[np.float64]:
    """How much later a player is at these times in the samples. `delays` has a row for each `Delay`."""
    return np.append(0, delays[:, 1])[np.searchsorted(delays[:, 0], times, "right")]
