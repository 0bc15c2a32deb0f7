import numpy as np
import pytest

import prososeg
from prososeg.audio import analyse, read_blocks
from prososeg.cli.example import EXAMPLE
from prososeg.extraction import Speech
from prososeg.inputs import read_words
from prososeg.models import load_model
from prososeg.models.unfolding import unfolded
from prososeg.transcript import Transcript, Word

SPOKEN = read_words(EXAMPLE / "talk.json")
READER = load_model().words


def gapless(edges):
    return Transcript(tuple(map(Word, SPOKEN.texts, edges[:-1].tolist(), edges[1:].tolist(), strict=True)))


FOLDED = {
    "into the word before": gapless(np.append(SPOKEN.starts, SPOKEN.ends[-1])),
    "into the word after": gapless(np.append(SPOKEN.starts[0], SPOKEN.ends)),
}


@pytest.mark.parametrize("side", FOLDED)
def test_long_pauses_come_back_on_their_own_side(side):
    pauses = unfolded(Speech(FOLDED[side], None), READER).edges.pauses
    is_long = SPOKEN.gaps > 0.5
    assert is_long.sum() > 3
    assert (pauses[is_long] > 0.15).all()
    assert not (pauses[SPOKEN.gaps < 0.05] > 0.25).any()


@pytest.mark.parametrize("side", FOLDED)
def test_the_words_keep_their_own_times(side):
    words = FOLDED[side].words
    assert [word[:3] for word in prososeg.segment(words=words).words] == [word[:3] for word in words]


@pytest.mark.parametrize("length", [0.3, 0.5, 1])
def test_made_up_times_show_no_pauses(length):
    speech = Speech(gapless(length * np.arange(len(SPOKEN.words) + 1.0)), None)
    assert unfolded(speech, READER) is speech


def test_timings_with_gaps_are_left_alone():
    speech = Speech(SPOKEN, None)
    assert unfolded(speech, READER) is speech


def test_one_gap_among_many_words_does_not_hide_the_other_pauses():
    once = FOLDED["into the word before"].words
    later = [
        word._replace(start=word.start + once[-1].end + 1, end=word.end + once[-1].end + 1) for word in once
    ]
    pauses = unfolded(Speech(Transcript((*once, *later)), None), READER).edges.pauses
    assert (pauses > 0.15).sum() >= 2 * (SPOKEN.gaps > 0.5).sum()


def test_a_few_real_gaps_do_not_hide_the_other_pauses():
    words, is_long = list(FOLDED["into the word before"].words), SPOKEN.gaps > 0.5
    for index in np.flatnonzero(is_long)[::3]:
        words[index] = SPOKEN.words[index]
    assert (unfolded(Speech(Transcript(tuple(words)), None), READER).edges.pauses[is_long] > 0.15).all()


def test_one_small_word_among_capitals_changes_nothing():
    words = [word._replace(text=word.text.upper()) for word in FOLDED["into the word before"].words]
    words[1] = words[1]._replace(text="<unk>")
    pauses = unfolded(Speech(Transcript(tuple(words)), None), READER).edges.pauses
    assert (pauses[SPOKEN.gaps > 0.5] > 0.15).all()


@pytest.mark.parametrize(
    ("text", "edges"),
    [("let me help you", [2, 2.21, 2.36, 2.68, 4.46]), ("surely you see that", [0.5, 2.48, 2.6, 2.88, 3.29])],
)
def test_the_silence_around_a_short_clip_parts_no_words(text, edges):
    words = list(map(Word, text.split(), edges, edges[1:], strict=False))
    assert [sentence.text for sentence in prososeg.segment(words=words).sentences] == [text]


@pytest.mark.parametrize(("text", "length"), [("FBI", 0.75), ("37%", 1.2), ("bbc.co.uk", 1.7)])
def test_a_word_that_is_spelled_out_holds_no_pause(text, length):
    *words, last = FOLDED["into the word before"].words
    added = Word(text, last.start, last.start + length)
    words += [added, Word("today", added.end, added.end + 0.4)]
    assert unfolded(Speech(Transcript(tuple(words)), None), READER).transcript.words[-2] == added


def test_pauses_are_found_under_a_voice_that_hides_them():
    samples = np.concatenate(list(read_blocks(EXAMPLE / "talk.opus")))
    speech = Speech(FOLDED["into the word before"], analyse((samples + samples[::-1] / 3, 16000)))
    is_long = SPOKEN.gaps > 0.5
    heard, found = speech.edges.pauses[is_long], unfolded(speech, READER).edges.pauses[is_long]
    assert heard.min() < 0.15 < found.min()
    assert unfolded(speech, READER, only_unheard=True) is speech
