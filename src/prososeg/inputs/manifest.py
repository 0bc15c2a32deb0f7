"""Lists of recordings: a CSV manifest, or a folder of files that share their stems."""

from dataclasses import dataclass
from pathlib import Path

from prososeg.errors import InputError
from prososeg.files import StrPath
from prososeg.inputs.delimited import find_table
from prososeg.inputs.fields import plain_key
from prososeg.inputs.languages import language_code
from prososeg.inputs.reading import read_text


@dataclass(frozen=True)
class Recording:
    """One recording's files and labels. What is absent is None."""

    id: str
    audio: Path | None = None
    words: Path | None = None
    recognised: Path | None = None
    reference: Path | None = None
    speakers: Path | None = None
    language: str | None = None
    genre: str | None = None
    split: str | None = None
    speaker: str | None = None


def read_manifest(path: StrPath) -> list[Recording]:
    rows = find_table(read_text(path), lambda cells: "audio" in map(plain_key, cells))
    if rows is None:
        raise InputError(path, "is not a manifest")
    recordings = []
    for _, cells in rows[1:]:
        row = dict(zip(rows[0][1], cells, strict=False))
        files = {
            k: Path(path).parent / row[k]
            for k in ("audio", "words", "recognised", "reference", "speakers")
            if row.get(k)
        }
        labels = {k: row.get(k) or None for k in ("genre", "split", "speaker")}
        recordings.append(
            Recording(
                row.get("id") or files["audio"].stem,
                **files,
                **labels,
                language=language_code(row.get("language")),
            )
        )
    return recordings
