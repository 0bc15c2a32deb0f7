"""Captions in which a highlight moves from word to word."""

import re
from itertools import chain, compress, groupby

from prososeg.inputs.markup import BEFORE_COLON, SOUND, Cue, cue_item, shown_text, voice_of
from prososeg.transcript.pieces import RawWord
from prososeg.transcript.text import has_unspaced

_HIGHLIGHTS = tuple(  # each with any sign that a word starts here
    re.compile(rf"([\s>\u200e\u200f]?)<{tag}(?: [^<>]*)?>([^<]*)</{tag}>") for tag in ("u", "font", "b")
)
_MOSTLY = 0.8
"""The share of its letters that the highlight reaches, where each text is shown only once."""


def highlight_of(bodies: list[str]) -> re.Pattern[str] | None:
    """The tag that marks the word being said. Unlike emphasis, it moves while the text stays on screen."""
    for tag in _HIGHLIGHTS:
        marked = [shown_text("".join(_highlighted(body, tag))) for body in bodies]
        if sum(map(bool, marked)) > len(bodies) / 4:
            cues = list(zip(marked, map(shown_text, bodies), strict=True))
            moves = [
                any(word != other and word in shown for other, shown in cues[max(number - 1, 0) : number + 2])
                for number, (word, whole) in enumerate(cues)
                if word and word != whole
            ]
            if 2 * sum(moves) >= len(moves) > 0:
                return tag
    return None


def highlighted_words(cues: list[Cue], highlight: re.Pattern[str]) -> list[RawWord]:
    """With any that the highlight skips, as WhisperX's does numerals, unless the text scrolls or grows."""
    cues = [(start, end, _without_letter_spacing(body)) for start, end, body in cues]
    screens = [
        _screen_words(list(own), highlight)
        for _, own in groupby(cues, lambda cue: shown_text(cue[2]).replace(" ", ""))
    ]
    marked = [[word for word in words if word.end is not None] for words in screens]
    kept, whole = (
        sum(character.isalpha() for word in chain(*side) for character in word.text)
        for side in (marked, compress(screens, marked))
    )
    return list(chain(*(screens if kept > _MOSTLY * whole else marked)))


def _highlighted(body: str, highlight: re.Pattern[str]) -> list[str]:
    return [" " * len(gap) + text for gap, text in highlight.findall(body)]


def _without_letter_spacing(body: str) -> str:
    """WhisperX puts a space between all the characters of highlighted Chinese or Japanese."""
    if "<u>" not in body or not has_unspaced(body):
        return body
    items = shown_text(body).split()
    is_spaced = len(items) > 1 and max(map(len, items)) == 1
    return re.sub(r"(?<=\S) (?=\S)(?![^<>]*>)", "", body) if is_spaced else body


def _screen_words(cues: list[Cue], highlight: re.Pattern[str]) -> list[RawWord]:
    """The words of one text, over which the highlight moves. A name or a translation is never reached."""
    bodies = [body for *_, body in cues]
    marked = [cue_item(markup, *cue) for cue in cues for markup in _highlighted(cue[2], highlight)]
    reached = {shown_text(line) for body in bodies for line in body.split("\n") if highlight.search(line)}
    first = next(filter(highlight.search, bodies), bodies[0])
    lines = map(shown_text, first.split("\n"))
    rest = " ".join(line for line in lines if line in reached or not (marked and any(map(str.isalpha, line))))
    speaker, rest = voice_of(first), rest.strip()
    if marked and (name := BEFORE_COLON.match(shown_text(highlight.split(first)[0]))):
        speaker, rest = name[0].strip("[]"), rest.removeprefix(name[0]).lstrip(":： ")
    rest, words = " " + rest, []
    for word in marked:
        if (text := word.text.strip()) not in rest:  # the highlight does not follow the text's order
            words, rest = marked, ""
            break
        before, _, rest = rest.partition(text) if text else ("", "", rest)
        words += [*_untimed(before), word]
    return [word._replace(speaker=speaker) for word in [*words, *_untimed(rest)]]


def _untimed(text: str) -> list[RawWord]:
    return [] if SOUND.fullmatch(text) else list(map(RawWord, re.findall(r" ?\S+", text)))
