"""Training stumps on any subset of one set of examples' features."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from prososeg.errors import warn_about
from prososeg.metrics import Counts
from prososeg.models.binning import MAX_BINS, Binned, bin_columns
from prososeg.models.boosting import boost
from prososeg.models.ensemble import Classifier, Columns
from prososeg.models.tuning import tune
from prososeg.study.examples import Examples, Mask
from prososeg.study.splits import Fold

_FEW_BOUNDARIES = 20


class Trial(NamedTuple):
    """The outcome of one training."""

    classifier: Classifier
    dev: Counts
    consulted: frozenset[str]
    """The features that any round chose, even a round that tuning then dropped."""


@dataclass(frozen=True)
class Learner:
    """Call it with feature names to train on those and tune on dev. It holds no test examples."""

    binned: Binned
    dev_columns: Columns
    dev_labels: Mask
    rounds: int

    @classmethod
    def of(cls, fold: Fold, rounds: int, max_bins: int | None = MAX_BINS) -> Learner:
        return cls(
            bin_columns(fold.train.columns, fold.train.labels, max_bins),
            fold.dev.columns,
            fold.dev.labels,
            rounds,
        )

    def __call__(self, features: Sequence[str] | None = None) -> Trial:
        stumps = boost(self.binned, self.rounds, features)
        classifier, dev = tune(stumps, self.dev_columns, self.dev_labels)
        return Trial(classifier, dev, frozenset(stump.feature for stump in stumps))


def score_examples(classifier: Classifier, examples: Examples) -> list[Counts]:
    """The classifier's counts on each stretch of the examples."""
    return examples.count_blocks(
        classifier.probabilities(examples.columns, len(examples)) >= classifier.threshold
    )


def warn_if_few(dev: Counts, source: object) -> None:
    if dev.boundaries < _FEW_BOUNDARIES:
        warn_about(
            source, f"the model is tuned on very few sentence ends ({dev.boundaries}), so is unreliable"
        )
