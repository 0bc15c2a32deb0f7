"""When a player sounds each word, which subtitles must follow where it is not the word's own time."""

import numpy as np

from prososeg.audio.clock import delays_at
from prososeg.extraction import Speech
from prososeg.transcript import Span

_LONG_SILENCE = 0.5


def played_spans(speech: Speech) -> list[tuple[Span, Span]]:
    """The given and the played times of the words that hide a long silence, or whose sound is delayed."""
    if speech.contours is None:
        return []
    given, heard = speech.transcript, speech.edges
    starts = np.where(heard.starts - given.starts > _LONG_SILENCE, heard.starts, given.starts)
    starts = np.maximum.accumulate(starts)
    ends = np.maximum(np.where(given.ends - heard.ends > _LONG_SILENCE, heard.ends, given.ends), starts)
    # A word moves as a whole, with its middle, or one beside a gap could stretch across it.
    shifts = delays_at((starts + ends) / 2, speech.contours.delays)
    times = np.stack([given.starts, given.ends, np.maximum.accumulate(starts + shifts), ends + shifts], 1)
    moved = (times[:, :2] != times[:, 2:]).any(axis=1)
    return [((start, end), (first, max(first, last))) for start, end, first, last in times[moved].tolist()]
