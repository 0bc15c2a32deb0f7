import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prososeg.audio import analyse
from prososeg.cli.example import EXAMPLE
from prososeg.extraction import Speech
from prososeg.extraction.evidence.context import nearest_marked, usual
from prososeg.inputs import read_words
from prososeg.transcript import Transcript, Word

# 0       0.5      1.0         1.8     2.2      2.7
# |--one---|--two---|  silence  |-three-|--four--|
TIMES = np.arange(43200) / 16000
VOICE = sum(np.sin(2 * np.pi * 130 * harmonic * TIMES) / harmonic for harmonic in range(1, 6)) * 0.1
SAMPLES = np.where((TIMES > 1) & (TIMES < 1.8), 0, VOICE)
TIMINGS = {
    "aligned": [(0, 0.5), (0.5, 1), (1.8, 2.2), (2.2, 2.7)],
    "silence in the next word": [(0, 0.45), (0.45, 0.9), (0.9, 2.1), (2.1, 2.7)],
    "silence in the word before": [(0, 0.5), (0.5, 1.8), (1.8, 2.2), (2.2, 2.7)],
    "split down the middle": [(0, 0.5), (0.5, 1.4), (1.4, 2.2), (2.2, 2.7)],
}


@pytest.mark.parametrize("timing", TIMINGS)
@pytest.mark.parametrize(("gain", "noise"), [(1, 1e-4), (0.005, 1e-4), (1, 0.01)])
def test_the_pause_is_found_however_the_words_are_timed(timing, gain, noise):
    contours = analyse((gain * (SAMPLES + np.random.default_rng(0).normal(0, noise, len(TIMES))), 16000))
    speech = Speech(Transcript(tuple(Word("word", *times) for times in TIMINGS[timing])), contours)
    edges = speech.edges
    np.testing.assert_allclose(edges.pauses, [0, 0.8, 0, 0], atol=0.04)
    assert (edges.ends[1], edges.starts[2]) == pytest.approx((1, 1.8), abs=0.03)


@pytest.mark.parametrize("timing", TIMINGS)
def test_ends_that_were_guessed_do_not_move_the_pause(timing):
    words = read_words([{"text": "我", "start": start} for start, _ in TIMINGS[timing]], warn=False)
    contours = analyse((SAMPLES + np.random.default_rng(0).normal(0, 1e-4, len(TIMES)), 16000))
    pauses = Speech(words, contours).edges.pauses
    np.testing.assert_allclose(pauses, [0, 0.8, 0, 0], atol=0.04)


@pytest.mark.parametrize(
    ("second", "third", "pauses"), [("two.", "Go", [0, 0.8, 0]), ("two", "go.", [0, 0, 0.8])]
)
def test_a_written_mark_settles_a_pause_that_two_boundaries_share(second, third, pauses):
    words = Word("one", 0, 0.4), Word(second, 0.4, 0.8), Word(third, 0.8, 1.75), Word("on", 1.75, 2.7)
    contours = analyse((SAMPLES + np.random.default_rng(0).normal(0, 1e-4, len(TIMES)), 16000))
    np.testing.assert_allclose(Speech(Transcript(words), contours).edges.pauses[:3], pauses, atol=0.04)


@pytest.mark.parametrize("late", [0.2, 0.3, 0.4])
def test_late_start_times_give_the_same_pauses(late):
    contours, words = analyse(EXAMPLE / "talk.opus"), read_words(EXAMPLE / "talk.json").words

    def long_pauses(lag):
        starts = read_words([{"text": word.text, "start": word.start + lag} for word in words], warn=False)
        return np.flatnonzero(Speech(starts, contours).edges.pauses[:-1] > 0.25).tolist()

    assert len(long_pauses(0)) > 3
    assert long_pauses(late) == long_pauses(0)


@pytest.mark.parametrize(("noise", "pause"), [(1e-4, 0.4), (0.012, 0.8)])
def test_a_given_gap_counts_where_a_loud_background_may_hide_it(noise, pause):
    samples = np.where((TIMES > 1) & (TIMES < 1.4), 0, VOICE)
    contours = analyse((samples + np.random.default_rng(0).normal(0, noise, len(TIMES)), 16000))
    edges = Speech(Transcript(tuple(Word("word", *times) for times in TIMINGS["aligned"])), contours).edges
    np.testing.assert_allclose(edges.pauses, [0, pause, 0, 0], atol=0.04)
    assert edges.starts[2] - edges.ends[1] == pytest.approx(pause, abs=0.04)


def test_a_long_gap_is_a_pause_though_applause_fills_it():
    applause = np.random.default_rng(0).normal(0, 0.1, len(TIMES)) * (SAMPLES == 0)
    contours = analyse((np.pad(SAMPLES + applause, (0, 16000)), 16000))
    edges = Speech(Transcript(tuple(Word("word", *times) for times in TIMINGS["aligned"])), contours).edges
    np.testing.assert_allclose(edges.pauses[:3], [0, 0.8, 0], atol=0.04)


@given(st.integers(0, 99), st.integers(1, 40), st.integers(1, 50))
def test_usual_is_the_mean_of_the_neighbours_and_the_prior(seed, count, reach):
    values, weights = np.random.default_rng(seed).random((2, count))
    values[values < 0.2] = np.nan
    expected = []
    for word in range(count):
        near = [other for other in range(count) if 0 < abs(other - word) <= reach and values[other] > 0]
        expected.append(np.average([*values[near], 3], weights=[*weights[near], 2]))
    np.testing.assert_allclose(usual(values, weights, 3, 2, reach), expected)


def test_nearest_marked_skips_the_word_itself():
    previous, following = nearest_marked(np.array([False, True, False, True, False]))
    assert (previous.tolist(), following.tolist()) == ([-1, -1, 1, 1, 3], [1, 3, 3, 4, 4])
