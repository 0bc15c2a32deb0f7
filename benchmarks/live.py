"""The live stream: error against the wait, the time of a push, and memory.

python -m benchmarks.live accuracy [--split test] [--waits 0.3 1 2 3]
python -m benchmarks.live speed [--hours 0.2]
"""

import functools
import json
import mmap
import time
from itertools import cycle
from pathlib import Path

import numpy as np

from benchmarks import accuracy
from benchmarks.options import chosen_recordings, corpus_parser
from prososeg import Stream, load_model
from prososeg.audio import read_blocks
from prososeg.metrics import estimate, paired_difference
from prososeg.workers import open_workers

RATE, CHUNK = 16000, 3200


def segment_ends(recording, transcript):
    """For each of Whisper's words, when its segment ends."""
    segments = json.loads(recording.recognised.read_bytes())["segments"]
    ends = np.sort([segment["words"][-1]["end"] for segment in segments if segment["words"]])
    return np.maximum(ends.take(ends.searchsorted(transcript.ends - 0.01), mode="clip"), transcript.ends)


def pushes(recording, transcript, lag=0.0, offset=0.0, by_segment=False):
    """Yield (samples, words, time after the push). A word or segment comes `lag` seconds after it ends."""
    samples = np.concatenate(list(read_blocks(recording.audio)))
    samples = np.pad(samples, (0, -len(samples) % CHUNK))
    due = np.maximum.accumulate(segment_ends(recording, transcript) if by_segment else transcript.ends) + lag
    given = 0
    for first in range(0, len(samples), CHUNK):
        now = (first + CHUNK) / RATE
        stop = np.searchsorted(due, now, side="right") if first + CHUNK < len(samples) else len(due)
        words = [w._replace(start=w.start + offset, end=w.end + offset) for w in transcript.words[given:stop]]
        given = stop
        yield samples[first : first + CHUNK], words, now + offset


def replay(recording, words, model, wait, lag, by_segment):
    transcript = words(recording)
    stream, sentences, delays = Stream(RATE, wait=wait, model=model), [], []
    for samples, words, now in pushes(recording, transcript, lag, by_segment=by_segment):
        finished = stream.push(samples, words)
        sentences += finished
        delays += [now - sentence.end - lag for sentence in finished]
    cuts = np.concatenate([np.arange(len(s.words)) == len(s.words) - 1 for s in sentences + stream.flush()])
    return accuracy.blocks_of(recording, transcript.texts, cuts), delays


def measure_accuracy(recordings, model, words, lag, waits, by_segment):
    offline = accuracy.score(recordings, accuracy.heard(words), accuracy.by_model(load_model(model)))["all"]
    print("| Wait, s | NIST error | Minus offline | Median delay, s |\n|---|---|---|---|")
    with open_workers() as workers:
        for wait in waits:
            one = functools.partial(
                replay, words=words, model=model, wait=wait, lag=lag, by_segment=by_segment
            )
            results = list(workers.map(one, recordings))
            blocks = [block for found, _ in results for block in found]
            delay = np.median([delay for _, delays in results for delay in delays])
            print(
                f"| {wait:g} | {estimate(blocks)} | {paired_difference(blocks, offline)} | {delay:.1f} |",
                flush=True,
            )


def measure_speed(recordings, model, hours):
    stream, seconds, now, reported = Stream(RATE, model=model), [], 0.0, 0
    for recording in cycle(np.random.default_rng(0).permutation(np.array(recordings, object))):
        for samples, words, _ in pushes(recording, accuracy.whisper(recording), offset=now):
            began = time.perf_counter()
            stream.push(samples, words)
            seconds.append(time.perf_counter() - began)
        del samples  # a view of the whole recording
        now = len(seconds) * CHUNK / RATE
        if now >= (reported + 1) * hours * 360:
            reported += 1
            middle, slow = np.percentile(seconds, [50, 99]) * 1000
            held = int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 2**20
            print(
                f"{now / 3600:.2f} h: median {middle:.1f} ms, "
                f"99th percentile {slow:.1f} ms, holding {held:.0f} MB",
                flush=True,
            )
        if now >= hours * 3600:
            return


def main():
    parser = corpus_parser(__doc__)
    parser.add_argument("what", choices=["accuracy", "speed"])
    parser.add_argument("--waits", type=float, nargs="+", default=[2])
    parser.add_argument("--whisper", action="store_true", help="Whisper's words, not the aligned ones")
    parser.add_argument("--segments", action="store_true", help="Whisper's words, a whole segment at a time")
    parser.add_argument("--lag", type=float, default=0, help="seconds by which words come late")
    parser.add_argument("--every", type=int, default=1, help="take every Nth recording")
    parser.add_argument("--hours", type=float, default=0.2)
    arguments = parser.parse_args()
    recordings = chosen_recordings(arguments)
    if arguments.what == "accuracy":
        words = accuracy.whisper if arguments.whisper or arguments.segments else accuracy.aligned
        measure_accuracy(
            recordings[:: arguments.every],
            arguments.model,
            words,
            arguments.lag,
            arguments.waits,
            arguments.segments,
        )
    else:
        measure_speed(recordings, load_model(arguments.model), arguments.hours)


if __name__ == "__main__":
    main()
