"""`prososeg segment`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from prososeg.cli import options
from prososeg.cli.groups import with_groups
from prososeg.cli.live import segment_live
from prososeg.cli.messages import say
from prososeg.errors import InputError, ProsoSegError

if TYPE_CHECKING:
    from prososeg.batch.segmenting import SegmentJob

_SLASHES = ("/", "\\")
_WAIT = 2.0


@with_groups
def segment(
    audio: Annotated[
        list[Path] | None,
        Argument(help="Recordings, folders, patterns or manifests. Leave it out to use the words alone."),
    ] = None,
    *,
    reading: options.Reading,
    model: options.Model = "default",
    format: Annotated[
        str | None,
        Option(metavar="txt|json|srt|vtt|textgrid", help="Default: by the extension of -o, else txt."),
    ] = None,
    output: Annotated[
        str | None,
        Option(
            "--output", "-o", metavar="PATH", help="Default: standard output. For several inputs, a folder."
        ),
    ] = None,
    threshold: options.Threshold = None,
    punctuate: options.Punctuate = False,
    untangle: Annotated[
        bool, Option("--untangle", help="Where people talk at once, keep each one's sentences whole.")
    ] = False,
    min_words: Annotated[int | None, Option(metavar="N", help="Join shorter sentences.")] = None,
    max_words: Annotated[int | None, Option(metavar="N", help="Split longer sentences.")] = None,
    max_seconds: Annotated[float | None, Option(metavar="S", help="Split longer sentences.")] = None,
    max_line_length: Annotated[
        int | None,
        Option(metavar="N", help="Characters a subtitle line. Default: 42; 16 in Chinese or Japanese."),
    ] = None,
    max_lines: Annotated[int, Option(metavar="N", help="Lines a subtitle cue.")] = 2,
    max_cue_seconds: Annotated[float, Option(metavar="S", help="The longest that a cue is shown.")] = 7.0,
    max_silence: Annotated[float, Option(metavar="S", help="A longer gap between words ends a cue.")] = 1.5,
    save_speakers: Annotated[Path | None, Option(metavar="RTTM", help="Write the speaker turns.")] = None,
    save_words: options.SaveWords = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    live: Annotated[
        bool,
        Option("--live", help="Read words as JSON lines on standard input; print sentences as they end."),
    ] = False,
    wait: Annotated[
        float, Option(metavar="S", help="Live: the longest wait for more words after an end.")
    ] = _WAIT,
    sample_rate: Annotated[
        int | None, Option(metavar="HZ", help="Live: the audio is raw 16-bit mono at this rate.")
    ] = None,
) -> None:
    """Split speech into sentences."""
    sources, words = audio or [], reading.words
    output = None if output in ("-", "/dev/stdout") else output
    if live:
        options.refuse_given(
            "does not go with --live",
            **vars(reading) | {"language": None, "channel": None},
            output=output,
            untangle=untangle,
            min_words=min_words,
            max_words=max_words,
            max_seconds=max_seconds,
            save_speakers=save_speakers,
            save_words=save_words,
            jobs=jobs,
            scheduler=scheduler,
        )
        if sources[1:]:
            raise ProsoSegError("--live takes one audio source")
        settings = {"language": reading.language, "wait": wait, "model": model, "threshold": threshold}
        source, format = sources[0] if sources else None, (format or "txt").lower()
        segment_live(source, sample_rate, reading.channel, format, punctuate=punctuate, **settings)
        return
    options.refuse_given("needs --live", wait=wait != _WAIT, sample_rate=sample_rate)

    from prososeg.batch.segmenting import SegmentJob
    from prososeg.batch.sources import names_many
    from prososeg.outputs import FORMATS, SubtitleLimits, format_for
    from prososeg.segmentation.sentences import LengthLimits

    if not audio and words is None:
        raise ProsoSegError("give a recording, or --words, or both")
    several = len(sources) > 1 or any(map(names_many, sources))
    to_folder = several or bool(sources and output and (output.endswith(_SLASHES) or Path(output).is_dir()))
    job = SegmentJob(
        (format or (format_for(output) if output and not to_folder else "txt")).lower(),
        SubtitleLimits(max_line_length, max_lines, max_cue_seconds, max_silence),
        model,
        threshold,
        punctuate,
        LengthLimits(min_words, max_words, max_seconds),
        vars(reading) | {"save_words": save_words},
        untangle,
    )
    if not to_folder:
        from prososeg.batch.single import segment_one

        segment_one(sources[0] if sources else None, output, job, save_speakers, scheduler)
        return
    if output is None:
        raise ProsoSegError("several recordings need -o FOLDER; word timings go after --words")
    is_file_name = Path(output).suffix.lower().removeprefix(".") in FORMATS and not output.endswith(_SLASHES)
    if is_file_name and not Path(output).exists():
        raise InputError(output, "names one file, but several recordings need a folder, and --format")
    if save_speakers or save_words or (several and reading.transcript):
        raise ProsoSegError(
            "--transcript, --save-words and --save-speakers are for one recording and one result"
        )
    if several and words and words.suffix.lower() not in (".ctm", ".rttm"):
        raise InputError(words, "with several recordings, --words must be a CTM or RTTM file that names them")
    _segment_many(sources, output, job, jobs, scheduler)


def _segment_many(
    sources: list[Path], folder: str, job: SegmentJob, jobs: int | None, scheduler: str | None
) -> None:
    from prososeg.batch.segmenting import segment_many

    summary = segment_many(sources, folder, job, jobs=jobs, scheduler=scheduler, on_failure=say)
    say(f"{folder}: {summary.written} written, {summary.kept} up to date, {len(summary.failures)} failed")
    if summary.failures:
        raise Exit(1)
