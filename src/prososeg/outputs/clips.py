"""Choosing clips for a speech data set: a sentence each, as far as the limits on length allow."""

from dataclasses import dataclass

import numpy as np

from prososeg.errors import InputError
from prososeg.extraction import Speech
from prososeg.outputs.cuts import find_cuts
from prososeg.outputs.doubts import SHORTEST_CLIP, Audit, Doubt
from prososeg.outputs.limits import ClipLimits
from prososeg.segmentation.boundaries import bonds, break_strengths, sentence_ends, turn_changes
from prososeg.segmentation.search import Extent, Minimum, best_pieces, firsts_after
from prososeg.segmentation.sentences import sentence_of
from prososeg.transcript import Seconds, Segmentation, Sentence

_SENTENCE_GAIN = 30.0  # with its strength added, so the weakest sentence end is the first to go
_INNER_CUT_COST = 1.0
_LOUD_CUT_COST = 12.0  # for a cut at the level of loud speech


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
    pieces = best_pieces(gains, earliest, Minimum(lengths, max(limits.min_seconds, SHORTEST_CLIP)))

    audit, clips = Audit(speech, words, at_sentence_end, at_turn_end, cuts, limits), []
    for piece in pieces:
        start, end = float(cuts.starts[piece.start]), float(cuts.ends[piece.stop - 1])
        clips.append(Clip(sentence_of(words[piece]), start, end, tuple(audit.doubts(piece, start, end))))
    return clips
