"""Segmenting one recording into one file, without harm to the files that it came from."""

import shutil
from pathlib import Path

from prososeg import files, outputs
from prososeg.batch.segmenting import SegmentJob, portable
from prososeg.inputs import Recording
from prososeg.inputs.neighbours import may_be_source, timing_file_beside
from prososeg.speakers import to_rttm
from prososeg.workers import open_workers


def segment_one(
    audio: Path | None, output: str | None, job: SegmentJob, save_speakers: Path | None, scheduler: str | None
) -> None:
    """Write the result to `output`, or else to standard output."""
    words, transcript, save_words = (job.reading[name] for name in ("words", "transcript", "save_words"))
    written = [path for path in (output, save_speakers, save_words) if path]
    files.refuse_same(written, "-o, --save-words and --save-speakers")
    if audio and not words and any(Path(path).is_file() for path in written):
        words = timing_file_beside(audio, job.reading["tiers"])
    for path in written:  # words saved by an earlier run of the same command are read, not written
        if not (path is save_words and words and Path(path).resolve() == Path(words).resolve()):
            files.check_output(path, [audio, job.model, job.reading["speakers"], transcript, words])

    name = (audio or words).stem
    if scheduler:
        with open_workers(scheduler=scheduler) as workers:
            [result] = workers.map(portable(job).segment, [Recording(name, audio and audio.absolute())])
    else:
        result = job.segment(Recording(name, audio))
    text = outputs.render(result, job.format, job.subtitles)
    if save_speakers:
        files.write_text(save_speakers, to_rttm(sorted(result.words, key=lambda word: word.start), name))
    is_at_risk = output and Path(output).is_file() and may_be_source(Path(output), audio or words)
    if output and is_at_risk and Path(output).read_bytes() not in (text.encode(), b""):
        files.keep_as_old(Path(output), "may be the recording's own words or sentences", shutil.copy2)
    files.emit(text, output)
