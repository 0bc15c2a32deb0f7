"""How well, and how fast, speakers are found.

python -m benchmarks.speakers accuracy [--splits dev test]
python -m benchmarks.speakers speed
"""

import argparse
import collections
import dataclasses
import time
from pathlib import Path

import numpy as np
from pyannote.core import Annotation, Segment, Timeline
from pyannote.metrics.diarization import DiarizationErrorRate
from scipy.optimize import linear_sum_assignment

from prososeg.audio import analyse, read_blocks
from prososeg.inputs import read_manifest, read_turns, read_words
from prososeg.metrics import Counts
from prososeg.speakers import assign_speakers, turns_of
from prososeg.transcript import Transcript
from recipes import noises

RATE = 16000
JOINS_A_SIZE = 5
SECONDS_A_TURN = 15


def samples_of(recording, rate=RATE):
    return np.concatenate(list(read_blocks(recording.audio, rate=rate)))


def speakers_of(transcript):
    return np.unique([word.speaker for word in transcript.words], return_inverse=True)[1]


def words_right(reference, hypothesis):
    """Words with the right speaker, under the best one-to-one pairing of names."""
    table = np.zeros((reference.max() + 1, hypothesis.max() + 1))
    np.add.at(table, (reference, hypothesis), 1)
    return table[linear_sum_assignment(table, maximize=True)].sum()


def change_counts(reference, hypothesis):
    true, found = np.diff(reference) != 0, np.diff(hypothesis) != 0
    return Counts(int(np.sum(true & found)), int(np.sum(found & ~true)), int(np.sum(true & ~found)))


def summary(pairs):
    """Table cells for (reference, hypothesis) pairs of speaker numbers."""
    right = 100 * sum(words_right(*pair) for pair in pairs) / sum(len(reference) for reference, _ in pairs)
    counted = sum(reference.max() == hypothesis.max() for reference, hypothesis in pairs)
    changes = sum((change_counts(*pair) for pair in pairs), Counts(0, 0, 0))
    return f"{counted} of {len(pairs)} | {right:.1f} | {changes.precision:.1f} | {changes.recall:.1f}"


def annotation(turns):
    result = Annotation()
    for index, turn in enumerate(turns):
        result[Segment(turn.start, turn.end), index] = turn.label
    return result


def interviews(recordings):
    print("| Split | Words | Audio | Number right | Words right | Change precision | Change recall | DER |")
    pairs, rates = collections.defaultdict(list), collections.defaultdict(DiarizationErrorRate)
    for recording in (each for each in recordings if each.speakers):
        turns = read_turns(recording.speakers)
        for rate in (16000, 8000):
            contours = analyse((samples_of(recording, rate), rate))
            whole = Timeline([Segment(0, contours.duration)])
            for timings, path in {"aligned": recording.words, "Whisper": recording.recognised}.items():
                words = read_words(path)
                found, given = assign_speakers(words, contours), assign_speakers(words, None, turns=turns)
                key = recording.split, timings, f"{rate // 1000} kHz"
                pairs[key].append((speakers_of(given), speakers_of(found)))
                rates[key](annotation(turns), annotation(turns_of(found.words)), uem=whole)
    for key in sorted(pairs):
        print(f"| {' | '.join(key)} | {summary(pairs[key])} | {100 * abs(rates[key]):.1f} |")


def single_readers(recordings):
    print("\n| Split | Genre | Words | Recordings with one speaker |")
    alone = collections.defaultdict(list)
    for recording in (each for each in recordings if not each.speakers):
        contours = analyse(recording.audio)
        for timings, path in {"aligned": recording.words, "Whisper": recording.recognised}.items():
            if path:
                found = speakers_of(assign_speakers(read_words(path), contours))
                alone[recording.split, recording.genre, timings].append(not found.any())
    for key in sorted(alone):
        print(f"| {' | '.join(key)} | {sum(alone[key])} of {len(alone[key])} |")


def changing_backgrounds(recordings):
    print("\n| Every other 25 s | Speech | Number right | Words right |")
    pairs = collections.defaultdict(list)
    for recording in (each for each in recordings if each.genre in ("interview", "story")):
        samples, words = samples_of(recording), read_words(recording.recognised, warn=False)
        turns = read_turns(recording.speakers) if recording.speakers else None
        truth = (
            speakers_of(assign_speakers(words, None, turns=turns))
            if turns
            else np.zeros(len(words.words), int)
        )
        is_on = np.arange(len(samples)) // (25 * RATE) % 2 == 1
        for noise in (noises.band, noises.hiss):
            noisy = noises.mixed(samples, noise(samples, np.random.default_rng(0)), 13)
            found = assign_speakers(words, analyse((np.where(is_on, noisy, samples), RATE)))
            pairs[noise.__name__, recording.genre].append((truth, speakers_of(found)))
    for key in sorted(pairs):
        print(f"| {' | '.join([*key, *summary(pairs[key]).split(' | ')[:2]])} |")


def joined(parts):
    """Play (speaker, samples, words) parts one after another. Returns words, contours and true speakers."""
    words, truth, offset = [], [], 0.0
    for speaker, samples, spoken in parts:
        words += [word._replace(start=word.start + offset, end=word.end + offset) for word in spoken]
        truth += [speaker] * len(spoken)
        offset += len(samples) / RATE
    contours = analyse((np.concatenate([samples for _, samples, _ in parts]), RATE))
    return Transcript(tuple(words)), contours, np.unique(truth, return_inverse=True)[1]


def opening(recording):
    """The first seconds of a recording, cut at the end of a word."""
    words = [word for word in read_words(recording.words).words if word.end < SECONDS_A_TURN]
    return recording.speaker, samples_of(recording)[: round(words[-1].end * RATE)], words


def joined_readers(recordings):
    print("\n| Readers | Number | Number right | Words right | Change precision | Change recall |")
    by_reader = collections.defaultdict(list)
    for recording in recordings:
        if recording.genre in ("audiobook", "story") and len(by_reader[recording.speaker]) < 6:
            by_reader[recording.speaker].append(opening(recording))
    random = np.random.default_rng(0)
    for size in range(3, min(8, len(by_reader)) + 1):
        pairs = {"found": [], "given": []}
        for _ in range(JOINS_A_SIZE):
            readers = random.choice(sorted(by_reader), size, replace=False)
            picks = [
                (reader, index)
                for reader in readers
                for index in random.permutation(len(by_reader[reader]))[:2]
            ]
            words, contours, truth = joined(
                [by_reader[picks[i][0]][picks[i][1]] for i in random.permutation(len(picks))]
            )
            pairs["found"].append((truth, speakers_of(assign_speakers(words, contours))))
            pairs["given"].append((truth, speakers_of(assign_speakers(words, contours, num_speakers=size))))
        for number, results in pairs.items():
            print(f"| {size} | {number} | {summary(results)} |")


def accuracy(recordings, splits):
    chosen = [recording for recording in recordings if recording.split in splits]
    interviews(chosen)
    single_readers(chosen)
    changing_backgrounds(chosen)
    joined_readers(chosen)


def speed(recordings):
    parts = [
        (each.id, samples_of(each), read_words(each.words).words) for each in recordings if each.speakers
    ]
    words, contours, _ = joined(parts)
    for seconds in (10, 10, 3600, 36000):  # the first run compiles or loads the kernels
        copies = -(-seconds // int(contours.duration))
        frames = seconds * 100
        longer = dataclasses.replace(
            contours,
            **{
                name: np.tile(getattr(contours, name), copies)[:frames]
                for name in ("pitch", "energy", "voicing")
            },
            spectrum=np.tile(contours.spectrum, (copies, 1))[: frames // 2],
            duration=seconds,
        )
        shifts = np.arange(copies) * len(contours.pitch) / 100
        repeated = (
            word._replace(start=word.start + s, end=word.end + s)
            for s in shifts.tolist()
            for word in words.words
        )
        transcript = Transcript(tuple(word for word in repeated if word.end < seconds))
        start = time.perf_counter()
        found = assign_speakers(transcript, longer)
        elapsed = time.perf_counter() - start
        print(f"{seconds} s of interviews: {elapsed:.3f} s, {speakers_of(found).max() + 1} speakers")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["accuracy", "speed"])
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--splits", nargs="+", default=["dev", "test"])
    options = parser.parse_args()
    corpus = read_manifest(options.shared / "corpus" / "manifest.csv")
    accuracy(corpus, options.splits) if options.measure == "accuracy" else speed(corpus)
