"""Praat's TextGrid, long or short, as Praat and the forced aligners write it."""

import bisect
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, groupby, zip_longest
from typing import Any

from prososeg.inputs.reading import ToolWords, UnusableError
from prososeg.inputs.tier_roles import (
    PHONE_TIER,
    SENTENCE_TIER,
    WORD_TIER,
    is_turns,
    named_tiers,
    names_of,
    owner_of,
    tiers_holding,
    word_tiers_in,
)
from prososeg.transcript import Interval, Phone, Tier
from prososeg.transcript.align import flatten
from prososeg.transcript.pieces import RawWord, is_silence, join_pieces, without_silences
from prososeg.transcript.repair import MAX_HOURS
from prososeg.transcript.text import join_words

# As in Praat, only quoted texts and free-standing numbers count, which makes long and short one format.
_VALUE = re.compile(
    r'[^"!0-9.\[-]*+(?:(?:\[[^\]\n]{0,20}+\]|![^\n]*+)[^"!0-9.\[-]*+)*+'  # names, [indices] and comments
    r'("[^"]*+(?:""[^"]*+)*+"|[-.0-9][-+.0-9eE]*+|.|\Z)'
)
_NEARLY_ALL = 0.8


def is_textgrid(text: str) -> bool:
    """Whether `text` starts as a Praat file does."""
    return "ooTextFile" in text[:100] or text.startswith("ooBinaryFile")


def parse_tiers(text: str) -> tuple[Tier, ...]:
    """Every tier with all its entries. Overlaps, which Praat's own editor forbids, are let through."""
    if text.startswith("ooBinaryFile"):
        raise UnusableError('is a binary Praat file; in Praat choose "Save as text file"')
    values = list(filter(None, _VALUE.findall(text)))
    if values[1:2] != ['"TextGrid"']:
        raise UnusableError("is a Praat file but not a TextGrid")
    tiers, at = [], 5
    try:
        for _ in range(int(values[4])):
            kind, name, first, last, size = values[at : at + 5]
            width = {'"IntervalTier"': 3, '"TextTier"': 2}[kind]
            body = values[at + 5 : at + 5 + width * int(size)]
            if len(body) != width * int(size):
                raise ValueError(size)
            quoted = body[width - 1 :: width]
            labels = {value: _label(value) for value in set(quoted)}
            starts, ends = map(float, body[::width]), map(float, body[width - 2 :: width])
            rows = zip(map(labels.__getitem__, quoted), starts, ends, strict=True)
            entries = tuple(map(Interval._make, rows))
            tiers.append(Tier(_label(name), entries, width == 2, (float(first), float(last))))
            at += 5 + len(body)
        if any(value[0] == '"' for value in values[at:]):  # a count was too low, so words would be lost
            raise ValueError(at)
    except (ValueError, LookupError) as error:
        raise UnusableError(
            f"is a TextGrid that is cut short or damaged, near tier {len(tiers) + 1}"
        ) from error
    return tuple(tiers)


def tiers_from_json(tiers: dict[str, Any] | list[dict[str, Any]]) -> tuple[Tier, ...]:
    """The tiers of a TextGrid in JSON, as the Montreal Forced Aligner and praatio write it."""
    named = tiers.items() if isinstance(tiers, dict) else [(tier["name"], tier) for tier in tiers]
    return tuple(
        Tier(
            str(name),
            tuple(Interval(e[-1].strip(), float(e[0]), float(e[-2])) for e in tier["entries"]),
            is_points=any(len(entry) == 2 for entry in tier["entries"]),
        )
        for name, tier in named
    )


def read_tiers(tiers: tuple[Tier, ...], chosen: str | Sequence[str] | None = None) -> ToolWords:
    """Words and phones. Several word tiers are several speakers; `chosen` names the tiers to use."""
    limit = MAX_HOURS * 3600
    for tier in tiers:
        if not all(-limit <= start <= limit and -limit <= end <= limit for _, start, end in tier.entries):
            raise UnusableError(f"has a time past {MAX_HOURS} hours, the limit, in tier {tier.name!r}")
    candidates = [
        replace(tier, entries=tuple(entry for entry in tier.entries if entry.label))
        for tier in tiers
        if not tier.is_points
    ]
    phone_tiers = [tier for tier in candidates if PHONE_TIER.search(tier.name)]
    named = named_tiers(candidates, chosen) if chosen else []
    word_tiers = [tier for tier in named if tier not in phone_tiers] or word_tiers_in(candidates, phone_tiers)
    owners = [owner_of(tier, WORD_TIER) for tier in word_tiers]
    own_phones = [tier for tier in phone_tiers if owner_of(tier, PHONE_TIER) in owners]
    phone_tiers = [tier for tier in named if tier in phone_tiers] or own_phones or phone_tiers[:1]
    words = []
    for number, (tier, owner) in enumerate(zip(word_tiers, owners, strict=True), start=1):
        speaker = None if len(owners) == 1 else owner if owner and owners.count(owner) == 1 else str(number)
        words += without_silences([RawWord(*entry, speaker) for entry in tier.entries])
    turns = next((tier.entries for tier in candidates if is_turns(tier)), ())
    if turns and len(word_tiers) == 1:
        words = _with_speakers(words, turns)
    one_each = {owner_of(tier, PHONE_TIER): tier for tier in reversed(phone_tiers)}
    phones = [Phone(*entry, owner or None) for owner, tier in one_each.items() for entry in tier.entries]
    silences = set(filter(is_silence, {phone.label for phone in phones}))
    return ToolWords(words, [phone for phone in phones if phone.label not in silences], tiers=tiers)


def read_sentence_tier(text: str, heard: Sequence[str] = ()) -> list[str]:
    """The sentences of the "sentences" tier.

    People correct such a tier by moving its boundaries and often leave its labels as they were,
    so where there is a word tier, the boundaries are laid over its words. Under another name,
    such a tier is known by holding the words that were `heard`.
    """
    tiers = [tier for tier in parse_tiers(text) if not tier.is_points]
    found = [tier for tier in tiers if SENTENCE_TIER.fullmatch(tier.name)]
    if not found:
        raise UnusableError(f'has no tier named "sentences" (its tiers: {names_of(tiers)})')
    entries = max(found, key=lambda tier: tier.name.isalpha()).entries  # "sentences-1" is an older one
    labels = [" ".join(entry.label.split()) for entry in entries]
    is_named = any(WORD_TIER.search(tier.name) for tier in tiers)
    chosen = [] if is_named else tiers_holding(heard, [tier for tier in tiers if tier not in found])
    if not any(labels) or not (is_named or chosen):
        return list(filter(None, labels))
    items = join_pieces(read_tiers(tuple(tiers), chosen).words, pieces=False)
    if chosen and len(flatten([item.text for item in items])[0]) < _NEARLY_ALL * len(flatten(labels)[0]):
        return list(filter(None, labels))  # a speaker's tier was not known by its words
    words = sorted((Interval(w.text, w.start or 0, w.end or 0) for w in items), key=lambda word: word.start)
    ends = [
        min(word.end, later.start) if later else word.end for word, later in zip_longest(words, words[1:])
    ]
    edges = [entry.end for entry in entries]
    places = accumulate(
        (bisect.bisect(edges, (w.start + end) / 2) for w, end in zip(words, ends, strict=True)), max
    )
    sentences = []
    for place, group in groupby(zip(places, words, strict=True), key=lambda pair: pair[0]):
        texts, label = [word.label for _, word in group], labels[place : place + 1]
        sentences.append(label[0] if label and flatten(label)[0] == flatten(texts)[0] else join_words(texts))
    return sentences


def _with_speakers(words: list[RawWord], turns: Sequence[Interval]) -> list[RawWord]:
    starts = [turn.start for turn in turns]
    places = (bisect.bisect(starts, ((word.start or 0) + (word.end or 0)) / 2) for word in words)
    return [
        word._replace(speaker=turns[max(at - 1, 0)].label) for word, at in zip(words, places, strict=True)
    ]


def _label(quoted: str) -> str:
    if len(quoted) < 2 or quoted[0] != '"':
        raise ValueError(quoted)
    return quoted[1:-1].replace('""', '"').strip()
