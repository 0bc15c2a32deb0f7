import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import untidy_words, words_of

from prososeg.errors import ProsoSegError
from prososeg.segmentation.sentences import LengthLimits, sentence_of, split


def texts(script, **limits):
    return [sentence.text for sentence in split(words_of(script), 0.5, LengthLimits(**limits))]


def test_sentences_end_at_the_threshold_and_at_the_last_word():
    assert texts("a b // c / d // e") == ["a b", "c d", "e"]


@pytest.mark.parametrize("limit", [{"max_words": 5}, {"max_seconds": 1.5}])
def test_a_long_sentence_is_cut_at_its_best_inner_boundary(limit):
    assert texts("a b / c d e f // g h", **limit) == ["a b", "c d e f", "g h"]


def test_a_limit_does_not_part_a_title_from_its_name():
    assert texts("we saw Dr. / Lee there", max_words=3) == ["we saw", "Dr. Lee there"]


def test_a_short_sentence_joins_across_its_weaker_boundary():
    words = words_of("a b // c // d e")
    words[2] = words[2]._replace(boundary_probability=0.6)
    assert [sentence.text for sentence in split(words, 0.5, LengthLimits(min_words=2))] == ["a b", "c d e"]


def test_the_maximum_wins_over_the_minimum():
    assert sorted(len(text.split()) for text in texts("a b c d e", min_words=3, max_words=3)) == [2, 3]


def test_a_sentence_takes_its_main_speaker_and_its_last_probability():
    sentence = sentence_of(words_of("@A 你 @B 好 吗 //"))
    assert (sentence.text, sentence.speaker, sentence.confidence, sentence.end) == ("你好吗", "B", 0.9, 0.9)


@pytest.mark.parametrize(
    "limits", [{"max_words": 0}, {"max_seconds": float("nan")}, {"min_words": 5, "max_words": 4}]
)
def test_impossible_limits_are_refused(limits):
    with pytest.raises(ProsoSegError, match=r"max-"):
        LengthLimits(**limits)


@given(untidy_words(), st.integers(1, 9), st.floats(0.1, 9))
def test_every_word_comes_out_within_the_maxima(words, max_words, max_seconds):
    sentences = split(words, 0.5, LengthLimits(1, max_words, max_seconds))
    assert [word for sentence in sentences for word in sentence.words] == words
    for sentence in sentences:
        assert len(sentence.words) <= max_words
        assert len(sentence.words) == 1 or sentence.end - sentence.start <= max_seconds + 1e-6


@given(untidy_words(), st.integers(1, 9))
def test_the_minimum_alone_is_always_met(words, min_words):
    sentences = split(words, 0.5, LengthLimits(min_words))
    assert min(len(sentence.words) for sentence in sentences) >= min(min_words, len(words))
