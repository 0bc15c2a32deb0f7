"""Reference sentences as people type them, made fit to score and to learn from."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from prososeg.errors import InputError, ProsoSegWarning
from prososeg.inputs import read_reference
from prososeg.transcript import Transcript
from prososeg.transcript.align import flatten, reference_boundaries, shared_share
from prososeg.transcript.text import split_sentences

Labels = NDArray[np.bool_]

_LEAST_SHARED = 0.15  # unrelated texts share a tenth of their words or less
_NUMBER = re.compile(r"(\d+)[.．]")
_SPEAKER_LINE = re.compile(r"([^.?!:：]{0,30}?) ?(?:[:：]|[:：]? ?[\[(]?\d+(?::\d\d){1,2}[\])]?:?)")


def labels_of(reference: Path | None, transcript: Transcript) -> Labels:
    """Whether a reference sentence ends after each word."""
    return reference_boundaries(transcript.texts, reference_for(reference, transcript))


def reference_for(reference: Path | None, transcript: Transcript) -> list[str]:
    """The reference sentences, checked to be of the same speech as the timed words."""
    if reference is None:
        raise InputError(transcript.source, "has no reference sentences")
    sentences = _without_speaker_lines(_without_numbering(read_reference(reference)))
    if shared_share(sentences, transcript.texts) < _LEAST_SHARED:
        raise InputError(
            reference, f"has almost no words in common with {transcript.source}; is it another recording's?"
        )
    written, heard = _amount(sentences), _amount(transcript.texts)
    if heard > 1.5 * written + 20:
        cause = f"covers only about {written / heard:.0%} of {transcript.source}"
        raise InputError(reference, f"{cause}; complete it, or cut the words to match")
    joined = sum(any(part.endswith((".", "。")) for part in split_sentences(line)[:-1]) for line in sentences)
    if joined > 2 + len(sentences) / 20:
        message = f"{reference}: is read as a sentence a line, but {joined} lines have a full stop inside"
        warnings.warn(message, ProsoSegWarning, 2)
    return sentences


def _amount(texts: Sequence[str]) -> int:
    """How many different pairs of words there are, to which a recogniser's loop adds little."""
    return len(set(pairwise(flatten(texts)[0])))


def _without_numbering(sentences: list[str]) -> list[str]:
    """Drop the "1.", "2.", "3." of a list, which their dots make into sentences. Spoken counting stays."""
    numbers = [int(found[1]) if (found := _NUMBER.fullmatch(text)) else None for text in sentences]
    listed = [number for number in numbers if number is not None]
    in_order = sum(later == number + 1 for number, later in pairwise(listed))
    if in_order < max(2, len(sentences) / 10) or len(listed) > len(sentences) / 2:
        return sentences
    return [text for text, number in zip(sentences, numbers, strict=True) if number is None]


def _without_speaker_lines(sentences: list[str]) -> list[str]:
    """Drop lines such as "Ann:" and "Speaker 1 0:10", where the same name heads several."""
    names = [found[1] if (found := _SPEAKER_LINE.fullmatch(text)) else None for text in sentences]
    counts = Counter(names)
    return [text for text, name in zip(sentences, names, strict=True) if name is None or counts[name] < 2]
