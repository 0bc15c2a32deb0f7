import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from voices import voice

from prososeg.audio import analyse, read_blocks
from prososeg.cli.example import EXAMPLE
from prososeg.inputs import read_turns, read_words
from prososeg.speakers import assign_speakers
from prososeg.speakers.finding import _best_path
from prososeg.transcript import Transcript, Word

PEOPLE = {"S1": (100, 0.9), "S2": (230, 1.2), "S3": (380, 1.45)}  # pitch, and the scale of the formants


def conversation(turns, rate=16000):
    """Synthetic speech from (speaker, seconds) turns, a word a syllable."""
    samples, words, truth = [], [], []
    for seed, (speaker, seconds) in enumerate(turns):
        pitch, tract = PEOPLE[speaker]
        spoken = voice(pitch, seconds, rate=rate, tract=tract, seed=seed)
        offset = sum(map(len, samples)) / rate
        words += [Word("la", offset + start, offset + end) for start, end in spoken.syllables]
        truth += [speaker] * len(spoken.syllables)
        samples += [spoken.samples, np.zeros(rate // 2)]
    return Transcript(tuple(words)), analyse((np.concatenate(samples), rate)), truth


def found(transcript, contours, **options):
    return [word.speaker for word in assign_speakers(transcript, contours, **options).words]


@pytest.mark.parametrize("rate", [16000, 8000])
def test_changes_land_on_the_right_gaps_even_around_one_word(rate):
    words, contours, truth = conversation([("S1", 6), ("S2", 6), ("S1", 4), ("S2", 0.56)] * 3, rate)
    assert found(words, contours) == truth


def test_one_voice_is_one_speaker():
    words, contours, truth = conversation([("S1", 5)] * 8)
    assert found(words, contours) == truth


def test_noise_that_starts_makes_no_new_speaker():
    clean, once = (
        np.concatenate(list(read_blocks(EXAMPLE / "talk.opus"))),
        read_words(EXAMPLE / "talk.json").words,
    )
    noisy = clean + np.random.default_rng(0).normal(0, clean.std() / 5, len(clean))
    shifts = np.arange(4) * len(clean) / 16000
    words = tuple(word._replace(start=word.start + s, end=word.end + s) for s in shifts for word in once)
    assert set(found(Transcript(words), analyse((np.concatenate([clean, noisy] * 2), 16000)))) == {"S1"}


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_the_number_of_speakers_can_be_given(number):
    words, contours, truth = conversation([("S1", 5), ("S2", 5), ("S3", 5)] * 3)
    speakers = found(words, contours, num_speakers=number)
    assert len(set(speakers)) == number
    assert (speakers == truth) == (number == 3)


@pytest.mark.filterwarnings("ignore::prososeg.errors.ProsoSegWarning", "error::RuntimeWarning")
@given(
    spans=st.lists(st.tuples(st.integers(0, 400), st.integers(0, 100)), min_size=1, max_size=12),
    number=st.sampled_from([None, 2, 50]),
    gain=st.sampled_from([0, 1]),
)
def test_any_word_times_get_speakers(spans, number, gain):
    words = tuple(Word("la", start / 100, (start + length) / 100) for start, length in sorted(spans))
    contours = analyse((gain * voice(120).samples, 16000))
    result = assign_speakers(Transcript(words), contours, num_speakers=number).words
    assert [word._replace(speaker=None) for word in result] == list(words)
    assert result[0].speaker == "S1"
    assert all(word.speaker for word in result)


@pytest.mark.parametrize("seed", range(10))
def test_the_search_finds_the_best_of_all_paths(seed):
    random = np.random.default_rng(seed)
    scores, costs = random.standard_normal((6, 3), np.float32), random.random(5, np.float32)
    path = np.empty(6, np.intp)
    _best_path(scores.copy(), costs, path)
    paths = itertools.product(range(3), repeat=6)
    assert tuple(path) == max(paths, key=lambda p: scores[range(6), p].sum() - costs @ (np.diff(p) != 0))


@pytest.mark.parametrize(("suffix", "rate"), [(".TextGrid", 16000), (".whisper.json", 8000)])
def test_a_real_interview(shared, suffix, rate):
    stem = shared / "corpus" / "en" / "interview-car0004"
    words = read_words(stem.with_suffix(suffix))
    samples = np.concatenate(list(read_blocks(stem.with_suffix(".opus"), rate=rate)))
    truth = np.array(found(words, None, turns=read_turns(stem.with_suffix(".rttm"))))
    speakers = np.array(found(words, analyse((samples, rate))))
    assert set(speakers) == {"S1", "S2"}
    assert np.mean((speakers == "S1") == (truth == truth[0])) > 0.97
