"""The command line. Commands import the library when they run, which keeps `--help` quick."""

import gc
import os
import sys
import warnings
from pathlib import Path
from typing import Annotated

import typer

import prososeg
from prososeg.cli.clips import clips
from prososeg.cli.compare import compare
from prososeg.cli.evaluate import evaluate
from prososeg.cli.example import example
from prososeg.cli.features import features
from prososeg.cli.report import report
from prososeg.cli.segment import segment
from prososeg.cli.select import select
from prososeg.cli.train import train
from prososeg.errors import ProsoSegError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"prososeg {prososeg.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    """Sentences from speech: audio and word timings in, sentences out."""


app.command()(segment)
app.command()(clips)
app.command()(report)
app.command()(features)
app.command()(train)
app.command()(evaluate)
app.add_typer(select, name="select")
app.command()(compare)
app.command()(example)


def main() -> None:
    """Run the command line; a fault in the input becomes one line and exit status 1."""
    warnings.formatwarning = lambda message, *_, **__: f"prososeg: warning: {message}\n"
    if sys.stderr is None:  # or messages would go to standard output
        sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    gc.set_threshold(100_000)  # imports and words make many objects, and almost no cycles
    # Left to itself on Windows, Typer would take even `-o "out[1].txt"` for a pattern, and replace out1.txt.
    arguments = list(map(os.path.expanduser, sys.argv[1:])) if os.name == "nt" else None
    try:
        app(arguments)
    except ProsoSegError as error:
        sys.exit(f"prososeg: {error}")
    except OSError as error:
        sys.exit(f"prososeg: {error.filename}: {error.strerror}" if error.filename else f"prososeg: {error}")
    finally:
        gc.freeze()  # spares a last search for cycles through every library
