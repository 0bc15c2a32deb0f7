"""Finding the files that belong to a recording by their names."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

AUDIO_SUFFIXES = frozenset(
    {".wav", ".flac", ".mp3", ".opus", ".ogg", ".oga", ".m4a", ".m4b", ".aac", ".aif", ".aiff", ".au", ".caf"}
    | {
        ".sph",
        ".wma",
        ".amr",
        ".mp2",
        ".mka",
        ".mp4",
        ".m4v",
        ".mkv",
        ".mov",
        ".webm",
        ".avi",
        ".mpg",
        ".wmv",
    }
)
_TIMING_SUFFIXES = frozenset(
    {".textgrid", ".json", ".jsonl", ".json3", ".ctm", ".rttm", ".vtt", ".csv", ".tsv"}
)


def visible_files(paths: Iterable[Path]) -> list[Path]:
    """The files among `paths`, sorted, without hidden ones such as macOS's `._talk.wav`."""
    return sorted(path for path in paths if not path.name.startswith(".") and path.is_file())


def by_recording(files: list[Path]) -> dict[Path, list[Path]]:
    """Group files under the path, less its extension, of the audio that they are named after.

    `talk.json`, `talk.wav.json` and `talk.en.vtt` all go with `talk.wav`; `talk.2.json` does too,
    unless there is a `talk.2.wav`.
    """
    recordings = {path.with_suffix("") for path in files if path.suffix.lower() in AUDIO_SUFFIXES}
    groups = defaultdict(list)
    for path in files:
        stem = path.with_suffix("")
        shorter = stem.with_suffix("")
        groups[shorter if stem not in recordings and shorter in recordings else stem].append(path)
    return groups


def is_output(path: Path) -> bool:
    """Whether `path` is named as prososeg names its own results."""
    return path.stem.lower().endswith(".sentences")


def timing_candidates(files: list[Path], stem: Path) -> list[Path]:
    """The files of one recording that may hold word times, those of exactly its stem first."""
    found = [path for path in files if path.suffix.lower() in _TIMING_SUFFIXES and not is_output(path)]
    return sorted(found, key=lambda path: path.with_suffix("") != stem)
