"""What `select` reports: the same results as JSON and as a table."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from prososeg.metrics import estimate
from prososeg.progress import track
from prososeg.study.evaluation import describe
from prososeg.study.examples import Examples
from prososeg.study.filters import MEASURES, rank_features
from prososeg.study.learner import score_examples, warn_if_few
from prososeg.study.search import Search, Step
from prososeg.study.sheets import Cell, Sheet
from prososeg.study.splits import require_enough


class Report(NamedTuple):
    json: dict[str, Any]
    """Starts with "features", which `train --features` reads."""
    sheet: Sheet


def filter_report(examples: Examples, top: int | None) -> Report:
    require_enough(examples.labels, "rank features", examples.source)
    scores = rank_features(examples.columns, examples.labels)[:top]
    return Report(
        {
            "features": [s.feature for s in scores],
            "examples": len(examples),
            "scores": [s._asdict() for s in scores],
        },
        Sheet(
            ["feature", "rank", "combined", *MEASURES], scores, note=f"{len(examples)} examples.", style=".5g"
        ),
    )


def forward_report(search: Search, test: Examples, steps: int, per_group: int | None) -> Report:
    """`per_group` asks for the two-pass search, whose first pass keeps that many features of each group."""
    candidates = search.features if per_group is None else search.first_pass(per_group)
    path = track(search.forward(steps, candidates), "Adding features", min(steps, len(candidates)))
    return _search_report(search, test, path, "added", candidates)


def backward_report(search: Search, test: Examples, keep: int) -> Report:
    path = track(search.backward(keep), "Removing features", len(search.features) - keep)
    return _search_report(search, test, path, "removed", search.features)


def _search_report(
    search: Search, test: Examples, path: Iterable[Step], verb: str, candidates: Sequence[str]
) -> Report:
    everything = Step("all", search.features, search.learner())
    warn_if_few(everything.trial.dev, test.source)
    steps = list(path)
    records: list[dict[str, Any]] = []
    rows: list[list[Cell]] = []
    for step in (*steps, everything):
        blocks = score_examples(step.trial.classifier, test)
        dev = step.trial.dev
        records.append(
            {
                "feature": step.feature,
                "dev": {"nist_error": dev.nist_error, "f_measure": dev.f_measure},
                "test": describe(blocks),
            }
        )
        rows.append(
            [
                len(step.features),
                step.feature,
                dev.nist_error,
                dev.f_measure,
                estimate(blocks),
                estimate(blocks, "f_measure"),
            ]
        )
    dev_ends, test_ends = everything.trial.dev.boundaries, int(test.labels.sum())
    baseline = records.pop()
    del baseline["feature"]
    return Report(
        {
            "features": (steps[-1] if steps else everything).features,
            "steps": records,
            "all": baseline,
            "candidates": candidates,
            "boundaries": {"dev": dev_ends, "test": test_ends},
        },
        Sheet(
            ["features", verb, "dev NIST", "dev F", "test NIST", "test F"],
            rows,
            note=f"Percent, with 95% intervals, of {dev_ends} sentence ends in dev and {test_ends} in test.",
        ),
    )
