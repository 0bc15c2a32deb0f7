"""Pitch accuracy and speed beside Praat's autocorrelation method.

python benchmarks/pitch.py accuracy [--laryngograph FOLDER]
python benchmarks/pitch.py speed
"""

import argparse
import csv
import sys
import tempfile
import time
import wave
from pathlib import Path

import numpy as np
import parselmouth

from prososeg.audio import FRAME_STEP, ContourTracker, analyse, read_blocks, sample_rate

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from voices import voice

RATE = 16000
PITCHES = (60, 80, 110, 150, 200, 280, 380, 500)
CONDITIONS = {
    "clean": {},
    "noise at 10 dB": {"snr": 10},
    "noise at 0 dB": {"snr": 0},
    "8 kHz": {"rate": 8000},
    "8 kHz, nothing under 300 Hz": {"rate": 8000, "lowest": 300, "snr": 25},
}
REFERENCE_STEP = 0.015  # of the FDA database's .f0ref files


def nearest(pitch, first_time, times):
    """The pitch of the frame nearest each time, 0 where unvoiced."""
    frames = np.rint((times - first_time) / FRAME_STEP).astype(int)
    return np.nan_to_num(pitch[frames.clip(0, len(pitch) - 1)])


def ours(samples, rate, times):
    return nearest(analyse((samples, rate)).pitch, 0, times)


def praat(samples, rate, times, floor=75):
    track = parselmouth.Sound(samples.astype(float), rate).to_pitch_ac(FRAME_STEP, pitch_floor=floor)
    return nearest(track.selected_array["frequency"], track.x1, times)


def report(condition, tracker, pairs):
    """Print the errors, in percent of all frames, of (reference, hypothesis) pairs."""
    reference, hypothesis = (np.concatenate(side) for side in zip(*pairs, strict=True))
    voicing = (reference > 0) != (hypothesis > 0)
    wrong = np.abs(hypothesis - reference) > 0.2 * reference
    right = ~wrong & (reference > 0)
    cents = 1200 * np.median(np.abs(np.log2(hypothesis[right] / reference[right])))
    shares = " | ".join(f"{100 * np.mean(errors):.2f}" for errors in (wrong, voicing, wrong & ~voicing))
    print(f"| {condition} | {tracker} | {shares} | {cents:.1f} |")


def samples_of(path, rate=RATE):
    return np.concatenate(list(read_blocks(path, rate=rate)))


def manifest_rows(shared):
    with (shared / "corpus" / "manifest.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def accuracy(arguments):
    print("| Speech | Tracker | Frames wrong | Voicing | Gross | Median cents |\n|---|---|---|---|---|---|")
    for condition, settings in CONDITIONS.items():
        voices = [voice(pitch, 10, seed=pitch, **settings) for pitch in PITCHES]
        rate, times = settings.get("rate", RATE), np.arange(1000) * FRAME_STEP
        truths = [np.nan_to_num(each.pitch) for each in voices]
        for name, tracks in {
            "prososeg": [ours(each.samples, rate, times) for each in voices],
            "Praat, floor 55 Hz": [praat(each.samples, rate, times, floor=55) for each in voices],
        }.items():
            report(f"synthetic, {condition}", name, zip(truths, tracks, strict=True))

    by_language = {}
    for row in manifest_rows(arguments.shared):
        if row["split"] == "test":
            samples = samples_of(arguments.shared / "corpus" / row["audio"])
            times = np.arange(0, len(samples) / RATE, FRAME_STEP)
            pair = praat(samples, RATE, times), ours(samples, RATE, times)
            by_language.setdefault(row["language"], []).append(pair)
    for language, pairs in by_language.items():
        report(f"test split, {language}, against Praat", "prososeg", pairs)

    if arguments.laryngograph:
        for name, tracker in {"prososeg": ours, "Praat": praat}.items():
            pairs = []
            for path in sorted(arguments.laryngograph.glob("*.wav")):
                truth = np.loadtxt(path.with_suffix(".f0ref"))
                times = np.arange(len(truth)) * REFERENCE_STEP
                pairs.append((truth, tracker(samples_of(path, None), sample_rate(path), times)))
            report("laryngograph", name, pairs)


def write_hour(shared, path):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        for row in manifest_rows(shared)[::5]:
            samples = samples_of(shared / "corpus" / row["audio"])[: 3600 * RATE - file.tell()]
            file.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())


def timed(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def speed(arguments):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "hour.wav"
        write_hour(arguments.shared, path)
        minutes = analyse(path).duration / 60
        own = min(timed(analyse, path) for _ in range(3))
        sound = parselmouth.Sound(str(path))
        peer = timed(sound.to_pitch_ac, FRAME_STEP)
    print(f"{minutes:.0f} minutes of WAV: decoding and all contours {own:.2f} s")
    print(f"Praat's pitch alone {peer:.2f} s, {peer / own:.1f} times as long")
    tracker = ContourTracker(RATE)
    chunks = sound.values[0, : 600 * RATE].astype(np.float32).reshape(-1, RATE // 5)
    median, worst = 1000 * np.percentile([timed(tracker.push, chunk) for chunk in chunks], [50, 99])
    print(f"A 200 ms push: median {median:.2f} ms, 99th percentile {worst:.2f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["accuracy", "speed"])
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--laryngograph", type=Path, help="the FDA database as .wav and .f0ref files")
    options = parser.parse_args()
    {"accuracy": accuracy, "speed": speed}[options.measure](options)
