"""Choosing clips for a speech data set: a sentence each, as far as the limits on length allow."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from prososeg.audio import FRAME_STEP
from prososeg.audio.silence import runs
from prososeg.errors import InputError
from prososeg.extraction import Speech
from prososeg.extraction.spans import Values
from prososeg.outputs.cuts import Cuts, find_cuts
from prososeg.outputs.limits import ClipLimits
from prososeg.segmentation.boundaries import bonds, break_strengths, sentence_ends, turn_changes
from prososeg.segmentation.search import Extent, Minimum, best_pieces, firsts_after
from prososeg.segmentation.sentences import sentence_of
from prososeg.transcript import Seconds, Segmentation, Sentence
from prososeg.transcript.repair import ROUNDING, likely_length

_SENTENCE_GAIN = 30.0  # with its strength added, so the weakest sentence end is the first to go
_INNER_CUT_COST = 1.0
_LOUD_CUT_COST = 12.0  # for a cut at the level of loud speech
_SPEECH_LOUDNESS = 0.6
_NO_PAUSE_LOUDNESS = 0.4
_LOST_SPEECH = 0.15  # seconds of speech between two clips, or before a first word, that are worth a look
_WORDLESS_SPEECH = 0.6  # the same between two words of a clip, where recognisers' early ends leave some
_LEAST_HEARD = 0.1  # of a word's likely length
_SURE = 0.6
_SHORTEST_CLIP = 0.05


@dataclass(frozen=True)
class Doubt:
    """A reason to listen to a clip. `edge` is "start", "end" or "whole"."""

    edge: str
    reason: str


@dataclass(frozen=True)
class Clip:
    """A stretch of the recording and the words spoken in it."""

    sentence: Sentence
    start: Seconds
    end: Seconds
    doubts: tuple[Doubt, ...] = ()


def plan_clips(speech: Speech, segmentation: Segmentation, limits: ClipLimits) -> list[Clip]:
    """Clips that hold every word once, never overlap and never hold two speakers."""
    if speech.contours is None:
        raise InputError(speech.transcript.source, "clips need audio")
    words = segmentation.words
    cuts = find_cuts(speech.transcript, speech.contours, limits.padding)
    lengths = Extent(cuts.starts, cuts.ends)
    at_sentence_end, at_turn_end = sentence_ends(segmentation.sentences), turn_changes(words)
    strengths = break_strengths(words, bonds(words))
    gains = np.where(
        at_sentence_end,
        _SENTENCE_GAIN + strengths,
        np.minimum(strengths, 0) - _INNER_CUT_COST - _LOUD_CUT_COST * cuts.loudness_at(cuts.ends),
    )
    earliest = [lengths.earliest_firsts(limits.max_seconds), firsts_after(at_turn_end)]
    pieces = best_pieces(gains, earliest, Minimum(lengths, max(limits.min_seconds, _SHORTEST_CLIP)))

    wordless, unheard = _mismatches(speech, cuts)
    overlapped = _overlapped(speech)
    clips = []
    for piece in pieces:
        start, end = float(cuts.starts[piece.start]), float(cuts.ends[piece.stop - 1])
        doubts = [Doubt("whole", reason) for reason in _length_doubts(end - start, limits)]
        if _speech_between(cuts, start, words[piece.start].start) >= _LOST_SPEECH:
            doubts.append(Doubt("start", "speech or loud noise comes before its first word"))
        if wordless[piece][:-1].any():
            doubts.append(Doubt("whole", "speech or loud noise inside it has no words in the text"))
        if unheard[piece].any():
            doubts.append(Doubt("whole", "some words of its text lie in silence, or have no time to be said"))
        if overlapped[piece].any():
            doubts.append(Doubt("whole", "another speaker talks at the same time"))
        for edge, time, before in (("start", start, piece.start - 1), ("end", end, piece.stop - 1)):
            reasons = []
            if cuts.loudness_at(np.array(time)) > _NO_PAUSE_LOUDNESS:
                reasons.append("no pause to cut in")
            if 0 <= before < len(words) - 1:
                probability = words[before].boundary_probability or 0.0
                if not at_sentence_end[before]:
                    cause = (
                        "at a change of speaker" if at_turn_end[before] else "to keep the limits on length"
                    )
                    reasons.append(f"cut inside a sentence, {cause}")
                elif probability < _SURE:
                    reasons.append(f"unsure sentence boundary (probability {probability:.2f})")
                if _speech_between(cuts, cuts.ends[before], cuts.starts[before + 1]) >= _LOST_SPEECH:
                    reasons.append("speech or loud noise beside this cut is in no clip")
            doubts += [Doubt(edge, reason) for reason in reasons]
        clips.append(Clip(sentence_of(words[piece]), start, end, tuple(doubts)))
    return clips


def _mismatches(speech: Speech, cuts: Cuts) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """The words that are followed by speech without words, and those in a run of words without speech."""
    transcript = speech.transcript

    def seconds_above(loudness: float, starts: Values, ends: Values) -> Values:
        totals = np.append(0, np.cumsum(cuts.loudness > loudness)) * FRAME_STEP
        return totals[speech.frames(ends)] - totals[speech.frames(starts)]

    gaps = np.maximum.accumulate(transcript.ends), np.append(transcript.starts[1:], 0)
    heard = seconds_above(_NO_PAUSE_LOUDNESS, transcript.starts, transcript.ends)
    unheard = heard < _LEAST_HEARD * np.array(list(map(likely_length, transcript.texts)))
    firsts, stops = runs(unheard)
    unheard[firsts[stops - firsts == 1]] = False  # a lone word is mostly just mistimed
    return seconds_above(_SPEECH_LOUDNESS, *gaps) >= _WORDLESS_SPEECH, unheard


def _overlapped(speech: Speech) -> NDArray[np.bool_]:
    """The words that share their time with another. Repair has parted those of one speaker."""
    starts, ends = speech.transcript.starts, speech.transcript.ends
    earlier_ends = np.append(0, np.maximum.accumulate(ends)[:-1])
    return (starts < earlier_ends - ROUNDING) | (ends > np.append(starts[1:], np.inf) + ROUNDING)


def _length_doubts(seconds: Seconds, limits: ClipLimits) -> Iterator[str]:
    if seconds < _SHORTEST_CLIP:
        yield "almost no sound: its words share their time with others, or lie past the end of the audio"
    elif seconds < limits.min_seconds - 1e-6:
        yield f"only {seconds:.2f} s long, and no neighbour of the same speaker has room for it"
    elif seconds > limits.max_seconds + 1e-6:
        yield f"{seconds:.2f} s long, but a single word"


def _speech_between(cuts: Cuts, start: Seconds, end: Seconds) -> Seconds:
    """How much of this time is as loud as speech."""
    loudness = cuts.loudness[round(start / FRAME_STEP) : round(end / FRAME_STEP)]
    return np.count_nonzero(loudness > _SPEECH_LOUDNESS) * FRAME_STEP
