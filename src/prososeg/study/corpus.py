"""From a manifest's recordings to speech, labels and one feature table, through the cache."""

import dataclasses
import functools
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray

from prososeg.audio import Contours, PitchRange, analyse
from prososeg.errors import InputError, ProsoSegWarning
from prososeg.extraction import FeatureSettings, PhoneStatistics, Speech, extract, prepare_speech
from prososeg.files import StrPath
from prososeg.inputs import Recording, language_code, read_manifest, read_reference, read_turns, resolve_words
from prososeg.inputs.neighbours import timing_file_beside
from prososeg.models.ensemble import Column
from prososeg.models.stumps import Recipe
from prososeg.outputs.table import frame_of, word_columns
from prososeg.study.cache import cache_folder, cached, code_digest, digest, file_digest
from prososeg.study.examples import LABEL, ORIGIN
from prososeg.study.pool import each_recording
from prososeg.transcript import Transcript
from prososeg.transcript.align import reference_boundaries, shared_share

Timings = Literal["words", "recognised"]
Labels = NDArray[np.bool_]

_LEAST_SHARED = 0.15  # unrelated texts share a tenth of their words or less
_AUDIO_CODE = ("audio/*.py",)
_SPEAKER_CODE = ("speakers/*.py", "extraction/speech.py")
_TABLE_CODE = (
    *_AUDIO_CODE,
    *_SPEAKER_CODE,
    "transcript/*.py",
    "inputs/**/*.py",
    "extraction/*.py",
    "study/corpus.py",
)


@dataclass(frozen=True)
class Reading:
    """How to read a manifest's recordings."""

    timings: Timings = "words"
    """The manifest's column that holds the timed words."""
    reference_speakers: bool = False
    """Whether to use the manifest's speaker turns, which users' new recordings would not have."""
    pitch_range: PitchRange = dataclasses.field(default_factory=PitchRange)
    asr_model: str | None = None
    """The recogniser for recordings that have no timed words."""


def recordings_of(
    manifest: StrPath, timings: Timings = "words", languages: Sequence[str] = ()
) -> list[Recording]:
    """The manifest's recordings that have these timings and, if any are named, one of these languages."""
    recordings = read_manifest(manifest)
    languages = [language_code(language) or language for language in languages]
    known = sorted({recording.language for recording in recordings if recording.language})
    if len(languages) == 1 and not known:  # the user is saying what the recordings do not
        known = languages
        recordings = [dataclasses.replace(recording, language=known[0]) for recording in recordings]
    for language in languages:
        if language not in known:
            raise InputError(manifest, f"has no language {language!r}; it has {', '.join(known) or 'none'}")
    recordings = [recording for recording in recordings if not languages or recording.language in languages]
    if timings == "recognised":
        timed = [recording for recording in recordings if recording.recognised]
        if not timed:
            raise InputError(manifest, 'names no file in a "recognised" column')
        if left_out := len(recordings) - len(timed):
            warnings.warn(
                f"{manifest}: left out {left_out} recordings with no recognised words", ProsoSegWarning, 2
            )
        return timed
    return recordings


def require_references(recordings: Sequence[Recording], manifest: StrPath) -> None:
    if lacking := [recording.id for recording in recordings if recording.reference is None]:
        raise InputError(
            manifest,
            f"no reference sentences for {len(lacking)} of the recordings, such as {lacking[0]}; "
            "give each a punctuated transcript",
        )


def load_recording(
    recording: Recording, timings: Timings = "words", reading: Reading | None = None
) -> tuple[Speech, Labels]:
    """The recording's speech, and whether a reference sentence ends after each word.

    The last word's label gives the answer away: never train, select or score on it.
    """
    reading = dataclasses.replace(reading or Reading(), timings=timings)
    speech = load_speech(recording, reading)
    return speech, _labels(recording.reference, speech.transcript)


def load_speech(recording: Recording, reading: Reading, transcript: Transcript | None = None) -> Speech:
    """The recording's words, contours and speakers. Contours and found speakers come from the cache."""
    transcript = transcript or _transcript(recording, reading)
    turns = None
    if reading.reference_speakers and recording.speakers:
        turns = read_turns(recording.speakers, audio_name=recording.audio.name if recording.audio else None)
    if recording.audio is None:
        return prepare_speech(transcript, None, turns=turns)

    audio_code = code_digest(*_AUDIO_CODE, without="stylisation.py")  # which comes after the contours
    audio_key = digest(file_digest(recording.audio), reading.pitch_range, audio_code)
    contours = cached(
        f"contours/{audio_key}.npz",
        functools.partial(analyse, recording.audio, pitch_range=reading.pitch_range),
        _save_contours,
        _load_contours,
    )
    speakers = cached(
        f"speakers/{digest(audio_key, transcript.words, turns, code_digest(*_SPEAKER_CODE))}.json",
        lambda: [word.speaker for word in prepare_speech(transcript, contours, turns=turns).transcript.words],
        save=lambda speakers, path: path.write_bytes(msgspec.json.encode(speakers)),
        load=lambda path: msgspec.json.decode(path.read_bytes(), type=list[str | None]),
    )
    words = tuple(word._replace(speaker=name) for word, name in zip(transcript.words, speakers, strict=True))
    return Speech(dataclasses.replace(transcript, words=words), contours)


def corpus_table(
    recordings: Sequence[Recording], reading: Reading, settings: FeatureSettings
) -> tuple[pl.DataFrame, Recipe]:
    """A row a word of every recording, with its origin and label, and how the features were computed.

    Phone statistics come from the training recordings, or from all if none is one.
    """

    def compute() -> tuple[pl.DataFrame, Recipe]:
        transcripts = each_recording(lambda recording: _transcript(recording, reading), recordings, "Reading")
        pairs = list(zip(recordings, transcripts, strict=True))
        training = [transcript for recording, transcript in pairs if recording.split in ("train", None)]
        recipe = Recipe(settings, reading.pitch_range, PhoneStatistics.fit(training or transcripts))
        parts = each_recording(lambda pair: _rows(*pair, reading, recipe), pairs, "Measuring")
        table = frame_of({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})
        return table.with_columns(pl.col(LABEL).cast(pl.Int8)), recipe

    def save(result: tuple[pl.DataFrame, Recipe], path: Path) -> None:
        result[0].write_parquet(
            path, compression="lz4", metadata={"recipe": msgspec.json.encode(result[1]).decode()}
        )

    def load(path: Path) -> tuple[pl.DataFrame, Recipe]:
        recipe = msgspec.json.decode(pl.read_parquet_metadata(path)["recipe"], type=Recipe)
        return pl.read_parquet(path, glob=False), recipe

    contents = [
        (_origin(recording), [*map(file_digest, _files(recording, reading))]) for recording in recordings
    ]
    return cached(
        f"tables/{digest(contents, reading, settings, code_digest(*_TABLE_CODE))}.parquet",
        compute,
        save,
        load,
    )


def reference_for(reference: Path | None, transcript: Transcript) -> list[str]:
    """The reference sentences, checked to be of the same speech as the timed words."""
    if reference is None:
        raise InputError(transcript.source, "has no reference sentences")
    sentences = read_reference(reference)
    if shared_share(sentences, transcript.texts) < _LEAST_SHARED:
        raise InputError(
            reference, f"has almost no words in common with {transcript.source}; is it another recording's?"
        )
    return sentences


def with_labels(table: pl.DataFrame, reference: Path, transcript: Transcript) -> pl.DataFrame:
    """Add the label to one recording's feature table."""
    return table.hstack(frame_of({LABEL: _label_column(reference, transcript)}).cast(pl.Int8))


def _label_column(reference: Path | None, transcript: Transcript) -> Column:
    """1 or 0; missing for the last word, and for every word if there is no reference."""
    column = np.full(len(transcript.words), np.nan)
    if reference:
        column[:-1] = _labels(reference, transcript)[:-1]
    return column


def _rows(
    recording: Recording, transcript: Transcript, reading: Reading, recipe: Recipe
) -> dict[str, Column]:
    speech = load_speech(recording, reading, transcript)
    recording = dataclasses.replace(recording, language=recording.language or transcript.language)
    origin = {
        name: np.full(len(speech), value, object)
        for name, value in zip(ORIGIN, _origin(recording), strict=True)
    }
    labels = _label_column(recording.reference, transcript)
    return origin | word_columns(speech) | extract(speech, recipe.settings, recipe.phones) | {LABEL: labels}


def _origin(recording: Recording) -> tuple[str | None, ...]:
    return recording.id, recording.language, recording.genre, recording.split, recording.speaker


def _files(recording: Recording, reading: Reading) -> tuple[Path | None, ...]:
    turns = recording.speakers if reading.reference_speakers else None
    return recording.audio, _words_file(recording, reading.timings), recording.reference, turns


def _words_file(recording: Recording, timings: Timings) -> Path | None:
    return getattr(recording, timings) or (timing_file_beside(recording.audio) if recording.audio else None)


def _transcript(recording: Recording, reading: Reading) -> Transcript:
    """The timed words. Where there are none they are recognised, and kept in the cache."""
    language = language_code(recording.language)
    if words := _words_file(recording, reading.timings):
        return resolve_words(recording.audio, words, language=language)
    if recording.audio is None:
        raise InputError(recording.id, f'has neither audio nor a file in the "{reading.timings}" column')
    kept = cache_folder() / f"words/{digest(file_digest(recording.audio), language, reading.asr_model)}.json"
    if not kept.exists():
        resolve_words(recording.audio, language=language, asr_model=reading.asr_model, save_words=kept)
    return dataclasses.replace(resolve_words(recording.audio, kept), source=str(recording.audio))


def _labels(reference: Path | None, transcript: Transcript) -> Labels:
    return reference_boundaries(transcript.texts, reference_for(reference, transcript))


def _save_contours(contours: Contours, path: Path) -> None:
    with path.open("wb") as file:
        np.savez(file, **vars(contours))


def _load_contours(path: Path) -> Contours:
    with np.load(path) as stored:
        return Contours(**{**stored, "duration": float(stored["duration"])})
