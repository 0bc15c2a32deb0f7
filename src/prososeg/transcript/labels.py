"""Speakers' names and time stamps in a user's text, which nobody says."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from prososeg.transcript.align import align, flatten, tokens_of
from prososeg.transcript.text import space_between

_GAP = "[ \t\xa0\u202f]"
_HOUR = "(?:0?[1-9]|1[0-2])"
_HALF_OF_DAY = rf"(?:[AP]M\b|[ap]m(?=[:\])]|{_GAP}*$))"  # not the "am" of "am I late"
_TIME = rf"(?>{_HOUR}(?::\d\d){{1,2}}{_GAP}{_HALF_OF_DAY}|\d{{1,3}}(?:[:;]\d\d){{1,3}}+(?:[.,]\d+)?)"
_CLOCK = rf"{_TIME}(?:[ ]?(?:-->|[-–,])[ ]?{_TIME})?+"
_BRACKETED = rf"[\[(]{_CLOCK}[\])]"
_STAMP = rf"(?:{_BRACKETED}|{_CLOCK})"
_PART = r"[^\s:：,;?!*\[\]()]{1,20}"
_NAME = rf"\[?(?P<name>(?=[^\W\d_]){_PART}(?:,?[ ]{_PART}){{0,3}}?)\]?(?:[ ]\([^\d()\n]{{1,30}}\))?\**"
_NOT_AFTER_STOP = r"(?:(?<![.…。])|(?<=\b[A-Z]\.)|(?<=\b[JS]r\.))"
_TIMECODE = r"(?:[:;]\d\d){3}"  # with frames; a video editor puts the speaker's name alone below it
_NAMED = rf"""^(?P<below>(?<={_TIMECODE}\n))? {_GAP}* (?:{_STAMP}{_GAP}+)? [>*-]*{_GAP}? {_NAME}
    (?: {_NOT_AFTER_STOP} {_GAP}+ (?:{_BRACKETED}(?![.,;?!]):? | {_CLOCK}{_GAP}*(?::(?!\d)|$|\t))
      | {_GAP}? (?::(?!\d)|：) \** (?:{_GAP}*{_BRACKETED})?
      | (?(below) {_NOT_AFTER_STOP} (?=\n\S) | (?!)) )"""
_TIME_OF_DAY = rf"{_HOUR}:\d\d{_GAP}(?:[ap]\.?m|[AP]\.?M)\b"
_UNNAMED = rf"""^{_GAP}* (?!{_TIME_OF_DAY}(?!{_GAP}*$)) {_STAMP} (?: :?{_GAP}*$\n? | {_GAP}+ )
    | {_GAP}* \[{_CLOCK}\] (?!\w) | \[{_CLOCK}\]"""
_LABEL = re.compile(f"{_NAMED} | {_UNNAMED}", re.MULTILINE | re.VERBOSE)
_NO_NAME = "(?!)(?P<below>)(?P<name>)"  # never matches, but gives a stamp the groups of any label
_STAMP_ALONE = re.compile(f"{_NO_NAME} | {_UNNAMED}", _LABEL.flags)
_NEVER_SAID = re.compile(rf"\[|-->|{_TIMECODE}")
_FILLERS = {"um", "uh", "er", "erm", "mm", "hmm"}
_LEAST_SERIES = 3

Label = re.Match[str]


class Passage(NamedTuple):
    speaker: str | None
    text: str


def passages_of(text: str, heard: Sequence[str]) -> list[Passage]:
    """The text between its labels, such as "Ann:", "Ann  0:11" and "[00:01:23]".

    What only looks like a label stays in the text: something was heard in its place, or it is a
    heading, or the only name and has no time stamp.
    """
    text = "\n".join(text.splitlines())
    labels = _labels_in(text, heard)
    first, *parts = _around(text, labels)
    turns: list[tuple[str | None, list[str]]] = [(None, [first])]
    for label, before, part in zip(labels, [first, *parts], parts, strict=False):
        if label["name"]:
            turns.append((label["name"], []))
        elif before and before[-1] != "\n" and part[:1].isalnum() and space_between(before, part):
            turns[-1][1].append(" ")
        turns[-1][1].append(part)
    return [Passage(speaker, "".join(own)) for speaker, own in turns]


def _labels_in(text: str, heard: Sequence[str]) -> list[Label]:
    found = list(_LABEL.finditer(text))
    labels = _unspoken(found, text, heard)
    # A stamp still counts where the name beside it turns out to be speech, as in "[00:05] He said: go".
    spoken = {label for label in found if label["name"]} - set(labels)
    if stamps := {stamp for label in spoken for stamp in _STAMP_ALONE.finditer(text, *label.span())}:
        return _unspoken(sorted(set(found) - spoken | stamps, key=re.Match.start), text, heard)
    return labels


def _around(text: str, labels: list[Label]) -> list[str]:
    edges = [0, *(edge for label in labels for edge in label.span()), len(text)]
    return [text[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True)]


def _unspoken(labels: list[Label], text: str, heard: Sequence[str]) -> list[Label]:
    if len(labels) < 2:
        return []
    parts = _around(text, labels)
    (tokens, ends), sounds = flatten(parts), flatten(heard)[0]
    spare = dict(zip(labels, _spare_tokens(tokens, ends[:-1], sounds), strict=True))
    written = Counter(label["name"] for label in labels)
    said = Counter(
        label["name"] for label in labels if 2 * spare[label] > len(tokens_of(label["name"] or ""))
    )
    recurring = {name for name, count in written.items() if count > 1 and said[name] < count / 2}
    speech, lines = (f" {' '.join(side)} " for side in (sounds, tokens))
    clock = _running_clock([label for label in labels if label["name"] is None], None in recurring)
    vocabulary = set(sounds)
    unspoken: list[Label] = []
    for label, following in zip(labels, parts[1:], strict=True):
        if (name := label["name"]) is None:
            numbers = _numbers(label)  # "6:00" may be heard as "six" or "600"
            as_one = "".join(numbers) in vocabulary
            least_said = 1 if as_one else sum(int(n) > 0 for n in numbers) or 1
            is_unsaid = spare[label] < least_said or (int(numbers[0]) == 0 and None in recurring)
            is_unsaid |= label in clock and not as_one
            is_unspoken = bool(_NEVER_SAID.search(label[0])) or (written[None] > 1 and is_unsaid)
        elif written[name] > 1:
            is_unspoken = name in recurring
        else:  # someone who speaks once, unlike a heading such as "Date:", comes among the others
            is_among = bool(unspoken or (recurring - {None} and re.search(_CLOCK, label[0])))
            in_a_row = " ".join(["", *tokens_of(name), *tokens_of(following)[:1], ""])
            is_said = spare[label] > 0 or speech.count(in_a_row) > lines.count(in_a_row)
            is_unspoken = is_among and _opens_a_turn(label, following) and not is_said
        if is_unspoken:
            unspoken.append(label)
    if len({label["name"] for label in unspoken} - {None}) > 1:
        return unspoken
    # A lone name may be "Note:".
    return [label for label in unspoken if re.search(_CLOCK, label[0]) or label["below"] is not None]


def _numbers(stamp: Label) -> list[str]:
    return re.findall(r"\d+", stamp[0])


def _running_clock(stamps: list[Label], is_mostly_unsaid: bool) -> set[Label]:
    """Stamps that are set alike and never go back. A recogniser's stray word beside one does not say it."""
    alone = [stamp for stamp in stamps if stamp[0].endswith("\n")]
    series = alone if 2 * len(alone) > len(stamps) else stamps
    times = [(len(numbers), *map(int, numbers)) for numbers in map(_numbers, series)]
    if len(times) < _LEAST_SERIES or times != sorted(times):
        return set()
    return set(series) if is_mostly_unsaid or not any(times[0][1:]) else set()


def _opens_a_turn(label: Label, following: str) -> bool:
    """Whether a label looks like a name, unlike "Step one:" or a word before a stamp in mid-line."""
    is_set_off = re.search(r"[:：](?!\d)", label[0]) is not None or following.startswith("\n")
    is_small = label["name"][0].islower() or label["name"].split()[-1].islower()
    return is_set_off and not is_small and bool(following.strip())


def _spare_tokens(tokens: list[str], joints: Sequence[int], sounds: list[str]) -> list[int]:
    """At each joint of the text, by how many tokens the speech is the longer between the nearest matches."""
    spare: dict[int, int] = {}
    written = spoken = 0
    omitted = _FILLERS - set(tokens)  # by a tidy transcript
    for run in align(tokens, [sound for sound in sounds if sound not in omitted]).as_matching_blocks():
        spare |= dict.fromkeys(range(written, run.b + 1), max(run.a - spoken - (run.b - written), 0))
        written, spoken = run.b + run.size, run.a + run.size
    return [spare.get(joint, 0) for joint in joints]
