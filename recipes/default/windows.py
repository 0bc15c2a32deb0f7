"""The word model's examples: windows of tokens, with a cue and a label for each."""

from collections.abc import Iterable, Sequence
from enum import IntEnum

import numpy as np

from prososeg.models.marks import Mark
from prososeg.models.reader import LIVE_WINDOW, WINDOW, token_stream
from prososeg.models.vocabulary import Vocabulary

LENGTHS = (LIVE_WINDOW, 64, WINDOW)
SHARES = (0.2, 0.3, 0.5)
"""Of the tokens. Short windows teach the model to work with the context cut off, as it is live."""

Windows = dict[int, np.ndarray]
"""For each length, an array (windows, 3, length) of tokens, cues and labels."""
Passage = Sequence[tuple[str, int, int]]
"""Consecutive words as (text, label, cue)."""


class Label(IntEnum):
    """What a label may be besides a `Mark`. Reference sentences only say whether one ends."""

    NONE = -1
    NO_END = len(Mark)
    ANY_END = len(Mark) + 1


def cut_windows(passages: Iterable[Passage], vocabulary: Vocabulary, random: np.random.Generator) -> Windows:
    odds = np.divide(SHARES, LENGTHS)
    windows: dict[int, list[np.ndarray]] = {length: [] for length in LENGTHS}
    for passage in passages:
        words, labels, cues = zip(*passage, strict=True)
        tokens, token_cues, last_tokens = token_stream(vocabulary, words, np.array(cues))
        stream = np.stack([tokens, token_cues, np.full(len(tokens), Label.NONE)], dtype=np.int32)
        stream[2, last_tokens] = labels
        position = 0
        while position + (length := random.choice(LENGTHS, p=odds / odds.sum())) <= stream.shape[1]:
            windows[length].append(stream[:, position : position + length])
            position += length
    return {length: np.stack(found) for length, found in windows.items() if found}
