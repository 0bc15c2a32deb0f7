"""Speakers' names and time stamps in a user's text, which nobody says."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from prososeg.transcript.align import align, flatten

_CLOCK = r"\d{1,3}(?::\d\d){1,2}(?:[.,]\d+)?"
_STAMP = rf"[\[(]?{_CLOCK}[\])]?"
_NAME = r"\[?(?P<name>[^\W\d_][^\s:：,;?!\[\]()]{0,20}(?: [^\s:：,;?!\[\]()]{1,20}){0,3}?)\]?"
_LABEL = re.compile(
    rf"""^[ \t]*(?:{_STAMP}[ \t]+)?{_NAME.replace(" ", "[ ]")}
           (?:[ \t]+{_STAMP}[ \t]*(?::|$) | [ ]?(?::(?!\d)|：)(?:[ \t]*\[{_CLOCK}\])?)
       | ^[ \t]*{_STAMP}:?[ \t]*$
       | \[{_CLOCK}\]""",
    re.MULTILINE | re.VERBOSE,
)


class Passage(NamedTuple):
    speaker: str | None
    text: str


def passages_of(text: str, heard: Sequence[str]) -> list[Passage]:
    """The text between its labels, such as "Ann:", "Ann  0:11" and "[00:01:23]".

    What only looks like a label stays in the text: it was heard or misheard, or no name recurs.
    """
    text = "\n".join(text.splitlines())
    labels = _unspoken(text, list(_LABEL.finditer(text)), flatten(heard)[0])
    has_names = len({label["name"] for label in labels} - {None}) > 1  # one says nothing of where a turn ends
    passages, speaker, start = [], None, 0
    for label in labels:
        passages.append(Passage(speaker, text[start : label.start()]))
        speaker, start = (label["name"] or speaker) if has_names else None, label.end()
    return [*passages, Passage(speaker, text[start:])]


def _unspoken(text: str, labels: list[re.Match[str]], heard: list[str]) -> list[re.Match[str]]:
    if len(labels) < 2:
        return []
    edges = [0, *(edge for label in labels for edge in label.span()), len(text)]
    tokens, ends = flatten([text[start:stop] for start, stop in pairwise(edges)])
    places = dict(zip(labels, map(range, ends[::2], ends[1::2], strict=False), strict=True))
    edits = align(tokens, heard)
    matched = {place for run in edits.as_matching_blocks() for place in range(run.b, run.b + run.size)}
    written = Counter(label["name"] for label in labels)
    said = Counter(label["name"] for label in labels if matched.issuperset(places[label]))
    names = {
        name
        for name, count in written.items()
        if said[name] < count / 2 and (count > 1 or not (name or "")[:1].islower())
    }
    unspoken = [label for label in labels if label["name"] in names]
    # A name that was said but misheard leaves as many edits when it is taken out.
    dropped = {place for label in unspoken for place in places[label]}
    rest = [token for place, token in enumerate(tokens) if place not in dropped]
    spared = len(edits.as_editops()) - len(align(rest, heard).as_editops())
    return unspoken if spared > len(dropped) / 3 and any(written[name] > 1 for name in names) else []
