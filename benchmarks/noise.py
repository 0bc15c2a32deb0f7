"""NIST error of the default model on Whisper's bare words, with the audio spoilt in synthetic ways.

python -m benchmarks.noise [--split test]
"""

import functools

import numpy as np

from benchmarks import accuracy
from benchmarks.options import chosen_recordings, corpus_parser
from prososeg.audio import analyse, read_blocks
from prososeg.extraction import prepare_speech
from prososeg.metrics import estimate, paired_difference
from prososeg.models import load_model
from recipes.default import conditions
from recipes.noises import RATE, babble, compressed, echoes, hiss, mixed, music, voice


def rumble(speech, random):
    frequencies = np.fft.rfftfreq(2**18, 1 / RATE)
    return np.fft.irfft(np.fft.rfft(random.normal(size=2**18)) / (1 + (frequencies / 60) ** 4))


def with_noise(noise, decibels, gain=None):
    """`gain` is a function of the time."""

    def spoil(speech):
        sound = noise(speech, np.random.default_rng(0))
        return mixed(speech, sound * gain(times_of(speech)) if gain else sound, decibels)

    return spoil


def times_of(speech):
    return np.arange(len(speech)) / RATE


CONDITIONS = {
    "Unchanged": lambda speech: speech,
    "Hiss 10 dB down": with_noise(hiss, 10),
    "Hiss 15 dB down, then zeros": lambda speech: np.pad(with_noise(hiss, 15)(speech), (0, 3 * RATE)),
    "Hiss 12 dB down, on and off": with_noise(hiss, 12, lambda times: times % 25 < 15),
    "Hiss 10 dB down, swelling": with_noise(hiss, 10, lambda times: 10 ** (np.sin(times * 0.7) / 4)),
    "Rumble as loud as the speech": with_noise(rumble, 0),
    "Music 15 dB down": with_noise(music, 15),
    "Another voice 15 dB down": with_noise(voice, 15),
    "Babble 10 dB down": with_noise(babble, 10),
    "Babble 5 dB down": with_noise(babble, 5),
    "A hall's echoes, as loud as the speech": with_noise(functools.partial(echoes, seconds=1.2), 0),
    "Level compressed 4 to 1": lambda speech: compressed(speech, 4),
    "25 dB fainter every 7 s": lambda speech: (
        speech * np.where(times_of(speech) % 14 < 7, 1, 10 ** (-25 / 20))
    ),
    "2 s later than the words": lambda speech: np.pad(speech, (2 * RATE, 0)),
    "Absent": None,
}


def contours_of(recording, condition):
    return condition and analyse((condition(np.concatenate(list(read_blocks(recording.audio)))), RATE))


def main():
    arguments = corpus_parser(__doc__).parse_args()
    recordings = chosen_recordings(arguments)
    method, unchanged = accuracy.by_model(load_model(arguments.model)), None

    def scored(contours, change):
        def speech(recording):
            return prepare_speech(change(accuracy.whisper_bare(recording)), contours[recording])

        return accuracy.score(recordings, speech, method)["all"]

    print("| Audio | NIST error | Difference | With gaps closed |\n|---|---|---|---|")
    for name, condition in CONDITIONS.items():
        contours = {recording: contours_of(recording, condition) for recording in recordings}
        blocks, closed = scored(contours, lambda words: words), scored(contours, conditions.gaps_closed)
        difference = paired_difference(blocks, unchanged) if unchanged else ""
        unchanged = unchanged or blocks
        print(f"| {name} | {estimate(blocks)} | {difference} | {accuracy.error(closed):.1f} |", flush=True)


if __name__ == "__main__":
    main()
