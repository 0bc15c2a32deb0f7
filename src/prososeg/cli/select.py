"""`prososeg select`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from prososeg.cli import corpus_options as corpus
from prososeg.cli import options

if TYPE_CHECKING:
    from prososeg.study.examples import Examples
    from prososeg.study.search import Search
    from prososeg.study.sources import Source

select = Typer(
    help="Rank features, or search for a good set of them.", no_args_is_help=True, rich_markup_mode=None
)
Rounds = Annotated[int, Option(min=1, metavar="N", help="The most stumps in each training.")]
_ROUNDS = 100


@select.command("filter")
def filter_(
    source: corpus.Corpus,
    top: Annotated[int | None, Option(min=1, metavar="N", help="Keep only the best N.")] = None,
    split: Annotated[
        str | None,
        Option(metavar="train|dev|test|all", help="Default: train, or all if there are no splits."),
    ] = None,
    features: corpus.Features = None,
    languages: corpus.Languages = None,
    timings: corpus.Timings = corpus.TimingColumn.words,
    reference_speakers: corpus.ReferenceSpeakers = False,
    break_at_words: corpus.BreakAtWords = False,
    format: corpus.Format = None,
    output: corpus.Output = None,
) -> None:
    """Rank features by chi-squared, information gain, gain ratio and symmetrical uncertainty."""
    from prososeg.study.selection import filter_report

    data = corpus.source_of(source, languages, timings, reference_speakers, break_at_words)
    examples = _examples(data, features, output).of_split(split, default="train")
    corpus.emit(*filter_report(examples, top), format, output)


@select.command()
def forward(
    source: corpus.Corpus,
    steps: Annotated[int, Option(min=1, metavar="N", help="How many features to add.")] = 7,
    two_pass: Annotated[
        bool, Option("--two-pass", help="First search within each group, then among the groups' choices.")
    ] = False,
    per_group: Annotated[
        int, Option(min=1, metavar="N", help="What the first pass keeps of each group.")
    ] = 2,
    features: corpus.Features = None,
    rounds: Rounds = _ROUNDS,
    exact: corpus.Exact = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    languages: corpus.Languages = None,
    timings: corpus.Timings = corpus.TimingColumn.words,
    reference_speakers: corpus.ReferenceSpeakers = False,
    break_at_words: corpus.BreakAtWords = False,
    format: corpus.Format = None,
    output: corpus.Output = None,
) -> None:
    """Add features one at a time, by development NIST error. Run it again to resume."""
    from prososeg.study.selection import forward_report

    data = corpus.source_of(source, languages, timings, reference_speakers, break_at_words)
    with _searching(_examples(data, features, output), rounds, exact, jobs, scheduler) as (search, test):
        corpus.emit(*forward_report(search, test, steps, per_group if two_pass else None), format, output)


@select.command()
def backward(
    source: corpus.Corpus,
    keep: Annotated[int, Option(min=1, metavar="N", help="How many features to end with.")] = 7,
    features: corpus.Features = None,
    rounds: Rounds = _ROUNDS,
    exact: corpus.Exact = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    languages: corpus.Languages = None,
    timings: corpus.Timings = corpus.TimingColumn.words,
    reference_speakers: corpus.ReferenceSpeakers = False,
    break_at_words: corpus.BreakAtWords = False,
    format: corpus.Format = None,
    output: corpus.Output = None,
) -> None:
    """Remove features one at a time, by development NIST error. Run it again to resume."""
    from prososeg.study.selection import backward_report

    data = corpus.source_of(source, languages, timings, reference_speakers, break_at_words)
    with _searching(_examples(data, features, output), rounds, exact, jobs, scheduler) as (search, test):
        corpus.emit(*backward_report(search, test, keep), format, output)


def _examples(data: "Source", features: str | None, output: Path | None) -> "Examples":
    from prososeg.extraction import PROSODIC
    from prososeg.files import refuse_overwrite
    from prososeg.study.examples import choose_features

    if output:
        data.protect(output)
        refuse_overwrite(output, [features])
    return choose_features(data.examples(), features, PROSODIC)


@contextmanager
def _searching(
    examples: "Examples", rounds: int, exact: bool, jobs: int | None, scheduler: str | None
) -> Iterator[tuple["Search", "Examples"]]:
    """A search whose candidates are trained on the workers, and the examples that it does not see."""
    from prososeg.models.binning import MAX_BINS
    from prososeg.study.search import Search
    from prososeg.study.splits import split
    from prososeg.workers import open_workers

    fold = split(examples, with_test=True)
    with open_workers(jobs, scheduler, threads=True) as workers:
        yield Search.of(fold, rounds, None if exact else MAX_BINS, workers.map), fold.test
