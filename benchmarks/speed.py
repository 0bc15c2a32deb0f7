"""Time each feature through the command line and the API, beside Praat's pitch and decoding alone.

python -m benchmarks.speed [--sizes clip hour ten-hours folder] [--work FOLDER]

The inputs are corpus recordings joined or cut to size, with Whisper's words. No result is cached.
Training and selection are timed by benchmarks/learning.py, and the live stream by benchmarks/live.py.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import av
import numpy as np
import parselmouth

import prososeg
from prososeg.audio import read_blocks
from prososeg.inputs import read_manifest, read_words

RATE = 16000
SECONDS = {"clip": 10, "hour": 3600, "ten-hours": 36000}
FOLDER_FILES, FOLDER_SECONDS = 500, 20
COMMAND = str(Path(sys.executable).with_name("prososeg"))
# A small process in between, because a child's peak memory starts from its parent's.
MEASURE = """import os, subprocess, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - began, usage.ru_maxrss / 1024)
sys.exit(status != 0)"""


def join(recordings, seconds):
    """Return `seconds` of 16-bit samples from the recordings in turn, and their words."""
    parts, words, offset = [], [], 0.0
    for recording in cycle(recordings):
        parts.append(
            (np.concatenate(list(read_blocks(recording.audio))).clip(-1, 1) * 32767).astype(np.int16)
        )
        words += [
            (w.text, w.start + offset, w.end + offset)
            for w in read_words(recording.recognised, warn=False).words
        ]
        offset += len(parts[-1]) / RATE
        if offset >= seconds:
            break
    return np.concatenate(parts)[: seconds * RATE], [word for word in words if word[2] < seconds]


def write(stem, samples, words, kind, copies=1):
    path, seconds = stem.with_suffix(f".{kind}"), len(samples) / RATE
    timed = [
        {"word": f" {text}", "start": round(start + copy * seconds, 3), "end": round(end + copy * seconds, 3)}
        for copy in range(copies)
        for text, start, end in words
    ]
    stem.with_suffix(".json").write_text(json.dumps({"segments": [{"words": timed}]}))
    options = {"compression_level": "9"} if kind == "mp3" else {}
    with av.open(path, "w") as file:
        stream = file.add_stream({"wav": "pcm_s16le", "mp3": "mp3"}[kind], RATE, options, layout="mono")
        for block in np.array_split(samples, -(-len(samples) // RATE)) * copies:
            frame = av.AudioFrame.from_ndarray(block[None], format="s16", layout="mono")
            frame.sample_rate = RATE
            file.mux(stream.encode(frame))
        file.mux(stream.encode(None))


def make_inputs(shared, work, sizes, kinds):
    recordings = [r for r in read_manifest(shared / "corpus/manifest.csv") if r.split == "test"]
    wanted = [(size, kind) for size in sizes for kind in kinds if not (work / f"{size}.{kind}").exists()]
    samples, words = join(np.random.default_rng(0).permutation(recordings), 3600) if wanted else ([], [])

    def cut(start, seconds):
        inside = [(text, a - start, b - start) for text, a, b in words if start <= a and b < start + seconds]
        return samples[start * RATE : (start + seconds) * RATE], inside

    for size, kind in wanted:
        if size == "folder":
            (work / f"folder.{kind}").mkdir()
            for number in range(FOLDER_FILES):
                write(work / f"folder.{kind}" / str(number), *cut(7 * number, FOLDER_SECONDS), kind)
        else:
            write(work / size, *cut(0, min(SECONDS[size], 3600)), kind, max(SECONDS[size] // 3600, 1))


def command(*arguments, repeats=1, **environment):
    """The least wall time in seconds, and the peak memory in megabytes, of a whole command."""
    line = [sys.executable, "-c", MEASURE, COMMAND, *map(str, arguments)]
    runs = [
        subprocess.run(line, env=os.environ | environment, capture_output=True, text=True, check=True)
        for _ in range(repeats)
    ]
    return min(tuple(map(float, run.stdout.split())) for run in runs)


def call(function, *arguments, repeats=1):
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        function(*arguments)
        times.append(time.perf_counter() - began)
    return min(times), None


def decode(*paths):
    for path in paths:
        for _ in read_blocks(path):
            pass


def show(name, job, measured, peer=None):
    seconds, megabytes = measured
    ratio = f"{peer / seconds:.2f}" if peer else ""
    print(
        f"| {name} | {job} | {seconds:.3f} | {ratio} | {f'{megabytes:.0f}' if megabytes else ''} |",
        flush=True,
    )


def time_recording(audio, out):
    size, words, peer = audio.stem, audio.with_suffix(".json"), None
    repeats = {"clip": 5, "hour": 2, "ten-hours": 1}[size]
    if audio.suffix == ".wav" and size != "ten-hours":  # Praat holds the whole sound in memory
        sound = parselmouth.Sound(str(audio))
        show(
            audio.name,
            "Praat's pitch alone",
            measured := call(lambda: sound.to_pitch_ac(time_step=0.01), repeats=repeats),
        )
        peer = measured[0] if size == "hour" else None
    show(audio.name, "decoding alone", call(decode, audio, repeats=repeats))
    jobs = {"segment": ["-o", out / "a.txt"]}
    if audio.suffix == ".wav":
        jobs["features"] = ["-o", out / "a.csv"]
    if audio.suffix == ".wav" and size != "ten-hours":
        jobs |= {
            "segment --model paper": [],
            "segment --format srt": [],
            "clips": ["-o", out / f"{size}-clips"],
            "report": ["-o", out / "a.html"],
        }
    for job, more in jobs.items():
        times = 1 if job in ("clips", "report") else repeats
        show(
            audio.name, f"`{job}`", command(*job.split(), audio, "--words", words, *more, repeats=times), peer
        )
    if audio.suffix == ".wav" and size != "ten-hours":
        for name, arguments in (("segment", [words]), ("features", [words]), ("contours", [])):
            show(
                audio.name,
                f"`prososeg.{name}()`",
                call(getattr(prososeg, name), audio, *arguments, repeats=repeats),
                peer,
            )


def time_folder(folder, out):
    show(folder.name, "decoding alone", call(decode, *folder.glob(f"*{folder.suffix}")))
    for jobs in (1, 2) if folder.suffix == ".wav" else (2,):
        show(
            folder.name,
            f"`segment --jobs {jobs}`",
            command("segment", folder, "-o", out / "many", "--jobs", jobs),
        )
        shutil.rmtree(out / "many")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--work", type=Path, default=Path("build/speed"), help="where the inputs are kept")
    parser.add_argument("--sizes", nargs="+", choices=[*SECONDS, "folder"], default=[*SECONDS, "folder"])
    parser.add_argument("--kinds", nargs="+", choices=["wav", "mp3"], default=["wav", "mp3"])
    arguments = parser.parse_args()
    work = arguments.work
    work.mkdir(parents=True, exist_ok=True)
    make_inputs(arguments.shared, work, {"clip", *arguments.sizes}, {"wav", *arguments.kinds})
    print("| Input | Job | Seconds | Times Praat's speed | Peak MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory(dir=work) as out:
        show("", "`--help`", command("--help", repeats=5))
        show("clip.wav", "`segment`, first run", command("segment", work / "clip.wav", NUMBA_CACHE_DIR=out))
        prososeg.segment(work / "clip.wav")
        for size in arguments.sizes:
            for kind in arguments.kinds:
                (time_folder if size == "folder" else time_recording)(work / f"{size}.{kind}", Path(out))


if __name__ == "__main__":
    main()
