"""From files, folders, patterns and manifests to a list of recordings."""

import functools
import glob
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from prososeg.errors import InputError, ProsoSegError
from prososeg.files import StrPath
from prososeg.inputs import AUDIO_SUFFIXES, OnFailure, Recording, read_manifest
from prososeg.inputs.documents import is_json
from prososeg.inputs.manifest import recordings_of_files
from prososeg.inputs.names import named_as
from prososeg.inputs.neighbours import (
    as_listed,
    by_recording,
    files_under,
    is_output,
    own_files,
    visible_files,
)
from prososeg.inputs.nist import recording_names
from prososeg.inputs.reading import naming, read_text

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
        for recording in map(Recording.absolute, found):
            recordings.setdefault((recording.audio, recording.words), recording)
    return list(recordings.values()), failures


def not_named_in(shared: Path, recordings: list[Recording]) -> dict[int, InputError]:
    """By their places, the recordings that cannot take their part of a CTM or RTTM file, and why."""
    with naming(shared):
        text = read_text(shared)
        if is_json(text):
            return {}
        names = recording_names(text)
    stems = Counter(path.name for path in {r.audio.with_suffix("") for r in recordings if r.audio})
    failures = {}
    for place, audio in enumerate(recording.audio for recording in recordings):
        if audio and stems[audio.stem] > 1:
            failures[place] = InputError(audio, f"has a namesake, so its part of {shared} cannot be told")
        elif audio and len(names) <= 2 and not named_as(names, audio.name):  # with more, reading says so
            failures[place] = InputError(audio, f"is not among the recordings that {shared} names")
    return failures


def find_corpus(sources: Sequence[Path], on_failure: OnFailure) -> list[Recording]:
    """The recordings with all their files, references too: those of one manifest, or of files and patterns.

    A recording's id is its path from the folder that holds them all, less the extension if that is safe.
    """
    if len(sources) == 1 and (sources[0].is_dir() or is_corpus_list(sources[0])):
        return read_manifest(sources[0], on_failure)
    for source in filter(is_corpus_list, sources):
        raise InputError(source, "is a manifest, which must be the only input")
    recordings, failures = find_recordings(sources)
    for failure in failures:
        on_failure(failure)
    audio = [recording.audio for recording in recordings if recording.audio]
    if len({path.anchor.casefold() for path in audio}) > 1:
        raise ProsoSegError("the recordings are on several drives; list them in a manifest")
    root = os.path.commonpath([path.parent for path in audio] or [Path()])
    namesakes = Counter(path.with_suffix("") for path in audio)
    groups = {}
    for path, beside in zip(audio, _named_after(audio), strict=True):
        stem = path.with_suffix("")
        if not _is_audio(path):
            on_failure(InputError(path, "is not named as audio is; list it in a manifest"))
            continue
        name = (stem if namesakes[stem] == 1 else path).relative_to(root).as_posix()
        groups[name] = stem, [path, *(file for file in beside if not _is_audio(file))]
    return recordings_of_files(groups, on_failure)


def is_corpus_list(path: Path) -> bool:
    """Whether `path` is named as a manifest, where that can be what a spreadsheet saves as text."""
    return path.suffix.lower() in (*_MANIFEST_SUFFIXES, ".txt")


def files_beside(recordings: Sequence[Recording]) -> Iterator[list[Path]]:
    """For each recording whose words are not named, the files that are named after its audio."""
    for files in _named_after([None if recording.words else recording.audio for recording in recordings]):
        yield [path for path in files if not is_output(path)]


def _named_after(audio: Sequence[Path | None]) -> Iterator[list[Path]]:
    """The files that are named after each audio file. A folder is listed once."""
    grouped = functools.cache(lambda folder: by_recording(visible_files(folder.glob("*"))))
    for path in audio:
        if path and path.with_suffix("") not in grouped(path.parent):
            path = as_listed(path)
        yield own_files(grouped(path.parent).get(path.with_suffix(""), []), path) if path else []


def _recordings_of(source: Path, failures: list[InputError]) -> Iterator[Recording]:
    if source.is_dir() or _is_pattern(source):
        matches = [source] if source.is_dir() else _matches(source)
        listed = (files_under(match, failures.append) if match.is_dir() else [match] for match in matches)
        paths = [path for files in listed for path in files if _is_audio(path)]
        if not paths:
            raise InputError(source, "holds no audio files" if source.is_dir() else "matches no audio files")
        yield from (Recording(path.stem, path) for path in paths)
    elif source.suffix.lower() in _MANIFEST_SUFFIXES:
        yield from (replace(row, words=row.words or row.recognised) for row in read_manifest(source))
    else:
        yield Recording(source.stem, source)


def _is_audio(path: Path) -> bool:
    return path.suffix.lower() in AUDIO_SUFFIXES and not path.name.startswith(".")


def _is_pattern(path: Path) -> bool:
    """Brackets are common in real names, so they alone make a pattern only if it matches something."""
    if path.exists():
        return False
    return "*" in str(path) or "?" in str(path) or bool(_matches(path))


def _matches(pattern: Path) -> list[Path]:
    return [Path(name) for name in sorted(glob.glob(str(pattern), recursive=True))]  # noqa: PTH207
