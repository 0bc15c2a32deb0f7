"""How words are spaced, and what their punctuation says about sentences."""

import functools
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from prososeg.transcript.abbreviations import DOUBTFUL, DOUBTFUL_AS_SPELLED, LEADING, THAI, TRAILING
from prososeg.transcript.records import Word

HAN, KANA = "\u3400-\u9fff", "\u3040-\u30ff"
"""Like `UNSPACED`, these are ranges for a regular expression's character class."""
# Thai, Lao, Tibetan, Myanmar, Khmer, kana, Han and their full-width marks. Korean uses spaces.
UNSPACED = (
    "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u2e80-\u2fdf\u3001-\u312f\u31f0-\u31ff\u3400-\u4dbf"
    "\u4e00-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff01-\uff9f\U00020000-\U000323af"
)
SENTENCE_MARKS = ".?!…‼⁇⁈⁉。．｡？！؟۔।॥։።፧။។།"
ELLIPSES = ("...", "…")
WIDE_OPENERS = "（［｛「『【《〈〔"
OPENERS = "([{“‘«‹„‚¿¡" + WIDE_OPENERS
CLOSERS = ")]}”’»›）］｝」』】》〉〕"
DASHES = "-‐‑–—―"
LEADING_MARKS = OPENERS + DASHES + "\"' "
INNER_MARKS = ",;:，、；：،؛፣፤፥፦\u0387"
LOOKALIKE_STOP = "(?:[\u0386-\u03ce\u1f00-\u1ffc];|\u037e|[\u0900-\u0a7f] ?[|]|፡፡)"
"""A regular expression: the Greek question mark, and what is typed for the Indian and Ethiopic stops."""
_AFTER_MARK = CLOSERS + DASHES + "\"'“‘«*_ \xa0\u202f\u200e\u200f"  # German closes quotes with “ and «

_HAN = re.compile(f"[{HAN}]")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_STARTS_UNSPACED = re.compile(rf"\W*[{UNSPACED}]")
_ENDS_UNSPACED = re.compile(rf"[{UNSPACED}]\W*$")
_WORD = re.compile(  # French sets some marks off with a space
    rf"(?:«\s)?[{re.escape(OPENERS)}\"']*(?:(?=\w)[{UNSPACED}]|[^\s{UNSPACED}]+|\S)"
    rf"(?:[{re.escape(SENTENCE_MARKS + CLOSERS + INNER_MARKS + DASHES)}]|(?:[\"']|[^\S\n][»?!;:])(?!\w))*"
)
_LETTER = re.compile(r"[^\W_]")
_ALPHABETIC = re.compile(r"[^\W\d_]")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]|(?:[ऀ-ॣ]{1,4}\.)+[ऀ-ॣ]{1,3}")
_THAI_SHORTENED = re.compile(rf"(?:^|[\s\d.])(?:[ก-ฮ]|{'|'.join(sorted(THAI))})$")
_THAI_INNER_DOT = re.compile(r"[ก-๎]\.[ก-ไ]")
_GREEK_CAPITAL = re.compile(r"\W*[Ά-Ϋ](?![A-Za-z])")
_AROUND_TITLE = re.compile(  # "him—Dr", "Mr./Mrs", and Arabic's vowel marks
    rf"^.*(?:[{DASHES}/…_*>»{HAN}]|\.\.)(?=[A-Z][a-z])|[\u064b-\u0652]"
)
_INITIAL_OR_ORDINAL = re.compile(r"[^\W\d_iI]|\d{1,3}|[IVX]{2,5}|\w{3,}str")  # or a German street
# The Japanese and Korean particles that follow a quotation.
_QUOTING = re.compile("と(?!ても|ころ|にかく)|っ|など|(?:하|이?라)[고며]")
_REPORTED = re.compile(  # "Why?" Mrs. Lee asked softly.
    r"[?!][\"”’'] (?!(?:No|Nobody|None|Some\w*|Every\w*|Then|And|But|So) )(?:[A-Z][\w.]* ){1,3}"
    r"(?:asked|cried|demanded|exclaimed|gasped|inquired|muttered|said|screamed|shouted|whispered|yelled)"
    r"(?: \w+ly)?(?:[.;]|, \w+ing\b)"
)
_LOOKALIKE_STOP = re.compile(f"{LOOKALIKE_STOP}$")


def is_unspaced(character: str) -> bool:
    """Whether `character` belongs to a script that puts no spaces between words."""
    return _UNSPACED.match(character) is not None


def has_unspaced(text: str) -> bool:
    """Whether any character of `text` belongs to such a script."""
    return _UNSPACED.search(text) is not None


def has_han(text: str) -> bool:
    """Whether `text` holds a Chinese character."""
    return _HAN.search(text) is not None


@functools.lru_cache(maxsize=1 << 15)
def simplified(word: str) -> str:
    """`word` with any traditional Chinese characters in their simplified form."""
    return _simplifier()(word) if has_han(word) else word


@functools.cache
def _simplifier() -> Callable[[str], str]:
    from opencc import OpenCC

    return OpenCC("t2s").convert


def is_right_to_left_letter(character: str) -> bool:
    """Whether `character` is a letter of Arabic, Hebrew or another script written from the right."""
    return unicodedata.bidirectional(character) in ("R", "AL")


def direction_of(word: str) -> int:
    """1 for a word written from the left, -1 from the right, and 0 if it has no letter."""
    if not word.isascii() and any(map(is_right_to_left_letter, word)):
        return -1
    return int(any(map(str.isalpha, word)))


def space_between(left: str, right: str) -> bool:
    """Whether running text puts a space between these two words."""
    if left.isascii() and right.isascii():
        return True
    return not (_STARTS_UNSPACED.match(right) or _ENDS_UNSPACED.search(left))


def join_words(texts: Iterable[str]) -> str:
    """Join words as their script demands."""
    return text_of([Word(text, 0, 0) for text in texts if text])


def text_of(words: Sequence[Word]) -> str:
    """The words as running text."""
    return "".join(" " * space + word.text for space, word in zip(spaces_before(words), words, strict=True))


def spaces_before(words: Sequence[Word]) -> list[bool]:
    """Whether each word has a space before it in running text: for its script, or as in its source."""
    spaces = (right.spaced or space_between(left.text, right.text) for left, right in pairwise(words))
    return [False, *spaces][: len(words)]


def split_words(text: str) -> list[str]:
    """Cut running text at white space, and between the characters of unspaced scripts."""
    return _WORD.findall(text)


def word_count(text: str) -> int:
    """How many of the parts between spaces have a letter. A number may be written in groups."""
    parts = text.split()
    return len(parts) if len(parts) < 2 else sum(_ALPHABETIC.search(part) is not None for part in parts)


def signs_around(text: str) -> tuple[str, str]:
    """The marks and signs before a word's first letter or digit, and those after its last."""
    places = [place for place, character in enumerate(text) if unicodedata.category(character)[0] in "LMN"]
    return (text[: places[0]], text[places[-1] + 1 :]) if places else ("", text)


def ends_sentence(text: str, following: str | None = None) -> bool:
    """Whether a word's own punctuation ends a sentence, given the next word (None at the end)."""
    marked = text.rstrip(_AFTER_MARK)
    if not marked or (marked[-1] not in SENTENCE_MARKS and not _is_lookalike_stop(marked, following)):
        return False
    letter = _LETTER.search(following or "")
    initial = letter.group() if letter else ""
    if marked.endswith(ELLIPSES):
        return not initial.islower()
    is_set_off = marked != text or (marked[-1] != "." and (following or "").startswith(tuple(DASHES)))
    if is_set_off and (initial.islower() or _QUOTING.match(following or "")):  # "Why?" he asked
        return False
    if marked[-1] != ".":
        return True
    stem = _stem(marked)
    if stem.lower() in LEADING:
        return False
    if following is None:
        return True
    if len(stem) == 1 and stem.isupper() and stem != "I":  # an initial
        return False
    if stem.lower() == "no":
        return not initial.isdigit()
    if stem.lower() in TRAILING or _DOTTED.fullmatch(stem):
        return not (initial.islower() or initial.isdigit())
    return not (stem.isdigit() and len(stem) < 3 and initial.islower())  # an ordinal


def _is_lookalike_stop(marked: str, following: str | None) -> bool:
    """A Greek question may also end in a number or a Latin word."""
    if marked[-1] == ";" and _GREEK_CAPITAL.match(following or ""):
        return True
    return not marked.isascii() and _LOOKALIKE_STOP.search(marked) is not None


def is_title(text: str) -> bool:
    """Whether a word's dot ends no sentence, whatever follows, as in "Dr."."""
    return text[-1] == "." and not ends_sentence(text)


def is_reported(texts: Sequence[str], index: int) -> bool:
    """Whether this word closes a quoted question or cry, and the next words say in English who spoke it."""
    if texts[index][-1] not in "\"”’'":
        return False
    return _REPORTED.match(" ".join([texts[index][-2:], *texts[index + 1 : index + 7]])) is not None


def has_doubtful_dot(text: str) -> bool:
    """Whether the word's dot may shorten it or make it an ordinal, and may also end a sentence."""
    if text[-1] != ".":
        return False
    if has_unspaced(stem := _stem(text)):
        return _THAI_SHORTENED.search(stem) is not None
    name = stem.lower()
    if stem in DOUBTFUL_AS_SPELLED or name in DOUBTFUL or _INITIAL_OR_ORDINAL.fullmatch(stem):
        return True
    return name != "no" and name not in LEADING and bool(name in TRAILING or _DOTTED.fullmatch(name))


def ends_in_mark(text: str) -> bool:
    """Whether a word ends in punctuation. A vowel sign is none, nor is the sign of "5%" or "C++"."""
    return text[-1] not in "%‰#" and unicodedata.category(text[-1])[0] == "P"


def _stem(dotted: str) -> str:
    """A word without its final dot, its opening marks and whatever else would hide a title."""
    return _AROUND_TITLE.sub("", dotted[:-1]).lstrip(LEADING_MARKS)


def split_sentences(text: str) -> list[str]:
    """Split prose at its punctuation, or take it as it is where it has one sentence a line.

    A line break ends a sentence unless the text is wrapped to a width; an empty line always does.
    """
    lines = [" ".join(line.split()) for line in text.splitlines()]
    has_capitals = text != text.lower()
    filled = [line for line in lines if line]
    sentences = [part for line in filled for part in _split_at_marks(line, has_capitals)]
    # An odd mark inside a line (a quotation, an unknown abbreviation) does not overrule the layout.
    is_prose = len(sentences) > 1.25 * len(filled)
    runs_on = len(sentences) > len(filled) and not all(
        line.lstrip(OPENERS + "\"'")[:1].isupper() for line in filled
    )
    if _is_wrapped(lines) and (
        is_prose or runs_on or any(ends_sentence(line.split()[-1]) for line in filled)
    ):
        paragraphs = "\n".join(lines).split("\n\n")
        return [
            part
            for block in paragraphs
            for part in _split_at_marks(join_words(block.split("\n")).strip(), has_capitals)
        ]
    return sentences if is_prose else filled


def _is_wrapped(lines: list[str]) -> bool:
    broken = [line for line, below in pairwise(lines) if line and below]
    width = max(map(len, lines), default=0)
    full = [line for line in broken if len(line) > 0.6 * width and not ends_sentence(line.split()[-1])]
    return len(full) > len(broken) / 2


def _split_at_marks(line: str, has_capitals: bool) -> list[str]:
    sentences, start = [], 0
    words = list(_WORD.finditer(line))
    texts = [word.group() for word in words]
    for index, word in enumerate(words):
        ahead = texts[index + 1 : index + 3]
        if ahead and (texts[index][-1].isalnum() or _is_thai_abbreviation(line, word.end() - 1)):
            continue
        if not ahead or (_is_break(texts[index], ahead, has_capitals) and not is_reported(texts, index)):
            sentences.append(line[start : word.end()].strip())
            start = word.end()
    return sentences


def _is_thai_abbreviation(line: str, dot: int) -> bool:
    """Thai is cut into letters, so only the line shows what a dot at this place shortens."""
    if line[dot] != "." or not dot:
        return False
    return bool(_THAI_INNER_DOT.match(line, dot - 1) or _THAI_SHORTENED.search(line, max(dot - 4, 0), dot))


def _is_break(word: str, ahead: list[str], has_capitals: bool) -> bool:
    """`ahead` is the next two words, since a dash before a speech tag may be one."""
    if not ends_sentence(word, join_words(ahead)) or not ahead[0].strip(CLOSERS + SENTENCE_MARKS):
        return False
    goes_on = "".join(ahead).lstrip(DASHES)[:1].islower()  # Alas! it was late
    return not (has_capitals and goes_on and not has_unspaced(word))
