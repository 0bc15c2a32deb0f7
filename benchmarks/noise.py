"""NIST error of the default model on Whisper's bare words, with the audio spoilt in synthetic ways.

python -m benchmarks.noise [--split test]
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks import accuracy
from prososeg.audio import analyse, read_blocks
from prososeg.extraction import prepare_speech
from prososeg.inputs import read_manifest
from prososeg.metrics import estimate, paired_difference
from prososeg.models import load_model
from recipes.default.conditions import mixed

RATE = 16000


def hiss(times):
    return np.random.default_rng(0).normal(size=len(times))


def rumble(times):
    frequencies = np.fft.rfftfreq(2**18, 1 / RATE)
    return np.fft.irfft(np.fft.rfft(hiss(range(2**18))) / (1 + (frequencies / 60) ** 4))


def babble(speech):
    return sum(np.roll(speech[::-1], len(speech) * voice // 8) for voice in range(8))


CONDITIONS = {
    "Unchanged": lambda speech, times: speech,
    "Hiss 10 dB down": lambda speech, times: mixed(speech, hiss(times), 10),
    "Hiss 15 dB down, then zeros": lambda speech, times: np.pad(
        mixed(speech, hiss(times), 15), (0, 3 * RATE)
    ),
    "Hiss 12 dB down, on and off": lambda speech, times: mixed(speech, hiss(times) * (times % 25 < 15), 12),
    "Hiss 10 dB down, swelling": lambda speech, times: mixed(
        speech, hiss(times) * 10 ** (np.sin(times * 0.7) / 4), 10
    ),
    "Rumble as loud as the speech": lambda speech, times: mixed(speech, rumble(times), 0),
    "Babble 10 dB down": lambda speech, times: mixed(speech, babble(speech), 10),
    "Babble 5 dB down": lambda speech, times: mixed(speech, babble(speech), 5),
    "25 dB fainter every 7 s": lambda speech, times: speech * np.where(times % 14 < 7, 1, 10 ** (-25 / 20)),
    "2 s later than the words": lambda speech, times: np.pad(speech, (2 * RATE, 0)),
}


def spoilt(condition):
    def speech(recording):
        samples = np.concatenate(list(read_blocks(recording.audio)))
        contours = analyse((condition(samples, np.arange(len(samples)) / RATE), RATE))
        return prepare_speech(accuracy.whisper_bare(recording), contours)

    return speech


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--split", default="test")
    arguments = parser.parse_args()
    recordings = [
        r for r in read_manifest(arguments.shared / "corpus/manifest.csv") if r.split == arguments.split
    ]
    forms = {name: spoilt(condition) for name, condition in CONDITIONS.items()}
    forms["Absent"] = accuracy.unheard(accuracy.whisper_bare)
    method, unchanged = accuracy.by_model(load_model()), None
    print("| Audio | NIST error | Difference |\n|---|---|---|")
    for name, form in forms.items():
        blocks = accuracy.score(recordings, form, method)["all"]
        difference = paired_difference(blocks, unchanged) if unchanged else ""
        unchanged = unchanged or blocks
        print(f"| {name} | {estimate(blocks)} | {difference} |", flush=True)


if __name__ == "__main__":
    main()
