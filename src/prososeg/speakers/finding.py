"""Finding who speaks each word.

Phrases are first sorted into too many clusters. Then, by turns, a Viterbi search that prefers changes at
pauses deals the words out again and the two closest clusters merge, until all lie well apart.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from prososeg.audio import Contours
from prososeg.jit import kernel
from prososeg.speakers.changes import change_costs, silences
from prososeg.speakers.products import Floats, product
from prososeg.speakers.voices import (
    DIMENSIONS,
    Indices,
    Voices,
    describe_words,
    pool,
    speech_rows,
    unit,
)
from prososeg.transcript import Transcript

# Amounts of speech are in rows of the spectrum, 50 a second. The values were chosen on train and dev.
_PHRASE_PAUSE = 0.3  # seconds
_PHRASE_ROWS = 75
_HALF_RELIABLE = 15.0  # rows; more of one phrase soon says little that is new
_MOST_CLUSTERS = 64
_USUAL_VARIANCE = 0.004  # of one speaker's phrases, in each dimension
_USUAL_VARIANCE_PHRASES = 150.0  # its weight against the recording's own phrases
_CAUTIOUS, _FINAL = 0.15, 0.35  # the weight of a word's voice against the cost of a change
_FEW_PHRASES = 7.5
_SMALL_SHARE = 0.01  # the longer a recording, the more odd phrases it has
_SHORT_TURN = 30.0  # rows
_APART = 0.8  # the separation from which two clusters are two people


def find_speakers(transcript: Transcript, contours: Contours, num_speakers: int | None = None) -> Indices:
    """Return a speaker's number for each word. There may be fewer than `num_speakers` in little speech."""
    count = len(transcript.words)
    speech = speech_rows(transcript, contours)
    if num_speakers == 1 or not len(speech.rows):
        return np.zeros(count, np.intp)
    words = describe_words(contours, speech, count)
    pauses = silences(transcript, speech)
    talk = _Talk(words, _phrases(words.weights, pauses), change_costs(transcript.texts, pauses))
    return _cluster(talk, num_speakers)


@dataclass(frozen=True)
class _Talk:
    words: Voices
    phrases: Indices
    """The phrase of each word."""
    costs: Floats
    """The cost of a change of speaker at each gap."""

    def speakers(self, labels: Indices) -> tuple[Voices, Floats]:
        """Return the clusters' voices, and the matrix that makes their phrases scatter alike every way."""
        starts = _run_starts(labels) | _run_starts(self.phrases)
        pieces, owners = _reliable(pool(self.words, np.cumsum(starts) - 1)), labels[starts]
        voices = pool(pieces, owners)
        residuals = (pieces.points - voices.points[owners]) * np.sqrt(pieces.weights)[:, None]
        scatter = product(residuals.T, residuals) + _USUAL_VARIANCE_PHRASES * _USUAL_VARIANCE * np.eye(
            DIMENSIONS
        )
        covariance = scatter / (np.count_nonzero(pieces.weights) + _USUAL_VARIANCE_PHRASES)
        return voices, np.linalg.inv(np.linalg.cholesky(covariance)).T.astype(np.float32)

    def deal(self, labels: Indices, evidence: float, at_least: int) -> Indices:
        """Deal the words out again among the clusters, unless fewer than `at_least` would be left."""
        voices, whitening = self.speakers(labels)
        centres = product(voices.points, whitening)
        scores = product(self.words.points, product(whitening, centres.T))
        scores -= 0.5 * np.sum(centres**2, axis=1)
        scores *= evidence * _reliable(self.words).weights[:, None]
        dealt = np.empty_like(labels)
        _best_path(scores, self.costs, dealt)
        dealt = _renumbered(dealt)
        return dealt if dealt.max() + 1 >= at_least else labels

    def separations(self, labels: Indices) -> NDArray[np.float64]:
        """Return how far apart each two clusters lie, less what chance would give small ones."""
        voices, whitening = self.speakers(labels)
        # Noise and narrow lines shrink every angle; distance in the recording's own scatter makes up for it.
        distances = (
            _distances(unit(voices.points)) ** 0.75 * _distances(product(voices.points, whitening)) ** 0.25
        )
        # A cluster of scattered single words has gathered a sound, not a person.
        turn_lengths = np.bincount(labels, self.words.weights) / np.bincount(labels[_run_starts(labels)])
        few = _FEW_PHRASES + _SMALL_SHARE * voices.weights.sum()
        doubt = few / (voices.weights + 1e-9) + _SHORT_TURN / (turn_lengths + 1e-9)
        separations = distances / np.sqrt(1 + doubt[:, None] + doubt)
        np.fill_diagonal(separations, np.inf)
        return separations


def _cluster(talk: _Talk, num_speakers: int | None) -> Indices:
    fewest = num_speakers or 1
    phrases = _reliable(pool(talk.words, talk.phrases))
    count = max(min(math.ceil(1.4 * math.sqrt(len(phrases.weights))), _MOST_CLUSTERS), 2 * fewest)
    labels = _k_means(phrases, count)[talk.phrases]
    while (labels := talk.deal(labels, _CAUTIOUS, fewest)).max() >= fewest:
        separations = talk.separations(labels)
        kept, merged = np.unravel_index(separations.argmin(), separations.shape)
        if num_speakers is None and separations[kept, merged] > _APART:
            break
        labels = _renumbered(np.where(labels == merged, kept, labels))
    for _ in range(2):
        labels = talk.deal(labels, _FINAL, fewest)
    return labels


def _phrases(weights: Floats, pauses: Floats) -> Indices:
    """Number the words' phrases: runs between pauses, the long ones cut into equal parts."""
    starts = np.r_[True, pauses > _PHRASE_PAUSE]
    run = np.cumsum(starts) - 1
    totals = np.bincount(run, weights)
    heard = np.cumsum(weights, dtype=np.float64) - weights / 2 - (np.cumsum(totals) - totals)[run]
    parts = np.maximum(np.rint(totals / _PHRASE_ROWS), 1)
    part = (heard * (parts / (totals + 1))[run]).astype(np.intp)
    return np.cumsum(starts | _run_starts(part)) - 1


def _k_means(phrases: Voices, count: int) -> Indices:
    """Cluster from seeds drawn far apart (k-means++), the same way each time."""
    points, weights = phrases
    random = np.random.default_rng(0)
    nearest = np.ones(len(points))
    seeds = []
    for _ in range(min(count, int(np.count_nonzero(weights)))):
        odds = (nearest + 1e-12) * weights * weights
        seeds.append(points[random.choice(len(points), p=odds / odds.sum())])
        nearest = np.minimum(nearest, np.sum((points - seeds[-1]) ** 2, axis=1))
    centres = np.array(seeds)
    for _ in range(6):
        labels = _renumbered(np.argmax(product(points, centres.T) - 0.5 * np.sum(centres**2, axis=1), axis=1))
        centres = pool(phrases, labels).points
    return labels


def _reliable(voices: Voices) -> Voices:
    return Voices(voices.points, voices.weights / (voices.weights + np.float32(_HALF_RELIABLE)))


def _run_starts(labels: Indices) -> np.ndarray:
    return np.diff(labels, prepend=-1) != 0


def _renumbered(labels: Indices) -> Indices:
    """Close the gaps that empty clusters leave in the numbering."""
    return (np.cumsum(np.bincount(labels) > 0) - 1)[labels]


def _distances(points: Floats) -> Floats:
    return np.linalg.norm(points[:, None] - points, axis=2)


@kernel
def _best_path(scores: Floats, costs: Floats, labels: Indices) -> None:
    """Viterbi search where any change after word `i` costs `costs[i]`. Overwrites `scores`."""
    count, speakers = scores.shape
    for word in range(count):
        leader, best = 0, np.float32(-np.inf)
        for speaker in range(speakers):
            if word:
                stay, change = scores[word - 1, speaker], -costs[word - 1]
                scores[word, speaker] += stay if stay > change else change
            if scores[word, speaker] > best:
                leader, best = speaker, scores[word, speaker]
        labels[word] = leader
        for speaker in range(speakers):  # so a change always comes from a path that scores 0
            scores[word, speaker] -= best
    for word in range(count - 2, -1, -1):
        if scores[word, labels[word + 1]] >= -costs[word]:
            labels[word] = labels[word + 1]
