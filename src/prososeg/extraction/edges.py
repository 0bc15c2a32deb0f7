"""Word edges and pauses as the audio has them.

Recognisers fold silence into words, give only start times, or never give a zero gap. So each silence
in the audio goes to the word boundary that suits it best, and the words' edges move to meet it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from prososeg.audio import FRAME_STEP
from prososeg.audio.silence import Silences
from prososeg.extraction.fitting import misplaced_words
from prososeg.extraction.spans import Values
from prososeg.transcript import Transcript
from prososeg.transcript.repair import has_guessed_ends

# Chosen on training and development data, for aligned, recognised and gap-less timings alike.
REACH = 0.33
"""How far, in seconds, a silence may lie from its boundary; never more than half its own length."""
LEAST_BEFORE, LEAST_AFTER = 0.3, 0.05
"""How much of a word is usually heard before a pause, and after one."""
_CANDIDATES = np.arange(-2, 3)[:, None]


class Edges(NamedTuple):
    """For each word, in seconds."""

    starts: NDArray[np.float64]
    ends: NDArray[np.float64]
    pauses: Values
    """The silence after the word."""
    doubts: Values
    """The silence for which the word was the second choice."""
    distances: Values
    """How far from the word's given end its silence lay; NaN where it has none."""
    unheard: NDArray[np.bool_]
    """Whether the audio is of no use here, so that the rest comes from the given times."""


def find_edges(transcript: Transcript, silences: Silences | None) -> Edges:
    """The edges as heard, but as given where the audio would speak against every boundary.

    That is where noise drowns the pauses, or the times are not this audio's.
    """
    if silences is None:
        return _given_edges(transcript)
    heard = _place_silences(transcript, silences)
    unheard = misplaced_words(transcript, silences)
    unheard |= silences.levels.drowned.take((transcript.ends / FRAME_STEP).astype(int), mode="clip")
    if not unheard.any():
        return heard
    mixed = Edges(*(np.where(unheard, *pair) for pair in zip(_given_edges(transcript), heard, strict=True)))
    starts = np.maximum.accumulate(mixed.starts)
    return mixed._replace(starts=starts, ends=np.maximum(mixed.ends, starts))


def _given_edges(transcript: Transcript) -> Edges:
    """Edges for want of audio. Timings that never show a gap say nothing about pauses."""
    gaps = transcript.gaps
    unknown = np.full(len(gaps), np.nan)
    pauses = gaps if (gaps > 0.05).any() else unknown
    return Edges(transcript.starts, transcript.ends, pauses, unknown, unknown, np.ones(len(gaps), np.bool_))


def _place_silences(transcript: Transcript, silences: Silences) -> Edges:
    """Give each silence to a boundary: a near one, with a gap that covers it, and words left to hear."""
    starts, ends, count = transcript.starts, transcript.ends, len(transcript.words)
    begins, finishes = silences.firsts * FRAME_STEP, silences.stops * FRAME_STEP
    lengths = finishes - begins
    # A guessed end says nothing of where the word stops, nor of which side of it a silence lies on.
    latest = np.append(starts[1:], ends[-1]) if has_guessed_ends(transcript) else ends
    # Boundary b comes before word b: 0 precedes the first word and `count` follows the last.
    lefts, rights = np.append(-np.inf, latest), np.append(starts, ends[-1])
    nearest = np.searchsorted(rights, (begins + finishes) / 2)
    near = np.clip(nearest + _CANDIDATES, 0, count)
    early, late = np.maximum(begins - rights[near], 0), np.maximum(lefts[near] - finishes, 0)
    shared = np.maximum(np.minimum(rights[near], finishes) - np.maximum(lefts[near], begins), 0)
    heard_before = begins - np.append(-np.inf, starts)[near]
    heard_after = np.append(latest, np.inf)[near] - finishes
    squeezed = np.clip(LEAST_BEFORE - heard_before, 0, LEAST_BEFORE) + np.clip(
        LEAST_AFTER - heard_after, 0, LEAST_BEFORE
    )
    costs = early + late + squeezed - 2 * shared
    costs[early + late > np.minimum(lengths / 2, REACH)] = np.inf
    costs[1:][near[1:] == near[:-1]] = np.inf
    ranked = np.argsort(costs, axis=0, kind="stable")

    def choice(rank: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        placed = np.flatnonzero(np.isfinite(costs[ranked[rank], np.arange(len(begins))]))
        return placed, near[ranked[rank, placed], placed]

    placed, boundaries = choice(0)
    pauses = np.bincount(boundaries, lengths[placed], count + 1)
    doubted, second_choices = choice(1)
    doubts = np.bincount(second_choices, lengths[doubted], count + 1)
    silent_from, silent_to = np.full((2, count + 1), np.nan)
    np.fmin.at(silent_from, boundaries, begins[placed])
    np.fmax.at(silent_to, boundaries, finishes[placed])
    new_starts = np.maximum.accumulate(np.where(pauses[:-1] > 0, silent_to[:-1], starts))
    new_ends = np.maximum(np.where(pauses[1:] > 0, silent_from[1:], ends), new_starts)
    return Edges(
        new_starts, new_ends, pauses[1:], doubts[1:], silent_from[1:] - ends, np.zeros(count, np.bool_)
    )
