"""A manifest or a table, whichever the user names, as examples."""

import contextlib
import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from prososeg.audio import PitchRange
from prososeg.errors import InputError, warn_about
from prososeg.extraction import FeatureSettings, Recipe
from prososeg.files import check_output
from prososeg.inputs import AUDIO_SUFFIXES, Recording, language_code, read_manifest
from prososeg.inputs.manifest import manifest_of
from prososeg.study import tables
from prososeg.study.corpus import CorpusReading, choose_recordings, require_references, words_file
from prososeg.study.examples import Examples, warn_of_other_splits
from prososeg.study.measuring import corpus_table


@dataclass(frozen=True)
class Source:
    """A manifest, a folder or a feature table, and how to measure it if it is not yet a table."""

    path: Path
    languages: Sequence[str] = ()
    reading: CorpusReading = dataclasses.field(default_factory=CorpusReading)
    settings: FeatureSettings = dataclasses.field(default_factory=FeatureSettings)
    listed: list[Recording] | None = None
    """The recordings, if they have been found already; `path` then only names them in messages."""

    @cached_property
    def is_table(self) -> bool:
        if self.listed is not None:
            return False
        if not self.path.exists():
            raise InputError(self.path, "no such file or folder")
        if self.path.suffix.lower() in AUDIO_SUFFIXES:
            raise InputError(self.path, "is a recording; give a manifest, or the folder that holds its files")
        return tables.is_table(self.path)

    @cached_property
    def recordings(self) -> list[Recording]:
        if self.is_table:
            raise InputError(self.path, "is a feature table, and this needs a manifest of recordings")
        listed = read_manifest(self.path) if self.listed is None else self.listed
        return choose_recordings(listed, self.path, self.reading.timings, self.languages)

    def measured_like(self, recipe: Recipe) -> Source:
        """The source with a model's settings, wherever the user left the defaults."""
        if self.is_table:
            return self
        pitch_range = (
            recipe.pitch_range if self.reading.pitch_range == PitchRange() else self.reading.pitch_range
        )
        settings = recipe.settings if self.settings == FeatureSettings() else self.settings
        reading = dataclasses.replace(self.reading, pitch_range=pitch_range)
        return dataclasses.replace(self, reading=reading, settings=settings)

    def protect(self, *outputs: Path | None) -> None:
        """Raise if an output would replace the source or a file that it names."""
        named = (
            []
            if self.is_table
            else [file for recording in self.recordings for file in vars(recording).values()]
        )
        inputs = [
            *tables.files_of(self.path),
            manifest_of(self.path),
            *(file for file in named if isinstance(file, Path)),
        ]
        for output in filter(None, outputs):
            check_output(output, [*inputs, *self._words_named_like(output)])

    def _words_named_like(self, output: Path) -> Iterator[Path | None]:
        """The timing files that would be found beside those recordings whose names `output` starts with."""
        for recording in [] if self.is_table or not output.exists() else self.recordings:
            if recording.audio and output.name.startswith(recording.audio.stem):
                with contextlib.suppress(InputError):  # reported when the recording is measured
                    yield words_file(recording, self.reading.timings)

    def labelled(self, splits: Sequence[str | None] | None = None) -> list[Recording]:
        """The recordings of these splits (default: all), each of which must have a reference."""
        chosen = [recording for recording in self.recordings if splits is None or recording.split in splits]
        if not chosen:
            known = ", ".join(sorted({recording.split for recording in self.recordings if recording.split}))
            raise InputError(self.path, f"has no split {(splits or [''])[0]!r}; it has {known or 'none'}")
        require_references(chosen, self.path)
        self.refuse_leak()
        if splits:
            warn_of_other_splits({recording.split for recording in self.recordings} - {*splits}, self.path)
        if self.reading.reference_speakers and not any(recording.speakers for recording in chosen):
            warn_about(self.path, "names no file of speakers, so they are found")
        return chosen

    def refuse_leak(self) -> None:
        """Raise if the same files are listed both for testing and for something else."""
        first_listed: dict[tuple[Path | None, ...], Recording] = {}
        for recording in self.recordings:
            files = tuple(
                file and file.resolve() for file in (recording.audio, recording.words or recording.recognised)
            )
            first = first_listed.setdefault(files, recording)
            if (first.split == "test") != (recording.split == "test"):
                cause = f"{first.id} and {recording.id} are one recording, in and outside the test split"
                raise InputError(self.path, cause)

    def examples(self, splits: Sequence[str | None] | None = None) -> Examples:
        """Every labelled row of a table, or those of a manifest's recordings in these splits."""
        if not self.is_table:
            table, recipe = corpus_table(self.labelled(splits), self.reading, self.settings)
            return Examples.of_table(table, str(self.path), recipe)
        if (self.reading, self.settings) != (CorpusReading(), FeatureSettings()):
            raise InputError(
                self.path, "is already measured; give the options for measuring to `prososeg features`"
            )
        examples = tables.read_table(self.path)
        if splits:
            warn_of_other_splits({*examples.values("split")} - {*splits}, self.path)
        codes = [language_code(language) or language for language in self.languages]
        return examples.only("language", *codes) if codes else examples
