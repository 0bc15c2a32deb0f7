"""Where phrases end in Chinese, Japanese and Thai, which have no spaces to show it."""

import functools
import re
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

from prososeg.transcript.records import Word
from prososeg.transcript.text import HAN, KANA, simplified, spaces_before

_THAI = "\u0e01-\u0e4e"
_LETTER = re.compile(f"[{HAN}{KANA}{_THAI}]")
_TELLING_SHARE = 0.1
"""Of the letters. With less kana or Thai than this, the text is Chinese that quotes some."""


def inside_phrases(words: Sequence[Word]) -> list[bool]:
    """Whether each word and the next are parts of one word, or of a word and its particle, by BudouX."""
    texts = [word.text for word in words]
    letters = "".join(_LETTER.findall("".join(texts)))
    if not letters:
        return [False] * len(words)
    language = _language(letters)
    if language == "simplified_chinese":
        texts = list(map(simplified, texts))
    spaces = spaces_before(words)
    texts = [" " * space + text for space, text in zip(spaces, texts, strict=True)]
    ends = set(accumulate(map(len, _parser(language)("".join(texts)))))
    return [
        place not in ends and bool((left[-1:].isalnum() or _LETTER.match(left[-1:])) and _LETTER.match(right))
        for place, (left, right) in zip(accumulate(map(len, texts)), pairwise([*texts, ""]), strict=True)
    ]


def _language(letters: str) -> str:
    for language, own in (("japanese", KANA), ("thai", _THAI)):
        if len(re.findall(f"[{own}]", letters)) >= _TELLING_SHARE * len(letters):
            return language
    return "simplified_chinese"


@functools.cache
def _parser(language: str) -> Callable[[str], list[str]]:
    import budoux

    return getattr(budoux, f"load_default_{language}_parser")().parse
