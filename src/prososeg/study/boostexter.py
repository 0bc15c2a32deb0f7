"""BoosTexter's files: STEM.names describes the columns of STEM.data, STEM.dev and STEM.test."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import polars as pl

from prososeg.errors import InputError
from prososeg.extraction import CATALOGUE
from prososeg.files import replacing, write_text
from prososeg.study.examples import LABEL, ORIGIN, WORD

SUFFIXES = {"train": ".data", "dev": ".dev", "test": ".test"}
_RECIPE_COMMENT = "| prososeg "
# The format has no quoting, so we write these as percent codes, as in a URL.
_ESCAPES = {mark: "".join(f"%{byte:02X}" for byte in mark.encode()) for mark in "%,.?| \t\r\n"}


def paths_of(names: Path) -> list[Path]:
    """The four files of the set that `names` belongs to."""
    return [names.with_suffix(suffix) for suffix in (".names", *SUFFIXES.values())]


def write_boostexter(table: pl.DataFrame, names: Path, recipe: str) -> None:
    """Write the rows that are examples, a file a split. A table without labels gets "?" for them."""
    table = table.filter(pl.col(LABEL).is_not_null()) if LABEL in table.columns else table
    lines = [_RECIPE_COMMENT + recipe, "boundary, inside."]
    fields = []
    for name, dtype in table.drop(LABEL, strict=False).schema.items():
        is_feature = name not in (*ORIGIN, *WORD)
        lines.append(
            f"{name}: {('text' if dtype == pl.String else 'continuous') if is_feature else 'ignore'}."
        )
        fields.append(pl.col(name).str.replace_many(_ESCAPES) if dtype == pl.String else pl.col(name))
    label = pl.col(LABEL) if LABEL in table.columns else pl.lit(None, pl.Int8)
    fields.append(label.replace_strict({1: "boundary.", 0: "inside."}, default="?.").alias(LABEL))
    splits = (
        table["split"].fill_null("train")
        if "split" in table.columns
        else pl.repeat("train", len(table), eager=True)
    )
    if others := set(splits.unique()) - set(SUFFIXES):
        raise InputError(names, f"BoosTexter has files for train, dev and test, but not for {min(others)!r}")
    with contextlib.ExitStack() as stack:
        for split, suffix in SUFFIXES.items():
            path, rows = names.with_suffix(suffix), table.filter(splits == split)
            if len(rows) or path.exists():  # an earlier set's file must not pass for part of this one
                temporary = stack.enter_context(replacing(path))
                rows.select(fields).write_csv(
                    temporary, include_header=False, null_value="?", quote_style="never"
                )
        write_text(names, "\n".join(lines) + "\n")


def read_boostexter(path: Path) -> tuple[pl.DataFrame, str | None]:
    """The table in the set that `path` belongs to, and its recipe if prososeg wrote it."""
    names = path.with_suffix(".names")
    comments = [line for line in _text(names).splitlines() if line.startswith(_RECIPE_COMMENT)]
    recipe = comments[0].removeprefix(_RECIPE_COMMENT) if comments else None
    classes, kinds = _read_names(names)
    parts = [
        _read_rows(names.with_suffix(suffix), classes, kinds, ours=recipe is not None).with_columns(
            split=pl.lit(split)
        )
        for split, suffix in SUFFIXES.items()
        if split == "train" or names.with_suffix(suffix).exists()
    ]
    return pl.concat(parts), recipe


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="backslashreplace")  # tokens only need to stay distinct


def _statements(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are neither blank nor comments, without the closing full stop."""
    for number, line in enumerate(_text(path).split("\n"), 1):
        if (line := line.strip()) and not line.startswith("|"):
            yield number, line.removesuffix(".").rstrip()


def _read_names(path: Path) -> tuple[list[str], dict[str, str]]:
    statements = _statements(path)
    classes = [name.strip() for name in next(statements, (0, ""))[1].split(",") if name.strip()]
    if len(set(classes)) != 2:
        raise InputError(
            path, f"its first line must name two classes, the boundary first, and names {len(set(classes))}"
        )
    kinds: dict[str, str] = {}
    for number, line in statements:
        match = re.fullmatch(
            r"([^:]+?)\s*:\s*([^:]+?)\s*(:.*)?", line
        )  # icsiboost allows options after the type
        if not match or match[1] in kinds:
            raise InputError(path, f'line {number} is not "name: type." with a new name')
        if match[2] == "scored text":
            raise InputError(path, f"line {number}: scored text is not supported")
        kinds[match[1]] = match[2]
    return classes, kinds


def _read_rows(path: Path, classes: list[str], kinds: dict[str, str], ours: bool) -> pl.DataFrame:
    lines = pl.DataFrame(list(_statements(path)), {"number": pl.Int64, "text": pl.String}, orient="row")
    fields = lines["text"].str.split(",")

    def refuse(wrong: pl.Series, cause: str) -> None:
        if wrong.any():
            raise InputError(path, f"line {lines['number'].filter(wrong)[0]} {cause}")

    refuse(
        fields.list.len() != len(kinds) + 1,
        f"does not have the {len(kinds)} fields and the class that .names lists",
    )
    labels = fields.list.last().str.strip_chars()
    refuse(~labels.is_in([*classes, "?"]), f"has a class that is neither {classes[0]} nor {classes[1]}")
    table = [(labels.replace("?", None) == classes[0]).cast(pl.Int8).alias(LABEL)]
    catalogue = {feature.name for feature in CATALOGUE}
    for index, (name, kind) in enumerate(kinds.items()):
        values = fields.list.get(index).str.strip_chars().replace(["?", ""], None)
        if kind == "continuous":
            numbers = values.cast(pl.Float32, strict=False)
            refuse(numbers.is_null() & values.is_not_null(), f"has something other than a number for {name}")
            values = numbers
        elif ours and (name in ORIGIN or name in catalogue):
            coded = values.filter(values.str.contains("%", literal=True)).unique().to_list()
            values = values.replace(coded, [unquote(text) for text in coded]) if coded else values
        elif kind == "ignore":
            continue
        elif kind == "text":
            values = values.str.extract_all(r"\S+")
        # Other people's features may have the names that we give to columns that are not features.
        table.append(values.alias(f"{name}_" if name in (LABEL, *ORIGIN, *WORD) and not ours else name))
    return pl.DataFrame(table)
