"""Writing clips as a folder that LJSpeech loaders and Hugging Face's `audiofolder` both read.

metadata.csv            LJSpeech: id|text|text
README.md               tells Hugging Face to look in wavs/ alone
doubtful.tsv            the cuts worth listening to, and why
wavs/metadata.jsonl     audiofolder (which cannot share a folder with a file called metadata.csv)
wavs/talk-3fa2c1d8-0001.wav
"""

import hashlib
import json
import re
import wave
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from prososeg.audio import read_blocks, sample_rate
from prososeg.audio.samples import within_full_scale
from prososeg.errors import InputError
from prososeg.files import StrPath, remove_leftovers, replacing, write_text
from prososeg.inputs.neighbours import as_listed
from prososeg.outputs.clips import Clip

LJSPEECH, AUDIOFOLDER, DOUBTFUL = "metadata.csv", "wavs/metadata.jsonl", "doubtful.tsv"
_LOCK = ".prososeg.lock"
_DOUBTFUL_HEADER = "file\tedge\treason"
_CARD = """---
configs:
- config_name: default
  data_files: "wavs/*"
---
"""


def write_dataset(
    clips: Sequence[Clip], audio: StrPath, folder: StrPath, *, channel: int | None = None
) -> None:
    """Add one recording's clips to `folder`, as 16-bit mono at the recording's own rate.

    Clips and rows of other recordings stay as they are; this recording's earlier ones are replaced.
    """
    folder = Path(folder)
    if folder.exists() and not folder.is_dir():
        raise InputError(folder, "is a file; name a folder for the clips")
    if (rows := _rows(folder / LJSPEECH)) and b"|" not in rows[0]:
        raise InputError(
            folder / LJSPEECH, "is not an LJSpeech manifest; choose another folder for the clips"
        )
    recording = _recording_name(as_listed(Path(audio)), channel)
    digits = max(4, len(str(len(clips))))
    named = {f"{recording}-{number:0{digits}}": clip for number, clip in enumerate(clips, start=1)}
    rate = sample_rate(audio)
    spans = [(round(clip.start * rate), round(clip.end * rate)) for clip in clips]
    earlier, tag = _clip_names(recording), recording[-8:].encode()  # the digest is never escaped
    remove_leftovers(folder / "wavs", recording)

    # Nothing changes until everything has been written. Then the earlier rows go, the sounds change and the
    # new rows come, so that no interruption leaves a text beside another clip's sound.
    with ExitStack() as manifests, ExitStack() as sounds:
        blocks = read_blocks(audio, rate=None, channel=channel)
        for name, samples in zip(named, _excerpts(blocks, spans), strict=True):
            _write_wav(
                sounds.enter_context(replacing(folder / "wavs" / f"{name}.wav", recording)), samples, rate
            )
        manifests.enter_context(FileLock(folder / _LOCK))  # other runs may be adding their rows
        shortened = {}
        for file, own in _manifests(named).items():
            rows = _rows(folder / file)
            kept = [row for row in rows if tag not in row or not earlier.search(row.decode(errors="replace"))]
            kept = kept or [_DOUBTFUL_HEADER.encode()] * (file == DOUBTFUL)
            _write_rows(manifests.enter_context(replacing(folder / file)), [*kept, *map(str.encode, own)])
            if len(kept) < len(rows):
                shortened[file] = kept
        for file, kept in shortened.items():
            with replacing(folder / file) as temporary:
                _write_rows(temporary, kept)
    if not (folder / "README.md").exists():
        write_text(folder / "README.md", _CARD)
    for path in (folder / "wavs").glob(f"{recording}-*.wav"):
        if path.stem not in named and path.stem.rpartition("-")[2].isdigit():
            path.unlink()


def clip_count(folder: Path) -> int:
    """How many clips the data set lists, of all its recordings."""
    return len(_rows(folder / LJSPEECH))


def _recording_name(audio: Path, channel: int | None) -> str:
    """The file's stem and a digest, so that two recordings called `talk.wav` can share a data set."""
    with audio.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update(str(channel).encode())
    stem = re.sub(r"\W+", "_", audio.stem).strip("_")[:48] or "clip"
    return f"{stem}-{digest.hexdigest()[:8]}"


def _manifests(clips: dict[str, Clip]) -> dict[str, list[str]]:
    rows: dict[str, list[str]] = {LJSPEECH: [], AUDIOFOLDER: [], DOUBTFUL: []}
    for name, clip in clips.items():
        text = " ".join(clip.sentence.text.splitlines())
        unquoted = text.replace("|", "¦")  # LJSpeech has no way to quote its separator
        rows[LJSPEECH].append(f"{name}|{unquoted}|{unquoted}")
        fields = {
            "file_name": f"{name}.wav",
            "text": text,
            "speaker": clip.sentence.speaker or "",
            "start": round(clip.start, 3),
            "end": round(clip.end, 3),
            "duration": round(clip.end - clip.start, 3),
            "doubtful": bool(clip.doubts),
        }
        rows[AUDIOFOLDER].append(json.dumps(fields, ensure_ascii=False))
        rows[DOUBTFUL] += [f"wavs/{name}.wav\t{doubt.edge}\t{doubt.reason}" for doubt in clip.doubts]
    return rows


def _clip_names(recording: str) -> re.Pattern[str]:
    """Finds the recording's clips in a manifest's rows. JSON may have escaped the name."""
    spellings = "|".join(map(re.escape, (recording, json.dumps(recording)[1:-1])))
    return re.compile(rf"(?<!\w)(?:{spellings})-\d")


def _rows(manifest: Path) -> list[bytes]:
    return list(filter(None, manifest.read_bytes().splitlines())) if manifest.is_file() else []


def _write_rows(manifest: Path, rows: Iterable[bytes]) -> None:
    manifest.write_bytes(b"".join(row + b"\n" for row in rows))


def _excerpts(
    blocks: Iterator[NDArray[np.float32]], spans: Iterable[tuple[int, int]]
) -> Iterator[NDArray[np.float32]]:
    """The samples of each span, in one pass over the audio. The spans are in order and do not overlap."""
    block, block_start = np.empty(0, np.float32), 0
    for start, stop in spans:
        parts = [block[max(start - block_start, 0) : stop - block_start]]
        while block_start + len(block) < stop and (following := next(blocks, None)) is not None:
            block, block_start = following, block_start + len(block)
            parts.append(block[max(start - block_start, 0) : stop - block_start].copy())
        yield np.concatenate(parts)


def _write_wav(path: Path, samples: NDArray[np.float32], rate: int) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, len(samples), "NONE", ""))
        file.writeframes(
            np.round(within_full_scale(samples) * 32768).clip(max=32767).astype(np.int16).tobytes()
        )
