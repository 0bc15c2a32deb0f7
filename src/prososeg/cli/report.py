"""`prososeg report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from prososeg.cli import options
from prososeg.errors import InputError


def report(
    audio: Annotated[Path, Argument(help="The recording.")],
    output: Annotated[Path, Option("--output", "-o", metavar="PAGE.html", help="The page to write.")],
    words: options.Words = None,
    speakers: options.Speakers = None,
    language: options.Language = None,
    model: options.Model = "default",
    threshold: options.Threshold = None,
    num_speakers: options.NumSpeakers = None,
    channel: options.Channel = None,
    tiers: options.Tiers = None,
    transcript: options.Transcript = None,
    asr_model: options.AsrModel = None,
) -> None:
    """Write one offline HTML page on which to see and hear the sentences."""
    from prososeg.files import refuse_overwrite, write_text
    from prososeg.models import load_model
    from prososeg.outputs.report import to_report
    from prososeg.segmentation.segmenter import Segmenter

    refuse_overwrite(output, (audio, words, speakers, transcript, model))
    if output.is_file() and output.suffix.lower() not in (
        ".html",
        ".htm",
    ):  # such as the words beside the audio
        raise InputError(output, "exists and is not a page; give a name that ends in .html")
    segmenter = Segmenter(load_model(model), threshold)
    speech = segmenter.load(
        audio,
        words,
        speakers=speakers,
        num_speakers=num_speakers,
        language=language,
        channel=channel,
        tiers=tiers,
        transcript=transcript,
        asr_model=asr_model,
    )
    write_text(output, to_report(speech, audio, segmenter, title=audio.name, channel=channel))
