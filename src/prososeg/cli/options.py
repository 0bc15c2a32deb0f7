"""The options that several commands share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from prososeg.errors import ProsoSegError


def refuse_given(cause: str, **values: object) -> None:
    """Raise for the first of these options that was given, since it would have no effect."""
    for name, value in values.items():
        if value is not None and value is not False:
            option = "tier" if name == "tiers" else name.replace("_", "-")
            raise ProsoSegError(f"--{option} {cause}")


def _absolute_if_folder(name: str | None) -> str | None:
    """A cluster's workers have working folders of their own."""
    return str(Path(name).absolute()) if name and Path(name).is_dir() else name


Words = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="Word timings from any recogniser or aligner. Default: the file beside the audio, or else "
        "recognise the speech.",
    ),
]
Speakers = Annotated[
    Path | None, Option(metavar="RTTM", help="Speaker turns. Default: the word file's, or else find them.")
]
NumSpeakers = Annotated[int | None, Option(metavar="N", help="How many people speak, when finding turns.")]
Language = Annotated[str | None, Option(metavar="CODE", help="The language, such as en, ar or zh.")]
Channel = Annotated[int | None, Option(metavar="N", help="Use one channel of the audio, counting from 1.")]
Tiers = Annotated[
    list[str] | None, Option("--tier", metavar="NAME", help="A TextGrid tier to read; may be repeated.")
]
Transcript = Annotated[
    Path | None, Option(metavar="FILE", help="Your own plain text, to be timed through the timed words.")
]
AsrModel = Annotated[
    str | None,
    Option(
        metavar="NAME|FOLDER",
        help="The faster-whisper model, when recognising speech.",
        callback=_absolute_if_folder,
    ),
]
SaveWords = Annotated[Path | None, Option(metavar="FILE", help="Keep the recognised words for next time.")]
Model = Annotated[str, Option(metavar="NAME|PATH", help="default, paper, or a model file.")]
Threshold = Annotated[
    float | None,
    Option(metavar="P", help="The probability at which a sentence ends; lower gives more sentences."),
]
Punctuate = Annotated[
    bool, Option("--punctuate", help="Add each sentence's full stop or question mark, and its capital.")
]
Jobs = Annotated[int | None, Option(metavar="N", min=1, help="How many work at once. Default: one a core.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
]


@dataclass(frozen=True)
class Reading:
    """How to read one recording, as arguments of `load_speech`."""

    words: Words = None
    speakers: Speakers = None
    num_speakers: NumSpeakers = None
    language: Language = None
    channel: Channel = None
    tiers: Tiers = None
    transcript: Transcript = None
    asr_model: AsrModel = None

    @property
    def files(self) -> tuple[Path | None, ...]:
        return self.words, self.speakers, self.transcript
