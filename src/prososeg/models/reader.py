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
MARGIN = 6
"""Tokens at each side of a window that serve only as context."""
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
        """Each word's `Vocabulary.familiarity`: low in an unknown language."""
        return np.array(list(map(self.vocabulary.familiarity, words)), float)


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
