"""A folder of results that remembers what each was made from, so that a run can be resumed."""

import hashlib
import json
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

import msgspec

from prososeg.errors import InputError
from prososeg.files import StrPath, keep_as_old, remove_leftovers, write_text

JOURNAL = ".prososeg-journal"


class Origin(NamedTuple):
    """What a result comes from: its files, the first of which names it, and their `fingerprint`."""

    files: tuple[Path, ...]
    fingerprint: str


class _Entry(msgspec.Struct, array_like=True):
    name: str
    origin: str
    fingerprint: str
    digest: str
    recording: str = ""
    """The `_traits` of its source, by which that is known again after a move."""


def fingerprint(settings: object, files: Iterable[Path]) -> str:
    """A digest that changes with `repr(settings)` and with any change to `files`, without reading them."""
    states = []
    for file in files:
        with suppress(OSError):  # reported when the file is read
            state = file.stat()
            states.append((file.name, state.st_size, state.st_mtime_ns, state.st_ctime_ns))
    return _digest(ascii((settings, states)).encode())


class ResultFolder:
    """Names results so that none collide, writes them whole, and never destroys a user's edits."""

    def __init__(self, folder: StrPath, ending: str) -> None:
        self._folder, self._ending = Path(folder), ending
        self._journal = self._folder / JOURNAL
        if self._folder.exists() and not self._folder.is_dir():
            raise InputError(folder, "is a file; with several inputs, name a folder")
        self._folder.mkdir(parents=True, exist_ok=True)
        self._journal.touch()
        remove_leftovers(self._folder)
        self._entries: dict[str, _Entry] = {}
        for line in self._journal.read_bytes().splitlines():
            with suppress(ValueError):  # a kill can cut a line short
                entry = msgspec.convert(json.loads(line), _Entry)
                self._entries[entry.name.casefold()] = entry

    def path(self, name: str) -> Path:
        return self._folder / name

    def names(self, sources: Sequence[Origin], in_place: bool = False) -> list[str]:
        """A name for each source: the one that it had in an earlier run, or else a free one.

        `in_place`, a source in a subfolder gets its result beside it.
        """
        stems = _distinct_stems([s.files[0] for s in sources], self._folder.resolve() if in_place else None)
        own = [entry for entry in self._entries.values() if entry.name.endswith(self._ending)]
        earlier = {entry.origin: entry.name for entry in own}
        kept = [earlier.get(self._origin(source)) for source in sources]
        taken = {name.casefold() for name in kept if name}
        by_traits = {entry.recording: entry for entry in own if entry.recording}
        names = []
        for source, name, stem in zip(sources, kept, stems, strict=True):
            if name is None:
                candidates = (
                    f"{stem}{tail}{self._ending}" for tail in chain([""], map("-{}".format, count(2)))
                )
                name = next(c for c in candidates if c.casefold() not in taken and self._is_free(c, source))
                taken.add(name.casefold())
                moved = by_traits.get(_traits(source)) if by_traits and self.path(name).is_file() else None
                if moved and not self.path(moved.name).exists():  # its folder was renamed
                    self._record(msgspec.structs.replace(moved, name=name, origin=self._origin(source)))
            names.append(name)
        return names

    def is_current(self, name: str, source: Origin) -> bool:
        """Whether the result is there and was made from these very inputs. It may have been edited since."""
        entry, path = self._entries.get(name.casefold()), self.path(name)
        return bool(
            entry and entry.fingerprint == source.fingerprint and path.is_file() and path.stat().st_size
        )

    def write(self, name: str, source: Origin, text: str) -> None:
        digest, path, entry = _digest(text.encode()), self.path(name), self._entries.get(name.casefold())
        ours = (digest, entry and entry.digest, _digest(b""))
        origin, traits = self._origin(source), _traits(source)
        if path.is_file() and _digest(path.read_bytes()) not in ours:
            if entry and entry.digest == digest:  # the edits are to this very result, so they still hold
                self._record(_Entry(name, origin, source.fingerprint, digest, traits))
                return
            self.set_aside(name, "was changed by hand or came from elsewhere")
        if entry:  # a kill after the write must not leave the new text under the old fingerprint
            self._record(_Entry(name, origin, "", entry.digest, traits))
        write_text(path, text)
        self._record(_Entry(name, origin, source.fingerprint, digest, traits))

    def set_aside(self, name: str, reason: str) -> None:
        """Move a result out of the way, if there is one."""
        path = self.path(name)
        if path.is_file():
            keep_as_old(path, reason)

    def _record(self, entry: _Entry) -> None:
        self._entries[entry.name.casefold()] = entry
        with self._journal.open("ab") as journal:
            # Unlike msgspec, `json` can escape a name that is not UTF-8.
            journal.write(b"\n" + json.dumps(msgspec.structs.astuple(entry)).encode())

    def _is_free(self, name: str, source: Origin) -> bool:
        entry = self._entries.get(name.casefold())
        if not entry or not self.path(name).exists():
            return True
        return entry.fingerprint == source.fingerprint or entry.recording == _traits(source) != ""

    def _origin(self, source: Origin) -> str:
        """Relative where it can be, so that inputs and results can be moved together."""
        paths = [file.parent.resolve() / file.name for file in source.files]
        with suppress(ValueError):  # on another drive
            paths = [Path(os.path.relpath(path, self._folder.resolve())) for path in paths]
        return ascii([path.as_posix() for path in paths])


def _traits(source: Origin) -> str:
    """What a move within one drive keeps of a source's files; "" if one is gone."""
    try:
        states = [(state.st_ino, state.st_size, state.st_mtime_ns) for state in map(Path.stat, source.files)]
    except OSError:
        return ""
    return _digest(ascii(states).encode())


def _distinct_stems(files: Sequence[Path], root: Path | None) -> list[str]:
    """Each file's stem. Files that share one also get their folders, or else their extensions.

    Any under `root` gets its folders from there.
    """
    files = [file.parent.resolve() / file.name for file in files]
    namesakes = defaultdict(list)
    for file in files:
        namesakes[file.stem.casefold()].append(file.parent.parts[1:])
    depths = {stem: len(os.path.commonprefix(folders)) for stem, folders in namesakes.items()}  # noqa: RUF071
    counts = Counter((file.parent, file.stem.casefold()) for file in files)
    stems = []
    for file in files:
        last = file.stem if counts[file.parent, file.stem.casefold()] == 1 else file.name
        depth = len(root.parts) if root and file.is_relative_to(root) else 1 + depths[file.stem.casefold()]
        stems.append("/".join([*file.parent.parts[depth:], last]))
    return stems


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
