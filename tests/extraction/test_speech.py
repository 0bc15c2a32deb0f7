import pytest
from scripted import EXAMPLE

from prososeg.errors import InputError
from prososeg.extraction import load_speech
from prososeg.inputs import read_words
from prososeg.transcript import Tier, Transcript

AUDIO, TEXT = EXAMPLE / "talk.opus", EXAMPLE / "talk.txt"
WORDS = read_words(EXAMPLE / "talk.json").words


@pytest.mark.parametrize("without_gaps", [False, True])
@pytest.mark.parametrize("last_word_at_the_end", [False, True])
@pytest.mark.filterwarnings("ignore:.*words were not heard")
def test_last_words_that_the_recogniser_missed_are_fitted_into_the_audio(last_word_at_the_end, without_gaps):
    heard, duration = list(WORDS[:-22]), load_speech(AUDIO, WORDS).contours.duration
    if last_word_at_the_end:
        heard.append(WORDS[-22]._replace(start=duration - 0.02, end=duration))
    if without_gaps:
        ends = [*(word.start for word in heard[1:]), duration]
        heard = [word._replace(end=end) for word, end in zip(heard, ends, strict=True)]
    speech = load_speech(AUDIO, heard, transcript=TEXT)
    assert speech.transcript.texts == TEXT.read_text().split()
    assert speech.transcript.ends[-1] == pytest.approx(speech.contours.duration)
    assert (speech.transcript.ends[:-1] <= speech.transcript.starts[1:]).all()


@pytest.mark.filterwarnings("ignore:.*words were not heard")
def test_a_text_that_goes_on_after_the_audio_is_refused(tmp_path):
    longer = tmp_path / "longer.txt"
    longer.write_text(TEXT.read_text() + "And here is much more that nobody said. " * 3)
    with pytest.raises(InputError, match="cut short"):
        load_speech(AUDIO, WORDS, transcript=longer)


def test_a_part_cut_out_with_its_times_preserved_is_refused():
    duration = load_speech(AUDIO, WORDS).contours.duration
    tier = Tier("words", (), domain=(1, 1 + duration))
    with pytest.raises(InputError, match="its audio starts at 0"):
        load_speech(AUDIO, Transcript(WORDS, tiers=(tier,)))
