"""Adding a sentence's closing mark and opening capital."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from prososeg.segmentation.sentences import sentence_of
from prososeg.transcript import Sentence
from prososeg.transcript.abbreviations import TRAILING
from prososeg.transcript.text import DASHES, HAN, INNER_MARKS, KANA, LOOKALIKE_STOP, SENTENCE_MARKS

# The full stop and question mark of a script, by the first word of its letters' Unicode names.
# Thai has no full stop.
_MARKS: dict[str, Sequence[str]] = {
    "CJK": "。？", "HIRAGANA": "。？", "KATAKANA": "。？", "ARABIC": ".؟", "DEVANAGARI": "।?",
    "BENGALI": "।?", "GURMUKHI": "।?", "ETHIOPIC": "።?", "ARMENIAN": "։։", "GREEK": ".;",
    "ORIYA": "।?", "MYANMAR": "။။", "KHMER": "។?", "TIBETAN": "།།", "THAI": ("", "?"),
}  # fmt: skip
_LANGUAGE_MARKS = {("ARABIC", "ur"): "۔؟", ("DEVANAGARI", "mr"): ".?"}
_OWN_SCRIPTS = {
    **dict.fromkeys(["zh", "yue", "ja"], ("CJK", f"[{HAN}{KANA}]")),
    **dict.fromkeys(["hi", "ne"], ("DEVANAGARI", "[\u0900-\u097f]")),
    **dict.fromkeys(["ar", "fa", "ur"], ("ARABIC", "[\u0620-\u06d3]")),
    "bn": ("BENGALI", "[\u0980-\u09ff]"),
}
"""These languages borrow English words in Latin letters, so one letter of their own decides."""
_URDU = re.compile("[ےںٹڈڑہ]")
_CAPITALS = {("i", "tr"): "İ", ("i", "az"): "İ", ("ij", "nl"): "IJ"}
_DUTCH_CLITIC = re.compile("['’][stnk]")  # the capital goes to the next word
_VERBATIM = re.compile(r"^<|^www\.|://|\w@\w")
_OPENED = re.compile("([¿¡])[^?!]*$")
_COMMAS = rf"(?:\s?[{INNER_MARKS}]+)?"
_CLOSING = re.compile(rf"(.*?){_COMMAS}((?:[\"'”’“«」』]|\s?»)*){_COMMAS}", re.DOTALL)
# "U.S." and "etc." may close a statement, but not a question.
_DOTTED = re.compile(rf"\b(?:[^\W\d_]\.[^\W\d_]|{'|'.join(sorted(TRAILING - {'no'}))})\.$", re.IGNORECASE)
_CLOSED = re.compile(rf"(?:[{SENTENCE_MARKS}]|{LOOKALIKE_STOP})[\W_]*$")


def punctuated(sentence: Sentence, is_question: bool, language: str | None) -> Sentence:
    """Close the sentence unless it is closed already, in place of any comma, and capitalise it."""
    words = list(sentence.words)
    # A writer of capitals would have written the question mark too.
    may_reopen = is_question and not words[0].text.istitle() and _DOTTED.search(words[-1].text)
    first = int(language == "nl" and len(words) > 1 and _DUTCH_CLITIC.fullmatch(words[0].text) is not None)
    words[first] = words[first]._replace(text=_capitalised(words[first].text, language))
    is_closed = _CLOSED.search(words[-1].text) and not may_reopen
    script = "" if is_closed else _script(sentence.text, language)
    is_closed = is_closed or (script == "GREEK" and words[-1].text.endswith(";"))
    if not is_closed and (parts := _CLOSING.fullmatch(words[-1].text)):
        tongue = language or "ur" * bool(_URDU.search(sentence.text))
        marks = _LANGUAGE_MARKS.get((script, tongue), _MARKS.get(script, ".?"))
        stem, mark, quotes = parts[1], marks[is_question], parts[2]
        if opened := _OPENED.search(sentence.text):
            mark = "?" if opened[1] == "¿" else "!"
        elif is_question and language == "es" and not re.search("[¿¡?!]", sentence.text):
            words[0] = words[0]._replace(text=re.sub(rf"^[{DASHES}\"'“« ]*", r"\g<0>¿", words[0].text))
        elif stem.endswith(tuple(DASHES)) and not is_question:  # broken off
            mark = ""
        is_apostrophe = quotes in ("'", "’")
        words[-1] = words[-1]._replace(text=stem + quotes + mark if is_apostrophe else stem + mark + quotes)
    return sentence_of(words)


def punctuated_pieces(pieces: Sequence[Sentence], is_question: bool, language: str | None) -> list[Sentence]:
    """Punctuate as one sentence the pieces into which a length limit has cut it."""
    whole = sentence_of([word for piece in pieces for word in piece.words])
    words = iter(punctuated(whole, is_question, language).words)
    return [sentence_of(list(islice(words, len(piece.words)))) for piece in pieces]


def _script(text: str, language: str | None) -> str:
    """The script of most of the words. Each Chinese or Japanese character counts as a word."""
    if (own := _OWN_SCRIPTS.get(language or "")) and re.search(own[1], text):
        return own[0]
    votes: Counter[str] = Counter()
    for run in re.findall(rf"[{HAN}{KANA}]|[^\W\d_{HAN}{KANA}]+", text):
        votes[unicodedata.name(run[0], "").partition(" ")[0]] += 1
    return max(votes, key=lambda script: (votes[script], script in _MARKS), default="")


def _capitalised(word: str, language: str | None) -> str:
    """Raise the first letter. A word with a capital anywhere, such as "iPhone", is spelled as meant.

    So are a web address and a label such as "<unk>".
    """
    first = re.search(r"ij|\w" if language == "nl" else r"\w", word)
    if not first or not word.islower() or _VERBATIM.search(word):
        return word
    capital = _CAPITALS.get((first[0], language or ""), first[0].title())
    return word[: first.start()] + capital + word[first.end() :]
