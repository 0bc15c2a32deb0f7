"""Reference sentences as people type them, made fit to score and to learn from."""

import re
from collections.abc import Sequence
from itertools import compress, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from prososeg.errors import InputError, warn_about
from prososeg.inputs import read_reference
from prososeg.transcript import Transcript
from prososeg.transcript.align import align, flatten, reference_boundaries, shared_share
from prososeg.transcript.text import has_doubtful_dot, split_sentences

Labels = NDArray[np.bool_]

_LEAST_SHARED = 0.15  # unrelated texts share a tenth of their words or less
_LABEL = re.compile(r"\d+[.．]|[^.?!:：]{0,30}?(?:[:：]|[:：]? ?[\[(]?\d+(?::\d\d){1,2}[\])]?:?)")


def labels_of(reference: Path | None, transcript: Transcript) -> Labels:
    """Whether a reference sentence ends after each word."""
    return reference_boundaries(transcript.texts, reference_for(reference, transcript))


def reference_for(reference: Path | None, transcript: Transcript) -> list[str]:
    """The reference sentences, checked to be of the same speech as the timed words."""
    if reference is None:
        raise InputError(transcript.source, "has no reference sentences")
    sentences = _without_labels(read_reference(reference, transcript.texts), transcript)
    if shared_share(sentences, transcript.texts) < _LEAST_SHARED:
        raise InputError(
            reference, f"has almost no words in common with {transcript.source}; is it another recording's?"
        )
    digits = sum(map(str.isdigit, "".join(sentences)))  # each may be a word of its own among the timed ones
    written, heard = _amount(sentences) + digits, _amount(transcript.texts)
    if heard > 1.5 * written + 20:
        cause = f"covers only about {written / heard:.0%} of {transcript.source}"
        raise InputError(reference, f"{cause}; complete it, or cut the words to match")
    joined = sum(map(_has_inner_stop, sentences))
    if joined > 2 + len(sentences) / 20:
        warn_about(reference, f"is read as a sentence a line, but {joined} lines have a full stop inside")
    return sentences


def _amount(texts: Sequence[str]) -> int:
    """How many different pairs of words there are, to which a recogniser's loop adds little."""
    return len(set(pairwise(flatten(texts)[0])))


def _without_labels(sentences: list[str], transcript: Transcript) -> list[str]:
    """Drop a list's numbers and lines such as "Ann:" or "Speaker 1 0:10", unless most of them were said."""
    is_label = np.array([_LABEL.fullmatch(text) is not None for text in sentences])
    if not is_label.any():
        return sentences
    tokens, ends = flatten(sentences)
    is_unsaid = np.zeros(len(tokens), np.bool_)
    for edit in align(tokens, flatten(transcript.texts)[0]):
        is_unsaid[edit.dest_start : edit.dest_end] = edit.tag == "insert"
    of_labels = is_unsaid[np.repeat(is_label, np.diff([0, *ends]))]
    return list(compress(sentences, ~is_label)) if 2 * of_labels.sum() > len(of_labels) else sentences


def _has_inner_stop(line: str) -> bool:
    lasts = (part.split()[-1] for part in split_sentences(line)[:-1])
    return any(word.endswith((".", "。")) and not has_doubtful_dot(word) for word in lasts)
