"""Praat's TextGrid, long or short, as Praat and the forced aligners write it."""

import bisect
import operator
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, groupby, zip_longest
from typing import Any

from prososeg.inputs.reading import ToolWords, UnusableError
from prososeg.transcript import Interval, Tier
from prososeg.transcript.align import flatten, tokens_of
from prososeg.transcript.pieces import RawWord, is_silence, join_pieces, without_silences
from prososeg.transcript.repair import MAX_HOURS
from prososeg.transcript.text import join_words, word_count

# As in Praat, only quoted texts and free-standing numbers count, which makes long and short one format.
_VALUE = re.compile(
    r'[^"!0-9.\[-]*+(?:(?:\[[^\]\n]{0,20}+\]|![^\n]*+)[^"!0-9.\[-]*+)*+'  # names, [indices] and comments
    r'("[^"]*+(?:""[^"]*+)*+"|[-.0-9][-+.0-9eE]*+|.|\Z)'
)
_WORD_TIER = re.compile(
    r"(?<![a-z])(?:words?|wrd|ort(?:-mau)?|tokensalign|mots?|palabras?|wörter)(?![a-z])", re.I
)
_PHONE_TIER = re.compile(
    r"(?<![a-z-])mau$|(?<![a-z])(?:phon(?:es?|emes?|s|align)?|phn|segments?)(?![a-z])", re.I
)
_SENTENCE_TIER = re.compile(r"sentences?(?:[-_ ]?\d+)?", re.I)
_SPEAKERS_TIER = re.compile(r".+ - words?|words?@.+", re.I)
_ABOUT_WORDS = re.compile(r"non[-_ ]word|word [a-z]{3}", re.I)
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
    phone_tiers = [tier for tier in candidates if _PHONE_TIER.search(tier.name)]
    named = _named(candidates, chosen) if chosen else []
    word_tiers = [tier for tier in named if tier not in phone_tiers] or _word_tiers(candidates, phone_tiers)
    owners = [_owner(tier, _WORD_TIER) for tier in word_tiers]
    own_phones = [tier for tier in phone_tiers if _owner(tier, _PHONE_TIER) in owners]
    phone_tiers = [tier for tier in named if tier in phone_tiers] or own_phones or phone_tiers[:1]
    words = []
    for number, (tier, owner) in enumerate(zip(word_tiers, owners, strict=True), start=1):
        speaker = None if len(owners) == 1 else owner if owner and owners.count(owner) == 1 else str(number)
        words += without_silences([RawWord(*entry, speaker) for entry in tier.entries])
    turns = next((tier.entries for tier in candidates if tier.name.lower() in ("speaker", "speakers")), ())
    if turns and len(word_tiers) == 1:
        words = _with_speakers(words, turns)
    one_each = {_owner(tier, _PHONE_TIER): tier for tier in reversed(phone_tiers)}.values()
    silences = set(filter(is_silence, {entry.label for tier in one_each for entry in tier.entries}))
    phones = [entry for tier in one_each for entry in tier.entries if entry.label not in silences]
    return ToolWords(words, phones, tiers=tiers)


def read_sentence_tier(text: str, heard: Sequence[str] = ()) -> list[str]:
    """The sentences of the "sentences" tier.

    People correct such a tier by moving its boundaries and often leave its labels as they were,
    so where there is a word tier, the boundaries are laid over its words. Under another name,
    such a tier is known by holding the words that were `heard`.
    """
    tiers = [tier for tier in parse_tiers(text) if not tier.is_points]
    found = [tier for tier in tiers if _SENTENCE_TIER.fullmatch(tier.name)]
    if not found:
        raise UnusableError(f'has no tier named "sentences" (its tiers: {_names(tiers)})')
    entries = max(found, key=lambda tier: tier.name.isalpha()).entries  # "sentences-1" is an older one
    labels = [" ".join(entry.label.split()) for entry in entries]
    is_named = any(_WORD_TIER.search(tier.name) for tier in tiers)
    chosen = [] if is_named else _tiers_of(heard, [tier for tier in tiers if tier not in found])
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


def _tiers_of(heard: Sequence[str], tiers: list[Tier]) -> list[str]:
    """The tiers that hold mostly these words. Of those that share their times, the closest counts."""
    known = set(flatten(heard)[0])

    def share(tier: Tier) -> float:
        labels = [tokens_of(entry.label) for entry in _spoken(tier) if word_count(entry.label) < 3]
        return sum(0 < len(label) <= 4 and known.issuperset(label) for label in labels) / (
            len(_spoken(tier)) or 1
        )

    kept: list[Tier] = []
    for tier in sorted(tiers, key=share, reverse=True):
        if share(tier) > 0.5 and not any(_annotates(tier, other) for other in kept):
            kept.append(tier)
    return [tier.name for tier in kept]


def _spoken(tier: Tier) -> list[Interval]:
    return [entry for entry in tier.entries if not is_silence(entry.label)]


def _overlaps(tier: Tier, other: Tier) -> list[tuple[Interval, Interval]]:
    """Each entry whose middle lies in an entry of the other tier, with that entry."""
    spans = sorted(_spoken(other), key=lambda span: span.start)
    starts = [span.start for span in spans]
    middles = ((entry, (entry.start + entry.end) / 2) for entry in _spoken(tier))
    return [
        (entry, spans[place - 1])
        for entry, middle in middles
        if (place := bisect.bisect(starts, middle)) and middle < spans[place - 1].end
    ]


def _annotates(tier: Tier, other: Tier) -> bool:
    """Whether two tiers are about the same speech, since they mostly share their times or their words."""
    shorter, longer = sorted((tier, other), key=lambda either: len(_spoken(either)))
    alike = sum(any(map(operator.eq, *pair, strict=True)) for pair in _overlaps(shorter, longer))
    return 2 * alike > len(_spoken(shorter))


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


def _names(tiers: Sequence[Tier]) -> str:
    return ", ".join(repr(tier.name) for tier in tiers) or "none"


def _owner(tier: Tier, kind: re.Pattern[str]) -> str:
    """The speaker in a name such as "Ann - words" or "words@Ann"."""
    return kind.sub("", tier.name).strip(" -_@:./()[]")


def _named(tiers: list[Tier], chosen: str | Sequence[str]) -> list[Tier]:
    known = {tier.name for tier in tiers}
    given = [chosen] if isinstance(chosen, str) else chosen
    names = [part.strip() for name in given for part in ([name] if name in known else name.split(","))]
    if missing := [name for name in names if name not in known]:
        raise UnusableError(f"has no interval tier named {missing[0]!r} (its tiers: {_names(tiers)})")
    return [tier for tier in tiers if tier.name in names]


def _word_tiers(tiers: list[Tier], phone_tiers: list[Tier]) -> list[Tier]:
    found = [tier for tier in tiers if _WORD_TIER.search(tier.name)]
    others = [tier for tier in tiers if tier not in phone_tiers and not _SENTENCE_TIER.fullmatch(tier.name)]
    if found or len(others) == 1:
        return _speakers_among(found) if found[1:] else found or others
    raise UnusableError(f"has no tier named as words; choose with --tier (its tiers: {_names(tiers)})")


def _speakers_among(tiers: list[Tier]) -> list[Tier]:
    """Of tiers named for words, leave out such as "word class", "words-auto" and "non-word sounds"."""
    plain = [tier for tier in tiers if not _owner(tier, _WORD_TIER)]
    kept = [tier for tier in plain if tier.name == plain[0].name]
    kept += [
        tier
        for tier in tiers
        if _SPEAKERS_TIER.fullmatch(tier.name) and not (plain and _annotates(tier, plain[0]))
    ]
    for tier in tiers:
        if tier in kept or any(_annotates(tier, other) for other in kept):
            continue
        is_about_words = _ABOUT_WORDS.search(tier.name)
        if not plain or not (is_about_words or 2 * len(_overlaps(tier, plain[0])) >= len(_spoken(tier))):
            kept.append(tier)
    return [tier for tier in tiers if tier in kept]
