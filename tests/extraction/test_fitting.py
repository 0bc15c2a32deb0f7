from dataclasses import replace

import numpy as np
import pytest

import prososeg
from prososeg.audio import analyse, read_blocks
from prososeg.cli.example import EXAMPLE
from prososeg.extraction import prepare_speech
from prososeg.inputs import read_words
from prososeg.transcript import Interval, Tier

RATE = 16000
SAMPLES = np.concatenate(list(read_blocks(EXAMPLE / "talk.opus")))
WORDS = read_words(EXAMPLE / "talk.json").words


def later(seconds):
    return [word._replace(start=word.start + seconds, end=word.end + seconds) for word in WORDS]


def with_long_pauses(seed):
    """The example's words twice over, with a pause of random length after every third."""
    random, parts, words, time = np.random.default_rng(seed), [], [], 0.0
    for number, word in enumerate(WORDS * 2):
        sound = SAMPLES[int(word.start * RATE) : int(word.end * RATE)]
        parts += [sound, np.zeros(int(random.uniform(0.3, 1.5) * RATE) * (number % 3 == 2))]
        words.append((word.text, time, time + len(sound) / RATE))
        time += sum(map(len, parts[-2:])) / RATE
    return np.concatenate(parts), words


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("lag", [0, 0.1])
def test_words_that_fit_keep_their_times(lag):
    result = prososeg.segment((SAMPLES, RATE), later(lag))
    assert [word.start for word in result.words] == [word.start for word in later(lag)]


@pytest.mark.parametrize("lag", [2, -1, -12])
def test_words_on_another_clock_are_moved(lag):
    samples, words = with_long_pauses(0)
    padded = np.append(np.zeros(max(lag, 0) * RATE), samples)
    given = [(text, start - min(lag, 0), end - min(lag, 0)) for text, start, end in words]
    with pytest.warns(prososeg.ProsoSegWarning, match="were moved by"):
        result = prososeg.segment((padded, RATE), given)
    assert [word.text for word in result.words] == [text for text, _, _ in words]
    assert [word.start for word in result.words] == pytest.approx([w[1] + lag for w in given], abs=0.11)


@pytest.mark.parametrize("bound", ["tiers", "turns"])
def test_words_with_other_times_beside_them_are_not_moved(bound):
    samples, words = with_long_pauses(0)
    given = replace(read_words(words), tiers=(Tier("notes", ()),) * (bound == "tiers"))
    turns = [Interval("Ann", 0, words[-1][2])] * (bound == "turns")
    with pytest.warns(prososeg.ProsoSegWarning, match=r"would if moved by \+[12]"):
        speech = prepare_speech(given, analyse((np.append(np.zeros(2 * RATE), samples), RATE)), turns=turns)
    assert speech.transcript.starts.tolist() == given.starts.tolist()


def test_words_that_overrun_and_cannot_move_are_refused_with_the_shift():
    samples, words = with_long_pauses(0)
    late = read_words([(text, start + 12, end + 12) for text, start, end in words])
    with pytest.raises(prososeg.InputError, match=r"would fit it if moved by -1[12]"):
        prepare_speech(late, analyse((samples, RATE)), turns=[Interval("Ann", 0, 9)])


def test_words_before_an_insert_are_not_moved():
    samples, words = with_long_pauses(0)
    edited = np.insert(samples, int(words[30][1] * RATE), SAMPLES[: 5 * RATE])
    with pytest.warns(prososeg.ProsoSegWarning, match="do not fit the audio's pauses"):
        result = prososeg.segment((edited, RATE), words)
    assert [word.start for word in result.words] == [start for _, start, _ in words]


@pytest.mark.filterwarnings("error")
def test_a_recognisers_loop_in_a_silence_is_no_misfit():
    loop = [WORDS[-1]._replace(start=40 + step / 4, end=40.2 + step / 4) for step in range(40)]
    speech = prepare_speech(read_words([*WORDS, *loop]), analyse((np.pad(SAMPLES, (0, 40 * RATE)), RATE)))
    assert not speech.edges.unheard.any()


def test_another_recordings_audio_is_not_listened_to():
    words = read_words(with_long_pauses(0)[1])
    contours = analyse((np.tile(with_long_pauses(1)[0][::-1], 2), RATE))
    with pytest.warns(prososeg.ProsoSegWarning, match="do not fit the audio's pauses"):
        speech = prepare_speech(words, contours)
    assert speech.transcript.starts.tolist() == words.starts.tolist()
    np.testing.assert_array_equal(speech.edges.pauses, words.gaps)


def test_a_silent_channel_is_named():
    with pytest.warns(prososeg.ProsoSegWarning, match="no voice is heard"):
        prososeg.segment((np.stack([SAMPLES, SAMPLES * 0]), RATE), WORDS, channel=2)


@pytest.mark.filterwarnings("error")
def test_unspoken_numbers_in_a_text_say_nothing_of_the_clock(tmp_path):
    samples, words = with_long_pauses(0)
    lines = (" ".join(word[0] for word in words[first : first + 3]) for first in range(0, len(words), 3))
    (tmp_path / "text.txt").write_text("".join(f"({n % 9}) {line}\n" for n, line in enumerate(lines)))
    result = prososeg.segment((samples, RATE), words, transcript=tmp_path / "text.txt")
    assert result.words[-1].start == pytest.approx(words[-1][1])
