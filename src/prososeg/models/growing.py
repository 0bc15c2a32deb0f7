"""Growing the default model's trees with LightGBM, and adapting the model to a corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prososeg.errors import ProsoSegError
from prososeg.extraction import Speech
from prososeg.extraction.spans import Values
from prososeg.models.default import DefaultModel
from prososeg.models.evidence import gather
from prososeg.models.forest import Forest, Tree
from prososeg.models.store import Model
from prososeg.odds import logistic
from prososeg.progress import track

Labelled = Sequence[tuple[Speech, NDArray[np.bool_]]]
ADAPTING = {
    "learning_rate": 0.05,
    "num_leaves": 6,
    "min_data_in_leaf": 5,
    "lambda_l2": 1,
    "num_threads": 1,  # the tables are small, and OpenMP threads crawl on a busy machine
    "feature_fraction": 0.3,
}
_COMMON = {"objective": "binary", "max_bin": 63, "verbose": -1, "deterministic": True, "force_col_wise": True}
_LARGEST = 1e30
_LEAST_CURVATURE = 1e-4  # LightGBM counts the rows of a leaf by their curvature


@dataclass(frozen=True)
class Rows:
    """Examples, with their weights and the log-odds that boosting starts from."""

    table: NDArray[np.float32]
    labels: NDArray[np.bool_]
    weights: NDArray[np.floating] | None = None
    start: NDArray[np.floating] | None = None


def grow(train: Rows, settings: Mapping[str, Any], rounds: int, dev: Rows | None = None) -> list[Tree]:
    """Boost for `rounds` rounds, or for as many as give the lowest log loss on `dev`."""
    try:
        import lightgbm
    except OSError as error:
        raise ProsoSegError(
            "training needs the system's OpenMP library (libgomp1, or libomp on macOS)"
        ) from error
    data = [
        lightgbm.Dataset(r.table, r.labels, weight=r.weights, init_score=r.start) for r in (train, dev) if r
    ]
    stopping = [lightgbm.early_stopping(50, verbose=False)] if dev else []
    parameters = {**_COMMON, **settings}
    measure = _log_loss if callable(parameters["objective"]) else None
    booster = lightgbm.train(parameters, data[0], rounds, data[1:], feval=measure, callbacks=list(stopping))
    return [_tree(found["tree_structure"]) for found in booster.dump_model()["tree_info"]]


def _tree(root: dict[str, Any]) -> Tree:
    tree, nodes = Tree([], [], [], [], []), [root]
    for node in nodes:
        is_split = "split_feature" in node
        threshold = min(max(node.get("threshold", 0.0), -_LARGEST), _LARGEST)
        # Where training met no missing value, LightGBM reads one as zero.
        goes_left = node["default_left"] if node.get("missing_type") == "NaN" else threshold >= 0
        tree.columns.append(node.get("split_feature", -1))
        tree.thresholds.append(float(f"{threshold:.7g}"))
        tree.missing.append(int(not goes_left))
        tree.children.append(len(nodes) if is_split else 0)
        tree.values.append(round(node["internal_value" if is_split else "leaf_value"], 5))
        if is_split:
            nodes += [node["left_child"], node["right_child"]]
    return tree


def adapt(base: Model, train: Labelled, dev: Labelled) -> DefaultModel:
    """Add trees that correct the model on this corpus, as long as they help on `dev`."""
    if not isinstance(base, DefaultModel):
        raise ProsoSegError("only the default model, or one made from it, can be adapted")

    def rows(recordings: Labelled) -> Rows:
        parts = []
        for speech, labels in track(recordings, "Weighing"):
            columns = gather(speech, base.words)
            odds = base.log_odds(columns) + columns["rule_punctuation"]
            parts.append((base.forest.table(columns)[:-1], labels[:-1], odds[:-1]))
        table, labels, start = map(np.concatenate, zip(*parts, strict=True))
        return Rows(table, labels, start=start)

    settings = {**ADAPTING, "objective": _slope_and_curvature}
    adaptation = Forest(base.forest.names, grow(rows(train), settings, 500, rows(dev)))
    return replace(base, adaptations=(*base.adaptations, adaptation))


def _slope_and_curvature(odds: Values, data: Any) -> tuple[Values, Values]:
    """Of the log loss. A sure mistake, as at a written stop, is lent curvature, or no tree could mend it."""
    probabilities = logistic(odds)
    slopes = probabilities - data.get_label()
    return slopes, np.maximum(probabilities * (1 - probabilities), np.abs(slopes) / 8) + _LEAST_CURVATURE


def _log_loss(odds: Values, data: Any) -> tuple[str, float, bool]:
    return "log loss", float(np.logaddexp(0, np.where(data.get_label(), -odds, odds)).mean()), False
