"""The options that the commands on whole corpora share."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from prososeg.errors import InputError

if TYPE_CHECKING:
    from prososeg.audio import PitchRange
    from prososeg.study.sheets import Sheet
    from prososeg.study.sources import Source


class TimingColumn(StrEnum):
    words = "words"
    recognised = "recognised"


class ResultFormat(StrEnum):
    txt = "txt"
    json = "json"
    csv = "csv"


Corpus = Annotated[
    Path,
    Argument(
        metavar="MANIFEST|TABLE",
        help="A CSV manifest, a folder of recordings, a table from `features`, or a BoosTexter .names file.",
    ),
]
Languages = Annotated[
    list[str] | None, Option("--language", metavar="CODE", help="Use only this language; may be repeated.")
]
Timings = Annotated[TimingColumn, Option(help="The manifest's column of timed words.")]
ReferenceSpeakers = Annotated[
    bool, Option("--reference-speakers", help="Use the manifest's speaker turns instead of finding them.")
]
BreakAtWords = Annotated[
    bool, Option("--break-at-words", help="Start a new piece of the pitch and energy fit at each word edge.")
]
PitchFloor = Annotated[float | None, Option(metavar="HZ", help="The lowest pitch to look for.")]
PitchCeiling = Annotated[float | None, Option(metavar="HZ", help="The highest pitch to look for.")]
Features = Annotated[
    str | None,
    Option(
        metavar="LIST|FILE.json",
        help="Comma-separated features, cues (pitch, energy, duration, pause, turn), prosodic, lexical or "
        "all; or the JSON output of `select`.",
    ),
]
Exact = Annotated[bool, Option("--exact", help="Try every threshold, as BoosTexter does, not 255 a feature.")]
Format = Annotated[ResultFormat | None, Option(help="Default: by the extension of -o, else txt.")]
Output = Annotated[Path | None, Option("--output", "-o", help="Default: standard output.")]


def pitch_range(floor: float | None, ceiling: float | None) -> PitchRange:
    from prososeg.audio import PitchRange

    return PitchRange(
        PitchRange.floor if floor is None else floor, PitchRange.ceiling if ceiling is None else ceiling
    )


@dataclass(frozen=True)
class Choice:
    """Which of a manifest's recordings and columns to use."""

    languages: Languages = None
    timings: Timings = TimingColumn.words
    reference_speakers: ReferenceSpeakers = False

    def source(self, path: Path, break_at_words: bool = False, **reading: Any) -> Source:
        from prososeg.extraction import FeatureSettings
        from prososeg.study.corpus import CorpusReading
        from prososeg.study.sources import Source

        how = CorpusReading(self.timings.value, self.reference_speakers, **reading)
        return Source(path, self.languages or (), how, FeatureSettings(break_at_words))


@dataclass(frozen=True)
class Results:
    """Where results go, and in which format."""

    format: Format = None
    output: Output = None

    def __post_init__(self) -> None:
        if self.output and not self.format and self._extension not in (*ResultFormat, ""):
            raise InputError(self.output, "the extension must be .txt, .json or .csv, or give --format")

    @property
    def _extension(self) -> str:
        return self.output.suffix.lower().removeprefix(".") if self.output else ""

    def emit(self, data: dict[str, Any], sheet: Sheet) -> None:
        import msgspec

        from prososeg.files import emit

        match self.format or self._extension:
            case "json":
                text = msgspec.json.format(msgspec.json.encode(data)).decode() + "\n"
            case "csv":
                text = sheet.to_csv()
            case _:
                text = sheet.to_text()
        emit(text, self.output)
