"""Feature tables on disk: CSV, TSV, Parquet, BoosTexter and ARFF."""

import csv
import io
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import msgspec
import polars as pl
import polars.selectors as cs

from prososeg.errors import InputError, warn_about
from prososeg.extraction import CATALOGUE, DEFINITIONS_VERSION, LEXICAL, PROSODIC, Recipe
from prososeg.inputs.delimited import filled, has_row_names
from prososeg.inputs.reading import read_text
from prososeg.inputs.split_names import holds_splits, split_name
from prososeg.outputs.table import guard_formulas, unguard_formulas, write_frame
from prososeg.study import boostexter
from prososeg.study.arff import write_arff
from prososeg.study.examples import LABEL, ORIGIN, WORD, Examples

FRAME_SUFFIXES = (".csv", ".tsv", ".parquet")
WRITTEN_SUFFIXES = (*FRAME_SUFFIXES, ".names", ".arff")
RECIPE = "recipe"
"""The column whose first cell says how the features were computed."""

_BOOSTEXTER_SUFFIXES = (".names", *boostexter.SUFFIXES.values())
_MISSING = ["", "NA", "NaN", "nan", "?", "#N/A"]  # as R, pandas, Weka and spreadsheets write it
_ROW_NUMBERS = ("", "Unnamed: 0", "...1", "__index_level_0__")  # as R and pandas name them
_LABELS = {
    **dict.fromkeys(["1", "1.0", "1,0", "true", "yes"], 1),
    **dict.fromkeys(["0", "0.0", "0,0", "false", "no"], 0),
}


class _Note(msgspec.Struct):
    definitions: int
    recipe: Recipe


def files_of(table: Path) -> list[Path]:
    """The files that make up a table: four for BoosTexter, else one."""
    return boostexter.paths_of(table) if table.suffix.lower() in _BOOSTEXTER_SUFFIXES else [table]


def write_table(table: pl.DataFrame, recipe: Recipe, path: Path) -> None:
    """Write in the format that the extension names."""
    match path.suffix.lower():
        case ".names":
            boostexter.write_boostexter(table, path, _note(recipe))
        case ".arff":
            write_arff(table, path)
        case _:
            write_frame(_with_recipe(table, recipe), path)


def to_csv(table: pl.DataFrame, recipe: Recipe) -> str:
    return guard_formulas(_with_recipe(table, recipe)).write_csv()


def _note(recipe: Recipe) -> str:
    return msgspec.json.encode(_Note(DEFINITIONS_VERSION, recipe)).decode()


def _with_recipe(table: pl.DataFrame, recipe: Recipe) -> pl.DataFrame:
    if recipe == Recipe():  # which is what a table without the column is taken to have
        return table
    return table.with_columns(pl.when(pl.int_range(pl.len()) == 0).then(pl.lit(_note(recipe))).alias(RECIPE))


def is_table(path: Path) -> bool:
    """Whether `path` is a feature table, and so not a manifest."""
    if path.suffix.lower() == ".arff":
        raise InputError(path, "ARFF is only written; give a CSV, Parquet or BoosTexter table")
    if path.suffix.lower() in (".parquet", *_BOOSTEXTER_SUFFIXES):
        return True
    return path.is_file() and _separator(_text_of(path)) is not None


def read_table(path: Path) -> Examples:
    """A table's labelled rows."""
    try:
        if path.suffix.lower() in _BOOSTEXTER_SUFFIXES:
            table, note = boostexter.read_boostexter(path)
            return Examples.of_table(table, str(path), _recipe(path, [note] if note else None))
        table = pl.read_parquet(path.read_bytes()) if path.suffix.lower() == ".parquet" else _read_csv(path)
    except pl.exceptions.PolarsError as error:
        raise InputError(path, f"is not a readable table ({str(error).splitlines()[0]})") from error
    table = _with_usual_origin(table)
    if LABEL not in table.columns:
        raise InputError(
            path, f'has no "{LABEL}" column; make the table from a manifest, or with --reference'
        )
    notes = table[RECIPE].drop_nulls().unique().to_list() if RECIPE in table.columns else None
    table = table.drop(RECIPE, *_ROW_NUMBERS, strict=False).with_columns(_labels(table, path))
    return Examples.of_table(_without_last_words(table), str(path), _recipe(path, notes))


def _text_of(path: Path) -> str:
    return read_text(path, if_large="write the table as .parquet")


def _separator(text: str) -> str | None:
    """The separator under which the first line names the label or a feature."""
    header = text[:100_000].partition("\n")[0].partition("\r")[0]
    known = {LABEL, *PROSODIC, *LEXICAL}
    return next((s for s in ",\t;" if known.intersection(next(csv.reader([header], delimiter=s), []))), None)


def _read_csv(path: Path) -> pl.DataFrame:
    text = _text_of(path)
    separator = _separator(text) or ","
    head = islice(csv.reader(io.StringIO(text[:100_000], newline=""), delimiter=separator), 2)
    if has_row_names(head, separator):
        text = separator + text.replace('\\"', '""')  # R's way with quotes too
    table = pl.read_csv(io.StringIO(text), separator=separator, infer_schema=False)
    kinds = {feature.name: feature.kind for feature in CATALOGUE}
    # The lexical features and the words may really be "NA" or "?".
    verbatim = [name for name in table.columns if name in (*LEXICAL, "word", *ORIGIN)]
    table = table.with_columns(pl.exclude(verbatim).str.strip_chars().replace(_MISSING, None))
    numbers = []
    for name in table.columns:
        if name in verbatim or name in (LABEL, RECIPE, "speaker") or kinds.get(name) == "categorical":
            continue
        cells = table[name]
        values = (cells if separator == "," else cells.str.replace(",", ".", literal=True)).cast(
            pl.Float64, strict=False
        )
        wrong = (values.is_null() & cells.is_not_null()).arg_true()
        if wrong.is_empty():
            numbers.append(values if name in WORD else values.cast(pl.Float32))
        elif name in kinds or 2 * len(wrong) < cells.count():
            raise InputError(
                path, f"row {wrong[0] + 2} has {cells[wrong[0]]!r} for {name}, which is not a number"
            )
    return unguard_formulas(table.with_columns(numbers))


def _with_usual_origin(table: pl.DataFrame) -> pl.DataFrame:
    """Read the splits and missing labels as a manifest's are read, or test rows could be learnt."""
    named = [column for column in table if column.name.strip().lower() == "split"]
    if not any(_mapped(column, split_name).count() for column in named):
        own = table.select(cs.string() | cs.categorical() | cs.enum()).drop(
            *LEXICAL, *WORD, *ORIGIN, strict=False
        )
        named = [column for column in own if holds_splits(column.cast(pl.String).fill_null(""))] or named
    for column in named[:1]:
        table = table.drop(column.name).with_columns(split=_mapped(column, split_name))
    labels = {"language", "genre", "recording_speaker"}.intersection(table.columns)
    return table.with_columns(_mapped(table[name], filled) for name in labels)


def _mapped(column: pl.Series, read: Callable[[str], str | None]) -> pl.Series:
    cells = column.cast(pl.String)
    values = {cell: read(cell) for cell in cells.drop_nulls().unique()}
    return cells.replace_strict(values, default=None, return_dtype=pl.String)


def _labels(table: pl.DataFrame, path: Path) -> pl.Series:
    cells = table[LABEL].cast(pl.String).str.to_lowercase().replace("nan", None)
    labels = cells.replace_strict(_LABELS, default=None, return_dtype=pl.Int8)
    if (wrong := cells.filter(labels.is_null()).drop_nulls()).len():
        raise InputError(path, f'the "{LABEL}" column must hold two classes, 1 and 0, and has {wrong[0]!r}')
    return labels


def _without_last_words(table: pl.DataFrame) -> pl.DataFrame:
    """Drop each recording's last word, which someone may have labelled by hand."""
    if "start" not in table.columns:
        return table
    recording = pl.col("recording") if "recording" in table.columns else pl.lit(0)
    is_last = pl.col("start").rank("ordinal") == pl.col("start").count()
    if "turn_final" in table.columns:  # where unlabelled rows were dropped, the last word is gone already
        is_last &= pl.col("turn_final").ne_missing(0)
    return table.filter((~is_last | pl.col(LABEL).has_nulls()).over(recording).fill_null(True))


def _recipe(path: Path, notes: list[str] | None) -> Recipe:
    if notes is None:
        return Recipe()
    if not notes:
        warn_about(path, f'the "{RECIPE}" column is empty, so the default feature settings are assumed')
        return Recipe()
    if len(notes) > 1:
        raise InputError(
            path, "joins tables whose features were computed differently; make one from one manifest"
        )
    try:
        note = msgspec.json.decode(notes[0], type=_Note)
    except msgspec.DecodeError as error:
        raise InputError(path, f"its {RECIPE} is damaged ({error})") from error
    if note.definitions != DEFINITIONS_VERSION:
        raise InputError(path, "was made with other feature definitions; run `prososeg features` again")
    return note.recipe
