"""Whisper's words for the training recordings that the corpus has none for."""

import dataclasses
import functools
import json
from pathlib import Path

import numpy as np

from prososeg.audio import read_blocks
from prososeg.files import write_text
from prososeg.inputs import Recording


def recognised_file(recording: Recording, work: Path) -> Path:
    """The corpus's file, or one made greedily as those were. English makes do with a quicker model."""
    path = recording.recognised or work / "recognised" / f"{recording.id}.json"
    if not path.exists():
        whisper = _whisper("base" if recording.language == "en" else "small", work)
        samples = np.concatenate(list(read_blocks(recording.audio)))
        found, _ = whisper.transcribe(
            samples, recording.language, beam_size=1, temperature=0.0, word_timestamps=True
        )
        write_text(path, json.dumps({"segments": list(map(dataclasses.asdict, found))}, default=float))
    return path


@functools.cache
def _whisper(size: str, work: Path):
    from ctranslate2.converters import TransformersConverter
    from faster_whisper import WhisperModel

    folder = work / f"whisper-{size}"
    converter = TransformersConverter(
        f"openai/whisper-{size}", copy_files=["tokenizer.json", "preprocessor_config.json"]
    )
    return WhisperModel(converter.convert(str(folder), quantization="int8", force=True), compute_type="int8")
