"""Writing files whole or not at all."""

import os
import re
import shutil
import sys
import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from prososeg.errors import InputError, ProsoSegError, warn_about

StrPath = str | os.PathLike[str]
_TEMPORARY = ".prososeg-partial"
_OPEN_FILE = re.compile(r"/dev/(?:std(out|err)|fd/(\d+))")
_STANDARD_OUTPUT = "standard output"


@contextmanager
def replacing(path: StrPath, owner: str = "") -> Iterator[Path]:
    """Yield a temporary path that takes the place and permissions of `path` if the block ends well.

    `owner` lets `remove_leftovers` tell this work's files from those of others in the same folder.
    """
    target = Path(path)
    _refuse_if_no_file(path)
    if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
        with _writing(path, target):
            yield target
        return
    if (descriptor := _descriptor(path)) is not None:  # nor a file that the shell has opened
        with _writing(path), tempfile.TemporaryDirectory() as folder:
            yield (temporary := Path(folder, target.name))
            with open(descriptor, "wb", closefd=False) as file:
                file.write(temporary.read_bytes())
        return
    target = target.resolve()
    temporary = target.with_name(_temporary_name(owner))
    with _writing(path, temporary, target, *target.parents):
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary.touch()
        try:
            if target.exists():
                target.open("ab").close()  # a protected file stays
                with suppress(OSError):  # some file systems have no permissions
                    shutil.copymode(target, temporary)
            yield temporary
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


def _descriptor(path: StrPath) -> int | None:
    """The number of the open file that a name such as /dev/stdout stands for."""
    found = _OPEN_FILE.fullmatch(os.fspath(path))
    return int(found[2] or {"out": 1, "err": 2}[found[1]]) if found else None


def _refuse_if_no_file(path: StrPath) -> None:
    if Path(path).is_dir() or os.fspath(path).endswith(("/", os.sep)):
        raise InputError(path, "is a folder; name a file to write")
    if os.fspath(path) == "-":
        raise InputError(path, "is not standard output here; name a file to write")


@contextmanager
def _writing(path: StrPath, *own: Path) -> Iterator[None]:
    """Report a full disk and the like under the name that the user gave, unless a file not `own` failed."""
    try:
        yield
    except OSError as error:
        if isinstance(error, BrokenPipeError) or (error.filename and Path(error.filename) not in own):
            raise
        raise InputError(path, f"cannot be written ({error.strerror or error})") from error


def remove_leftovers(folder: Path, owner: str = "") -> None:
    """Remove the temporary files that a killed run left."""
    for leftover in folder.glob(f".*{_ending(owner)}"):
        leftover.unlink(missing_ok=True)


def _temporary_name(owner: str = "") -> str:
    return f".{uuid.uuid4().hex}{_ending(owner)}"


def _ending(owner: str) -> str:
    return f".{owner}{_TEMPORARY}" if owner else _TEMPORARY


def write_text(path: StrPath, text: str) -> None:
    """Write UTF-8 text atomically."""
    with replacing(path) as temporary:
        temporary.write_bytes(text.encode())


def emit(text: str, output: StrPath | None = None) -> None:
    """Write UTF-8 text to a file, or else to standard output."""
    if output:
        write_text(output, text)
        return
    if sys.stdout is None:
        raise InputError(_STANDARD_OUTPUT, "is closed")
    # Past the buffer, which would fail again at exit. A raw stream may take only a part at a time.
    stream, rest = getattr(sys.stdout.buffer, "raw", sys.stdout.buffer), memoryview(text.encode())
    with _writing(_STANDARD_OUTPUT):
        while rest:
            rest = rest[stream.write(rest) :]


def keep_as_old(path: Path, reason: str, transfer: Callable[[Path, Path], object] = Path.rename) -> None:
    """Move or copy a file to `<name>.1.old`, or the next free number, and warn."""
    backups = (path.with_name(f"{path.name}.{number}.old") for number in count(1))
    backup = next(backup for backup in backups if not backup.exists())
    transfer(path, backup)
    warn_about(path, f"{reason}; kept as {backup.name}")


def refuse_same(outputs: Sequence[StrPath], options: str) -> None:
    """Raise if two outputs are one file."""
    if len({Path(path).resolve() for path in outputs}) < len(outputs):
        raise ProsoSegError(f"{options} must name different files")


def refuse_pipe(audio: StrPath) -> None:
    """For the commands that read the audio twice."""
    if Path(audio).is_fifo():
        raise InputError(audio, "is a pipe, which can be read only once; save it as a file")


def check_output(output: StrPath, inputs: Iterable[object]) -> None:
    """Before the work, raise if `output` is one of the input files, or cannot be written.

    Inputs that are not paths are passed over.
    """
    _refuse_if_no_file(output)
    target = Path(output)
    paths = (Path(source) for source in inputs if isinstance(source, str | os.PathLike))
    if target.is_file() and any(path.exists() and target.samefile(path) for path in paths):
        raise InputError(output, "is also an input; choose another name for the output")
    if _descriptor(output) is not None or (target.exists() and not target.is_file()):
        return
    parents = target.resolve().parents
    folder = next((parent for parent in parents if parent.exists()), parents[-1])  # a drive may be missing
    if folder.is_file():
        raise InputError(output, f"cannot be written ({folder} is a file)")
    trial = folder / _temporary_name()
    with _writing(output, trial, target):
        trial.touch()
        trial.unlink(missing_ok=True)
        if target.exists():
            target.open("ab").close()
