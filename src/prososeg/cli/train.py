"""`prososeg train`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from prososeg.cli import corpus_options as corpus
from prososeg.cli import options
from prososeg.cli.groups import with_groups
from prososeg.errors import ProsoSegError

_LEARNING_SPLITS = ("train", "dev", None)


@with_groups
def train(
    source: corpus.Corpus,
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    model: Annotated[
        str | None,
        Option(
            metavar="NAME|PATH",
            help="Where to start. default, or a model made from it, is adapted; paper, or a stump model, "
            "trains new stumps. Default: paper for a table or with an option for stumps, else default.",
        ),
    ] = None,
    features: corpus.Features = None,
    rounds: Annotated[int | None, Option(min=1, metavar="N", help="The most stumps. Default: 1000.")] = None,
    exact: corpus.Exact = False,
    break_at_words: corpus.BreakAtWords = False,
    pitch_floor: corpus.PitchFloor = None,
    pitch_ceiling: corpus.PitchCeiling = None,
    *,
    choice: corpus.Choice,
    asr_model: options.AsrModel = None,
) -> None:
    """Train a model on your own recordings, or on a feature table."""
    from prososeg.extraction import LEXICAL, PROSODIC
    from prososeg.files import check_output, emit
    from prososeg.models import Model, load_model, save_model
    from prososeg.models.binning import MAX_BINS
    from prososeg.models.stumps import StumpModel
    from prososeg.models.tuning import MAX_ROUNDS
    from prososeg.study import training
    from prososeg.study.examples import choose_features
    from prososeg.study.splits import split

    base = load_model(model) if model not in (None, "paper") else None
    pitch_range = corpus.pitch_range(pitch_floor, pitch_ceiling)
    for_stumps = any((features, rounds, exact, break_at_words, pitch_floor, pitch_ceiling))
    data = choice.source(source, break_at_words, pitch_range=pitch_range, asr_model=asr_model)
    data.protect(output)
    check_output(output, (model, features))

    trained: Model
    if model == "paper" or isinstance(base, StumpModel) or (base is None and (for_stumps or data.is_table)):
        default = (*PROSODIC, *LEXICAL)
        if isinstance(base, StumpModel):
            data, default = data.measured_like(base.recipe), tuple(base.classifier.features)
        fold = split(choose_features(data.examples(_LEARNING_SPLITS), features, default), with_test=False)
        trained, summary = training.train_stumps(fold, rounds or MAX_ROUNDS, None if exact else MAX_BINS)
    elif for_stumps:
        raise ProsoSegError(
            f"{model} is adapted as it is; the options for features and rounds need --model paper"
        )
    else:
        recordings = data.labelled(_LEARNING_SPLITS)
        trained, summary = training.adapt_model(
            base or load_model("default"), recordings, data.reading, source
        )
    save_model(trained, output)
    emit(summary)
