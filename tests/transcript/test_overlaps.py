from collections import Counter
from itertools import accumulate, chain, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import untidy_words

import prososeg
from prososeg.inputs import read_words
from prososeg.transcript import Word
from prososeg.transcript.overlaps import queued, untangled


def said(speaker, start, text):
    return [
        Word(word, start + n * 0.3, start + (n + 1) * 0.3, speaker) for n, word in enumerate(text.split())
    ]


CALL = [
    *said("A", 0, "What brings you in here today?"),
    *said("B", 1.1, "I think I am having a heart attack."),
    *said("A", 2.4, "Oh no."),
    *said("A", 5, "Sit down."),
]
SENTENCES = ["What brings you in here today?", "I think I am having a heart attack.", "Oh no.", "Sit down."]
pytestmark = pytest.mark.filterwarnings("ignore:.*repaired words")


def test_words_come_in_spoken_order_unless_asked():
    starts = [word.start for word in prososeg.segment(words=CALL).words]
    assert starts == sorted(starts)


def test_untangled_sentences_are_whole_and_keep_their_times():
    result = prososeg.segment(words=CALL, untangle=True)
    assert [sentence.text for sentence in result.sentences] == SENTENCES
    assert [sentence.speaker for sentence in result.sentences] == list("ABAA")
    assert [word.start for word in result.words] == pytest.approx([word.start for word in CALL])


def test_subtitles_and_textgrids_take_untangled_sentences_in_turn(tmp_path):
    result = prososeg.segment(words=CALL, untangle=True)
    cues = [block.split("\n")[1:] for block in prososeg.render(result, "srt").strip().split("\n\n")]
    assert " ".join(chain(*(lines for _, *lines in cues))) == " ".join(SENTENCES)
    assert [times for times, *_ in cues[:2]] == [
        "00:00:00,000 --> 00:00:01,800",
        "00:00:01,800 --> 00:00:03,500",
    ]
    (tmp_path / "call.TextGrid").write_text(prososeg.render(result, "textgrid"))
    assert read_words(tmp_path / "call.TextGrid").texts == [word.text for word in result.words]


@given(st.lists(st.tuples(st.sampled_from("AB"), st.sampled_from([0.1, 0.2, 0.6])), min_size=1))
def test_quick_turns_that_do_not_overlap_stay_in_order(turns):
    edges = pairwise(accumulate((length for _, length in turns), initial=0))
    words = [Word("so", *span, speaker) for span, (speaker, _) in zip(edges, turns, strict=True)]
    assert untangled(words) == (words, [])


@given(untidy_words())
def test_no_word_is_lost_and_the_queue_is_in_order(words):
    floor, asides = untangled(words)
    parted = [*floor, *chain(*asides)]
    assert Counter(parted) == Counter(words)
    assert all(a.start <= b.start for a, b in pairwise(queued(parted)))
    assert queued(words) == words


def test_rounding_does_not_end_a_queued_word_before_it_starts():
    late = queued([Word("a", 0.004, 0.004 + 0.2), Word("b", 0, 0)])[1]
    assert late.start <= late.end


def test_an_aside_follows_all_the_pieces_that_a_limit_cuts():
    result = prososeg.segment(words=CALL, untangle=True, max_words=3)
    assert " ".join(sentence.text for sentence in result.sentences) == " ".join(SENTENCES)
