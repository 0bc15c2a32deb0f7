"""The word model: a small transformer that says which mark, if any, follows each word.

It reads bare words and, beside each, roughly how long a pause follows it.
"""

import itertools
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from enum import IntEnum

import msgspec
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from prososeg.cores import map_on_cores
from prososeg.models.vocabulary import Vocabulary

NETWORK_FILE, VOCABULARY_FILE = "words.onnx", "vocabulary.json"


class Mark(IntEnum):
    """The word model's classes."""

    NONE = 0
    COMMA = 1
    CLAUSE = 2
    """A semicolon, colon or dash."""
    STOP = 3
    QUESTION = 4


PAUSE_STEPS = (0.07, 0.16, 0.3, 0.5, 0.8, 1.3)


class Cue(IntEnum):
    """What is heard after a token. The values between the last two are the steps of pause length."""

    INSIDE_WORD = 0
    UNKNOWN = 1
    NO_PAUSE = 2
    TURN_CHANGE = 3 + len(PAUSE_STEPS)


def pause_cues(pauses: NDArray[np.floating], turn_ends: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Return the cue after each word, from its pause in seconds (NaN where unknown)."""
    cues = np.where(np.isnan(pauses), Cue.UNKNOWN, Cue.NO_PAUSE + np.searchsorted(PAUSE_STEPS, pauses))
    return np.where(turn_ends, Cue.TURN_CHANGE, cues)


def end_odds(marks: NDArray[np.float32]) -> NDArray[np.float32]:
    """The log-odds of a sentence end, from the log-probabilities of the marks."""
    return np.logaddexp.reduce(marks[:, Mark.STOP :], axis=1) - np.logaddexp.reduce(
        marks[:, : Mark.STOP], axis=1
    )


WINDOW = 128
MARGIN = 6
"""Tokens at each side of a window that serve only as context."""
LIVE_WINDOW = 24
_LEAST_LEFT = 8
_SLOWER_FUSED = ["SkipLayerNormFusion"]  # the fused operator is not vectorised


class WordModel:
    """The network and its vocabulary.

    Windows are fixed and run one at a time, because int8 results vary with what is run together.
    """

    def __init__(self, network: bytes, vocabulary: bytes) -> None:
        self.files = {NETWORK_FILE: network, VOCABULARY_FILE: vocabulary}
        with ThreadPoolExecutor(1) as pool:  # both take a while, and ONNX Runtime releases the GIL
            session = pool.submit(_open_network, network)
            self._vocabulary = msgspec.json.decode(vocabulary, type=Vocabulary)
            self._session = session.result()

    def marks(
        self, words: Sequence[str], cues: NDArray[np.int64], fresh: int | None = None
    ) -> NDArray[np.float32]:
        """Return the log-probability of each `Mark` after each word, shape (words, marks).

        With `fresh`, only that many of the last words and a little before them are read; the rest get NaN.
        """
        encoded = self._vocabulary.encode(words)
        tokens = np.fromiter(itertools.chain.from_iterable(encoded), np.int64)
        last_tokens = np.cumsum([len(word) for word in encoded]) - 1
        token_cues = np.full(len(tokens), Cue.INSIDE_WORD.value, np.int64)
        token_cues[last_tokens] = cues
        marks = np.full((len(tokens), len(Mark)), np.nan, np.float32)
        first = 0
        if fresh and fresh < len(words):
            first = max(min(last_tokens[-fresh - 1] - _LEAST_LEFT, len(tokens) - LIVE_WINDOW), 0)

        def run(start: int) -> None:
            window = slice(start, min(start + WINDOW, len(tokens)))
            inputs = {
                "tokens": tokens[window],
                "cues": token_cues[window],
                "positions": np.arange(window.stop - start),
            }
            found = self._session.run(None, {name: values[None] for name, values in inputs.items()})[0][0]
            kept = slice(MARGIN if start > first else 0, -MARGIN if window.stop < len(tokens) else None)
            marks[window][kept] = found[kept]

        starts = range(first, max(len(tokens) - 2 * MARGIN, first + 1), WINDOW - 2 * MARGIN)
        list(map_on_cores(run, starts))
        return marks[last_tokens]

    def familiarity(self, words: Sequence[str]) -> NDArray[np.float64]:
        """The log of how often training met each word's rarest token: low in an unknown language."""
        return np.array(
            [min(self._vocabulary.seen[token] for token in word) for word in self._vocabulary.encode(words)],
            float,
        )


def _open_network(network: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(
            network, options, ["CPUExecutionProvider"], disabled_optimizers=_SLOWER_FUSED
        )
    except Exception as error:  # ONNX Runtime's errors share no base class
        raise ValueError("the word network is damaged") from error
