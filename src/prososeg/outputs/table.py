"""Feature tables, a row a word, and contour tables, a row a frame."""

import io
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import polars as pl

from prososeg.extraction import FeatureSettings, Speech, extract, prosody
from prososeg.files import StrPath, replacing
from prososeg.inputs.delimited import FORMULA, GUARDED
from prososeg.models.ensemble import Column


def feature_frame(speech: Speech, settings: FeatureSettings) -> pl.DataFrame:
    """The words, their times and speakers, and every feature of the catalogue. Missing values are null."""
    return frame_of(word_columns(speech) | extract(speech, settings))


def word_columns(speech: Speech) -> dict[str, Column]:
    """The columns that say which word a row is about."""
    transcript = speech.transcript
    return {
        "word": np.array(transcript.texts, dtype=object),
        "start": transcript.starts,
        "end": transcript.ends,
        "speaker": np.array([word.speaker for word in transcript.words], dtype=object),
    }


def contour_frame(speech: Speech, settings: FeatureSettings) -> pl.DataFrame:
    """Time in seconds, pitch as tracked and as stylised in hertz, RMS energy and voicing."""
    contours = speech.contours
    if contours is None:
        raise ValueError("speech without audio has no contours")
    return frame_of(
        {
            "time": contours.times.round(2),
            "pitch": contours.pitch,
            "stylised_pitch": prosody(speech, settings).stylised_pitch.astype(np.float32),
            "energy": contours.energy,
            "voicing": contours.voicing,
        }
    )


def frame_of(columns: Mapping[str, Column]) -> pl.DataFrame:
    """A frame of NumPy columns, with null for both NaN and None."""
    return pl.DataFrame(
        pl.Series(name, column.tolist(), pl.String)
        if column.dtype == object
        else pl.Series(name, column, nan_to_null=True)
        for name, column in columns.items()
    )


def write_frame(frame: pl.DataFrame, path: StrPath) -> None:
    """Write Parquet if the name ends in .parquet, and else CSV, or TSV for .tsv."""
    suffix = Path(path).suffix.lower()
    with replacing(path) as temporary, temporary.open("wb") as file:
        if suffix == ".parquet":
            buffer = io.BytesIO()  # Polars would hide a full disk in an error of its own
            frame.write_parquet(buffer)
            file.write(buffer.getbuffer())
        else:
            guard_formulas(frame).write_csv(file, separator="\t" if suffix == ".tsv" else ",")


def guard_formulas(frame: pl.DataFrame) -> pl.DataFrame:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    return frame.with_columns(pl.col(pl.String).str.replace(f"^({FORMULA})", "'$1"))


def unguard_formulas(frame: pl.DataFrame) -> pl.DataFrame:
    """Undo `guard_formulas`."""
    return frame.with_columns(pl.col(pl.String).str.replace(GUARDED, "$1"))
