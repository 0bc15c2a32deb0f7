"""Captions in which a highlight moves from word to word."""

import re
from collections.abc import Iterator
from itertools import chain, groupby, pairwise

from prososeg.inputs.fields import seconds
from prososeg.inputs.markup import BEFORE_COLON, SOUND, Cue, shown_text, voice_of
from prososeg.transcript.pieces import RawWord, is_only_marks
from prososeg.transcript.text import has_unspaced

_HIGHLIGHTS = tuple(re.compile(rf"<{tag}(?: [^<>]*)?>([^<]*)</{tag}>") for tag in ("u", "font", "b"))
_EDGE = "\0"
"""Stands on each side of a highlighted word, once the tags are gone."""
_TRIMMED = re.compile(r"\S(?:.*\S)?", re.DOTALL)
_LETTER_SPACE = re.compile(r"(?<=\S) (?=\S)(?![^<>]*>)")
_DIRECTION_MARKS = re.compile(r"(?<!\w)[\u200e\u200f]|[\u200e\u200f](?!\w)")  # beside a word, not in it


def highlight_of(bodies: list[str]) -> re.Pattern[str] | None:
    """The tag that marks the word being said. Unlike emphasis, it moves while the text stays on screen."""
    for tag in _HIGHLIGHTS:
        marked = [shown_text(" ".join(tag.findall(body))) for body in bodies]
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
    cues = [(start, end, _with_edges(body, highlight)) for start, end, body in _without_letter_spacing(cues)]
    screens = list(_screens(cues))
    names = _names(screens)
    words = [_screen_words(screen, names) for screen in screens]
    return list(chain(*(map(_timed, words) if _is_moving(words) else words)))


def screen_text(body: str) -> str:
    """What stays the same while the highlight moves."""
    return shown_text(body).replace(" ", "").replace(_EDGE, "")


def _without_letter_spacing(cues: list[Cue]) -> list[Cue]:
    """WhisperX puts a space between all the characters of highlighted Chinese or Japanese."""
    lit = [body for *_, body in cues if "<u>" in body]
    spaced = {body for body in lit if max(map(len, shown_text(body).split()), default=0) == 1}
    return (
        [(start, end, _LETTER_SPACE.sub("", body) if body in spaced else body) for start, end, body in cues]
        if any(map(has_unspaced, spaced))
        else cues
    )


def _with_edges(body: str, highlight: re.Pattern[str]) -> str:
    plain = _DIRECTION_MARKS.sub("", body)
    return highlight.sub(lambda found: _TRIMMED.sub(rf"{_EDGE}\g<0>{_EDGE}", found[1]), plain)


def _names(screens: list[list[Cue]]) -> set[str]:
    """What stands with a colon before a screen's first highlight, unless that has just passed it."""
    lit = [[shown_text(body).split(_EDGE) for *_, body in screen if _EDGE in body] for screen in screens]
    passing = (word for cues in lit if len(cues) == 1 for word in cues[0][1::2])
    said = {word[:-1] for word in passing if word.endswith((":", "："))}
    found = {name[0] for cues in lit if cues and (name := BEFORE_COLON.match(cues[0][0]))}
    return {name for name in found if any(map(str.isalpha, name)) and name.split()[-1] not in said}


def _screens(cues: list[Cue]) -> Iterator[list[Cue]]:
    """The runs of cues in which the highlight passes once over one text."""
    for _, run in groupby(cues, lambda cue: screen_text(cue[2])):
        screen: list[Cue] = []
        lit: list[str] = []
        for start, end, body in run:
            is_answer = lit and _EDGE in body and voice_of(body) != voice_of(lit[0])
            if is_answer or (len(lit) > 1 and body.strip() == lit[0]):
                yield screen
                screen, lit = [], []
            screen.append((start, end, body))
            lit += [body.strip()] * (_EDGE in body)
        yield screen


def _screen_words(cues: list[Cue], names: set[str]) -> list[RawWord]:
    """The words of one screen. A line that the highlight never reaches is a translation."""
    reached = {screen_text(line) for *_, body in cues for line in body.split("\n") if _EDGE in line}
    words: list[RawWord] = []
    done, speaker, is_forward = "", None, True
    for start, end, body in [cue for cue in cues if _EDGE in cue[2]] or cues[:1]:
        speaker, text = _speaker_and_text(body, reached, names)
        parts = text.split(_EDGE)
        for place in range(1, len(parts), 2):
            before, lit = "".join(parts[:place]), parts[place]
            is_held = done == before + lit and len(words) > 1
            if is_held or (place + 2 < len(parts) and done.startswith(before + lit)):
                continue  # earlier words stay lit, one by one or as a whole
            if len(before) < len(done) < len(before + lit) and (before + lit).startswith(done):
                fresh = (before + lit).removeprefix(done).lstrip()
                before, lit = (before + lit).removesuffix(fresh), fresh
            is_forward &= before.startswith(done)
            timed = RawWord(" " * before.endswith(" ") + lit, seconds(start), seconds(end))
            words += [*_untimed(before.removeprefix(done)), timed]
            done = before + lit
    words += _untimed("".join(parts).removeprefix(done))
    return [word._replace(speaker=speaker) for word in (words if is_forward else _timed(words))]


def _speaker_and_text(body: str, reached: set[str], names: set[str]) -> tuple[str | None, str]:
    lines = [shown_text(line) for line in body.split("\n")]
    name = BEFORE_COLON.match(" ".join(filter(None, lines)).partition(_EDGE)[0])
    said = [
        line
        for line in lines
        if screen_text(line) in reached or not (reached and any(map(str.isalpha, line)))
    ]
    text = " ".join(filter(None, said))
    if name and name[0] in names:
        return name[0].strip("[]"), " " + text.removeprefix(name[0]).lstrip(":： ")
    return voice_of(body), " " + text


def _is_moving(screens: list[list[RawWord]]) -> bool:
    """Whether the words beside the highlight are mostly those that it has on the screens next to theirs."""
    repeats = []
    for earlier, later in pairwise(filter(_timed, screens)):
        for own, other in (later, earlier[::-1]), (earlier[::-1], later):
            unlit = [word.text.strip() for word in own[: own.index(_timed(own)[0])]]
            if unlit := [text for text in unlit if not is_only_marks(text)]:
                lit = _timed(other)[0].text.strip()
                repeats.append(lit in unlit[-1] if has_unspaced(unlit[-1]) else lit == unlit[-1])
    return 2 * sum(repeats) > len(repeats)


def _timed(words: list[RawWord]) -> list[RawWord]:
    return [word for word in words if word.end is not None]


def _untimed(text: str) -> list[RawWord]:
    return [] if SOUND.fullmatch(text) else list(map(RawWord, re.findall(r" ?\S+", text)))
