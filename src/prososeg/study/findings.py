"""The study's results as the paper's five tables, and the tables that test its claims."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

from prososeg.extraction import CATALOGUE, PROSODIC
from prososeg.metrics import Counts, estimate, paired_difference
from prososeg.study.comparison import FAMILIES, PAUSE, LanguageStudy, transfer
from prososeg.study.sheets import Cell, Sheet

Studies = Sequence[LanguageStudy]
TALLIED = 15
GROUP_OF = {feature.name: feature.group for feature in CATALOGUE if feature.name in PROSODIC}
GROUPS = {group: [name for name in GROUP_OF if GROUP_OF[name] == group] for group in GROUP_OF.values()}

# A question, then the system that has the thing in question and the one that lacks it.
_CONTRASTS = (
    ("Prosody added to words", "lexical + prosodic", "lexical"),
    ("Words added to prosody", "lexical + prosodic", "prosodic"),
    ("All prosody against the pause alone", "prosodic", PAUSE),
    ("Pitch against energy, each with the pause", f"{PAUSE} + pitch", f"{PAUSE} + energy"),
    (
        "Pitch by ratio against by range, each with the pause",
        f"{PAUSE} + pitch by ratio",
        f"{PAUSE} + pitch by range",
    ),
    ("pause_before added to the pause", f"{PAUSE} + pause_before", PAUSE),
    ("turn_final added to the pause", f"{PAUSE} + turn_final", PAUSE),
    (
        "turn_position added to the pause and turn_final",
        f"{PAUSE} + both turn features",
        f"{PAUSE} + turn_final",
    ),
    (
        "turn_final added to the pause and turn_position",
        f"{PAUSE} + both turn features",
        f"{PAUSE} + turn_position",
    ),
    ("Durations added to the pause", f"{PAUSE} + duration", PAUSE),
    ("Durations added to the other 72", "prosodic", "prosodic - duration"),
    ("Pitch slopes added to the pause", f"{PAUSE} + pitch slope", PAUSE),
)
BETWEEN_LANGUAGES: dict[str, Callable[[Studies], Sheet]] = {
    "table4_ranked_well": lambda studies: _tally(studies, well=True),
    "table5_ranked_poorly": lambda studies: _tally(studies, well=False),
    "transfer": lambda studies: _transfer(studies),
}
"""The tables that a study of one language lacks."""


def sheets_of(studies: Studies) -> dict[str, Sheet]:
    """Every table, by the stem of its CSV file. Those that compare languages need two or more."""
    return {
        "table1_corpus": _corpus(studies),
        "table2_systems": _systems(studies),
        "table3_forward_search": _forward(studies),
        **{name: make(studies) for name, make in BETWEEN_LANGUAGES.items() if len(studies) > 1},
        "contrasts": _contrasts(studies),
        "families": _mean_ranks(studies, FAMILIES, "Mean rank of the families that the paper discusses"),
        "groups": _mean_ranks(studies, GROUPS, "Mean rank of each group"),
        "ranks": _ranks(studies),
        "folds": _folds(studies),
    }


def _names(studies: Studies) -> list[str]:
    return [study.name for study in studies]


def _corpus(studies: Studies) -> Sheet:
    def row(study: LanguageStudy) -> list[Cell]:
        examples = study.examples
        boundaries = int(examples.labels.sum())
        tested = sum(study.systems["prosodic"], Counts()).boundaries
        counted = [len(examples.values(field)) or None for field in ("recording", "recording_speaker")]
        return [
            study.name,
            *counted,
            len(examples),
            boundaries,
            len(examples) / boundaries,
            study.protocol,
            tested,
        ]

    header = [
        "Language",
        "Recordings",
        "Named speakers",
        "Words",
        "Boundaries",
        "Words a sentence",
        "Tested by",
        "Boundaries tested",
    ]
    return Sheet(header, [*map(row, studies)], "Table 1. The data", "A recording's last word is not counted.")


def _systems(studies: Studies) -> Sheet:
    systems = {"5 lexical": "lexical", "84 prosodic": "prosodic", "Both": "lexical + prosodic"}
    rows: list[list[Cell]] = []
    for label, system in systems.items():
        rows.append(
            ["F-measure", label, *(estimate(study.systems[system], "f_measure") for study in studies)]
        )
    for label, system in systems.items():
        rows.append(["NIST error", label, *(estimate(study.systems[system]) for study in studies)])
    return Sheet(["Measure", "Features", *_names(studies)], rows, "Table 2. Words, prosody and both")


def _forward(studies: Studies) -> Sheet:
    rows: list[list[Cell]] = []
    for study in studies:
        everything = study.systems["prosodic"]
        for step, (blocks, choices) in enumerate(
            zip(study.steps, zip(*study.chosen, strict=True), strict=True), 1
        ):
            feature, votes = Counter(choices).most_common(1)[0]
            scores = estimate(blocks), estimate(blocks, "f_measure"), paired_difference(blocks, everything)
            rows.append([study.name, step, feature, GROUP_OF[feature], f"{votes} of {len(choices)}", *scores])
        rows.append(
            [
                study.name,
                None,
                "all 84",
                "",
                "",
                estimate(everything),
                estimate(everything, "f_measure"),
                None,
            ]
        )
    return Sheet(
        [
            "Language",
            "Step",
            "Feature added",
            "Group",
            "Folds",
            "NIST error",
            "F-measure",
            "NIST minus all 84",
        ],
        rows,
        "Table 3. Forward search",
        "Features are chosen on development data and scored on test data. Each fold runs its own search: the "
        "feature shown is the one that most folds added at that step, and the scores pool the folds.",
    )


def _tally(studies: Studies, well: bool) -> Sheet:
    ranks = [study.ranks for study in studies]
    tallies = []
    for own in ranks:
        lift = {
            name: fmean(other[name] for other in ranks if other is not own) - own[name] for name in PROSODIC
        }
        tallies.append(Counter(map(GROUP_OF.get, sorted(lift, key=lift.__getitem__, reverse=well)[:TALLIED])))
    number, how = (4, "best") if well else (5, "worst")
    return Sheet(
        ["Group", "Features", *_names(studies)],
        [[group, len(members), *(tally[group] for tally in tallies)] for group, members in GROUPS.items()],
        f"Table {number}. The {TALLIED} features that rank {how} beside the other languages",
        "By a feature's mean filter rank in the other languages minus its rank in this one.",
    )


def _transfer(studies: Studies) -> Sheet:
    return Sheet(
        ["Trained on", *_names(studies)],
        [[source.name, *(estimate(transfer(source, target)) for target in studies)] for source in studies],
        "Train on one language, test on another",
        "NIST error with the 84 prosodic features. The threshold comes from the training language too.",
    )


def _contrasts(studies: Studies) -> Sheet:
    return Sheet(
        ["Change", *_names(studies)],
        [
            [question, *(paired_difference(study.systems[first], study.systems[second]) for study in studies)]
            for question, first, second in _CONTRASTS
        ],
        "The paper's claims, one change at a time",
        "The change in NIST error, with paired intervals. Below zero, the thing named first helps.",
    )


def _mean_ranks(studies: Studies, sets: Mapping[str, Sequence[str]], title: str) -> Sheet:
    ranks = [study.ranks for study in studies]
    rows: list[list[Cell]] = [
        [name, len(members), *(fmean(map(own.__getitem__, members)) for own in ranks)]
        for name, members in sets.items()
    ]
    return Sheet(
        ["Set", "Features", *_names(studies)],
        rows,
        title,
        "Of 84 by the filters' combined score; 1 is the best.",
    )


def _ranks(studies: Studies) -> Sheet:
    ranks = [study.ranks for study in studies]
    order = sorted(PROSODIC, key=lambda name: sum(own[name] for own in ranks))
    rows: list[list[Cell]] = [[name, GROUP_OF[name], *(own[name] for own in ranks)] for name in order]
    return Sheet(
        ["Feature", "Group", *_names(studies)],
        rows,
        "Filter rank of every feature",
        "Ties share their mean rank.",
    )


def _folds(studies: Studies) -> Sheet:
    rows: list[list[Cell]] = [
        [study.name, fold, ", ".join(chosen)]
        for study in studies
        for fold, chosen in enumerate(study.chosen, 1)
    ]
    return Sheet(["Language", "Fold", "Features in the order added"], rows, "Every fold's forward search")
