"""What the word model is told after each word, and what it answers."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray


class Mark(IntEnum):
    """The word model's classes."""

    NONE = 0
    COMMA = 1
    CLAUSE = 2
    """A semicolon, colon or dash."""
    STOP = 3
    QUESTION = 4


PAUSE_STEPS = (0.07, 0.16, 0.3, 0.5, 0.8, 1.3)


class PauseCue(IntEnum):
    """What is heard after a token. The values between the last two are the steps of pause length."""

    INSIDE_WORD = 0
    UNKNOWN = 1
    NO_PAUSE = 2
    TURN_CHANGE = 3 + len(PAUSE_STEPS)


def pause_cues(pauses: NDArray[np.floating], turn_ends: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Return the cue after each word, from its pause in seconds (NaN where unknown)."""
    cues = np.where(
        np.isnan(pauses), PauseCue.UNKNOWN, PauseCue.NO_PAUSE + np.searchsorted(PAUSE_STEPS, pauses)
    )
    return np.where(turn_ends, PauseCue.TURN_CHANGE, cues)


def end_odds(marks: NDArray[np.float32]) -> NDArray[np.float32]:
    """The log-odds of a sentence end, from the log-probabilities of the marks."""
    return np.logaddexp.reduce(marks[:, Mark.STOP :], axis=1) - np.logaddexp.reduce(
        marks[:, : Mark.STOP], axis=1
    )
