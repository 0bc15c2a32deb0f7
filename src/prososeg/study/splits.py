"""Dividing examples into training, development and test parts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from prososeg.errors import InputError
from prososeg.metrics.bootstrap import BLOCK_WORDS
from prososeg.study.examples import Examples, Mask

HELD_OUT_SHARE = 0.2
FOLDS = 5
_FEWEST_GROUPS = 3  # one each to train, tune and test


class Fold(NamedTuple):
    train: Examples
    dev: Examples
    test: Examples


def hold_out(boundaries: NDArray[np.intp], wanted: float) -> Mask:
    """Draw units, given how many boundaries each holds, until they hold about `wanted`. Seeded.

    The unit with the most boundaries is never drawn, so that something is left to train on.
    """
    order = np.random.default_rng(0).permutation(len(boundaries))
    order = order[order != np.argmax(boundaries)]
    drawn = np.zeros(len(boundaries), np.bool_)
    drawn[order[: np.searchsorted(np.cumsum(boundaries[order]), wanted) + 1]] = True
    return drawn


def split(examples: Examples, *, with_test: bool) -> Fold:
    """The given splits. A part that is needed and not given is drawn from the training rows."""
    held = {name: examples.mask("split", name) for name in ("dev", "test")}
    train = examples.for_training()
    missing = [name for name in (("dev", "test") if with_test else ("dev",)) if not held[name].any()]
    if missing and train.any():
        units = examples.numbers("recording")
        if len(np.unique(units[train & examples.labels])) <= len(missing):
            units = _stretches(len(examples))
        wanted = HELD_OUT_SHARE * np.count_nonzero(examples.labels & train)
        for name in missing:
            boundaries = np.bincount(units[examples.labels & train], minlength=units.max() + 1)
            held[name] = train & hold_out(boundaries, wanted)[units]
            train = train & ~held[name]
    return _checked(examples, train, held["dev"], held["test"])


def cross_validation(examples: Examples) -> tuple[list[Fold], str]:
    """Folds that test every row once, and the unit that they keep whole.

    That is the speaker where there are several, else the recording, else a stretch of words.
    """
    if len(examples.values("recording_speaker")) >= _FEWEST_GROUPS:
        unit, groups = "speaker", examples.numbers("recording_speaker")
        unnamed = examples.origin["recording_speaker"].is_null().to_numpy()
        groups = np.where(unnamed, groups.max() + 1 + examples.numbers("recording"), groups)
    elif len(examples.values("recording")) >= _FEWEST_GROUPS:
        unit, groups = "recording", examples.numbers("recording")
    else:
        unit, groups = "stretch", _stretches(len(examples))

    sizes = np.bincount(groups, examples.labels) + np.bincount(groups) / (len(examples) + 1)
    loads = np.zeros(np.clip(np.count_nonzero(sizes >= 1), _FEWEST_GROUPS, FOLDS))
    parts = np.zeros(len(sizes), np.intp)
    for group in np.argsort(-sizes, kind="stable"):
        parts[group] = np.argmin(loads)
        loads[parts[group]] += sizes[group]
    folds = []
    for index in range(len(loads)):
        test, dev = parts[groups] == index, parts[groups] == (index + 1) % len(loads)
        folds.append(_checked(examples, ~(test | dev), dev, test))
    return folds, unit


def _stretches(rows: int) -> NDArray[np.intp]:
    """Number runs of consecutive rows: at least twenty runs, if there are that many rows."""
    return np.arange(rows) // min(BLOCK_WORDS, max(1, rows // 20))


def require_enough(labels: Mask, purpose: str, source: object, fewest: int = 1) -> None:
    """Raise unless there are `fewest` examples, and some but not all end a sentence."""
    if len(labels) < fewest or not 0 < labels.sum() < len(labels):
        raise InputError(
            source,
            f"too little to {purpose} on: {len(labels)} examples, of which {labels.sum()} end a "
            "sentence; add recordings or check the references and splits",
        )


def _checked(examples: Examples, train: Mask, dev: Mask, test: Mask) -> Fold:
    for purpose, rows in (("train", train), ("tune", dev)):
        require_enough(examples.labels[rows], purpose, examples.source)
    return Fold(examples.take(train), examples.take(dev), examples.take(test))
