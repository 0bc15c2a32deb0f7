"""`prososeg evaluate`."""

from typing import Annotated

from typer import Option

from prososeg.cli import corpus_options as corpus
from prososeg.cli import options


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
    languages: corpus.Languages = None,
    timings: corpus.Timings = corpus.TimingColumn.words,
    reference_speakers: corpus.ReferenceSpeakers = False,
    asr_model: options.AsrModel = None,
    format: corpus.Format = None,
    output: corpus.Output = None,
) -> None:
    """Score a model against reference sentences, by language and genre."""
    from prososeg.files import refuse_overwrite
    from prososeg.models import load_model
    from prososeg.segmentation.segmenter import Segmenter
    from prososeg.study import evaluation

    data = corpus.source_of(source, languages, timings, reference_speakers, asr_model=asr_model)
    if output:
        data.protect(output)
        refuse_overwrite(output, (model, baseline))
    segmenters = [
        Segmenter(load_model(model), threshold),
        *([Segmenter(load_model(baseline))] if baseline else []),
    ]
    scores = [evaluation.evaluate(data, segmenter, split) for segmenter in segmenters]
    corpus.emit(evaluation.scores_json(*scores), evaluation.scores_sheet(*scores), format, output)
