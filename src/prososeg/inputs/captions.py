"""Captions that time each word: YouTube's json3 and WebVTT, and subtitles with a word a cue."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import batched, chain, compress, groupby, pairwise

from prososeg.inputs.fields import Record, seconds
from prososeg.inputs.reading import ToolWords
from prososeg.transcript.pieces import RawWord, join_pieces, marks_word_starts
from prososeg.transcript.text import join_words

_TIME = r"(?:\d+:)?\d\d:\d\d[.,]\d+"
# A cue's times, with the identifier that may stand above them.
_CUE = re.compile(rf"(?:(?<=\n\n)(?!.*-->).+\n)?^[ \t]*({_TIME})[ \t]*-->[ \t]*({_TIME}).*", re.MULTILINE)
# A cue's number needs no empty line above it, unless it could be the text of the cue before.
_CUE_NUMBER = re.compile(rf"^(?!.*-->)(.*\n)[ \t]*\d+[ \t]*(?=\n[ \t]*{_TIME}[ \t]*-->)", re.MULTILINE)
_LINE_END = re.compile(r"\r+\n|\r")
_WORD_TIME = re.compile(rf"<({_TIME})>")
_TAG = re.compile(  # with ruby readings, and SubStation's codes such as {\an8}; but "<25 or >30" is text
    rf"<rt>[^<>]*|</?[a-z][\w.-]*>|<(?:v|lang|font|span)[ .][^<>]*>|<\w+ [\w-]+=[^<>]*>"
    rf"|<{_TIME}>|\{{\\[^{{}}]*\}}",
    re.IGNORECASE,
)
_BREAK = re.compile("<br ?/?>", re.IGNORECASE)
_VOICE = re.compile(r"<v(?:\.\S+)? ([^<>]+)>")
_WHISPERX_VOICE = re.compile(r"(?<=\n)\[(SPEAKER_\d+)\]: ")
_HIGHLIGHTS = tuple(  # each with any sign that a word starts here
    re.compile(rf"([\s>\u200e\u200f]?)<{tag}(?: [^<>]*)?>([^<]*)</{tag}>") for tag in ("u", "font", "b")
)
_TIMED_GAP = re.compile(rf"<{_TIME}> <{_TIME}>")
_NOTE = re.compile(r"\n\n(?:NOTE|STYLE)\b.*", re.DOTALL)
_SOUND = re.compile(r"(?:\[[^\[\]_]*\]|[♪♫\s])+")  # "[ __ ]" is a word that YouTube would not print
_LANGUAGE = re.compile(r"^Language: *(\S+)", re.MULTILINE)
_NEW_SPEAKER = ">>"
_NAMED = re.compile(r"(?:- ?)?[^\W\da-z][^\s:：]*(?: [^\s:：]+){0,2}(?:: |:$|：)")  # "ANN: Hello"
_BEFORE_COLON = re.compile(r"[^\s:：]+(?: [^\s:：]+){0,3}(?=: |:$|：)")
_MOSTLY = 0.6
_ROLLING = 0.05  # seconds; a cue this short only moves a line up


def is_captions(text: str) -> bool:
    """Whether `text` starts as WebVTT or SubRip does."""
    return text.lstrip().startswith("WEBVTT") or _CUE.search(text[:200]) is not None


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
    return _timed_words(text, *_header_and_cues(text))


def _timed_words(text: str, header: str, cues: list[tuple[str, str, str]]) -> ToolWords:
    if _WORD_TIME.search(text):
        words, pieces = list(_rolling(cues, has_ends=bool(_TIMED_GAP.search(text)))), True
    else:
        if highlight := _highlight_of([body for _, _, body in cues]):
            words = _highlighted_words(cues, highlight)
        else:
            words = [_item(body.lstrip("\n"), start, end, body) for start, end, body in cues]
        pieces = marks_word_starts(words)
    language = _LANGUAGE.search(header)
    return ToolWords(_spoken(words, pieces), language=language[1] if language else None, pieces=pieces)


def _item(markup: str, start: str | None, end: str | None, body: str) -> RawWord:
    return RawWord(" " * markup[:1].isspace() + _shown(markup), seconds(start), seconds(end), _voice(body))


def running_text(text: str) -> str:
    """What the cues say, once, with a new line only where a speaker's name may start one."""
    header, timed_cues = _header_and_cues(text)
    bodies = [body for *_, body in timed_cues]
    shown, timed = list(map(_shown, bodies)), _timed_words(text, header, timed_cues)
    stays_highlighted = _highlight_of(bodies) and any(a == b for a, b in pairwise(shown))
    if _WORD_TIME.search(text) or stays_highlighted or (timed.pieces and " " not in "".join(shown)):
        return join_words(word.text for word in join_pieces(timed.words, pieces=timed.pieces))
    cues = [
        _spoken_lines(body) for body, whole in zip(bodies, shown, strict=True) if not _SOUND.fullmatch(whole)
    ]
    repeats = [
        max(count for count in range(len(lines) + 1) if not count or lines[:count] == before[-count:])
        for before, lines in pairwise([[], *cues])
    ]
    if sum(map(bool, repeats)) > len(cues) / 2:  # the lines roll up
        cues = [lines[count:] for lines, count in zip(cues, repeats, strict=True)]
    return "\n".join(map(join_words, _by_names(list(chain.from_iterable(cues)))))


def _by_names(lines: list[str]) -> list[list[str]]:
    """Group lines from each possible name on. One that recurs gets a stamp, as its cue had."""
    names = [found[0] if (found := _BEFORE_COLON.match(line)) else None for line in lines]
    counts = Counter(filter(None, names))
    passages: list[list[str]] = [[]]
    for line, name in zip(lines, names, strict=True):
        if name and counts[name] > 1:
            passages.append(["[0:00] " + line])
        elif _NAMED.match(line):
            passages.append([line])
        else:
            passages[-1].append(line)
    return passages


def _spoken_lines(body: str) -> list[str]:
    lines = (_shown(line).replace(_NEW_SPEAKER, "").strip() for line in body.split("\n"))
    return [line for line in lines if line and not _SOUND.fullmatch(line)]


def _header_and_cues(text: str) -> tuple[str, list[tuple[str, str, str]]]:
    """Each cue is its start, its end and its body."""
    text = _CUE_NUMBER.sub(r"\1", _WHISPERX_VOICE.sub(r"<v \1>", _BREAK.sub(" ", _LINE_END.sub("\n", text))))
    header, *parts = _CUE.split(text)
    return header, [(start, end, _NOTE.sub("", body)) for start, end, body in batched(parts, 3, strict=True)]


def _highlighted(body: str, highlight: re.Pattern[str]) -> list[str]:
    return [" " * len(gap) + text for gap, text in highlight.findall(body)]


def _highlighted_words(cues: list[tuple[str, str, str]], highlight: re.Pattern[str]) -> list[RawWord]:
    """With any that the highlight skips, as WhisperX's does numerals, unless the text scrolls or grows."""
    screens = [
        list(_screen_words(shown, list(own), highlight))
        for shown, own in groupby(cues, lambda cue: _shown(cue[2]))
    ]
    marked = [[word for word in words if word.end is not None] for words in screens]
    kept, whole = (
        sum(len(word.text) for word in chain(*side)) for side in (marked, compress(screens, marked))
    )
    return list(chain(*(screens if kept > _MOSTLY * whole else marked)))


def _screen_words(
    shown: str, cues: list[tuple[str, str, str]], highlight: re.Pattern[str]
) -> Iterator[RawWord]:
    """The words of one text, over which the highlight moves from cue to cue."""
    rest = " " + shown

    def skipped(text: str) -> list[RawWord]:
        items = [] if _SOUND.fullmatch(text) else re.findall(r" ?\S+", text)
        return [RawWord(item, speaker=_voice(cues[0][2])) for item in items]

    for start, end, body in cues:
        for markup in _highlighted(body, highlight):
            if (text := _shown(markup)) and text in rest:
                before, _, rest = rest.partition(text)
                yield from skipped(before)
            yield _item(markup, start, end, body)
    yield from skipped(rest)


def _highlight_of(bodies: list[str]) -> re.Pattern[str] | None:
    """The tag that marks the word being said. Unlike emphasis, it moves while the text stays on screen."""
    for tag in _HIGHLIGHTS:
        marked = [_shown("".join(_highlighted(body, tag))) for body in bodies]
        if sum(map(bool, marked)) > len(bodies) / 4:
            cues = list(zip(marked, map(_shown, bodies), strict=True))
            moves = [
                any(word != other and word in shown for other, shown in cues[max(number - 1, 0) : number + 2])
                for number, (word, whole) in enumerate(cues)
                if word and word != whole
            ]
            if 2 * sum(moves) >= len(moves) > 0:
                return tag
    return None


def _rolling(cues: list[tuple[str, str, str]], has_ends: bool) -> Iterator[RawWord]:
    """Each cue may repeat the line before it above its own, whose first word starts with the cue.

    With `has_ends`, gaps are timed too, as by stable-ts, so each word lasts until the next time.
    """
    last = None
    for start, end, body in cues:
        lines = body.removeprefix("\n").split("\n")
        is_rolled = any(lines[1:]) or (seconds(end) or 0) - (seconds(start) or 0) < _ROLLING
        if is_rolled and _shown(lines[0]) == last and not _WORD_TIME.search(lines[0]):
            del lines[0]
        parts = [start, *_WORD_TIME.split(" ".join(lines)), end]
        gap = " "
        for time, item, until in zip(parts[:-1:2], parts[1::2], parts[2::2], strict=True):
            spaced = gap + _TAG.sub("", item).replace("&nbsp;", " ")
            yield _item(spaced, time, until if has_ends else None, body)
            gap = " " * spaced[-1:].isspace()
        last = next((shown for line in reversed(lines) if (shown := _shown(line))), last)


def _shown(markup: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", markup)).split())


def _voice(body: str) -> str | None:
    return voice[1] if (voice := _VOICE.search(body)) else None


def _spoken(items: list[RawWord], pieces: bool = False) -> list[RawWord]:
    """Drop sound labels. ">>" says that the speaker changes but not to whom, so two labels alternate."""
    words: list[RawWord] = []
    sides: list[str] = []
    changes = 0
    for item in items:
        changes += _NEW_SPEAKER in item.text and bool(words)
        text = item.text.replace(_NEW_SPEAKER, "").strip()
        if text and not _SOUND.fullmatch(text):
            words.append(item._replace(text=" " * (pieces and not item.text.startswith(text)) + text))
            sides.append(str(changes % 2 + 1))
    return (
        [w._replace(speaker=w.speaker or side) for w, side in zip(words, sides, strict=True)]
        if changes
        else words
    )
