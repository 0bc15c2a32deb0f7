"""Labelled examples: what training, selection and the comparison work on."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray

from prososeg.errors import InputError, warn_about
from prososeg.extraction import CATALOGUE, LEXICAL, PROSODIC, Recipe
from prososeg.inputs.reading import read_text
from prososeg.inputs.split_names import SPLITS, split_name
from prososeg.metrics import Counts, count_blocks
from prososeg.models.ensemble import Column

LABEL = "boundary"
ORIGIN = ("recording", "language", "genre", "split", "recording_speaker")
WORD = ("word", "start", "end", "speaker")
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Examples:
    """Features and labels, a row a word. No recording's last word is among them."""

    source: str
    columns: dict[str, Column]
    labels: Mask
    origin: pl.DataFrame
    """Where each row is from: the columns of ORIGIN, null where not known."""
    recipe: Recipe

    @classmethod
    def of_table(cls, table: pl.DataFrame, source: str, recipe: Recipe) -> Examples:
        """The rows of a feature table that have a label."""
        table = table.filter(pl.col(LABEL).is_not_null())
        if table.is_empty():
            raise InputError(source, "holds no labelled examples (a recording's last word is not one)")
        names = [name for name in table.columns if name not in (LABEL, *ORIGIN, *WORD)]
        if not names:
            raise InputError(source, "holds no feature columns")
        absent = [pl.lit(None, pl.String).alias(name) for name in ORIGIN if name not in table.columns]
        origin = table.with_columns(absent).select(pl.col(ORIGIN).cast(pl.String))
        columns = {name: _column(table[name]) for name in names}
        return cls(source, columns, table[LABEL].cast(pl.Boolean).to_numpy(), origin, recipe)

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Mask) -> Examples:
        columns = {name: column[rows] for name, column in self.columns.items()}
        return Examples(self.source, columns, self.labels[rows], self.origin.filter(rows), self.recipe)

    def with_features(self, names: Sequence[str]) -> Examples:
        """Only these columns, in the table's order."""
        return dataclasses.replace(self, columns={n: c for n, c in self.columns.items() if n in names})

    def values(self, field: str) -> list[str]:
        """The known values of one of the ORIGIN columns, sorted."""
        return self.origin[field].drop_nulls().unique().sort().to_list()

    def mask(self, field: str, *values: str) -> Mask:
        return self.origin[field].is_in(values).fill_null(False).to_numpy()

    def for_training(self) -> Mask:
        """The rows of the train split, and those of none."""
        return self.mask("split", "train") | self.origin["split"].is_null().to_numpy()

    def group_by(self, *fields: str) -> Iterator[tuple[tuple[str | None, ...], Examples]]:
        """The rows of each combination of values of these ORIGIN columns."""
        for values in self.origin.select(fields).unique(maintain_order=True).rows():
            same = (pl.col(field).eq_missing(value) for field, value in zip(fields, values, strict=True))
            yield values, self.take(self.origin.select(pl.all_horizontal(same)).to_series().to_numpy())

    def only(self, field: str, *values: str) -> Examples:
        """The rows with one of these values of an ORIGIN column; each value must occur."""
        known = self.values(field)
        for value in values:
            if value not in known:
                raise InputError(
                    self.source, f"has no {field} {value!r}; it has {', '.join(known) or 'none'}"
                )
        return self.take(self.mask(field, *values))

    def of_split(self, split: str | None, default: str) -> Examples:
        """The rows of one split, or "all". None is `default`, or all the rows if there are no splits."""
        if split is not None:
            return self if split == "all" else self.only("split", split_name(split) or split or default)
        if not (known := self.values("split")):
            return self
        rows = self.for_training() if default == "train" else self.mask("split", default)
        if not rows.any():
            raise InputError(
                self.source, f"has no split {default!r}; give --split, one of {', '.join(known)}"
            )
        return self.take(rows)

    def without_other_splits(self) -> Examples:
        """Leave out the rows of a split such as "exclude", unless all the splits have names of their own."""
        rows = self.for_training() | self.mask("split", *SPLITS)
        if rows.all() or not rows.any():
            return self
        warn_of_other_splits(self.values("split"), self.source)
        return self.take(rows)

    def numbers(self, field: str) -> NDArray[np.intp]:
        """For each row, a number from 0 that stands for its value of an ORIGIN column."""
        return self.origin[field].fill_null("").rank("dense").to_numpy().astype(np.intp) - 1

    def count_blocks(self, found: Mask) -> list[Counts]:
        """Score decisions on these rows, stretch by stretch."""
        return [
            block
            for rows in self._recordings
            for block in count_blocks(_positions(self.labels[rows]), _positions(found[rows]))
        ]

    @cached_property
    def _recordings(self) -> list[NDArray[np.intp]]:
        numbers = self.numbers("recording")
        return np.split(np.argsort(numbers, kind="stable"), np.cumsum(np.bincount(numbers))[:-1])


def warn_of_other_splits(left_out: Iterable[str | None], source: object) -> None:
    """A split of another name may be the user's own, or a slip of the keyboard."""
    if others := sorted(name for name in left_out if name and name not in SPLITS):
        warn_about(source, f"left out the rows of split {', '.join(map(repr, others))}")


def _positions(mask: Mask) -> set[int]:
    return set(np.flatnonzero(mask).tolist())


def _column(series: pl.Series) -> Column:
    if series.dtype == pl.List(pl.String):
        return np.fromiter((tuple(tokens or ()) for tokens in series.to_list()), object, len(series))
    if series.dtype.is_numeric() or series.dtype == pl.Boolean:
        return np.nan_to_num(
            series.cast(pl.Float32).to_numpy(), nan=np.nan
        )  # infinity becomes the largest float
    return series.cast(pl.String).to_numpy()


def choose_features(examples: Examples, request: str | None, default: Sequence[str]) -> Examples:
    """Keep the features that a user asks for.

    `request` is a JSON file written by `select`, or a comma-separated list of columns, cues, groups,
    "prosodic", "lexical" and "all". Without one, a table gives those of `default` that it has, and a
    table of other people's features gives them all.
    """
    present = list(examples.columns)
    if request is None:
        usual = [name for name in default if name in present]
        if usual and (own := [name for name in present if name not in (*default, *PROSODIC, *LEXICAL)]):
            warn_about(
                examples.source, f"left out {', '.join(own[:5])}{', ...' * bool(own[5:])}; see --features"
            )
        return examples.with_features(usual or present)
    sets: dict[str, Sequence[str]] = {"all": present, "prosodic": PROSODIC, "lexical": LEXICAL}
    for feature in CATALOGUE:
        for key in {feature.cue, feature.group.lower()} - {"lexical"}:
            sets[key] = [*sets.get(key, ()), feature.name]
    chosen: list[str] = []
    for item in _read_selection(request) if request.lower().endswith(".json") else request.split(","):
        item = item.strip()
        members = (
            [item] if item in present else [name for name in sets.get(item.lower(), ()) if name in present]
        )
        if not members:
            near = get_close_matches(item.lower(), [*present, *(sets.keys() - {item.lower()})], n=1)
            advice = (
                f"; did you mean {near[0]!r}?" if near else "; give names, or the JSON output of `select`"
            )
            raise InputError(examples.source, f"has no feature or set of features named {item!r}{advice}")
        chosen += members
    return examples.with_features(chosen)


class _Selection(msgspec.Struct):
    features: list[str]


def _read_selection(path: str) -> list[str]:
    try:
        features = msgspec.json.decode(read_text(path), type=_Selection).features
    except msgspec.DecodeError as error:
        raise InputError(path, f"is not the JSON output of `prososeg select` ({error})") from error
    if not features:
        raise InputError(path, "lists no features")
    return features
