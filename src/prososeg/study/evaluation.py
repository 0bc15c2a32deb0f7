"""Scoring a model against reference sentences, by language and genre."""

import dataclasses
import typing
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from prososeg.errors import InputError
from prososeg.inputs import Recording
from prososeg.inputs.split_names import split_name
from prososeg.metrics import Blocks, Counts, count_blocks, estimate, paired_difference
from prososeg.metrics.bootstrap import Measure
from prososeg.models.ensemble import Classifier, question_for
from prososeg.models.stumps import StumpModel
from prososeg.segmentation.segmenter import Segmenter
from prososeg.study.corpus import CorpusReading, cached_speech, each_recording
from prososeg.study.examples import Examples
from prososeg.study.learner import score_examples
from prososeg.study.references import reference_for
from prososeg.study.sheets import Cell, Sheet
from prososeg.study.sources import Source
from prososeg.transcript.align import carry_boundaries

Group = tuple[str, str]
"""A language and a genre; either may be ALL."""
Scores = dict[Group, list[Counts]]
ALL = "all"
_UNKNOWN = "-"
_MEASURES: tuple[Measure, ...] = typing.get_args(Measure)


def evaluate(source: Source, segmenter: Segmenter, split: str | None = None) -> Scores:
    """Score one split, or ALL. The default is the test split, or everything if there are no splits."""
    model = segmenter.model
    if not source.is_table:
        split = split or ("test" if any(recording.split for recording in source.recordings) else ALL)
        recordings = source.labelled(None if split == ALL else [split_name(split) or split])
        return evaluate_recordings(recordings, segmenter, source.reading)
    if not isinstance(model, StumpModel):
        raise InputError(
            source.path, "is a table, which only a stump model can score; give one, or a manifest"
        )
    examples = source.examples().of_split(split, default="test")
    return evaluate_table(examples, model.classifier._replace(threshold=segmenter.cutoff))


def evaluate_recordings(
    recordings: Sequence[Recording], segmenter: Segmenter, reading: CorpusReading
) -> Scores:
    """Segment the recordings as `segment` would, and score the sentences in the reference's words."""
    reading = dataclasses.replace(reading, pitch_range=segmenter.model.pitch_range)

    def score(recording: Recording) -> tuple[str | None, str | None, Blocks]:
        speech = cached_speech(recording, reading)
        sentences = [sentence.text for sentence in segmenter.segment(speech).sentences]
        boundaries = carry_boundaries(reference_for(recording.reference, speech.transcript), sentences)
        return recording.language or speech.transcript.language, recording.genre, count_blocks(*boundaries)

    return _pool(each_recording(score, recordings, "Evaluating"))


def evaluate_table(examples: Examples, classifier: Classifier) -> Scores:
    """Score a classifier's decisions on a table's rows."""
    for stump in classifier.stumps:
        column = examples.columns.get(stump.feature)
        if column is None or question_for(column) != stump.test:
            kind = {"at_least": "numbers", "equals": "categories", "contains": "text"}[stump.test]
            raise InputError(
                examples.source, f"has no column of {kind} named {stump.feature}, which the model needs"
            )
    groups = examples.group_by("language", "genre")
    return _pool((language, genre, score_examples(classifier, rows)) for (language, genre), rows in groups)


def _pool(results: Iterable[tuple[str | None, str | None, Blocks]]) -> Scores:
    """Each genre of each language, each language that has several genres, and the whole."""
    languages: dict[str, dict[str, list[Counts]]] = defaultdict(lambda: defaultdict(list))
    for language, genre, blocks in results:
        languages[language or _UNKNOWN][genre or _UNKNOWN] += blocks
    scores: Scores = {}
    whole = []
    for language, genres in sorted(languages.items()):
        scores |= {(language, genre): genres[genre] for genre in sorted(genres)}
        pooled = list(chain.from_iterable(genres.values()))
        if len(genres) > 1 and len(languages) > 1:
            scores[language, ALL] = pooled
        whole += pooled
    return ({} if list(scores) == [(_UNKNOWN, _UNKNOWN)] else scores) | {(ALL, ALL): whole}


def describe(blocks: Blocks) -> dict[str, Any]:
    """The counts, and each measure with its 95% interval, for JSON."""
    total = sum(blocks, Counts())
    estimates = {measure: estimate(blocks, measure) for measure in _MEASURES}
    return {
        "boundaries": total.boundaries,
        **dataclasses.asdict(total),
        **{measure: result.value for measure, result in estimates.items()},
        "intervals": {measure: [result.low, result.high] for measure, result in estimates.items()},
    }


def scores_json(scores: Scores, baseline: Scores | None = None) -> dict[str, Any]:
    def row(group: Group) -> dict[str, Any]:
        gain = (
            {"nist_error_minus_baseline": paired_difference(scores[group], baseline[group])._asdict()}
            if baseline
            else {}
        )
        return {"language": group[0], "genre": group[1], **describe(scores[group]), **gain}

    return {"all": row((ALL, ALL)), "groups": [row(group) for group in scores if group != (ALL, ALL)]}


def scores_sheet(scores: Scores, baseline: Scores | None = None) -> Sheet:
    header = ["language", "genre", "boundaries", "precision", "recall", "F-measure", "NIST error"]
    rows: list[list[Cell]] = [
        [
            *group,
            sum(blocks, Counts()).boundaries,
            *(estimate(blocks, measure) for measure in _MEASURES),
            *([paired_difference(blocks, baseline[group])] if baseline else []),
        ]
        for group, blocks in scores.items()
    ]
    return Sheet(
        [*header, "minus baseline"] if baseline else header, rows, note="Percent, with 95% intervals."
    )
