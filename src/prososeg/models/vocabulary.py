"""Words as the word model reads them: bare, lower case, in sub-word tokens."""

import functools
import re
import unicodedata
from collections.abc import Iterable

import msgspec

from prososeg.transcript.text import HAN, KANA, has_han

UNKNOWN = 1
PAUSE = 2
"""The token that is read after a word where a pause or another speaker follows."""
MAX_TOKENS_PER_WORD = 24
_LONGEST_TOKEN = 16
_UNKNOWN_SCORE = -30.0

_PIECE = re.compile(f"([{HAN}{KANA}])|([^\\s{HAN}{KANA}]+)")
_ARABIC_VOWEL_MARKS = [*range(0x64B, 0x653), 0x670, 0x640]  # with the stretching stroke
_SPELLING = str.maketrans({"’": "'", "ٱ": "ا"} | dict.fromkeys(map(chr, _ARABIC_VOWEL_MARKS)))


def pieces(word: str) -> list[str]:
    """Split a word at its punctuation, and Chinese or Japanese into characters; "▁" starts a word."""
    spelled = unicodedata.normalize("NFKC", word).lower().translate(_SPELLING)
    if not spelled.isalnum():
        spelled = "".join(c if c == "'" or unicodedata.category(c)[0] in "LMN" else " " for c in spelled)
    found = _PIECE.findall(spelled)
    return [character or "▁" + run.strip("'") for character, run in found if character or run.strip("'")]


class Vocabulary(msgspec.Struct, dict=True):
    """A unigram tokeniser's entries, and the simplified form of each traditional character."""

    entries: list[tuple[str, float]]
    simplified: dict[str, str]
    apostrophe: str = "'"
    """How one is spelled in the entries: for some encoders a new word starts after it."""
    seen: list[int] = []
    """For each entry, the rounded log of how often training met it."""

    def __post_init__(self) -> None:
        self._ids = {entry[0]: number for number, entry in enumerate(self.entries)}
        self._encode_word = functools.lru_cache(1 << 15)(self._tokenise)

    def encode(self, words: Iterable[str]) -> list[list[int]]:
        """Return each word's tokens: at least one, and the same whatever words surround it."""
        return list(map(self._encode_word, words))

    def how_often_seen(self, token: str) -> int:
        return self.seen[self._ids[token]] if token in self._ids else 0

    def familiarity(self, word: str) -> int:
        """The log of how often training met the word's rarest token.

        It often met the unknown token, but for rare Chinese characters, not for a whole script.
        """
        tokens = self._encode_word(word)
        return 0 if UNKNOWN in tokens and not has_han(word) else min(self.seen[t] for t in tokens)

    def _tokenise(self, word: str) -> list[int]:
        spelled = (self.simplified.get(piece, piece).replace("'", self.apostrophe) for piece in pieces(word))
        tokens = [token for piece in spelled for token in self._likeliest(piece)]
        return tokens[-MAX_TOKENS_PER_WORD:] or [UNKNOWN]

    def _likeliest(self, piece: str) -> list[int]:
        """One token, or else the split with the best total score. Unknown characters in a row count once."""
        if piece in self._ids:
            return [self._ids[piece]]
        totals, choices = [0.0], [(0, UNKNOWN)]  # for each prefix: its best total, and its last token
        for stop in range(1, len(piece) + 1):
            best, choice = totals[-1] + _UNKNOWN_SCORE, (stop - 1, UNKNOWN)
            for first in range(max(stop - _LONGEST_TOKEN, 0), stop):
                token = self._ids.get(piece[first:stop])
                if token is not None and (total := totals[first] + self.entries[token][1]) > best:
                    best, choice = total, (first, token)
            totals.append(best)
            choices.append(choice)
        tokens: list[int] = []
        stop = len(piece)
        while stop:
            stop, token = choices[stop]
            if token != UNKNOWN or tokens[-1:] != [UNKNOWN]:
                tokens.append(token)
        return tokens[::-1]
