"""Which of a TextGrid's tiers hold words, phones, turns and sentences."""

import bisect
import operator
import re
from collections.abc import Sequence
from itertools import combinations

from prososeg.inputs.reading import UnusableError
from prososeg.transcript import Interval, Seconds, Tier
from prososeg.transcript.align import flatten, tokens_of
from prososeg.transcript.pieces import is_silence

WORD_TIER = re.compile(
    r"(?<![a-z])(?<!\bnon[-_ ])(?:words?|wrd|ort(?:-mau)?|tokensalign|mots?|palabras?|wörter)(?![a-z])", re.I
)
PHONE_TIER = re.compile(
    r"(?<![a-z-])mau$|(?<![a-z])(?:phon(?:es?|emes?|s|align)?|phn|segments?)(?![a-z])", re.I
)
SENTENCE_TIER = re.compile(r"sentences?(?:[-_ ]?\d+)?", re.I)
_SPEAKERS_TIER = re.compile(r".+ - words?|words?@.+", re.I)
_LONGEST_WORD: Seconds = 2.0


def is_turns(tier: Tier) -> bool:
    return tier.name.lower() in ("speaker", "speakers")


def names_of(tiers: Sequence[Tier]) -> str:
    return ", ".join(repr(tier.name) for tier in tiers) or "none"


def owner_of(tier: Tier, kind: re.Pattern[str]) -> str:
    """The speaker in a name such as "Ann - words" or "words@Ann"."""
    return kind.sub("", tier.name).strip(" -_@:./()[]")


def named_tiers(tiers: list[Tier], chosen: str | Sequence[str]) -> list[Tier]:
    known = {tier.name for tier in tiers}
    given = [chosen] if isinstance(chosen, str) else chosen
    names = [part.strip() for name in given for part in ([name] if name in known else name.split(","))]
    if missing := [name for name in names if name not in known]:
        raise UnusableError(f"has no interval tier named {missing[0]!r} (its tiers: {names_of(tiers)})")
    return [tier for tier in tiers if tier.name in names]


def word_tiers_in(tiers: list[Tier], phone_tiers: list[Tier]) -> list[Tier]:
    """The tiers named for words, or else the only one that may hold them."""
    found = [tier for tier in tiers if WORD_TIER.search(tier.name)]
    others = [tier for tier in tiers if tier not in phone_tiers and not SENTENCE_TIER.fullmatch(tier.name)]
    if found or len(others) == 1:
        return _speakers_among(found) if found[1:] else found or others
    raise UnusableError(f"has no tier named as words; choose with --tier (its tiers: {names_of(tiers)})")


def tiers_holding(heard: Sequence[str], tiers: list[Tier]) -> list[str]:
    """The names of the tiers of these words. Of several about the same speech, that with the most counts."""
    known = set(flatten(heard)[0])

    def matches(tier: Tier) -> int:
        words = (tokens_of(entry.label) for entry in _spoken(tier) if entry.end - entry.start < _LONGEST_WORD)
        return sum(0 < len(tokens) <= 4 and known.issuperset(tokens) for tokens in words)

    kept: list[Tier] = []
    counted = [(matches(tier), tier) for tier in tiers if not is_turns(tier)]
    for count, tier in sorted(counted, key=operator.itemgetter(0), reverse=True):
        if 2 * count > len(_spoken(tier)) and not any(_is_same_speech(tier, other) for other in kept):
            kept.append(tier)
    return [tier.name for tier in kept]


def _speakers_among(tiers: list[Tier]) -> list[Tier]:
    """Leave out such as "word class" and "words-auto", which are about another tier's speech."""
    plain = [tier for tier in tiers if not owner_of(tier, WORD_TIER)]
    kept = [tier for tier in plain if tier.name == plain[0].name]
    named = [tier for tier in tiers if _SPEAKERS_TIER.fullmatch(tier.name)]
    kept += [tier for tier in named if not (plain and _is_same_speech(tier, plain[0]))]
    rest = [
        tier
        for tier in tiers
        if tier not in kept and not any(_is_same_speech(tier, other) for other in kept)
        if not plain or 2 * len(_overlaps(_spoken(tier), _spoken(plain[0]))) < len(_spoken(tier))
    ]
    for pair in combinations(rest, 2):
        if _is_same_speech(*pair):
            raise UnusableError(f"has the tiers {names_of(pair)} for the same speech; choose with --tier")
    return [tier for tier in tiers if tier in kept or tier in rest]


def _is_same_speech(tier: Tier, other: Tier) -> bool:
    """Whether two tiers mostly coincide, or the shorter mostly has the other's very times or words."""
    shorter, longer = sorted(map(_spoken, (tier, other)), key=len)
    pairs = _overlaps(shorter, longer)
    alike = sum(any(map(operator.eq, *pair, strict=True)) for pair in pairs)
    return 2 * alike > len(shorter) or 2 * len(pairs) > len(longer)


def _spoken(tier: Tier) -> list[Interval]:
    return [entry for entry in tier.entries if not is_silence(entry.label)]


def _overlaps(entries: list[Interval], others: list[Interval]) -> list[tuple[Interval, Interval]]:
    """Each entry whose middle lies in one of the others, with that one."""
    spans = sorted(others, key=lambda span: span.start)
    starts = [span.start for span in spans]
    middles = ((entry, (entry.start + entry.end) / 2) for entry in entries)
    return [
        (entry, spans[place - 1])
        for entry, middle in middles
        if (place := bisect.bisect(starts, middle)) and middle < spans[place - 1].end
    ]
