import numpy as np
import pytest

import prososeg
from prososeg.audio import analyse, read_blocks
from prososeg.cli.example import EXAMPLE
from prososeg.extraction import prepare_speech
from prososeg.inputs import read_words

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


@pytest.mark.parametrize(("lag", "said"), [(2, "early"), (-1, "late"), (-12, "late")])
def test_words_on_another_clock_are_moved(lag, said):
    samples, words = with_long_pauses(0)
    padded = np.append(np.zeros(max(lag, 0) * RATE), samples)
    given = [(text, start - min(lag, 0), end - min(lag, 0)) for text, start, end in words]
    with pytest.warns(prososeg.ProsoSegWarning, match=f"s {said} for the audio, and were moved"):
        result = prososeg.segment((padded, RATE), given)
    assert [word.text for word in result.words] == [text for text, _, _ in words]
    assert [word.start for word in result.words] == pytest.approx([w[1] + lag for w in given], abs=0.11)


def test_a_textgrid_on_another_clock_is_refused(tmp_path):
    samples, words = with_long_pauses(0)
    grid = tmp_path / "talk.TextGrid"
    grid.write_text(prososeg.render(prososeg.segment(words=words), "textgrid"))
    with pytest.raises(prososeg.InputError, match=r"talk\.TextGrid: its times are about [\d.]+ s early"):
        prososeg.segment((np.append(np.zeros(2 * RATE), samples), RATE), grid)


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
