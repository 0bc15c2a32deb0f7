"""Writing a feature table as ARFF, for Weka."""

from pathlib import Path

import polars as pl

from prososeg.files import replacing
from prososeg.study.examples import LABEL, ORIGIN, WORD

_ESCAPES = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def write_arff(table: pl.DataFrame, path: Path) -> None:
    """Write the features and, last, the class. Weka would learn from any other column, so none is kept."""
    table = table.drop(*ORIGIN, *WORD, strict=False)
    if LABEL in table.columns:
        labels = pl.col(LABEL).replace_strict({1: "boundary", 0: "inside"})
        table = table.filter(pl.col(LABEL).is_not_null()).select(pl.exclude(LABEL), labels)
    table = table.with_columns(("'" + pl.col(pl.String).str.replace_many(_ESCAPES) + "'").name.keep())
    header = ["@relation prososeg", ""]
    for column in table:
        kind = "numeric"
        if column.name == LABEL:
            kind = "{boundary,inside}"
        elif column.dtype == pl.String:
            kind = "{" + ",".join(column.drop_nulls().unique().sort().to_list() or ["none"]) + "}"
        header.append(f"@attribute {column.name} {kind}")
    with replacing(path) as temporary, temporary.open("wb") as file:
        file.write("\n".join([*header, "", "@data", ""]).encode())
        file.flush()
        table.write_csv(file, include_header=False, null_value="?", quote_style="never")
