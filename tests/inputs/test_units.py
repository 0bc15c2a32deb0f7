import pytest

from prososeg import InputError, Stream
from prososeg.inputs import read_words


@pytest.mark.parametrize(
    "rows",
    [
        [("<sil>", 0, 120), ("as", 120, 120.4)],
        [("[Music]", 0, 30), ("[Music]", 30, 60), ("[Music]", 60, 90), ("hello", 91, 91.5)],
        [("you", 0, 29.98), ("you", 30, 59.98), ("you", 60, 89.98)],
        [("you", 0, 30), ("you", 120, 150)],
        [("you", 0, 29.98), ("you", 120, 149.98), ("you", 240, 269.98)],
        [("thanks", 10, 10), ("thanks", 100, 100)],
    ],
)
def test_long_labels_and_stretched_words_stay_in_seconds(rows):
    assert read_words(rows, warn=False).words[-1].start == rows[-1][1]


def test_hundredths_are_refused_and_two_spikes_in_milliseconds_converted():
    with pytest.raises(InputError, match="seconds or milliseconds"):
        read_words([(f"word{n}", 40.5 * n, 40.5 * n + 30.5) for n in range(12)])
    assert read_words([("thank", 480, 500), ("you", 900, 920)]).words[0].start == 0.48


def test_a_stream_may_open_with_long_music():
    stream = Stream()
    sentences = stream.push(words=("[Music]", 0, 120)) + stream.push(words=("hello", 121, 121.5))
    assert [sentence.text for sentence in sentences + stream.flush()] == ["hello"]
