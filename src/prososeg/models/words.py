"""The word model: one reader for English and one for all else, chosen stretch by stretch from the words."""

import functools
from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from prososeg.cores import map_on_cores
from prososeg.extraction.evidence.context import local_sum
from prososeg.extraction.spans import Values
from prososeg.models.marks import Mark, PauseCue, end_odds, pause_cues
from prososeg.models.reader import Reader
from prososeg.models.vocabulary import pieces

_FILES = [("english.onnx", "english.json"), ("multilingual.onnx", "multilingual.json")]
_COMMON = 3
"""A word is common in English if that reader met it more often than the other, and at least this (a log)."""
_ENGLISH_SHARE = 0.6
_REACH = 20
"""A word is taken for English where that share of this many to each side are common English ones."""
_CONTEXT = 12
"""Words that a reader sees beyond each end of its stretches."""
_LONGEST_CLIP = 40  # words
_SURE_END = 3.0  # log-odds
_LEAST_HIDDEN, _OPENING_PAUSE, _CLOSING_PAUSE = 0.16, 2.0, 0.6  # seconds


class WordModel:
    def __init__(self, english: Reader, multilingual: Reader) -> None:
        self._english, self._multilingual = english, multilingual
        self._lean = functools.lru_cache(1 << 15)(self._lean_to_english)

    @classmethod
    def from_files(cls, read: Callable[[str], bytes]) -> WordModel:
        return cls(*map_on_cores(lambda names: Reader(*map(read, names)), _FILES))

    def __reduce__(self) -> tuple[Callable[..., WordModel], tuple[object]]:
        """A process pool sends the files, as a network's session cannot be copied."""
        return WordModel.from_files, (self.files.__getitem__,)

    @property
    def files(self) -> dict[str, bytes]:
        return {
            name: content
            for names, reader in zip(_FILES, (self._english, self._multilingual), strict=True)
            for name, content in zip(names, reader.stored, strict=True)
        }

    def marks(
        self, words: Sequence[str], cues: NDArray[np.int64], fresh: int | None = None
    ) -> NDArray[np.float32]:
        """As `Reader.marks`. With `fresh`, the last word chooses the reader for all."""
        english = self.is_english(words)
        if fresh:
            return (self._english if english[-1] else self._multilingual).marks(words, cues, fresh)
        marks = np.empty((len(words), len(Mark)), np.float32)
        for reader, own in self._shares(english):
            seen = _near(own, _CONTEXT)
            marks[own] = reader.marks(list(compress(words, seen)), cues[seen])[own[seen]]
        return marks

    def heard_marks(
        self, words: Sequence[str], pauses: Values, turn_ends: NDArray[np.bool_], fresh: int | None = None
    ) -> NDArray[np.float32]:
        """The marks, given each word's pause and each change of speaker.

        A short clip is taken to start with a sentence and, unless live, to end with one. The readers
        learnt from windows cut anywhere, and would otherwise split a clip of one short sentence.
        """
        if len(words) > _LONGEST_CLIP:
            return self._marks_at_turns(words, pauses, turn_ends, fresh)
        framed = np.concatenate([[_OPENING_PAUSE], pauses[:-1], pauses[-1:] if fresh else [_CLOSING_PAUSE]])
        return self._marks_at_turns(["", *words], framed, np.append(False, turn_ends), fresh)[1:]

    def _marks_at_turns(
        self, words: Sequence[str], pauses: Values, turn_ends: NDArray[np.bool_], fresh: int | None
    ) -> NDArray[np.float32]:
        """Read the words, with care where the speaker changes.

        A change's cue hides its pause, and the readers believe it only in conversation. So a doubtful end
        of a turn is read again without it. If the end is then likelier, that reading counts around it.
        """
        marks = self.marks(words, pause_cues(pauses, turn_ends), fresh)
        doubted = turn_ends & (pauses > _LEAST_HIDDEN) & (end_odds(marks) < _SURE_END)
        if not doubted.any():
            return marks
        seen, again = _near(doubted, _CONTEXT), marks.copy()
        again[seen] = self.marks(list(compress(words, seen)), pause_cues(pauses, np.zeros_like(seen))[seen])
        raised = doubted & (end_odds(again) > end_odds(marks))
        return np.where((raised | (_near(raised, _CONTEXT // 2) & ~turn_ends))[:, None], again, marks)

    def deaf_marks(self, words: Sequence[str]) -> NDArray[np.float32]:
        """The marks from the words alone, with no pauses or turns."""
        return self.marks(words, np.full(len(words), PauseCue.UNKNOWN))

    def familiarity(self, words: Sequence[str]) -> NDArray[np.float64]:
        """As `Reader.familiarity`, for each word's own reader."""
        familiarity = np.empty(len(words))
        for reader, own in self._shares(self.is_english(words)):
            familiarity[own] = reader.familiarity(list(compress(words, own)))
        return familiarity

    def is_english(self, words: Sequence[str]) -> NDArray[np.bool_]:
        return local_sum(np.array(list(map(self._lean, words))), _REACH, _REACH) > 0

    def _shares(self, english: NDArray[np.bool_]) -> list[tuple[Reader, NDArray[np.bool_]]]:
        """Each reader that has any words, and which they are."""
        shares = (self._english, english), (self._multilingual, ~english)
        return [(reader, own) for reader, own in shares if own.any()]

    def _lean_to_english(self, word: str) -> float:
        """Above zero for a common English word, below it for any other, and zero for a number."""
        stems = [piece.partition("'")[0] for piece in pieces(word) if not piece[1:2].isdigit()]
        if not stems:
            return 0.0
        own, other = self._english.vocabulary.how_often_seen, self._multilingual.vocabulary.how_often_seen
        return all(own(stem) >= max(_COMMON, other(stem) + 1) for stem in stems) - _ENGLISH_SHARE


def _near(chosen: NDArray[np.bool_], reach: int) -> NDArray[np.bool_]:
    return local_sum(chosen.astype(float), reach, reach) > 0
