"""Lists of recordings: a CSV manifest, or a folder of files that share their stems."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from prososeg.errors import InputError, warn_about
from prososeg.files import StrPath
from prososeg.inputs.delimited import Row, by_column, filled, find_table
from prososeg.inputs.documents import plain_key
from prososeg.inputs.languages import language_code
from prososeg.inputs.neighbours import (
    AUDIO_SUFFIXES,
    by_recording,
    files_under,
    is_output,
    only,
    own_files,
    timing_files,
    visible_files,
)
from prososeg.inputs.reading import UnusableError, naming, read_text
from prososeg.inputs.split_names import holds_splits, split_name, splits_of_paths
from prososeg.inputs.words import read_words

_FILES = ("audio", "words", "recognised", "reference", "speakers")
_OTHER_NAMES = {
    **dict.fromkeys(["audiofile", "audiopath", "audiofilepath", "filename", "file", "path", "wav"], "audio"),
    "recognized": "recognised",
    "transcript": "reference",
    "rttm": "speakers",
    "lang": "language",
}
_SENTENCE_TIER = re.compile(r'"IntervalTier"\s+(?:name = )?"sentences?"', re.IGNORECASE)


@dataclass(frozen=True)
class Recording:
    """One recording's files and labels. What is absent is None."""

    id: str
    audio: Path | None = None
    words: Path | None = None
    recognised: Path | None = None
    """A second file of timed words, from a recogniser."""
    reference: Path | None = None
    speakers: Path | None = None
    language: str | None = None
    genre: str | None = None
    split: str | None = None
    speaker: str | None = None

    def absolute(self) -> Recording:
        """For a worker whose working folder is another. Links stay, since words lie beside the link."""
        files = {name: getattr(self, name) for name in _FILES}
        return replace(self, **{name: path and path.absolute() for name, path in files.items()})


OnFailure = Callable[[InputError], object]
"""What is told of a recording that cannot be used, so that the rest can go on."""


def _stop(error: InputError) -> None:
    raise error


def read_manifest(path_or_folder: StrPath, on_failure: OnFailure | None = None) -> list[Recording]:
    """Read a CSV manifest, a folder's own manifest, or else the same-stem files under a folder.

    The files that a manifest names are not opened, so that one bad recording need not stop a batch.
    Nor does one in a folder whose files are ambiguous, if there is an `on_failure` to tell.
    """
    path = manifest_of(Path(path_or_folder))
    with naming(path):
        recordings = _read_folder(path, on_failure or _stop) if path.is_dir() else _read_table(path)
    if not recordings:
        raise InputError(path, "has no recordings")
    return recordings


def manifest_of(path: Path) -> Path:
    """The manifest that a folder stands for, or else `path` itself."""
    return next((file for name in ("manifest.csv", "manifest.tsv") if (file := path / name).is_file()), path)


def _read_table(path: Path) -> list[Recording]:
    rows = find_table(read_text(path), lambda cells: not {*_FILES[:4]}.isdisjoint(_header(cells)))
    if rows is None:
        raise UnusableError("is not a manifest: it needs a header row with an audio or a words column")
    header = _named_by_content(_header(rows[0][1]), rows[1:], path.parent)
    recordings: dict[str, Recording] = {}
    for number, cells in (row for row in rows[1:] if row[1] != rows[0][1]):
        row = {name: cell.strip() for name, cell in by_column(header, (number, cells)).items()}
        files = {
            name: _located(row[name], path.parent) for name in _FILES if filled(row.get(name, "").lower())
        }
        first = next((name for name in _FILES[:3] if name in files), None)
        if first is None and cells is rows[-1][1] and plain_key(cells[0]) in ("total", "sum"):
            break
        if first is None:
            raise UnusableError(f"line {number} names no audio and no words")
        name = row.get("id") or files[first].stem
        if name in recordings and not row.get("id"):
            name = str(Path(row[first]).parent / name)
        if name in recordings:
            raise UnusableError(f"line {number} lists {name!r} a second time")
        language = filled(row.get("language", ""))
        recordings[name] = Recording(
            name,
            **files,
            language=language and (language_code(language) or language.lower()),
            genre=filled(row.get("genre", "")),
            split=split_name(row.get("split", "")),
            speaker=filled(row.get("speaker", "")),
        )
    return list(recordings.values())


def _header(cells: list[str]) -> list[str]:
    keys = [plain_key(cell) for cell in cells]
    return [key if _OTHER_NAMES.get(key, key) in keys else _OTHER_NAMES[key] for key in keys]


def _named_by_content(header: list[str], rows: list[Row], folder: Path) -> list[str]:
    """Find the audio and the splits under other headers, or test rows could be learnt."""
    names = header.copy()
    for name, is_it in ("audio", partial(_holds_audio, folder)), ("split", holds_splits):
        for place, own in enumerate(names):
            is_open = name not in names and own not in (*_FILES, "id", "genre", "speaker")
            if is_open and is_it([cells[place] for _, cells in rows if place < len(cells)]):
                names[place] = name
    return names


def _holds_audio(folder: Path, cells: list[str]) -> bool:
    names = [name for name in map(filled, cells) if name]
    is_audio = all(Path(name).suffix.lower() in AUDIO_SUFFIXES for name in names)
    return is_audio and any(_located(name, folder).is_file() for name in names)


def _located(cell: str, folder: Path) -> Path:
    if "\0" in cell or len(cell) > 1000:
        raise UnusableError(f"{cell[:40]!r} is not the name of a file")
    return folder / cell.replace("\\", "/")  # a manifest made on Windows


def _read_folder(folder: Path, on_failure: OnFailure) -> list[Recording]:
    groups = by_recording(visible_files(files_under(folder, on_failure)))
    named = {stem.relative_to(folder).as_posix(): (stem, files) for stem, files in groups.items()}
    recordings = recordings_of_files(named, on_failure)
    if not recordings and any(map(_corrected, groups.values())):
        raise UnusableError(
            "has sentences but no recordings; put each TextGrid beside its audio or its words"
        )
    return recordings


def recordings_of_files(groups: dict[str, tuple[Path, list[Path]]], on_failure: OnFailure) -> list[Recording]:
    """Tell which file is which. `groups` holds, by id, a recording's stem and the files named after it."""
    recordings = []
    for name, (stem, files) in groups.items():
        try:
            recordings.append(_recording_of(name, stem, files))
        except InputError as error:
            on_failure(error)
    recordings = [recording for recording in recordings if recording.audio or recording.words]
    _warn_of_unused_tiers(recordings, groups)
    splits = splits_of_paths(recording.id for recording in recordings)
    return [replace(recording, split=split) for recording, split in zip(recordings, splits, strict=True)]


def _warn_of_unused_tiers(recordings: list[Recording], groups: dict[str, tuple[Path, list[Path]]]) -> None:
    """Either a text or a TextGrid may be prososeg's own result, and only the user knows which."""
    unused = [
        (grid, recording.reference)
        for recording in recordings
        if not (recording.reference and is_output(recording.reference))
        if (grid := _corrected(list(filter(is_output, groups[recording.id][1]))))
    ]
    for grid, text in unused[:1]:
        more = f" (so too for {len(unused) - 1} more)" * (len(unused) > 1)
        warn_about(
            grid, f"is not the reference, since {text} is{more}; move the text away to use its sentences"
        )


def _recording_of(name: str, stem: Path, files: list[Path]) -> Recording:
    audio = _first(files, ".wav", ".flac", *sorted(AUDIO_SUFFIXES))
    files = own_files(files, audio) if audio else files
    texts = [file for file in files if file.stem == stem.name]
    reference = _first(texts, ".txt", ".lab") or _corrected(files)
    if audio is None and reference is None:
        return Recording(name)
    grids = [file for file in files if file.suffix.lower() == ".textgrid"]
    aligned, others = timing_files(grids, stem), timing_files([f for f in files if f not in grids], stem)
    words = only(aligned or others, audio or stem, "keep one, or list the recordings in a manifest")
    if reference and reference.suffix.lower() == ".txt" and words and (corrected := _corrected(files)):
        reference = corrected if _only_repeats(reference, words) else reference
    recognised = others[0] if aligned and len(others) == 1 else None
    turns = _first([file for file in texts if file != words], ".rttm")
    return Recording(name, audio, words, recognised, reference, turns)


def _only_repeats(text: Path, words: Path) -> bool:
    """Whether a text is just the timed words over again, as the one that Whisper leaves beside them is."""
    timed = read_words(words, audio_name=f"{text.stem}.wav", warn=False).texts
    return "".join(read_text(text).split()) == "".join("".join(timed).split())


def _first(files: list[Path], *suffixes: str) -> Path | None:
    return next((file for suffix in suffixes for file in files if file.suffix.lower() == suffix), None)


def _corrected(files: list[Path]) -> Path | None:
    """A TextGrid with a tier of sentences, by preference the one that `segment` wrote."""
    grids = sorted(
        (file for file in files if file.suffix.lower() == ".textgrid"), key=is_output, reverse=True
    )
    return next((grid for grid in grids if _SENTENCE_TIER.search(read_text(grid, errors="replace"))), None)
