"""`prososeg report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from prososeg.cli import options
from prososeg.cli.groups import with_groups
from prososeg.errors import InputError


@with_groups
def report(
    audio: Annotated[Path, Argument(help="The recording.")],
    output: Annotated[Path, Option("--output", "-o", metavar="PAGE.html", help="The page to write.")],
    *,
    reading: options.Reading,
    model: options.Model = "default",
    threshold: options.Threshold = None,
) -> None:
    """Write one offline HTML page on which to see and hear the sentences."""
    from prososeg.files import check_output, refuse_pipe, write_text
    from prososeg.models import load_model
    from prososeg.outputs.report import to_report
    from prososeg.segmentation.segmenter import Segmenter

    refuse_pipe(audio)
    check_output(output, (audio, model, *reading.files))
    is_page = output.suffix.lower() in (".html", ".htm")
    if output.is_file() and output.stat().st_size and not is_page:  # such as the words beside the audio
        raise InputError(output, "exists and is not a page; give a name that ends in .html")
    segmenter = Segmenter(load_model(model), threshold)
    speech = segmenter.load(audio, **vars(reading))
    write_text(output, to_report(speech, audio, segmenter, title=audio.name, channel=reading.channel))
