"""The experiments of the cross-language study (sections 4 and 5 of the paper)."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

import iso639

from prososeg.errors import InputError, warn_about
from prososeg.extraction import CATALOGUE, LEXICAL, PROSODIC
from prososeg.extraction.catalogue import STATISTIC_PAIRS
from prososeg.metrics import Blocks, Counts
from prososeg.models.ensemble import Classifier
from prososeg.models.tuning import MAX_ROUNDS
from prososeg.progress import track
from prososeg.study.examples import Examples
from prososeg.study.filters import Relevance, rank_features
from prososeg.study.learner import score_examples
from prososeg.study.search import Search
from prososeg.study.splits import Fold, cross_validation, split

SMALL_TEST_SET = 300
"""A language with fewer boundaries in its test split is cross-validated."""
UNKNOWN_LANGUAGE = "und"


def _cue(name: str) -> tuple[str, ...]:
    return tuple(feature.name for feature in CATALOGUE if feature.cue == name)


# Each pitch feature that is divided by the speaker's range, and its twin that is a ratio of pitches.
_RANGE_TWINS = {
    "pitch_mean_in_range": "pitch_mean_over_baseline",
    "pitch_max_in_range": "pitch_max_over_mode",
    **{f"pitch_{a}_to_next_{b}_in_range": f"pitch_word_{a}_over_next_{b}" for a, b in STATISTIC_PAIRS},
}

FAMILIES = {
    "pitch": _cue("pitch"),
    "energy": _cue("energy"),
    "duration": _cue("duration"),
    "pitch by ratio": tuple(_RANGE_TWINS.values()),
    "pitch by range": tuple(_RANGE_TWINS),
    "pitch slope": tuple(feature.name for feature in CATALOGUE if feature.group == "Pitch slope"),
}
"""The sets of features that the paper makes claims about."""

PAUSE = "pause_after"
SYSTEMS = {
    "lexical": LEXICAL,
    "prosodic": PROSODIC,
    "lexical + prosodic": (*PROSODIC, *LEXICAL),
    "prosodic - duration": tuple(name for name in PROSODIC if name not in FAMILIES["duration"]),
    PAUSE: (PAUSE,),
    **{f"{PAUSE} + {name}": (PAUSE, *members) for name, members in FAMILIES.items()},
    **{f"{PAUSE} + {name}": (PAUSE, name) for name in ("pause_before", "turn_final", "turn_position")},
    f"{PAUSE} + both turn features": (PAUSE, "turn_final", "turn_position"),
}
"""The feature sets that are trained and tested in each language."""


@dataclass(frozen=True)
class LanguageStudy:
    """One language's results. Blocks are test counts, joined over the folds in the same order."""

    code: str
    examples: Examples
    protocol: str
    tests: list[Examples]
    relevance: list[Relevance]
    systems: dict[str, Blocks]
    prosodic_models: list[Classifier]
    chosen: list[list[str]]
    """For each fold, the features in the order that its own forward search added them."""
    steps: list[Blocks]

    @property
    def name(self) -> str:
        if self.code == "zh":  # as recognisers use the code
            return "Mandarin"
        return iso639.Lang(self.code).name.partition(" (")[0] if iso639.is_language(self.code) else self.code

    @property
    def ranks(self) -> dict[str, float]:
        return {score.feature: score.rank for score in self.relevance}


def study_languages(examples: Examples, steps: int = 7) -> list[LanguageStudy]:
    """Run every experiment on each language. One with too little data is left out, with a warning."""
    if lacking := [feature.name for feature in CATALOGUE if feature.name not in examples.columns]:
        raise InputError(examples.source, f"lacks {lacking[0]}; the study needs all of prososeg's features")
    groups = examples.without_other_splits().with_features((*PROSODIC, *LEXICAL)).group_by("language")
    languages = sorted(
        ((code or UNKNOWN_LANGUAGE, rows) for (code,), rows in groups), key=lambda pair: pair[0]
    )
    studies: list[LanguageStudy] = []
    for code, rows in languages:
        try:
            folds, protocol = _folds(rows)
        except InputError as error:
            if not studies and code == languages[-1][0]:
                raise
            warn_about(examples.source, f"left out {code}: {error.cause}")
        else:
            studies.append(_study(code, rows, folds, protocol, steps))
    return sorted(studies, key=lambda study: study.name)


def transfer(source: LanguageStudy, target: LanguageStudy) -> Blocks:
    """The counts on one language's test rows of the prosodic models trained and tuned on another."""
    models = source.prosodic_models
    return _test([models[index % len(models)] for index in range(len(target.tests))], target.tests)


def _folds(examples: Examples) -> tuple[list[Fold], str]:
    if (examples.labels & examples.mask("split", "test")).sum() >= SMALL_TEST_SET:
        return [split(examples, with_test=True)], "given splits"
    folds, unit = cross_validation(examples)
    return folds, f"{len(folds)} folds by {unit}"


def _study(code: str, examples: Examples, folds: list[Fold], protocol: str, steps: int) -> LanguageStudy:
    models, paths = [], []
    for fold in track(folds, f"Studying {code}"):
        search = Search.of(fold)
        learner = dataclasses.replace(search.learner, rounds=MAX_ROUNDS)
        models.append([trial.classifier for trial in search.mapper(learner, list(SYSTEMS.values()))])
        paths.append(list(search.forward(steps, PROSODIC)))
    tests = [fold.test for fold in folds]
    by_system = dict(zip(SYSTEMS, zip(*models, strict=True), strict=True))
    relevant = (folds[0].train if len(folds) == 1 else examples).with_features(PROSODIC)
    return LanguageStudy(
        code=code,
        examples=examples,
        protocol=protocol,
        tests=tests,
        relevance=rank_features(relevant.columns, relevant.labels),
        systems={name: _test(classifiers, tests) for name, classifiers in by_system.items()},
        prosodic_models=list(by_system["prosodic"]),
        chosen=[[step.feature for step in path] for path in paths],
        steps=[_test([step.trial.classifier for step in same], tests) for same in zip(*paths, strict=True)],
    )


def _test(classifiers: Sequence[Classifier], tests: Sequence[Examples]) -> list[Counts]:
    return [block for pair in zip(classifiers, tests, strict=True) for block in score_examples(*pair)]
