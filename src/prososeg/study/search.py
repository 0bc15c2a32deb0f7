"""Wrapper feature selection: forward search, backward elimination and the two-pass search."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from prososeg.cores import map_on_cores
from prososeg.extraction import CATALOGUE
from prososeg.models.binning import MAX_BINS
from prososeg.study.cache import cached, code_digest, digest
from prososeg.study.learner import Learner, Trial
from prososeg.study.splits import Fold

SEARCH_ROUNDS = 100

Subset = tuple[str, ...]
Mapper = Callable[[Learner, Sequence[Subset]], Iterable[Trial]]
"""Calls the learner on each subset and gives the trials in order, as `Workers.map` does."""


class Step(NamedTuple):
    """The feature that was added or removed, the subset after that, and its training."""

    feature: str
    features: Subset
    trial: Trial


@dataclass(frozen=True)
class Search:
    """Searches by dev NIST error; ties go by F-measure, then by table order. A setback stops nothing.

    Each step's choice is kept in the cache under `key`, so that a search that was interrupted, or
    is asked for more steps, goes on from where it was.
    """

    learner: Learner
    key: str
    mapper: Mapper = map_on_cores

    @classmethod
    def of(
        cls,
        fold: Fold,
        rounds: int = SEARCH_ROUNDS,
        max_bins: int | None = MAX_BINS,
        mapper: Mapper = map_on_cores,
    ) -> Search:
        arrays = [array for part in (fold.train, fold.dev) for array in (part.labels, *part.columns.values())]
        return cls(
            Learner.of(fold, rounds, max_bins),
            digest(code_digest(), list(fold.train.columns), rounds, max_bins, *arrays),
            mapper,
        )

    @property
    def features(self) -> Subset:
        return tuple(self.learner.binned.names)

    def forward(self, steps: int, candidates: Sequence[str] | None = None) -> Iterator[Step]:
        """Start with no feature and add the best of `candidates` (default: all) at each step."""
        candidates = self.features if candidates is None else candidates
        chosen: Subset = ()
        for _ in range(min(steps, len(candidates))):
            unused = [name for name in candidates if name not in chosen]
            # A constant feature does no harm, so it would win whenever the others are setbacks.
            unused = [name for name in unused if self.learner.binned.varies(name)] or unused
            step = self._best({name: (*chosen, name) for name in unused})
            chosen = step.features
            yield step

    def backward(self, keep: int) -> Iterator[Step]:
        """Start with every feature and remove the one least missed, until `keep` are left."""
        chosen, trial = self.features, self.learner()
        while len(chosen) > keep:
            leaving = [name for name in chosen if not self.learner.binned.varies(name)] or chosen
            moves = {name: tuple(other for other in chosen if other != name) for name in leaving}
            # Without a feature that no round chose, training would give the same stumps again.
            step = self._best(moves, {name: trial for name in chosen if name not in trial.consulted})
            _, chosen, trial = step
            yield step

    def groups(self) -> list[list[str]]:
        """The features by the catalogue's groups. A feature from elsewhere is a group of its own."""
        group_of = {feature.name: feature.group for feature in CATALOGUE}
        groups: dict[str, list[str]] = {}
        for name in self.features:
            groups.setdefault(group_of.get(name, name), []).append(name)
        return list(groups.values())

    def first_pass(self, per_group: int) -> list[str]:
        """The candidates that are left after a forward search within each group."""
        kept = {step.feature for group in self.groups() for step in self.forward(per_group, group)}
        return [name for name in self.features if name in kept]

    def _best(self, moves: dict[str, Subset], known: dict[str, Trial] | None = None) -> Step:
        trials = dict(known or {})

        def choose() -> str:
            untried = [name for name in moves if name not in trials]
            trials.update(
                zip(untried, self.mapper(self.learner, [moves[name] for name in untried]), strict=True)
            )
            return min(moves, key=lambda name: (trials[name].dev.errors, -trials[name].dev.f_measure))

        names = list(moves)
        best = cached(
            f"search/{digest(self.key, moves)}.txt",
            choose,
            save=lambda name, path: path.write_text(str(names.index(name))),
            load=lambda path: names[int(path.read_text())],
        )
        return Step(best, moves[best], trials.get(best) or self.learner(moves[best]))
