"""`prososeg evaluate`."""

import warnings
from typing import Annotated

from typer import Option

from prososeg.cli import corpus_options as corpus
from prososeg.cli import options
from prososeg.cli.groups import with_groups
from prososeg.errors import ProsoSegWarning, warn_about


@with_groups
def evaluate(
    source: corpus.Corpus,
    model: options.Model = "default",
    split: Annotated[
        str | None, Option(metavar="train|dev|test|all", help="Default: test, or all if there are no splits.")
    ] = None,
    baseline: Annotated[
        str | None,
        Option(metavar="NAME|PATH", help="A second model, for a paired interval of the difference."),
    ] = None,
    threshold: options.Threshold = None,
    *,
    choice: corpus.Choice,
    asr_model: options.AsrModel = None,
    results: corpus.Results,
) -> None:
    """Score a model against reference sentences, by language and genre."""
    from prososeg.files import check_output
    from prososeg.models import load_model
    from prososeg.segmentation.segmenter import Segmenter
    from prososeg.study import evaluation

    data = choice.source(source, asr_model=asr_model)
    if output := results.output:
        data.protect(output)
        check_output(output, (model, baseline))
    segmenters = [
        Segmenter(load_model(model), threshold),
        *([Segmenter(load_model(baseline))] if baseline else []),
    ]
    scores = [evaluation.evaluate(data, segmenters[0], split)]
    with warnings.catch_warnings(action="ignore", category=ProsoSegWarning):  # they have just been given
        scores += [evaluation.evaluate(data, segmenter, split) for segmenter in segmenters[1:]]
    if not any(counts.boundaries for counts in scores[0][evaluation.ALL, evaluation.ALL]):
        warn_about(source, "has no sentence ends to score, as a recording's last word does not count")
    results.emit(evaluation.scores_json(*scores), evaluation.scores_sheet(*scores))
