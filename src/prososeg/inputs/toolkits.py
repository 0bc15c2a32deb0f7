"""Where Vosk, Gentle, sherpa-onnx and FunASR keep their words."""

import json
import re

from prososeg.inputs.fields import Record, label_in, seconds, word_of, words_of
from prososeg.inputs.reading import ToolWords, UnusableError, no_word_times
from prososeg.inputs.whisper import spaced_as, whole_characters
from prososeg.transcript import Phone
from prososeg.transcript.pieces import WORD_START, RawWord, join_pieces
from prososeg.transcript.spelling import spelled_as
from prososeg.transcript.text import split_words

_SENSEVOICE_TAG = re.compile(r"<\|([^|]*)\|>")
_BYTE = re.compile("<0x([0-9A-F]{2})>")
_GOES_ON = "@@"  # ends a piece of Paraformer's that is not its word's last


def read_vosk(document: Record) -> ToolWords:
    """One result, with or without alternatives."""
    best = (document.get("alternatives") or [document])[0]
    if best.get("text", "").strip() and not best.get("result"):
        raise no_word_times("call Vosk's SetWords(True)")
    return ToolWords(words_of(best.get("result")))


def read_gentle(document: Record) -> ToolWords:
    """The transcript's words, with their phones. Sounds that the transcript lacks are not words."""
    words, phones = [], []
    for item in document["words"]:
        if item.get("case") == "not-found-in-transcript":
            continue
        word = word_of({key: item.get(key) for key in ("word", "start", "end")})
        words.append(word)
        time = word.start or 0.0
        for phone in item.get("phones") or ():
            label, end = phone["phone"].partition("_")[0].upper(), round(time + phone["duration"], 6)
            if label not in ("OOV", "SIL"):
                phones.append(Phone(label, time, end))
            time = end
    return ToolWords(spelled_as(words, document.get("transcript") or ""), phones)


def read_sherpa(document: Record) -> ToolWords:
    """Tokens, and a start time for each, which in a stream counts from its segment's."""
    offset = document.get("starttime") or 0
    timed = zip(document["tokens"], document["timestamps"], strict=True)
    tokens = whole_characters([RawWord(_unescaped(text), round(offset + time, 6)) for text, time in timed])
    if any(token.text.endswith(_GOES_ON) for token in tokens):
        marks = ["" if token.text.endswith(_GOES_ON) else " " for token in tokens]
        tokens = [
            token._replace(text=mark + token.text.removesuffix(_GOES_ON))
            for token, mark in zip(tokens, [" ", *marks], strict=False)
        ]
    elif not any(token.text.startswith((" ", WORD_START)) for token in tokens):
        tokens = spaced_as(document.get("text") or "", tokens)
    return ToolWords(tokens, pieces=True)


def _unescaped(token: str) -> str:
    byte = _BYTE.fullmatch(token)
    return bytes.fromhex(byte[1]).decode(errors="surrogateescape") if byte else token


def read_funasr(document: Record) -> ToolWords:
    """A text, and a pair of milliseconds for each Chinese character or Latin word in it."""
    text = document.get("text") or ""
    tag = _SENSEVOICE_TAG.match(text)
    sentences = document.get("sentenceinfo") or []
    parts = sentences if sentences and all(part.get("timestamp") for part in sentences) else [document]
    words = spelled_as(
        [word for part in parts for word in _funasr_words(part)], _SENSEVOICE_TAG.sub("", text)
    )
    return ToolWords(words, language=tag[1] if tag else None)


def _funasr_words(part: Record) -> list[RawWord]:
    stamps = part.get("timestamp") or part.get("timestamps") or []
    stamps = json.loads(stamps) if isinstance(stamps, str) else stamps  # the server sends them as a string
    if stamps and (isinstance(stamps[0], dict) or len(stamps[0]) == 3):  # these carry their own text
        pieces = words_of(stamps)
        return join_pieces(pieces, pieces=any(piece.text.startswith((" ", "▁")) for piece in pieces))
    spellings = [part.get("words") or []]
    spoken = " ".join(sentence.get("textseg", "") for sentence in part.get("stampsents") or ())
    written = part.get("text") or part.get("sentence")
    for text in (written, part.get("rawtext"), part.get("textpostprocessed"), spoken):
        items = words_of(split_words(_SENSEVOICE_TAG.sub("", text or "")))
        spellings += [[word.text for word in join_pieces(items, pieces=False)], [item.text for item in items]]
    texts = next((texts for texts in spellings if len(texts) == len(stamps) and texts), spellings[1])
    if texts and not stamps:
        raise no_word_times("use a FunASR model that gives timestamps, such as paraformer-zh")
    if len(texts) != len(stamps):
        raise UnusableError(
            f"has {len(stamps)} timestamps for {len(texts)} words; ask FunASR for return_raw_text=True"
        )
    speaker = label_in(part, ["spk"])
    return [
        RawWord(text, seconds(start, 1000), seconds(end, 1000), speaker)
        for text, (start, end) in zip(texts, stamps, strict=True)
    ]
