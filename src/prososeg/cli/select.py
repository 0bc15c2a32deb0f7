"""`prososeg select`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from prososeg.cli import corpus_options as corpus
from prososeg.cli import options
from prososeg.cli.groups import with_groups

if TYPE_CHECKING:
    from prososeg.study.examples import Examples
    from prososeg.study.search import Search

_SEARCHED = ("train", "dev", "test", None)

select = Typer(
    help="Rank features, or search for a good set of them.", no_args_is_help=True, rich_markup_mode=None
)


@dataclass(frozen=True)
class _Data:
    """The examples to select among."""

    source: corpus.Corpus
    features: corpus.Features = None
    break_at_words: corpus.BreakAtWords = False

    def examples(
        self, choice: corpus.Choice, output: Path | None, splits: Sequence[str | None] | None = _SEARCHED
    ) -> Examples:
        from prososeg.extraction import PROSODIC
        from prososeg.files import check_output
        from prososeg.study.examples import choose_features

        data = choice.source(self.source, self.break_at_words)
        if output:
            data.protect(output)
            check_output(output, [self.features])
        return choose_features(data.examples(splits), self.features, PROSODIC)


@dataclass(frozen=True)
class _Training:
    """How and where a search trains its candidates."""

    rounds: Annotated[int, Option(min=1, metavar="N", help="The most stumps in each training.")] = 100
    exact: corpus.Exact = False
    jobs: options.Jobs = None
    scheduler: options.Scheduler = None

    @contextmanager
    def search(self, examples: Examples) -> Iterator[tuple[Search, Examples]]:
        """A search on the workers, and the examples that it does not see."""
        from prososeg.models.binning import MAX_BINS
        from prososeg.study.search import Search
        from prososeg.study.splits import split
        from prososeg.workers import open_workers

        fold = split(examples, with_test=True)
        with open_workers(self.jobs, self.scheduler, threads=True) as workers:
            yield Search.of(fold, self.rounds, None if self.exact else MAX_BINS, workers.map), fold.test


@select.command("filter")
@with_groups
def filter_(
    data: _Data,
    choice: corpus.Choice,
    results: corpus.Results,
    top: Annotated[int | None, Option(min=1, metavar="N", help="Keep only the best N.")] = None,
    split: Annotated[
        str | None,
        Option(metavar="train|dev|test|all", help="Default: train, or all if there are no splits."),
    ] = None,
) -> None:
    """Rank features by chi-squared, information gain, gain ratio and symmetrical uncertainty."""
    from prososeg.study.selection import filter_report

    examples = data.examples(choice, results.output, None if split else ("train", None))
    results.emit(*filter_report(examples.of_split(split, default="train"), top))


@select.command()
@with_groups
def forward(
    steps: Annotated[int, Option(min=1, metavar="N", help="How many features to add.")] = 7,
    two_pass: Annotated[
        bool, Option("--two-pass", help="First search within each group, then among the groups' choices.")
    ] = False,
    per_group: Annotated[
        int, Option(min=1, metavar="N", help="What the first pass keeps of each group.")
    ] = 2,
    *,
    training: _Training,
    data: _Data,
    choice: corpus.Choice,
    results: corpus.Results,
) -> None:
    """Add features one at a time, by development NIST error. Run it again to resume."""
    from prososeg.study.selection import forward_report

    with training.search(data.examples(choice, results.output)) as (search, test):
        results.emit(*forward_report(search, test, steps, per_group if two_pass else None))


@select.command()
@with_groups
def backward(
    keep: Annotated[int, Option(min=1, metavar="N", help="How many features to end with.")] = 7,
    *,
    training: _Training,
    data: _Data,
    choice: corpus.Choice,
    results: corpus.Results,
) -> None:
    """Remove features one at a time, by development NIST error. Run it again to resume."""
    from prososeg.study.selection import backward_report

    with training.search(data.examples(choice, results.output)) as (search, test):
        results.emit(*backward_report(search, test, keep))
