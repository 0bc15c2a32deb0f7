"""From a corpus's recordings to one feature table, on any workers and through the cache."""

import dataclasses
import functools
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import polars as pl

from prososeg.errors import ProsoSegError, ProsoSegWarning, failure_of
from prososeg.extraction import FeatureSettings, PhoneStatistics, Recipe, extract
from prososeg.inputs import OnFailure, Recording
from prososeg.models.ensemble import Column
from prososeg.outputs.table import frame_of, word_columns
from prososeg.progress import track
from prososeg.study import corpus
from prososeg.study.cache import cached, code_digest, digest, file_digest
from prososeg.study.corpus import CorpusReading
from prososeg.study.examples import LABEL, ORIGIN
from prososeg.study.references import labels_of
from prososeg.transcript import Transcript
from prososeg.workers import Workers, open_workers

Table = tuple[pl.DataFrame, Recipe]


def corpus_table(
    recordings: Sequence[Recording],
    reading: CorpusReading,
    settings: FeatureSettings,
    workers: Workers | None = None,
    on_failure: OnFailure | None = None,
) -> Table:
    """A row a word of every recording, with its origin and label, and how the features were computed.

    Phone statistics come from the training recordings, or from all if none is one. Without `workers`,
    threads do the work. With `on_failure`, a bad recording is passed to it and the table is that of the rest.
    """
    run = _Run(dict(enumerate(recordings)), on_failure)
    with open_workers(threads=True) as threads, corpus.few_warnings():
        located = run.each(threads, functools.partial(_locate, reading), run.recordings, "Checking")
        run.recordings = {number: recording for number, (recording, _) in located.items()}
        (table, recipe), warned = cached(
            f"tables/{digest(list(located.values()), reading, settings, code_digest())}.parquet",
            lambda: _with_warnings(lambda: _measure(run, workers or threads, reading, settings)),
            _save,
            _load,
            is_complete=lambda: run.failed.isdisjoint(located),
        )
        for message in warned:
            warnings.warn(message, ProsoSegWarning, 2)
    return table, recipe


def with_labels(table: pl.DataFrame, reference: Path, transcript: Transcript) -> pl.DataFrame:
    """Add the label to one recording's feature table."""
    return table.hstack(frame_of({LABEL: _label_column(reference, transcript)}).cast(pl.Int8))


@dataclass
class _Run:
    """Recordings by their numbers, and those that have failed at some step."""

    recordings: dict[int, Recording]
    on_failure: OnFailure | None
    failed: set[int] = field(default_factory=set)

    def each[Item, Result](
        self, workers: Workers, function: Callable[[Item], Result], items: dict[int, Item], description: str
    ) -> dict[int, Result]:
        """The results of the items that do not fail, in order, by their recordings' numbers."""
        numbers, results = list(items), {}
        for outcome in track(workers.outcomes(function, list(items.values())), description, len(items)):
            number = numbers[outcome.index]
            try:
                results[number] = outcome.result()
            except Exception as error:
                if self.on_failure is None:
                    raise
                recording = self.recordings[number]
                self.failed.add(number)
                self.on_failure(failure_of(recording.audio or recording.id, error))
        if not results:
            raise ProsoSegError("no recording could be measured")
        return dict(sorted(results.items()))


def _with_warnings(measure: Callable[[], Table]) -> tuple[Table, list[str]]:
    """A table that comes from the cache must still say what was wrong with its recordings."""
    with warnings.catch_warnings(record=True, action="always", category=ProsoSegWarning) as caught:
        table = measure()
    return table, list(dict.fromkeys(_encodable(str(warning.message)) for warning in caught))


def _encodable(text: str) -> str:
    """A file's name may hold bytes that are not UTF-8."""
    return text.encode(errors="backslashreplace").decode()


def _measure(run: _Run, workers: Workers, reading: CorpusReading, settings: FeatureSettings) -> Table:
    read = functools.partial(corpus.load_transcript, reading=reading)
    transcripts = run.each(workers, read, run.recordings, "Reading")

    def fit_phones() -> PhoneStatistics:
        training = [t for n, t in transcripts.items() if run.recordings[n].split in ("train", None)]
        return PhoneStatistics.fit(training or transcripts.values())

    recipe, phones = None, fit_phones()
    while recipe is None or recipe.phones != phones:  # again, if a failed recording had a say in them
        recipe = Recipe(settings, reading.pitch_range, phones)
        pairs = {number: (run.recordings[number], transcript) for number, transcript in transcripts.items()}
        parts = run.each(workers, functools.partial(_rows, reading, recipe), pairs, "Measuring")
        if len(parts) < len(transcripts):
            transcripts = {number: transcripts[number] for number in parts}
            phones = fit_phones()
    rows = list(parts.values())
    table = frame_of({name: np.concatenate([part[name] for part in rows]) for name in rows[0]})
    return table.with_columns(pl.col(LABEL).cast(pl.Int8)), recipe


def _locate(reading: CorpusReading, recording: Recording) -> tuple[Recording, list[str | None]]:
    """The recording with its words named and its paths absolute, and the digests of the files to be read."""
    words = corpus.words_file(recording, reading.timings)
    turns = recording.speakers if reading.reference_speakers else None
    digests = [file_digest(path) for path in (recording.audio, words, recording.reference, turns)]
    named: dict[str, Any] = {reading.timings: words}
    return dataclasses.replace(recording, **named).absolute(), digests


def _rows(reading: CorpusReading, recipe: Recipe, task: tuple[Recording, Transcript]) -> dict[str, Column]:
    recording, transcript = task
    labels = _label_column(recording.reference, transcript)
    speech = corpus.cached_speech(recording, reading, transcript)
    recording = dataclasses.replace(recording, language=recording.language or transcript.language)
    origin = {
        name: np.full(len(speech), value, object)
        for name, value in zip(ORIGIN, _origin(recording), strict=True)
    }
    return origin | word_columns(speech) | extract(speech, recipe.settings, recipe.phones) | {LABEL: labels}


def _origin(recording: Recording) -> tuple[str | None, ...]:
    return _encodable(recording.id), recording.language, recording.genre, recording.split, recording.speaker


def _label_column(reference: Path | None, transcript: Transcript) -> Column:
    """1 or 0; missing for the last word, and for every word if there is no reference."""
    column = np.full(len(transcript.words), np.nan)
    if reference and transcript.words:
        column[:-1] = labels_of(reference, transcript)[:-1]
    return column


def _save(result: tuple[Table, list[str]], path: Path) -> None:
    (table, recipe), warned = result
    notes = msgspec.json.encode((recipe, warned)).decode()
    table.write_parquet(path, compression="lz4", metadata={"notes": notes})


def _load(path: Path) -> tuple[Table, list[str]]:
    recipe, warned = msgspec.json.decode(
        pl.read_parquet_metadata(path)["notes"], type=tuple[Recipe, list[str]]
    )
    return (pl.read_parquet(path, glob=False), recipe), warned
