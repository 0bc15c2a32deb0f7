"""Word edges and pauses as the audio has them.

Recognisers fold silence into words, give only start times, or never give a zero gap. So each silence
in the audio goes to the word boundary that suits it best, and the words' edges move to meet it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from prososeg.audio import FRAME_STEP
from prososeg.audio.silence import Silences
from prososeg.extraction.evidence.context import local_sum, usual
from prososeg.extraction.fitting import misplaced_words
from prososeg.extraction.spans import Values
from prososeg.transcript import Transcript
from prososeg.transcript.repair import has_guessed_ends
from prososeg.transcript.text import ends_in_mark

# Chosen on training and development data, for aligned, recognised and gap-less timings alike.
REACH = 0.33
"""How far, in seconds, a silence may lie from its boundary. A short one must lie closer."""
LEAST_BEFORE, LEAST_AFTER = 0.3, 0.05
"""How much of a word is usually heard before a pause, and after one."""
_CANDIDATES = np.arange(-2, 3)[:, None]
_LAGS = np.arange(11) / 20  # seconds by which all starts may be late
_TELLING_PAUSE = 0.25  # shorter ones say little about that
_FILLED_GAP = 0.5  # less sound than this between two words may be their own
_MARK_LEAD = 0.6  # for a boundary with punctuation
_MISFIT = 0.3  # the cost of a pause that suits no boundary

Times = NDArray[np.float64]


class Edges(NamedTuple):
    """For each word, in seconds."""

    starts: Times
    ends: Times
    pauses: Values
    """The silence after the word."""
    doubts: Values
    """The silence for which the word was the second choice."""
    distances: Values
    """How far from the word's given end its silence lay; NaN where it has none."""
    unheard: NDArray[np.bool_]
    """Whether the audio is of no use here, so that the rest comes from the given times."""


class _Given(NamedTuple):
    """The words' own times."""

    starts: Times
    ends: Times
    latest: Times
    """How long each word may go on. A guessed end says nothing of where it stops."""


def find_edges(transcript: Transcript, silences: Silences | None) -> Edges:
    """The edges as heard, but as given where the audio would speak against every boundary.

    That is where noise drowns the pauses, or the times are not this audio's.
    """
    if silences is None:
        return _given_edges(transcript)
    given = _Given(transcript.starts, transcript.ends, transcript.ends)
    if is_guessed := has_guessed_ends(transcript):
        given = given._replace(latest=np.append(given.starts[1:], given.ends[-1]))
        given = _Given(*(np.array(given) - _lateness(given, silences)))
    leads = _MARK_LEAD * np.fromiter(map(ends_in_mark, transcript.texts), bool)
    edges, levels = _place_silences(given, silences, leads), silences.levels
    frames = (given.ends / FRAME_STEP).astype(int)
    # Sound may hide a pause: a loud background hides parts of it, and applause or a jingle all of it.
    hidden = levels.busy.take(frames, mode="clip") & (transcript.gaps > edges.pauses)
    hidden |= (transcript.gaps > local_sum(edges.pauses, 1, 1) + _FILLED_GAP) & (not is_guessed)
    edges = edges._replace(
        starts=np.where(np.roll(hidden, 1), np.maximum(edges.starts, given.starts), edges.starts),
        ends=np.where(hidden, np.minimum(edges.ends, given.ends), edges.ends),
        pauses=np.where(hidden, transcript.gaps, edges.pauses),
    )
    unheard = misplaced_words(transcript, silences) | levels.drowned.take(frames, mode="clip")
    if unheard.any():
        pairs = zip(_given_edges(transcript), edges, strict=True)
        edges = Edges(*(np.where(unheard, *pair) for pair in pairs))
    starts = np.maximum.accumulate(edges.starts)
    return edges._replace(starts=starts, ends=np.maximum(edges.ends, starts))


def _given_edges(transcript: Transcript) -> Edges:
    """Edges for want of audio. Where timings hardly ever show a gap, the lack of one says nothing."""
    is_gap = transcript.gaps > 0.05
    pauses = np.where(is_gap | (usual(is_gap, 1.0, 0, 1) > 0.01), transcript.gaps, np.nan)
    unknown = np.full(len(pauses), np.nan)
    return Edges(transcript.starts, transcript.ends, pauses, unknown, unknown, np.ones(len(pauses), np.bool_))


def _seconds(silences: Silences) -> tuple[Values, Values]:
    return silences.firsts * FRAME_STEP, silences.stops * FRAME_STEP


def _lateness(given: _Given, silences: Silences) -> float:
    """How late the start times clearly are, or zero. A streaming recogniser stamps a word when sure."""
    begins, finishes = _seconds(silences)
    inner = (finishes - begins >= _TELLING_PAUSE) & (begins > given.starts[0]) & (finishes < given.starts[-1])
    _, costs = _boundaries_near(
        given, *((times[inner] + _LAGS[:, None]).ravel() for times in (begins, finishes))
    )
    misfits = np.minimum(costs.min(axis=0), _MISFIT).reshape(len(_LAGS), -1).sum(axis=1)
    return float(_LAGS[misfits.argmin()]) if misfits.min() < 0.6 * (misfits[0] - _MISFIT) else 0.0


def _boundaries_near(given: _Given, begins: Values, finishes: Values) -> tuple[NDArray[np.int64], Values]:
    """Each silence's candidates and their costs. A good one is near, covers it, and leaves words to hear.

    Boundary b comes before word b: 0 precedes the first word, and one more follows the last.
    """
    starts, ends, latest = given
    lefts, rights = np.append(-np.inf, latest), np.append(starts, ends[-1])
    nearest = np.searchsorted(rights, (begins + finishes) / 2)
    near = np.clip(nearest + _CANDIDATES, 0, len(starts))
    early, late = np.maximum(begins - rights[near], 0), np.maximum(lefts[near] - finishes, 0)
    shared = np.maximum(np.minimum(rights[near], finishes) - np.maximum(lefts[near], begins), 0)
    heard_before = begins - np.append(-np.inf, starts)[near]
    heard_after = np.append(latest, np.inf)[near] - finishes
    squeezed = np.clip(LEAST_BEFORE - heard_before, 0, 0.5) + 2 * np.clip(LEAST_AFTER - heard_after, 0, 0.3)
    # Recognisers end words early, so a pause lies more often after its boundary than before it.
    costs = early + 3 * late + squeezed - 2 * shared
    lengths = finishes - begins
    costs[
        (early + late > REACH) | (late > lengths / 2) | (early > np.maximum(lengths / 2, 2 * lengths - 0.2))
    ] = np.inf
    costs[1:][near[1:] == near[:-1]] = np.inf
    return near, costs


def _place_silences(given: _Given, silences: Silences, leads: Values) -> Edges:
    """Give each silence to the boundary that suits it best. `leads` favour those after some words."""
    starts, ends, count = given.starts, given.ends, len(given.starts)
    begins, finishes = _seconds(silences)
    lengths = finishes - begins
    near, costs = _boundaries_near(given, begins, finishes)
    ranked = np.argsort(costs - np.append(0, leads)[near], axis=0, kind="stable")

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
    new_starts = np.where(pauses[:-1] > 0, silent_to[:-1], starts)
    new_ends = np.where(pauses[1:] > 0, silent_from[1:], ends)
    return Edges(
        new_starts, new_ends, pauses[1:], doubts[1:], silent_from[1:] - ends, np.zeros(count, np.bool_)
    )
