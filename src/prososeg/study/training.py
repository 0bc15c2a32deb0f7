"""Training a model on a user's corpus: new stumps, or the default model adapted."""

import dataclasses
from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import numpy as np

from prososeg.extraction import Speech
from prososeg.inputs import Recording
from prososeg.metrics import Counts
from prososeg.models import Model
from prososeg.models.binning import MAX_BINS
from prososeg.models.stumps import StumpModel
from prososeg.models.tuning import MAX_ROUNDS, calibrate
from prososeg.study.corpus import CorpusReading, each_recording, load_recording
from prososeg.study.learner import Learner, warn_if_few
from prososeg.study.references import Labels
from prososeg.study.splits import HELD_OUT_SHARE, Fold, hold_out, require_enough

Labelled = list[tuple[Speech, Labels]]
_FEWEST_EXAMPLES = 20  # with fewer, no tree can split


def train_stumps(
    fold: Fold, rounds: int = MAX_ROUNDS, max_bins: int | None = MAX_BINS
) -> tuple[StumpModel, str]:
    """Boost on the training part; choose the rounds, threshold and calibration on the development part.

    Returns the model and a summary for the user.
    """
    classifier, dev, _ = Learner.of(fold, rounds, max_bins)()
    warn_if_few(dev, fold.dev.source)
    classifier = calibrate(classifier, fold.dev.columns, fold.dev.labels)
    summary = (
        f"Trained {len(classifier.stumps)} stumps on {len(classifier.features)} features and "
        f"{len(fold.train)} examples; threshold {classifier.threshold:.2f}.\n"
    ) + _score_line("Development", dev)
    return StumpModel(classifier, fold.train.recipe), summary


def adapt_model(
    base: Model, recordings: Sequence[Recording], reading: CorpusReading, manifest: Path
) -> tuple[Model, str]:
    """Adapt the default model, or one made from it. Returns the model and a summary for the user.

    If adapting makes more errors on the development part, the model returned is `base`.
    """
    from prososeg.models.growing import adapt

    train, dev = _load_parts(recordings, reading, manifest)
    model = adapt(base, train, dev)
    before, after = _count(base, dev), _count(model, dev)
    warn_if_few(after, manifest)
    examples = sum(len(speech) - 1 for speech, _ in train)
    scores = _score_line("Development, before", before) + _score_line("Development, after", after)
    if after.errors > before.errors:
        return (
            base,
            f"Adapting to {examples} examples made the model worse, so it is saved unchanged.\n{scores}",
        )
    return model, f"Adapted to {examples} examples; threshold {model.threshold:.2f}.\n{scores}"


def _score_line(name: str, counts: Counts) -> str:
    scores = f"NIST error {counts.nist_error:.1f}, F-measure {counts.f_measure:.1f}"
    return f"{name}: {scores}, {counts.boundaries} boundaries.\n"


def _load_parts(
    recordings: Sequence[Recording], reading: CorpusReading, manifest: Path
) -> tuple[Labelled, Labelled]:
    """The training and development recordings; a development part is drawn if none is given."""
    loaded = each_recording(lambda r: load_recording(r, reading), recordings, "Measuring")
    boundaries = np.array([np.count_nonzero(labels[:-1]) for _, labels in loaded])
    is_dev = np.array([recording.split == "dev" for recording in recordings])
    if not is_dev.any() and np.count_nonzero(boundaries) == 1 and boundaries.max() > 1:
        start, end = _cut_in_two(*loaded.pop(int(boundaries.argmax())))
        train, dev = [*loaded, start], [end]
    else:
        is_dev = is_dev if is_dev.any() else hold_out(boundaries, HELD_OUT_SHARE * boundaries.sum())
        train, dev = list(compress(loaded, ~is_dev)), list(compress(loaded, is_dev))
    for purpose, part, fewest in (("train", train, _FEWEST_EXAMPLES), ("tune", dev, 1)):
        labels = np.concatenate([np.empty(0, np.bool_), *(labels[:-1] for _, labels in part)])
        require_enough(labels, purpose, manifest, fewest)
    return train, dev


def _cut_in_two(speech: Speech, labels: Labels) -> tuple[tuple[Speech, Labels], tuple[Speech, Labels]]:
    """Cut a lone recording just after a sentence's first word, so that no boundary is lost at the cut."""
    ends = np.flatnonzero(labels[:-1])
    last_trained, first_held = ends[-1 - max(1, round(HELD_OUT_SHARE * len(ends))) :][:2]
    cut = min(last_trained + 2, first_held)

    def part(rows: slice) -> tuple[Speech, Labels]:
        transcript = dataclasses.replace(speech.transcript, words=speech.transcript.words[rows])
        return Speech(transcript, speech.contours), labels[rows]

    return part(slice(cut)), part(slice(cut, None))


def _count(model: Model, recordings: Labelled) -> Counts:
    """The model's counts on every word but each recording's last."""
    counts = Counts()
    for speech, labels in recordings:
        counts += Counts.of_labels(labels[:-1], model.predict(speech).probabilities[:-1] >= model.threshold)
    return counts
