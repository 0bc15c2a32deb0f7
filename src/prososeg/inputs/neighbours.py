"""Finding the files that belong to a recording by their names."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from prososeg.errors import InputError, warn_about
from prososeg.inputs.names import folded
from prososeg.inputs.reading import read_text
from prososeg.inputs.words import Tiers, read_words

AUDIO_SUFFIXES = frozenset({
    ".wav", ".flac", ".mp3", ".opus", ".ogg", ".oga", ".m4a", ".m4b", ".aac", ".aif", ".aiff", ".au", ".caf",
    ".sph", ".wma", ".amr", ".mp2", ".mka", ".mp4", ".m4v", ".mkv", ".mov", ".webm", ".avi", ".mpg", ".wmv",
})  # fmt: skip
TIMING_SUFFIXES = frozenset(
    {".textgrid", ".json", ".jsonl", ".json3", ".ctm", ".rttm", ".vtt", ".csv", ".tsv"}
)
# Not "part2", which is another recording.
_QUALIFIER = re.compile(r"\.(?:[A-Za-z_-]+|[a-z]{2}-\d{3}|mp[234]|m4[abv])")


def visible_files(paths: Iterable[Path]) -> list[Path]:
    """The files among `paths`, sorted, without hidden ones such as macOS's `._talk.wav`."""
    return sorted(path for path in paths if not path.name.startswith(".") and path.is_file())


def as_listed(path: Path) -> Path:
    """`path` as its folder spells it. On Windows and macOS, a file also opens under other spellings."""
    with suppress(OSError):
        names = [entry.name for entry in path.parent.iterdir()] if path.exists() else []
        for name in () if path.name in names else names:
            if folded(name) == folded(path.name) and path.samefile(path.parent / name):
                return path.parent / name
    return path


def files_under(root: Path, on_failure: Callable[[InputError], object]) -> Iterator[Path]:
    """The files at any depth. Linked folders are followed, once each; hidden names are passed over."""
    seen = set()

    def note(error: OSError) -> None:
        on_failure(InputError(error.filename, f"cannot be listed ({error.strerror})"))

    for folder, subfolders, names in root.walk(on_error=note, follow_symlinks=True):
        if folder.resolve() in seen:
            subfolders.clear()
            continue
        seen.add(folder.resolve())
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield from (folder / name for name in sorted(names) if not name.startswith("."))


def by_recording(files: list[Path]) -> dict[Path, list[Path]]:
    """Group files under the path, less its extension, of the audio that they are named after.

    `talk.json`, `talk.wav.json` and `talk.en.vtt` all go with `talk.wav`, unless there is a `talk.en.wav`.
    """
    audio = {path for path in files if path.suffix.lower() in AUDIO_SUFFIXES}
    recordings = set(map(_stem, audio))
    groups = defaultdict(list)
    for path in files:
        stem = _stem(path)
        is_qualified = (
            stem not in recordings and _QUALIFIER.fullmatch(stem.suffix) and _stem(stem) in recordings
        )
        stem = _stem(stem) if is_qualified or is_output(path) else stem
        groups[_stem(stem) if is_output(path) and stem in audio else stem].append(path)
    return groups


def own_files(files: list[Path], audio: Path) -> list[Path]:
    """For `talk.wav`, leave out `talk.mp3.json` if there is a `talk.mp3`."""
    others = tuple(
        f"{path.name}." for path in files if path != audio and path.suffix.lower() in AUDIO_SUFFIXES
    )
    return [path for path in files if not path.name.startswith(others)]


def is_output(path: Path) -> bool:
    """Whether `path` is named as prososeg names its own results."""
    return path.stem.lower().endswith(".sentences")


def may_be_source(path: Path, recording: Path) -> bool:
    """Whether a file is named as the recording's own words or reference would be."""
    suffix = path.suffix.lower()
    stem = _stem(_stem(path)) if suffix == ".textgrid" and is_output(path) else _stem(path)
    is_beside = path.parent.resolve() == recording.parent.resolve()
    return (
        is_beside
        and folded(stem.name) in map(folded, (recording.stem, recording.name))
        and suffix in (".txt", ".json", ".textgrid")
    )


def timing_files(files: list[Path], stem: Path, tiers: Tiers = None) -> list[Path]:
    """The files of one recording that hold its word times: those of exactly its stem, or else the others.

    A lone candidate is returned unread, so that whoever reads it reports what is wrong with it.
    """
    candidates = [path for path in files if path.suffix.lower() in TIMING_SUFFIXES and not is_output(path)]
    exact = [path for path in candidates if _stem(path) == stem]
    likely = [path for path in exact if path.suffix.lower() not in (".rttm", ".vtt", ".csv", ".tsv")]
    if len(candidates) == 1 and likely:
        return likely
    for group in (exact, [path for path in candidates if path not in exact]):
        if usable := [path for path in group if _has_words(path, stem, tiers)]:
            return [path for path in usable if len(usable) == 1 or not _is_feature_table(path)] or usable
    return likely[:1]


def timing_file_beside(audio: Path, tiers: Tiers = None) -> Path | None:
    """The one file of word times that is named after `audio`, if there is any."""
    audio, files = _with_neighbours(audio)
    return only(timing_files(own_files(files, audio), _stem(audio), tiers), audio, "choose one with --words")


def warn_of_unusable(audio: Path, tiers: Tiers = None) -> None:
    """Say why each file beside `audio` that might have timed its words does not."""
    audio, files = _with_neighbours(audio)
    for path in files:
        if path.suffix.lower() in TIMING_SUFFIXES - {".rttm"} and not is_output(path):
            try:
                read_words(path, audio_name=audio.name, tiers=tiers, warn=False)
            except InputError as error:
                warn_about(path, f"is passed over: {error.cause}")
            else:
                if path not in own_files(files, audio):
                    warn_about(path, "is named after another recording; to use it, give it as --words")


def _with_neighbours(audio: Path) -> tuple[Path, list[Path]]:
    """The audio `as_listed`, and the files named after it. A name typed exactly needs only one listing."""
    files = _beside(audio)
    if audio in files:
        return audio, files
    listed = as_listed(audio)
    return listed, _beside(listed)


def _beside(audio: Path) -> list[Path]:
    try:
        files = visible_files(
            path for path in audio.parent.iterdir() if path.name.startswith(f"{audio.stem}.")
        )
    except PermissionError:  # a folder that cannot be listed may still give files by name
        files = visible_files(
            audio.with_suffix(suffix) for suffix in TIMING_SUFFIXES - {".textgrid"} | {".TextGrid"}
        )
    except OSError:
        return []
    return by_recording(files)[_stem(audio)]


def only(files: list[Path], recording: Path, advice: str) -> Path | None:
    """The single timing file in `files`; several are the user's to choose from."""
    if len(files) > 1:
        raise InputError(
            recording, f"has several timing files ({', '.join(f.name for f in files)}); {advice}"
        )
    return files[0] if files else None


def _stem(path: Path) -> Path:
    return path.parent / path.stem


def _is_feature_table(path: Path) -> bool:
    """Whether `features` wrote the file, and so took its words from another."""
    return path.suffix.lower() == ".csv" and "pause_after" in read_text(path).partition("\n")[0]


def _has_words(path: Path, stem: Path, tiers: Tiers) -> bool:
    try:
        return bool(read_words(path, audio_name=f"{stem.name}.wav", tiers=tiers, warn=False).words)
    except InputError:
        return False
