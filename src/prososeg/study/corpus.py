"""From a manifest's recordings to speech and labels, through the cache."""

import contextlib
import dataclasses
import functools
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np

from prososeg.audio import Contours, PitchRange, analyse
from prososeg.errors import InputError, ProsoSegWarning, warn_about
from prososeg.extraction import Speech, prepare_speech
from prososeg.files import StrPath
from prososeg.inputs import Recording, checked_language, language_code, read_turns, read_words, resolve_words
from prososeg.inputs.neighbours import timing_file_beside
from prososeg.progress import track
from prososeg.speakers import assign_speakers
from prososeg.study.cache import cache_folder, cached, code_digest, digest, file_digest
from prososeg.study.references import Labels, labels_of
from prososeg.transcript import Transcript
from prososeg.workers import open_workers

Timings = Literal["words", "recognised"]

_WARNINGS_SHOWN = 3


@dataclass(frozen=True)
class CorpusReading:
    """How to read a manifest's recordings."""

    timings: Timings = "words"
    """The manifest's column that holds the timed words."""
    reference_speakers: bool = False
    """Whether to use the manifest's speaker turns, which users' new recordings would not have."""
    pitch_range: PitchRange = dataclasses.field(default_factory=PitchRange)
    asr_model: str | None = None
    """The recogniser for recordings that have no timed words."""


def choose_recordings(
    recordings: list[Recording], manifest: StrPath, timings: Timings = "words", languages: Sequence[str] = ()
) -> list[Recording]:
    """Those of a manifest's recordings that have these timings and, if any are named, these languages."""
    languages = [language_code(language) or language for language in languages]
    if languages:
        # Where the manifest names no language, a lone one given also says what the word files do not.
        is_told = len(languages) == 1 and not any(recording.language for recording in recordings)
        assumed = checked_language(languages[0]) if is_told else None
        recordings = [
            dataclasses.replace(r, language=r.language or _stated_language(r, timings) or assumed)
            for r in recordings
        ]
        if (
            assumed
            and (others := sum(r.language != assumed for r in recordings))
            and others < len(recordings)
        ):
            warn_about(manifest, f"left out {others} recording(s) whose words state another language")
        languages = [] if is_told and not assumed else languages  # "auto"
    known = sorted({recording.language for recording in recordings if recording.language})
    for language in languages:
        if language not in known:
            raise InputError(manifest, f"has no language {language!r}; it has {', '.join(known) or 'none'}")
    recordings = [recording for recording in recordings if not languages or recording.language in languages]
    if timings == "recognised":
        timed = [recording for recording in recordings if recording.recognised]
        if not timed:
            raise InputError(manifest, 'names no file in a "recognised" column')
        if left_out := len(recordings) - len(timed):
            warn_about(manifest, f"left out {left_out} recordings with no recognised words")
        return timed
    return recordings


def _stated_language(recording: Recording, timings: Timings) -> str | None:
    with contextlib.suppress(InputError):  # a bad file is reported when it is measured
        if path := words_file(recording, timings):
            name = recording.audio.name if recording.audio else None
            return read_words(path, audio_name=name, warn=False).language
    return None


def require_references(recordings: Sequence[Recording], manifest: StrPath) -> None:
    if lacking := [recording.id for recording in recordings if recording.reference is None]:
        raise InputError(
            manifest,
            f"no reference sentences for {len(lacking)} of the recordings, such as {lacking[0]}; "
            "give each a punctuated transcript",
        )


def each_recording[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item], description: str
) -> list[Result]:
    """`map` on a thread a core, under a progress bar."""
    with open_workers(threads=True) as workers, few_warnings():
        return list(track(workers.map(function, items), description, len(items)))


@contextlib.contextmanager
def few_warnings() -> Iterator[None]:
    """Show the block's first few warnings when it ends, and count the rest."""
    with warnings.catch_warnings(record=True) as caught:
        yield
    for warning in caught[:_WARNINGS_SHOWN]:
        warnings.warn(warning.message, stacklevel=2)
    if len(caught) > _WARNINGS_SHOWN:
        warnings.warn(f"and {len(caught) - _WARNINGS_SHOWN} more, about other recordings", ProsoSegWarning, 2)


def load_recording(recording: Recording, reading: CorpusReading = CorpusReading()) -> tuple[Speech, Labels]:
    """The recording's speech, and whether a reference sentence ends after each word.

    The last word's label gives the answer away: never train, select or score on it.
    """
    speech = cached_speech(recording, reading)
    return speech, labels_of(recording.reference, speech.transcript)


def cached_speech(
    recording: Recording, reading: CorpusReading, transcript: Transcript | None = None
) -> Speech:
    """The recording's words, contours and speakers. Contours and found speakers come from the cache."""
    transcript = transcript or load_transcript(recording, reading)
    turns = None
    if reading.reference_speakers and recording.speakers:
        turns = read_turns(recording.speakers, audio_name=recording.audio.name if recording.audio else None)
    if recording.audio is None:
        return prepare_speech(transcript, None, turns=turns)

    audio_key = digest(file_digest(recording.audio), reading.pitch_range, code_digest())
    contours = cached(
        f"contours/{audio_key}.npz",
        functools.partial(analyse, recording.audio, pitch_range=reading.pitch_range),
        _save_contours,
        _load_contours,
    )

    def assign(fitted: Transcript, contours: Contours, **options: Any) -> Transcript:
        relevant = dataclasses.replace(fitted, phones=(), tiers=(), source="")
        speakers = cached(
            f"speakers/{digest(audio_key, relevant, turns)}.json",
            lambda: [word.speaker for word in assign_speakers(fitted, contours, **options).words],
            save=lambda speakers, path: path.write_bytes(msgspec.json.encode(speakers)),
            load=lambda path: msgspec.json.decode(path.read_bytes(), type=list[str | None]),
        )
        words = (word._replace(speaker=name) for word, name in zip(fitted.words, speakers, strict=True))
        return dataclasses.replace(fitted, words=tuple(words))

    return prepare_speech(transcript, contours, turns=turns, assign=assign)


def words_file(recording: Recording, timings: Timings) -> Path | None:
    """The file of timed words that the manifest names, or else the one beside the audio."""
    return getattr(recording, timings) or (timing_file_beside(recording.audio) if recording.audio else None)


def load_transcript(recording: Recording, reading: CorpusReading) -> Transcript:
    """The timed words. Where there are none they are recognised, and kept in the cache."""
    language = language_code(recording.language)
    if words := words_file(recording, reading.timings):
        return resolve_words(recording.audio, words, language=language)
    if recording.audio is None:
        raise InputError(recording.id, f'has neither audio nor a file in the "{reading.timings}" column')
    kept = cache_folder() / f"words/{digest(file_digest(recording.audio), language, reading.asr_model)}.json"
    if not kept.exists():
        resolve_words(recording.audio, language=language, asr_model=reading.asr_model, save_words=kept)
    return dataclasses.replace(resolve_words(recording.audio, kept), source=str(recording.audio))


def _save_contours(contours: Contours, path: Path) -> None:
    with path.open("wb") as file:
        np.savez(
            file, **{field.name: getattr(contours, field.name) for field in dataclasses.fields(contours)}
        )


def _load_contours(path: Path) -> Contours:
    with np.load(path) as stored:
        return Contours(**{**stored, "duration": float(stored["duration"])})
