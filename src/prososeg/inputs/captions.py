"""Captions that time each word: YouTube's json3 and WebVTT, and subtitles with a word a cue."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

from prososeg.inputs.fields import Record, seconds
from prososeg.inputs.highlights import highlight_of, highlighted_words, screen_text
from prososeg.inputs.markup import (
    BEFORE_COLON,
    SOUND,
    TIME,
    Cue,
    header_and_cues,
    shown_text,
    voice_of,
    without_tags,
)
from prososeg.inputs.reading import ToolWords
from prososeg.transcript.pieces import WORD_START, RawWord, join_pieces, marks_word_starts
from prososeg.transcript.text import has_unspaced, join_words, split_words

_WORD_TIME = re.compile(rf"<({TIME})>")
_TIMED_GAP = re.compile(rf"<{TIME}> <{TIME}>")
_LANGUAGE = re.compile(r"^Language: *(\S+)", re.MULTILINE)
_NEW_SPEAKER = ">>"
_NAMED = re.compile(r"(?:- ?)?[^\W\da-z][^\s:：]*(?: [^\s:：]+){0,2}(?:: |:$|：)")  # "ANN: Hello"
_ROLLING = 0.05  # seconds; a cue this short only moves a line up


def read_json3(document: Record) -> ToolWords:
    """Events of words with start times only; an event's duration is how long it stays on screen."""
    words = [
        RawWord(part["utf8"], seconds(event.get("tstartms", 0) + part.get("toffsetms", 0), 1000))
        for event in document["events"]
        for part in event.get("segs") or ()
    ]
    return ToolWords(_spoken(words))


def read_captions(text: str) -> ToolWords:
    """Times inside cues, highlighted words, or else each cue as one item."""
    return _timed_words(text, *header_and_cues(text))


def _timed_words(text: str, header: str, cues: list[Cue]) -> ToolWords:
    if _WORD_TIME.search(text):
        words = list(_rolling(cues, has_ends=bool(_TIMED_GAP.search(text))))
        pieces = any(" " in shown_text(body) for _, _, body in cues)
    elif highlight := highlight_of([body for *_, body in cues]):
        words, pieces = highlighted_words(cues, highlight), True
    else:
        words = [_cue_item(*cue) for cue in cues]
        words, pieces = (list(_additions(words)), True) if _grows(cues) else (words, marks_word_starts(words))
    language = _LANGUAGE.search(header)
    return ToolWords(_spoken(words, pieces), language=language[1] if language else None, pieces=pieces)


def _grows(cues: list[Cue]) -> bool:
    """Whether most cues of several words show the one before and more."""
    shown = [text for *_, body in cues if (text := shown_text(body))]
    longer = [(before, text) for before, text in pairwise(["", *shown]) if len(split_words(text)) > 1]
    grown = sum(before not in ("", text) and text.startswith(before) for before, text in longer)
    return grown > max(len(longer) / 2, 1)


def _additions(items: list[RawWord]) -> Iterator[RawWord]:
    """What each cue adds to the one before: words, or the rest of a word, as in "well" and "-known,"."""
    pairs = list(pairwise([RawWord(""), *(item for item in items if item.text.strip())]))
    lengthened = [(last.text, item.text) for last, item in pairs if last.text and _adds_letters(last, item)]
    is_by_letter = sum(len(text) == len(before) + 1 for before, text in lengthened) > len(pairs) / 4
    # A cue of several words leaves no doubt, though one revised word shows no habit.
    is_by_token = sum(" " in before.strip() for before, _ in lengthened) > max(1, len(pairs) / 50)
    for last, item in pairs:
        shown, text = last.text.strip(), item.text.strip()
        rest = text.removeprefix(shown)
        # A lone word may be said again, or be how the next one starts.
        is_next = not is_by_letter and (not rest or (not is_by_token and _adds_letters(last, item)))
        if rest == text or (is_next and len(split_words(shown)) == 1):
            rest = _unrolled(shown, text)
        ending, space, more = rest.partition(" ")
        yield from (item._replace(text=part) for part in (ending, space + more) if part)


def _adds_letters(last: RawWord, item: RawWord) -> bool:
    rest = item.text.removeprefix(last.text)
    return rest != item.text and rest[:1].isalpha() and not has_unspaced(rest)


def _unrolled(shown: str, text: str) -> str:
    """A cue's text after a space, or what follows the line that has rolled up in it."""
    words, rest = split_words(text), " " + text
    rolled = words[: _overlap(split_words(shown), words)]
    # In a script without spaces, a new line may start by chance as the last one ended.
    is_chance = len(rolled) < 3 and has_unspaced(text) and not text.startswith("".join(rolled) + " ")
    for word in rolled if len(words) > 1 and not is_chance else ():
        rest = rest.partition(word)[2]
    return rest


def _overlap(before: list[str], after: list[str]) -> int:
    """How many words or lines at the start of a cue repeat the end of the one before."""
    return max(count for count in range(len(after) + 1) if not count or after[:count] == before[-count:])


def _cue_item(start: str, end: str, body: str) -> RawWord:
    text = " " * body.lstrip("\n")[:1].isspace() + shown_text(body)
    return RawWord(text, seconds(start), seconds(end), voice_of(body))


def running_text(text: str) -> str:
    """What the cues say, once, with a new line only where a speaker's name may start one."""
    header, timed_cues = header_and_cues(text)
    bodies, grows = [body for *_, body in timed_cues], _grows(timed_cues)
    shown, timed = list(map(shown_text, bodies)), _timed_words(text, header, timed_cues)
    stays_highlighted = highlight_of(bodies) and any(a == b for a, b in pairwise(map(screen_text, shown)))
    is_by_piece = timed.pieces and not any(" " in word.text.strip() for word in timed.words)
    if grows or _WORD_TIME.search(text) or stays_highlighted or is_by_piece:
        words = [word.text for word in join_pieces(timed.words, pieces=timed.pieces)]
        return "\n".join(map(join_words, _by_names(words, len(words)) if grows else [words]))
    cues = [
        _spoken_lines(body) for body, whole in zip(bodies, shown, strict=True) if not SOUND.fullmatch(whole)
    ]
    repeats = [_overlap(before, lines) for before, lines in pairwise([[], *cues])]
    if sum(map(bool, repeats)) > len(cues) / 2:  # the lines roll up
        cues = [lines[count:] for lines, count in zip(cues, repeats, strict=True)]
    return "\n".join(map(join_words, _by_names(list(chain.from_iterable(cues)), len(cues))))


def _by_names(lines: list[str], cue_count: int) -> list[list[str]]:
    """Group lines from each possible name on. One on most cues gets a stamp, as its cue had."""
    names = [found[0] if (found := BEFORE_COLON.match(line)) else None for line in lines]
    counts = Counter(filter(None, names))
    passages: list[list[str]] = [[]]
    for line, name in zip(lines, names, strict=True):
        if name and counts[name] > 1:
            passages.append(["[0:00] " * (2 * counts[name] > cue_count) + line])
        elif _NAMED.match(line):
            passages.append([line])
        else:
            passages[-1].append(line)
    return passages


def _spoken_lines(body: str) -> list[str]:
    lines = (shown_text(line).replace(_NEW_SPEAKER, "").strip() for line in body.split("\n"))
    return [line for line in lines if line and not SOUND.fullmatch(line)]


def _rolling(cues: list[Cue], has_ends: bool) -> Iterator[RawWord]:
    """Each cue may repeat the line before it above its own, whose first word starts with the cue.

    With `has_ends`, gaps are timed too, as by stable-ts, so each word lasts until the next time.
    """
    last = None
    for start, end, body in cues:
        lines = body.removeprefix("\n").split("\n")
        is_rolled = any(lines[1:]) or (seconds(end) or 0) - (seconds(start) or 0) < _ROLLING
        if is_rolled and shown_text(lines[0]) == last and not _WORD_TIME.search(lines[0]):
            del lines[0]
        parts = [start, *_WORD_TIME.split(" ".join(lines)), end]
        gap = " "
        for time, item, until in zip(parts[:-1:2], parts[1::2], parts[2::2], strict=True):
            text = without_tags(item)
            spaced = (" " if text[:1].isspace() else gap) + " ".join(text.split())
            yield RawWord(spaced, seconds(time), seconds(until) if has_ends else None, voice_of(body))
            # A timed gap is a space whether or not the text has one.
            gap = WORD_START if has_ends and text.isspace() else " " * text[-1:].isspace()
        last = next((shown for line in reversed(lines) if (shown := shown_text(line))), last)


def _spoken(items: list[RawWord], pieces: bool = False) -> list[RawWord]:
    """Drop sound labels. ">>" says that the speaker changes but not to whom, so two labels alternate."""
    words: list[RawWord] = []
    sides: list[str] = []
    changes = 0
    for item in items:
        changes += _NEW_SPEAKER in item.text and bool(words)
        text = item.text.replace(_NEW_SPEAKER, "").strip()
        if text and not SOUND.fullmatch(text):
            words.append(item._replace(text=" " * (pieces and not item.text.startswith(text)) + text))
            sides.append(str(changes % 2 + 1))
    return (
        [w._replace(speaker=w.speaker or side) for w, side in zip(words, sides, strict=True)]
        if changes
        else words
    )
