"""Making whole words of a tool's items: sub-word pieces, loose punctuation and labels for non-speech."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from prososeg.transcript.records import Seconds, Word
from prososeg.transcript.text import (
    CLOSERS,
    DASHES,
    HAN,
    INNER_MARKS,
    KANA,
    OPENERS,
    SENTENCE_MARKS,
    WIDE_OPENERS,
    ends_sentence,
    has_unspaced,
    space_between,
)


class RawWord(NamedTuple):
    """An item as a tool wrote it. White space before the text may mean that a word starts here."""

    text: str
    start: Seconds | None = None
    end: Seconds | None = None
    speaker: str | None = None
    confidence: float | None = None
    channel: str | None = None
    spaced: bool = False
    """As in `Word`; set by `join_pieces`."""

    @classmethod
    def of(cls, word: Word) -> RawWord:
        return cls(*word[:5], spaced=word.spaced)

    def timed(self, start: Seconds, end: Seconds, speaker: str | None) -> Word:
        return Word(self.text, start, end, speaker, self.confidence, spaced=self.spaced)


WORD_START = "▁"
"""SentencePiece's sign. Unlike a space, it does not say that one was written."""
_MARKS = SENTENCE_MARKS + INNER_MARKS + OPENERS + CLOSERS + DASHES + "\"'·・"
TRAILING_MARKS = SENTENCE_MARKS + INNER_MARKS + CLOSERS
_BLANK = " \t\r\n\xa0\u202f\u3000\u200b\ufeff" + WORD_START
_CJK_JOINT = re.compile("[\u2e80-\u312f\u31f0-\u9fff\uf900-\uff9f\U00020000-\U000323af]{2}")
# In Thai, Lao and Khmer, letters that cannot end a syllable and those that cannot start one.
_UNFINISHED = tuple("เแโใไເແໂໃໄ\u0e31\u0eb1\u17d2")
_DEPENDENT = tuple("ะาำๅະາຳ")
_SPECIAL_TOKEN = re.compile(r"\[_[A-Z]+_\w*\]|<\|[^|]*\|>|^<(?:end|fin)>$")
_NON_SPEECH = re.compile(
    r"[<\[{]/?(?:s|sp|sil|silence|pause|eps|blank(?:_audio)?|p:?|spn|nsn|(?:\w+[-_])?noise|nib"
    r"|music|applause|laugh(?:s|ter|ing)?|breath|cough|b_trans|e_trans|speaker_turn"
    r"|musi(?:que|k|ca)|música|müzik|muziek|muzyka|музыка|موسيقى|संगीत|音楽|音乐|音樂|음악"
    r"|applaudissements|applausi?|aplausos|аплодисменты|تصفيق|拍手|박수|rires|risas)[>\]}]"
    r"|!sil|\[\*\]|\{(?:ns|lg|br|cg|ls)\}",
    re.IGNORECASE,
)
_SPELLED_ON = re.compile(r"[A-Za-z\d] [A-Za-z\d]\W*")
_DECIMAL = re.compile(r"\d+[.．]\d+")
_ONE_CHARACTER = re.compile(rf"\W*[{HAN}{KANA}]\W*")
_LONGEST_SPELLED = 12  # characters
_WITHIN_WORD: Seconds = 0.1
_ALIGNER_SILENCES = frozenset({"sil", "SIL", "sp", "spn", "SPN", "#", "_"})
_TURKISH = re.compile("[ığş]")
_SILENT_PHONES = frozenset({"", "pau", "h#", "epi", "sile", "silb", *_ALIGNER_SILENCES})


def is_silence(phone: str) -> bool:
    """Whether an aligner means silence or noise by this phone label."""
    return phone.lower() in _SILENT_PHONES or _NON_SPEECH.fullmatch(phone) is not None


def is_only_marks(text: str) -> bool:
    """Whether an item holds nothing but punctuation and white space."""
    return not text.strip(_BLANK + _MARKS)


def without_silences(words: Sequence[RawWord]) -> list[RawWord]:
    """Drop an aligner's bare labels for silence. Not for a recogniser's text, where "sil" is a word."""
    in_capitals = not any(word.text.islower() and word.text not in _ALIGNER_SILENCES for word in words)
    labels = _ALIGNER_SILENCES | {"SP"} if in_capitals else _ALIGNER_SILENCES
    if any(_TURKISH.search(word.text) for word in words) and words[0].text.strip() not in labels:
        labels -= {"sil"}  # "delete"; an aligner that labels silence starts with it
    return [word for word in words if word.text.strip() not in labels]


def marks_word_starts(items: Sequence[RawWord | Word], share: float = 0.2) -> bool:
    """Whether leading spaces mark the starts of words here, and are not merely stray."""
    texts = [item.text for item in items if not is_only_marks(item.text)]
    spaced = sum(text[0] in _BLANK for text in texts)
    return spaced > 0 and spaced >= share * sum(not has_unspaced(text) for text in texts)


def join_pieces(items: Sequence[RawWord | Word], *, pieces: bool | None = None) -> list[RawWord]:
    """Join pieces into words, attach punctuation and drop what is not speech. Never warns.

    With `pieces`, an item with no leading space continues the word before, except in unspaced
    scripts; None decides from `items`. Punctuation lends a word no time, as it often lies in a pause.
    """
    joiner = _Joiner(marks_word_starts(items) if pieces is None else pieces, items)
    for item in items:
        joiner.add(item)
    return [word for word in joiner.finished() if not _NON_SPEECH.fullmatch(word.text)]


class _Joiner:
    """The words so far, and what the items before say about the next one."""

    def __init__(self, pieces: bool, items: Sequence[RawWord | Word]) -> None:
        self._pieces = pieces
        self._first_items = [item.text for item in items[:_LONGEST_SPELLED]]
        self._last_item = ""
        self._words: list[RawWord] = []
        self._opening = ""  # marks that wait for the next word
        self._starts_word = False
        self._is_after_space = False  # written before the next word, or before its opening marks
        self._is_quoted = False
        self._is_low_quoted = False  # German closes „ with the mark that opens in English

    def add(self, item: RawWord | Word) -> None:
        written = _SPECIAL_TOKEN.sub("", item.text) if "<" in item.text or "_" in item.text else item.text
        text = written.strip(_BLANK)
        self._is_after_space |= not self._opening and " " in written.partition(text or "\0")[0]
        self._starts_word |= bool(written) and written[0] in _BLANK
        if not text:
            return
        if not text.strip(_MARKS):
            self._add_marks(text)
        elif self._continues(item, text):
            self._words[-1] = _extended(self._words[-1], item, text)
        else:
            self._add_word(item, text)
        self._is_quoted ^= written.count('"') % 2 == 1
        self._is_low_quoted = (self._is_low_quoted or "„" in text) and "“" not in text and "”" not in text
        self._starts_word, self._last_item = written[-1] in _BLANK, written
        if not self._opening:
            self._is_after_space = written[-1] == " "

    def finished(self) -> list[RawWord]:
        if self._opening and self._words:
            self._attach(self._opening)
        return self._words

    def _attach(self, marks: str) -> None:
        self._words[-1] = self._words[-1]._replace(text=self._words[-1].text + marks)

    def _continues(self, item: RawWord | Word, text: str) -> bool:
        if not self._words or self._opening:
            return False
        is_piece = not self._starts_word and (
            self._pieces or _is_spelled_on(self._words, self._last_item, item, self._first_items)
        )
        return _is_rest_of(self._words[-1], item, text, is_piece)

    def _add_word(self, item: RawWord | Word, text: str) -> None:
        if self._opening:
            is_apart = self._starts_word if self._pieces else self._opening[-1] in DASHES
            text = self._opening + " " * (is_apart and not has_unspaced(text)) + text
        elif self._words and not self._starts_word and text[0] in TRAILING_MARKS and has_unspaced(text):
            rest = text.lstrip(TRAILING_MARKS)
            self._attach(text.removesuffix(rest))
            text = rest
        is_kept = self._is_after_space and bool(self._words) and _is_optional(self._words[-1].text, text)
        self._words.append(RawWord(text, *item[1:5], spaced=item.spaced or is_kept))
        self._opening = ""

    def _add_marks(self, marks: str) -> None:
        if not self._words or self._opening or self._opens(marks, self._words[-1].text):
            self._opening += marks
            return
        closing = marks.rstrip(WIDE_OPENERS)  # as in Whisper's token "、「"
        is_apart = self._starts_word if self._pieces else marks[0] in DASHES
        self._attach(" " * (is_apart and space_between(self._words[-1].text, marks)) + closing)
        self._opening = marks.removeprefix(closing)

    def _opens(self, marks: str, previous: str) -> bool:
        """Whether loose marks belong to the next word. Only among pieces do the spaces tell."""
        is_glued = self._pieces and not self._starts_word
        if marks[0] in "\"'":
            if not self._pieces or has_unspaced(previous):
                return marks[0] == '"' and not self._is_quoted
            return self._starts_word
        if marks[0] in DASHES:
            return not is_glued and ends_sentence(previous) and not has_unspaced(previous)
        if marks[0] == "«" and is_glued and previous[-1] not in "'’:":  # as in German »Ja«
            return False
        return marks[0] in OPENERS and not (self._is_low_quoted and marks[0] == "“")


def _is_optional(left: str, right: str) -> bool:
    """Whether a space between two words is the writer's choice. Amid Chinese or Japanese it is a tool's."""
    if space_between(left, right) or left.endswith(tuple("。？！，、")):
        return False
    return not _CJK_JOINT.match(left.rstrip(_MARKS)[-1:] + right.lstrip(_MARKS)[:1])


def _is_rest_of(word: RawWord, item: RawWord | Word, text: str, is_piece: bool) -> bool:
    if not text.isascii() and unicodedata.category(text[0]).startswith("M"):
        return True  # a vowel sign or accent cannot start a word
    if word.text.endswith(_UNFINISHED) or text.startswith(_DEPENDENT):
        return True
    same_speaker = item.speaker is None or word.speaker is None or item.speaker == word.speaker
    is_wide_decimal = word.text[-2:-1].isdigit() and word.text[-1] == "．" and text[0].isdigit()
    return is_piece and same_speaker and (is_wide_decimal or space_between(word.text, text))


def _is_spelled_on(
    words: Sequence[RawWord], last_item: str, item: RawWord | Word, first_items: Sequence[str]
) -> bool:
    """Amid Chinese or Japanese, a tool may give a number or a Latin word a character an item.

    Those scripts have their own full stop, so a loose dot between digits is a decimal point.
    The first words have little before them, and are judged by `first_items`.
    """
    is_after_point = last_item in (".", "．", ":")
    is_amid_spaced = len(words) > 1 and (words[-2].text.isascii() or not has_unspaced(words[-2].text))
    is_in_number = is_after_point or (bool(words) and _DECIMAL.fullmatch(words[-1].text) is not None)
    if not words or (is_amid_spaced and not is_in_number):
        return False
    word, text = words[-1], item.text.strip(_BLANK)
    earlier = [earlier.text for earlier in words[-5 if is_in_number else -3 : -1]]
    is_early = len(earlier) < (4 if is_in_number else 1)
    around = list(filter(has_unspaced, [*earlier, *first_items] if is_early else earlier))
    if not around:
        return False
    if is_after_point:
        return text[0].isdigit() and word.text[-2:-1].isdigit()
    if item.start is not None and word.end is not None and item.start - word.end >= _WITHIN_WORD:
        return False
    if text[0] == "%":
        return word.text[-1].isdigit()
    is_one_by_one = _SPELLED_ON.fullmatch(f"{last_item} {text}") is not None
    is_decimal = text[0].isdigit() and _DECIMAL.fullmatch(word.text) is not None
    return is_one_by_one and (is_decimal or all(map(_ONE_CHARACTER.fullmatch, around)))


def _extended(word: RawWord, piece: RawWord | Word, text: str) -> RawWord:
    confidences = [value for value in (word.confidence, piece.confidence) if value is not None]
    ends = [end for end in (word.end, piece.end) if end is not None]
    start = piece.start if word.start is None else word.start
    speaker = word.speaker or piece.speaker
    end, confidence = max(ends, default=None), min(confidences, default=None)
    return RawWord(word.text + text, start, end, speaker, confidence, spaced=word.spaced)
