"""`prososeg example`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from prososeg.errors import InputError
from prososeg.files import replacing

EXAMPLE = Path(__file__).parent.parent / "example"


def example(folder: Annotated[Path, Argument(help="Where to put the files.")] = Path()) -> None:
    """Write a short recording of synthetic speech, with its word timings, to try things on."""
    copies = {folder / source.name: source.read_bytes() for source in sorted(EXAMPLE.glob("talk.*"))}
    for target, content in copies.items():
        if target.exists() and target.read_bytes() != content:
            raise InputError(target, "exists already; name another folder")
    for target, content in copies.items():
        with replacing(target) as temporary:
            temporary.write_bytes(content)
