"""The one text aligner: two spellings of the same speech, matched token by token."""

import functools
import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate, chain

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein, Opcodes

from prososeg.transcript.text import UNSPACED, ends_sentence, simplified

_TOKEN = re.compile(rf"(?=\w)[{UNSPACED}]|[^\W_{UNSPACED}]+")
_LONG = 20_000  # tokens; past this the search starts in a narrow band, and widens until it is exact


@functools.lru_cache(maxsize=1 << 15)
def tokens_of(text: str) -> tuple[str, ...]:
    """What is compared: words without case, accents or marks, and Chinese by simplified character."""
    text = simplified(text).casefold()
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return tuple(_TOKEN.findall(text.replace("'", "").replace("’", "")))


def flatten(texts: Sequence[str]) -> tuple[list[str], list[int]]:
    """Return all the tokens of `texts`, and how many there are up to the end of each text."""
    tokens = [tokens_of(text) for text in texts]
    return list(chain.from_iterable(tokens)), list(accumulate(map(len, tokens)))


def align(reference: Sequence[str], hypothesis: Sequence[str]) -> Opcodes:
    """The fewest edits that turn the hypothesis's tokens (source) into the reference's (destination)."""
    numbers: dict[str, int] = {}
    source, target = ([numbers.setdefault(t, len(numbers)) for t in side] for side in (hypothesis, reference))
    return Levenshtein.opcodes(source, target, score_hint=len(source) // 50 if len(source) > _LONG else None)


def shared_share(reference: Sequence[str], hypothesis: Sequence[str]) -> float:
    """The share of the shorter text's tokens that the other has in the same place; low for a wrong file."""
    first, second = flatten(reference)[0], flatten(hypothesis)[0]
    matches = sum(block.size for block in align(first, second).as_matching_blocks())
    return matches / max(min(len(first), len(second)), 1)


def carry_boundaries(reference: list[str], hypothesis: list[str]) -> tuple[set[int], set[int]]:
    """Return the true and the found sentence boundaries, both as counts of reference tokens.

    The two lists of sentences may differ in their words. The recording's two ends are left out.
    """
    tokens, ends = flatten(reference)
    heard, cuts = flatten(hypothesis)
    outer = {0, len(tokens)}
    truth = set(ends) - outer
    spans = _spans(tokens, heard)
    inner = set(cuts) - {0, len(heard)}
    found = {next((place for place in spans[cut] if place in truth), spans[cut].start) for cut in inner}
    return truth, found - outer


def reference_boundaries(texts: Sequence[str], sentences: list[str]) -> NDArray[np.bool_]:
    """Say for each timed word whether a reference sentence ends after it. The last word's does.

    Where the reference lacks some words at a boundary, it goes to the first of the candidates
    whose own punctuation ends a sentence, or else to the first.
    """
    tokens, ends = flatten(sentences)
    heard, cuts = flatten(texts)
    truth = set(ends) - {0, len(tokens)}
    spans = _spans(tokens, heard)
    chosen: dict[int, int] = {}
    for index, cut in enumerate(cuts):
        place = next((place for place in spans[cut] if place in truth), None)
        if place is None or cut in (0, len(heard)):
            continue
        if place not in chosen or (ends_sentence(texts[index]) and not ends_sentence(texts[chosen[place]])):
            chosen[place] = index
    labels = np.zeros(len(texts), dtype=np.bool_)
    labels[list(chosen.values())] = True
    labels[-1:] = True
    return labels


def _spans(reference: list[str], hypothesis: list[str]) -> list[range]:
    """For each place between hypothesis tokens, its places in the reference: many where words were missed."""
    low, high = [len(reference)] * (len(hypothesis) + 1), [0] * (len(hypothesis) + 1)
    for edit in align(reference, hypothesis):
        first, last, start, stop = edit.src_start, edit.src_end, edit.dest_start, edit.dest_end
        for place in range(first, last + 1):
            match = min(start + place - first, stop)
            low[place], high[place] = min(low[place], match), max(high[place], match)
        high[last] = max(high[last], stop)
    return [range(start, stop + 1) for start, stop in zip(low, high, strict=True)]
