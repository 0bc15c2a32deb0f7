"""The forms in which users' words really come, made from the corpus's clean ones."""

import re
import string
from dataclasses import replace

import numpy as np

from prososeg.audio import FRAME_STEP, Contours
from prososeg.transcript import Transcript, Word
from prososeg.transcript.pieces import RawWord
from prososeg.transcript.repair import repair
from prososeg.transcript.text import split_words

_MARKS_AROUND = re.compile(r"^[\W_]+|(?<=\w)[^\w\u064b-\u0652]+$")


def with_words(transcript: Transcript, words: list[Word]) -> Transcript:
    return replace(transcript, words=tuple(words))


def bare(transcript: Transcript, first: int = 0, stop: int | None = None) -> Transcript:
    """Remove punctuation and case, from all the words or from a stretch."""
    words = list(transcript.words)
    words[first:stop] = [
        word._replace(text=_MARKS_AROUND.sub("", word.text).lower() or word.text)
        for word in words[first:stop]
    ]
    return with_words(transcript, words)


def partly_bare(transcript: Transcript, random: np.random.Generator) -> Transcript:
    """Punctuation that stops, or starts, in mid-file."""
    middle = int(random.uniform(0.2, 0.8) * len(transcript.words))
    return bare(transcript, middle) if random.random() < 0.7 else bare(transcript, 0, middle)


def gaps_closed(transcript: Transcript, share: float = 1.0) -> Transcript:
    """Give `share` of each gap to the word before it and the rest to the word after."""
    starts, ends = transcript.starts, transcript.ends
    inner = (ends[:-1] + share * (starts[1:] - ends[:-1])).tolist()
    edges = zip(transcript.words, [starts[0], *inner], [*inner, ends[-1]], strict=True)
    return with_words(transcript, [word._replace(start=start, end=end) for word, start, end in edges])


def starts_only(transcript: Transcript, late: float = 0.0) -> Transcript:
    """Drop the end times, as YouTube's captions do, and guess them as any such file's are guessed."""
    raw = [RawWord(w.text, w.start + late, None, w.speaker, w.confidence) for w in transcript.words]
    return replace(transcript, words=repair(raw, transcript.source, pieces=False, warn=False))


def trimmed(transcript: Transcript, contours: Contours, longest: float) -> tuple[Transcript, Contours]:
    """Cut the middle out of each silence that is over `longest` seconds, as a video's editor may."""
    is_kept, margin = np.ones(len(contours.pitch), bool), round(longest / 2 / FRAME_STEP)
    for first, stop in zip(contours.silences.firsts, contours.silences.stops, strict=True):
        is_kept[first + margin : max(stop - margin, 0)] = False
    kept = np.flatnonzero(is_kept)
    starts, ends = (
        (np.searchsorted(kept * FRAME_STEP, times) * FRAME_STEP).tolist()
        for times in (transcript.starts, transcript.ends)
    )
    words = [w._replace(start=a, end=b) for w, a, b in zip(transcript.words, starts, ends, strict=True)]
    tracks = (track[kept] for track in (contours.pitch, contours.energy, contours.voicing))
    shorter = Contours(*tracks, contours.spectrum[kept[::2] // 2], len(kept) * FRAME_STEP)
    return Transcript(tuple(words), source=transcript.source), shorter


def words_only(transcript: Transcript) -> Transcript:
    """Drop phones and confidences."""
    return with_words(
        replace(transcript, phones=()), [word._replace(confidence=None) for word in transcript.words]
    )


def in_characters(transcript: Transcript) -> Transcript:
    """Split Chinese words into characters of equal length."""
    words = []
    for word in transcript.words:
        parts = split_words(word.text)
        times = np.linspace(word.start, word.end, len(parts) + 1).tolist()
        words += [
            word._replace(text=t, start=a, end=b) for t, a, b in zip(parts, times, times[1:], strict=False)
        ]
    return with_words(transcript, words)


def enciphered(transcript: Transcript, random: np.random.Generator) -> Transcript:
    """Respell every letter, as a stand-in for a language that the word model does not know."""
    letters = sorted({c for text in transcript.texts for c in text.lower() if c.isalpha()})
    vowels = set(letters) & set("aeiou") or set(letters[::3])
    cipher = {c: random.choice(list("aeiou" if c in vowels else "bdgklmnprstwyz")) for c in letters}
    cipher |= {c.upper(): cipher[c].upper() for c in letters if c in string.ascii_lowercase}
    table = str.maketrans(cipher)
    return with_words(
        transcript, [word._replace(text=word.text.translate(table)) for word in transcript.words]
    )
