"""Choosing a boosted ensemble's rounds, threshold and calibration on development examples."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from prososeg.metrics import Counts
from prososeg.models.ensemble import Classifier, Columns, Stump, score
from prososeg.odds import log_odds, logistic

MAX_ROUNDS = 1000

_CUT_STEP = 0.02
_CUTS = np.arange(-150, 151) * _CUT_STEP  # on the score, which is about half the log-odds
_STRAYING = 4.0  # errors that a cut of 1 must save, so that a tiny set leaves the booster's own cut of 0
_BLUR = np.exp(-0.5 * (np.arange(-30, 31) * _CUT_STEP / 0.2) ** 2)


def tune(stumps: Sequence[Stump], columns: Columns, labels: NDArray[np.bool_]) -> tuple[Classifier, Counts]:
    """Keep as many stumps, and set the threshold, for the lowest NIST error on these examples.

    Errors are averaged over neighbouring thresholds, so that a lucky dip on a small set is not chosen.
    The classifier's counts on the examples are returned beside it.
    """
    scores = np.zeros(len(labels))
    candidates = []
    done = 0
    for rounds in _checkpoints(len(stumps)):
        scores += score(stumps[done:rounds], columns, len(labels))
        errors, cut = _best_cut(scores, labels)
        candidates.append((errors, rounds, cut, Counts.of_labels(labels, scores >= cut)))
        done = rounds
    _, rounds, cut, counts = min(candidates)
    return Classifier(tuple(stumps[:rounds]), threshold=float(logistic(2 * cut))), counts


def calibrate(classifier: Classifier, columns: Columns, labels: NDArray[np.bool_]) -> Classifier:
    """Fit the probabilities to these examples (Platt scaling) and leave every decision as it was."""
    inputs = np.column_stack([score(classifier.stumps, columns, len(labels)), np.ones(len(labels))])
    uncalibrated = np.array([2.0, 0.0])  # also the prior, which keeps a tiny or separable set in bounds
    line = np.zeros(2)
    for _ in range(50):  # Newton's method
        probabilities = logistic(inputs @ line)
        gradient = inputs.T @ (probabilities - labels) + (line - uncalibrated)
        hessian = (inputs.T * (probabilities * (1 - probabilities))) @ inputs + np.eye(2)
        step = np.linalg.solve(hessian, gradient)
        line -= step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-8:
            break
    slope, intercept = line.tolist()
    if slope <= 0:  # the scores say nothing about these examples, and reversing them would be worse
        return classifier
    cut = (log_odds(classifier.threshold) - classifier.intercept) / classifier.slope
    return Classifier(classifier.stumps, slope, intercept, float(logistic(slope * cut + intercept)))


def _checkpoints(rounds: int) -> list[int]:
    """The numbers of rounds worth comparing: each two thirds of the next, down to about ten."""
    points = [rounds]
    while points[-1] > 12:
        points.append(points[-1] * 2 // 3)
    return points[::-1]


def _best_cut(scores: NDArray[np.float64], labels: NDArray[np.bool_]) -> tuple[float, float]:
    """The least number of errors, blurred over neighbouring cuts, and the cut that gives it."""
    passed = np.clip((scores - _CUTS[0]) / _CUT_STEP + 1, 0, len(_CUTS)).astype(np.intp)
    below = np.bincount(2 * passed + labels, minlength=2 * len(_CUTS) + 2).reshape(-1, 2).cumsum(axis=0)
    errors = below[:-1, 1] + below[-1, 0] - below[:-1, 0]
    blurred = np.convolve(np.pad(errors, len(_BLUR) // 2, mode="edge"), _BLUR / _BLUR.sum(), mode="valid")
    blurred += _STRAYING * _CUTS**2
    best = np.argmin(blurred)
    return float(blurred[best]), float(_CUTS[best])
