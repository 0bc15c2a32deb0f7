"""`prososeg clips`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from prososeg.cli import options
from prososeg.cli.groups import with_groups


@with_groups
def clips(
    audio: Annotated[Path, Argument(help="The recording.")],
    output: Annotated[
        Path, Option("--output", "-o", metavar="FOLDER", help="The data set; it may hold other recordings.")
    ],
    *,
    reading: options.Reading,
    min_seconds: Annotated[float, Option(metavar="S", help="Join shorter clips to a neighbour.")] = 0.0,
    max_seconds: Annotated[float, Option(metavar="S", help="Split longer sentences.")] = 30.0,
    padding: Annotated[
        float, Option(metavar="S", help="Silence to keep at each end, if there is any.")
    ] = 0.2,
    model: options.Model = "default",
    threshold: options.Threshold = None,
    punctuate: options.Punctuate = False,
) -> None:
    """Cut a recording into a WAV file a sentence, with LJSpeech and Hugging Face manifests."""
    from prososeg.files import check_output, refuse_pipe
    from prososeg.models import load_model
    from prososeg.outputs import ClipLimits, dataset
    from prososeg.outputs.clips import plan_clips
    from prososeg.segmentation.segmenter import Segmenter

    refuse_pipe(audio)
    limits = ClipLimits(min_seconds, max_seconds, padding)
    for manifest in (dataset.LJSPEECH, dataset.AUDIOFOLDER, dataset.DOUBTFUL):
        check_output(output / manifest, reading.files)
    segmenter = Segmenter(load_model(model), threshold, punctuate)
    speech = segmenter.load(audio, **vars(reading))
    planned = plan_clips(speech, segmenter.segment(speech), limits)
    dataset.write_dataset(planned, audio, output, channel=reading.channel)
    doubtful = sum(bool(clip.doubts) for clip in planned)
    others = dataset.clip_count(output) - len(planned)
    beside = f", beside {others} of other recordings" if others else ""
    print(
        f"{len(planned)} clips in {output}{beside}; {doubtful} listed in {dataset.DOUBTFUL}", file=sys.stderr
    )
