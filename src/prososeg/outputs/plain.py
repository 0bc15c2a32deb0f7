"""Sentences as plain text and as JSON."""

import json
from typing import Any

from prososeg.transcript import Segmentation, Sentence, Word

_DIGITS = 6


def to_text(segmentation: Segmentation) -> str:
    """One sentence a line."""
    return "".join(f"{sentence_to_text(sentence)}\n" for sentence in segmentation.sentences)


def sentence_to_text(sentence: Sentence) -> str:
    """One sentence on one line."""
    return " ".join(sentence.text.splitlines())


def to_json(segmentation: Segmentation) -> str:
    """The language and the sentences with their words, a sentence a line. It is valid `--words` input."""
    sentences = ",\n".join(sentence_to_json(sentence) for sentence in segmentation.sentences)
    origin = ' "from_whisper": true,' * segmentation.is_from_whisper
    return f'{{"language": {json.dumps(segmentation.language)},{origin} "sentences": [\n{sentences}\n]}}\n'


def sentence_to_json(sentence: Sentence) -> str:
    """One sentence as a JSON object on one line."""
    fields = {
        "text": sentence.text,
        "start": _rounded(sentence.start),
        "end": _rounded(sentence.end),
        "speaker": sentence.speaker,
        "confidence": _rounded(sentence.confidence),
        "words": [_word_fields(word, sentence) for word in sentence.words],
    }
    return json.dumps(fields, ensure_ascii=False)


def _word_fields(word: Word, sentence: Sentence) -> dict[str, Any]:
    fields = {
        "text": word.text,
        "start": _rounded(word.start),
        "end": _rounded(word.end),
        "boundary_probability": _rounded(word.boundary_probability or 0.0),
    }
    if word.confidence is not None:  # read back, it still marks the punctuation as a recogniser's
        fields["confidence"] = _rounded(word.confidence)
    return fields if word.speaker == sentence.speaker else fields | {"speaker": word.speaker}


def _rounded(number: float) -> float:
    return round(float(number), _DIGITS)
