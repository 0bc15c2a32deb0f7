"""`prososeg segment`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from prososeg.cli import options
from prososeg.errors import ProsoSegError


def segment(
    audio: Annotated[
        Path | None, Argument(help="The recording. Leave it out to use the words alone.")
    ] = None,
    words: options.Words = None,
    speakers: options.Speakers = None,
    language: options.Language = None,
    model: options.Model = "default",
    format: Annotated[
        str | None,
        Option(metavar="txt|json|srt|vtt|textgrid", help="Default: by the extension of -o, else txt."),
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Default: standard output.")] = None,
    threshold: options.Threshold = None,
    punctuate: options.Punctuate = False,
    min_words: Annotated[int | None, Option(metavar="N", help="Join shorter sentences.")] = None,
    max_words: Annotated[int | None, Option(metavar="N", help="Split longer sentences.")] = None,
    max_seconds: Annotated[float | None, Option(metavar="S", help="Split longer sentences.")] = None,
    num_speakers: options.NumSpeakers = None,
    save_speakers: Annotated[Path | None, Option(metavar="RTTM", help="Write the speaker turns.")] = None,
    channel: options.Channel = None,
    tiers: options.Tiers = None,
    transcript: options.Transcript = None,
    asr_model: options.AsrModel = None,
    save_words: options.SaveWords = None,
) -> None:
    """Split speech into sentences."""
    from prososeg import api, files, outputs
    from prososeg.speakers import to_rttm

    if audio is None and words is None:
        raise ProsoSegError("give a recording, or --words, or both")
    format = format or (outputs.format_for(output) if output else "txt")
    for written in filter(None, (output, save_speakers, save_words)):
        files.refuse_overwrite(written, (audio, words, speakers, transcript, model))
    result = api.segment(
        audio,
        words,
        speakers=speakers,
        num_speakers=num_speakers,
        language=language,
        model=model,
        threshold=threshold,
        punctuate=punctuate,
        min_words=min_words,
        max_words=max_words,
        max_seconds=max_seconds,
        channel=channel,
        tiers=tiers,
        transcript=transcript,
        asr_model=asr_model,
        save_words=save_words,
    )
    text = outputs.render(result, format)
    if save_speakers:
        files.write_text(save_speakers, to_rttm(result.words, (audio or words or save_speakers).stem))
    if output:
        files.write_text(output, text)
    else:
        sys.stdout.buffer.write(text.encode())
