"""Writing files whole or not at all."""

import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from prososeg.errors import InputError

StrPath = str | os.PathLike[str]


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a temporary path that takes the place of `path` once the block ends without error."""
    target = Path(path)
    if target.is_dir():
        raise InputError(path, "is a folder; name a file to write")
    if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
        yield target
        return
    target = target.resolve()
    temporary = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary.touch()
    except OSError as error:
        raise InputError(path, f"cannot be written ({error.strerror})") from error
    try:
        yield temporary
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def write_text(path: StrPath, text: str) -> None:
    """Write UTF-8 text atomically."""
    with replacing(path) as temporary:
        temporary.write_bytes(text.encode())


def refuse_overwrite(output: StrPath, inputs: Iterable[object]) -> None:
    """Raise if `output` is one of the input files. Inputs that are not paths are passed over."""
    target = Path(output)
    if not target.is_file():
        return
    for source in inputs:
        if isinstance(source, str | os.PathLike) and Path(source).exists() and target.samefile(source):
            raise InputError(output, "is also an input; choose another name for the output")
