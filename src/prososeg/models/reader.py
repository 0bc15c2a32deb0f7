"""A small transformer that says which mark, if any, follows each word.

It reads bare words and, beside each, roughly how long a pause follows it.
"""

import itertools
from collections.abc import Sequence

import msgspec
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from prososeg.cores import map_on_cores
from prososeg.models.marks import Mark, PauseCue
from prososeg.models.vocabulary import PAUSE, Vocabulary

WINDOW = 128
_STRIDE = 104
_ENOUGH_LEFT, _ENOUGH_RIGHT = 36, 18
"""Tokens of context with which a reading is as good as it gets."""
LIVE_WINDOW = 24
_LEAST_LEFT = 8
_SLOWER_FUSED = ["SkipLayerNormFusion"]  # the fused operator is not vectorised


def token_stream(
    vocabulary: Vocabulary, words: Sequence[str], cues: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """Return the tokens, the cue after each, and the place of each word's last token."""
    encoded = vocabulary.encode(words)
    for word in np.flatnonzero(cues > PauseCue.NO_PAUSE):
        encoded[word] = [*encoded[word], PAUSE]
    tokens = np.fromiter(itertools.chain.from_iterable(encoded), np.int64)
    last_tokens = np.cumsum([len(word) for word in encoded]) - 1
    token_cues = np.full(len(tokens), PauseCue.INSIDE_WORD.value, np.int64)
    token_cues[last_tokens] = cues
    return tokens, token_cues, last_tokens


class Reader:
    """A network and its vocabulary.

    Windows are fixed and run one at a time, because int8 results vary with what is run together.
    """

    def __init__(self, network: bytes, vocabulary: bytes) -> None:
        self.stored = network, vocabulary
        self._session = _open_network(network)
        self.vocabulary = msgspec.json.decode(vocabulary, type=Vocabulary)

    def marks(
        self, words: Sequence[str], cues: NDArray[np.int64], fresh: int | None = None
    ) -> NDArray[np.float32]:
        """Return the log-probability of each `Mark` after each word, shape (words, marks).

        With `fresh`, only that many of the last words and a little before them are read; the rest get NaN.
        """
        tokens, token_cues, last_tokens = token_stream(self.vocabulary, words, cues)
        first = 0
        if fresh and fresh < len(words):
            first = max(min(last_tokens[-fresh - 1] - _LEAST_LEFT, len(tokens) - LIVE_WINDOW), 0)
        last_start = max(len(tokens) - WINDOW, first)
        windows = [slice(start, start + WINDOW) for start in (*range(first, last_start, _STRIDE), last_start)]

        def run(window: slice) -> NDArray[np.float32]:
            inputs = {
                "tokens": tokens[window],
                "cues": token_cues[window],
                "positions": np.arange(len(tokens[window])),
            }
            return self._session.run(None, {name: values[None] for name, values in inputs.items()})[0][0]

        sums, weights = np.zeros((len(tokens), len(Mark)), np.float32), np.zeros((len(tokens), 1), np.float32)
        for window, found in zip(windows, map_on_cores(run, windows), strict=True):
            weight = _weights(len(found), window.start > first, window.start < last_start)
            sums[window] += weight * found
            weights[window] += weight
        with np.errstate(invalid="ignore"):  # tokens that were not read
            marks = sums[last_tokens] / weights[last_tokens]
            return marks - np.logaddexp.reduce(marks, axis=1, keepdims=True)

    def familiarity(self, words: Sequence[str]) -> NDArray[np.float64]:
        """Each word's `Vocabulary.familiarity`: low in an unknown language."""
        return np.array(list(map(self.vocabulary.familiarity, words)), float)


def _weights(length: int, is_cut_before: bool, is_cut_after: bool) -> NDArray[np.float32]:
    """How far each of a window's readings counts where windows overlap, shape (length, 1)."""
    seen = np.arange(1, length + 1, dtype=np.float32)[:, None]
    weights = np.ones_like(seen)
    if is_cut_before:
        weights = np.minimum(weights, seen / _ENOUGH_LEFT)
    if is_cut_after:
        weights = np.minimum(weights, seen[::-1] / _ENOUGH_RIGHT)
    return weights**2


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
