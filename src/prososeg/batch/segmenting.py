"""Segmenting many recordings into a folder."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from prososeg.batch.results import Origin, ResultFolder, fingerprint
from prososeg.batch.sources import files_beside, find_recordings, not_named_in
from prososeg.errors import InputError, ProsoSegError, failure_of
from prososeg.files import StrPath
from prososeg.inputs import OnFailure, Recording, checked_language
from prososeg.inputs.documents import is_json
from prososeg.inputs.neighbours import timing_files
from prososeg.inputs.saved import Options, refuse_other_options
from prososeg.outputs import SubtitleLimits, extension_of, render
from prososeg.progress import track
from prososeg.segmentation.sentences import NO_LIMITS, LengthLimits
from prososeg.transcript import Segmentation
from prososeg.workers import open_workers

if TYPE_CHECKING:
    from prososeg.segmentation.segmenter import Segmenter


class SettingsError(ProsoSegError):
    """A fault that every recording would meet, so the run stops."""


@dataclass(frozen=True)
class SegmentJob:
    """What to do with each recording. It is small and picklable; a worker loads the model once."""

    format: str = "txt"
    subtitles: SubtitleLimits = field(default_factory=SubtitleLimits)
    model: str | Path = "default"
    threshold: float | None = None
    punctuate: bool = False
    limits: LengthLimits = NO_LIMITS
    reading: dict[str, Any] = field(default_factory=dict)
    """Arguments of `load_speech`. Those that are not None overrule a manifest's."""
    untangle: bool = False

    def __post_init__(self) -> None:
        extension_of(self.format)
        checked_language(self.reading.get("language"))

    @cached_property
    def _segmenter(self) -> Segmenter:
        # Imported here so that the process which only hands out work starts its workers sooner.
        from prososeg.models import load_model
        from prososeg.segmentation.segmenter import Segmenter

        try:
            return Segmenter(
                load_model(self.model), self.threshold, self.punctuate, self.limits, self.untangle
            )
        except ProsoSegError as error:
            raise SettingsError(str(error)) from error

    def segment(self, recording: Recording) -> Segmentation:
        segmenter = self._segmenter
        listed: dict[str, Any] = {
            "words": recording.words,
            "speakers": recording.speakers,
            "language": recording.language,
        }
        given = {name: value for name, value in self.reading.items() if value is not None}
        return segmenter.segment(segmenter.load(recording.audio, **listed | given))

    def __call__(self, task: tuple[Recording, list[Path]]) -> str:
        """The result for a recording. The files beside it come along, to spare listing a large folder."""
        recording, beside = task
        if recording.audio and beside and not self.reading.get("words"):
            found = timing_files(beside, recording.audio.with_suffix(""), self.reading.get("tiers"))
            recording = replace(recording, words=found[0] if len(found) == 1 else None)
            if recording.words:
                channel, model, language = map(self.reading.get, ("channel", "asr_model", "language"))
                code = checked_language(language or recording.language)
                refuse_other_options(recording.words, Options(channel, model), code)
        return render(self.segment(recording), self.format, self.subtitles)


@dataclass
class Summary:
    """How many results were written, how many were already up to date, and what failed."""

    written: int = 0
    kept: int = 0
    failures: list[InputError] = field(default_factory=list)


def segment_many(
    sources: Sequence[StrPath],
    folder: StrPath,
    job: SegmentJob | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_failure: OnFailure = lambda _: None,
) -> Summary:
    """Write `<stem>.sentences.<extension>` in `folder` for each recording that has no current one.

    `sources` are audio files, folders, patterns and manifests. A recording that fails is passed to
    `on_failure` and stops no other. `jobs` and `scheduler` are those of `open_workers`.
    """
    job = portable(job or SegmentJob())
    recordings, failures = find_recordings(sources)
    unnamed: dict[int, InputError] = {}
    for shared in map(job.reading.get, ("words", "speakers")) if recordings[1:] else ():
        if isinstance(shared, Path):
            unnamed |= not_named_in(shared, recordings)
    summary = Summary(failures=[*failures, *unnamed.values()])
    for failure in summary.failures:
        on_failure(failure)
    if len(unnamed) == len(recordings):
        return summary
    results = ResultFolder(folder, f".sentences{extension_of(job.format)}")
    tasks = list(zip(recordings, files_beside(recordings), strict=True))
    origins = _sources(tasks, job)
    names = results.names(origins, in_place=Path(folder).resolve() in {Path(s).resolve() for s in sources})
    outdated = [index for index, name in enumerate(names) if not results.is_current(name, origins[index])]
    due = [index for index in outdated if index not in unnamed]
    summary.kept = len(recordings) - len(unnamed) - len(due)
    if not due:
        return summary

    stale = [names[index] for index in outdated if index in unnamed]
    with open_workers(jobs, scheduler) as workers:
        for outcome in track(workers.outcomes(job, [tasks[i] for i in due]), "Segmenting", len(due)):
            name, origin = names[due[outcome.index]], origins[due[outcome.index]]
            try:
                results.write(name, origin, outcome.result())
                summary.written += 1
            except SettingsError:
                raise
            except Exception as error:
                summary.failures.append(failure_of(origin.files[0], error))
                on_failure(summary.failures[-1])
                stale.append(name)
    if summary.written or summary.kept or len(stale) == 1:  # if all fail, suspect a mistyped option
        for name in stale:
            results.set_aside(name, "is out of date")
    return summary


def portable(job: SegmentJob) -> SegmentJob:
    """The same job with absolute paths, for a worker whose working folder is another."""
    reading = {
        name: Path(value).absolute() if _names_file(name, value) else value
        for name, value in job.reading.items()
    }
    is_file = job.model not in ("default", "paper")
    return replace(job, model=Path(job.model).absolute() if is_file else job.model, reading=reading)


def _names_file(argument: str, value: object) -> bool:
    is_name = isinstance(value, str) and argument in ("words", "speakers", "transcript")
    return isinstance(value, Path) or (is_name and not is_json(str(value)))


def _sources(tasks: Sequence[tuple[Recording, list[Path]]], job: SegmentJob) -> list[Origin]:
    import importlib.metadata

    common = [value for value in (job.model, *job.reading.values()) if isinstance(value, Path)]
    common += [file for path in common if path.is_dir() for file in sorted(path.iterdir())]
    settings = fingerprint((importlib.metadata.version("prososeg"), job), common)
    listings = Counter(recording.audio for recording, _ in tasks)
    sources = []
    for recording, beside in tasks:
        files = tuple(path for path in (recording.audio, recording.words) if path)
        read = [*files, *filter(None, [recording.speakers]), *beside]
        identity = files[:1] if listings[recording.audio] == 1 else files  # other words replace the result
        sources.append(Origin(identity, fingerprint((settings, recording.language), read)))
    return sources
