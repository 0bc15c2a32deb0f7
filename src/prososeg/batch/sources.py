"""From files, folders, patterns and manifests to a list of recordings."""

import functools
import glob
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from prososeg.errors import InputError
from prososeg.files import StrPath
from prososeg.inputs import AUDIO_SUFFIXES, Recording, read_manifest
from prososeg.inputs.neighbours import by_recording, is_output, visible_files

_MANIFEST_SUFFIXES = (".csv", ".tsv")


def names_many(source: StrPath) -> bool:
    """Whether `source` is a folder, a manifest or a pattern, however many recordings it stands for."""
    path = Path(source)
    return path.is_dir() or path.suffix.lower() in _MANIFEST_SUFFIXES or _is_pattern(path)


def find_recordings(sources: Sequence[StrPath]) -> tuple[list[Recording], list[InputError]]:
    """The recordings named, each once and with absolute paths, and the sources that could not be used."""
    recordings: dict[tuple[Path | None, Path | None], Recording] = {}
    failures: list[InputError] = []
    for source in map(Path, sources):
        try:
            found = list(_recordings_of(source, failures))
        except InputError as error:
            failures.append(error)
            continue
        for recording in map(_absolute, found):
            recordings.setdefault((recording.audio, recording.words), recording)
    return list(recordings.values()), failures


def files_beside(recordings: Sequence[Recording]) -> Iterator[list[Path]]:
    """For each recording whose words are not named, the files that are named after its audio."""
    grouped = functools.cache(lambda folder: by_recording(visible_files(folder.glob("*"))))
    for recording in recordings:
        if recording.words or not recording.audio:
            yield []
        else:
            files = grouped(recording.audio.parent).get(recording.audio.with_suffix(""), [])
            yield [path for path in files if not is_output(path)]


def _recordings_of(source: Path, failures: list[InputError]) -> Iterator[Recording]:
    if source.is_dir() or _is_pattern(source):
        matches = [source] if source.is_dir() else _matches(source)
        paths = [path for match in matches for path in _audio_under(match, failures)]
        if not paths:
            raise InputError(source, "holds no audio files" if source.is_dir() else "matches no audio files")
        yield from (Recording(path.stem, path) for path in paths)
    elif source.suffix.lower() in _MANIFEST_SUFFIXES:
        yield from (replace(row, words=row.words or row.recognised) for row in read_manifest(source))
    else:
        yield Recording(source.stem, source)


def _audio_under(path: Path, failures: list[InputError]) -> Iterator[Path]:
    """Audio files at any depth. Linked folders are followed, once each; hidden names are passed over."""
    if not path.is_dir():
        yield from filter(_is_audio, [path])
        return
    seen = set()

    def note(error: OSError) -> None:
        failures.append(InputError(error.filename, f"cannot be listed ({error.strerror})"))

    for folder, subfolders, names in os.walk(path, onerror=note, followlinks=True):
        real = Path(folder).resolve()
        subfolders[:] = (
            [] if real in seen else sorted(name for name in subfolders if not name.startswith("."))
        )
        if real not in seen:
            yield from filter(_is_audio, (Path(folder, name) for name in sorted(names)))
        seen.add(real)


def _is_audio(path: Path) -> bool:
    return path.suffix.lower() in AUDIO_SUFFIXES and not path.name.startswith(".")


def _is_pattern(path: Path) -> bool:
    """Brackets are common in real names, so they alone make a pattern only if it matches something."""
    if path.exists():
        return False
    return "*" in str(path) or "?" in str(path) or bool(_matches(path))


def _matches(pattern: Path) -> list[Path]:
    return [Path(name) for name in sorted(glob.glob(str(pattern), recursive=True))]  # noqa: PTH207


def _absolute(recording: Recording) -> Recording:
    """A cluster's workers have working folders of their own. Links stay, since words lie beside the link."""

    def absolute(path: Path | None) -> Path | None:
        return path and path.absolute()

    audio, words, speakers = map(absolute, (recording.audio, recording.words, recording.speakers))
    return replace(recording, audio=audio, words=words, speakers=speakers)
