"""`prososeg compare`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from prososeg.cli import corpus_options as corpus
from prososeg.cli.groups import with_groups


@with_groups
def compare(
    source: corpus.Corpus,
    output: Annotated[
        Path,
        Option(
            "--output", "-o", metavar="PAGE.html", help="The page. Its tables go to the folder PAGE_tables."
        ),
    ],
    steps: Annotated[int, Option(min=1, metavar="N", help="The steps of each forward search.")] = 7,
    *,
    choice: corpus.Choice,
    break_at_words: corpus.BreakAtWords = False,
) -> None:
    """Run the paper's cross-language study: a page of tables and plots, and the tables as CSV."""
    from prososeg.files import write_text
    from prososeg.study.comparison import study_languages
    from prososeg.study.findings import BETWEEN_LANGUAGES, sheets_of
    from prososeg.study.page import render_page

    data = choice.source(source, break_at_words)
    data.protect(output)
    studies = study_languages(data.examples(), steps)
    sheets = sheets_of(studies)
    folder = output.with_name(f"{output.stem}_tables")
    tables = {folder / f"{name}.csv": sheet for name, sheet in sheets.items()}
    stale = [folder / f"{name}.csv" for name in BETWEEN_LANGUAGES if name not in sheets]
    data.protect(*tables, *stale)
    timed = "" if data.is_table else f', with the timings of its "{choice.timings.value}" column'
    write_text(
        output, render_page(studies, sheets, f"Sentence boundaries in {source.name or source}{timed}.")
    )
    for path, sheet in tables.items():
        write_text(path, sheet.to_csv())
    for path in stale:
        path.unlink(missing_ok=True)
    print(f"Wrote {output} and {len(tables)} tables in {folder}", file=sys.stderr)
