import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prososeg.audio import analyse
from prososeg.errors import ProsoSegError, ProsoSegWarning
from prososeg.inputs import read_turns
from prososeg.speakers import assign_speakers, to_rttm, turns_of
from prososeg.transcript import Interval, Transcript, Word


def drawn(timeline):
    """A word a letter, each 0.5 s and spoken by that letter; "?" has no speaker, and a space is a pause."""
    return Transcript(
        tuple(
            Word("word", place / 2, place / 2 + 0.5, None if letter == "?" else letter)
            for place, letter in enumerate(timeline)
            if letter != " "
        )
    )


def speakers(transcript, **options):
    return "".join(word.speaker or "?" for word in assign_speakers(transcript, None, **options).words)


@pytest.mark.parametrize(
    ("timeline", "expected"),
    [
        ("AABAA", "AAAAA"),
        ("AAB AA", "AAAAA"),
        ("AA B AA", "AABAA"),
        ("AABBAA", "AABBAA"),
        ("AABCC", "AABCC"),
        ("??AA?A?", "AAAAAAA"),
        ("AA? ??BB", "AAABBBB"),
        ("???", "???"),
        ("A", "A"),
        ("", ""),
    ],
)
def test_labels_on_the_words(timeline, expected):
    assert speakers(drawn(timeline)) == expected


def test_a_one_word_sentence_is_a_turn_even_without_pauses():
    words = Word("Pain?", 0, 1, "A"), Word("No.", 1, 2, "B"), Word("Good.", 2, 3, "A")
    assert speakers(Transcript(words)) == "ABA"


def test_a_word_spoken_over_another_is_a_turn():
    words = Word("so", 0, 1, "A"), Word("yeah", 0.5, 1, "B"), Word("then", 1, 2, "A")
    assert speakers(Transcript(words)) == "ABA"


def test_an_overlap_of_rounding_size_does_not_make_flicker_a_turn():
    words = Word("so", 0, 1, "A"), Word("and", 0.96, 1.5, "B"), Word("then", 1.5, 2, "A")
    assert speakers(Transcript(words)) == "AAA"


@pytest.mark.parametrize(
    ("text", "given", "expected"),
    [
        ("It rained. As soon as", "AAABB", "AABBB"),
        ("It rained all day. Really?", "AABBB", "AAAAB"),
        ("It rained. So Ann, wait", "AAABB", "AAABB"),
        ("It rained. So, we left", "AAABB", "AAABB"),
        ("It rained all day.", "AABB", "AABB"),
        ("Ya llueve. Yo ¿Qué dices?", "AAABB", "AAABB"),
        ("下雨 了。 我们 回家 吧", "AAABB", "AABBB"),
    ],
)
def test_a_change_in_mid_flow_moves_to_a_written_end_nearby(text, given, expected):
    words = [word._replace(text=own) for word, own in zip(drawn(given).words, text.split(), strict=True)]
    assert speakers(Transcript(tuple(word._replace(confidence=0.9) for word in words))) == expected
    assert speakers(Transcript(tuple(words))) == given


@pytest.mark.parametrize(("words", "expected"), [("?? ?? ??", "AABBAA"), ("????????", "AAAAAAAA")])
@pytest.mark.parametrize("span", [(1.4, 2.6), (1.52, 2.48)])
def test_a_turn_inside_another_gets_the_words_that_pauses_set_off(words, expected, span):
    assert speakers(drawn(words), turns=[Interval("A", 0, 4), Interval("B", *span)]) == expected


@pytest.mark.parametrize(("text", "expected"), [("there, No. Yes", "ABA"), ("to Paris. Then", "AAA")])
def test_a_typed_word_may_interrupt(text, expected):
    words = tuple(Word(word, n, n + 1, "ABA"[n]) for n, word in enumerate(text.split()))
    assert speakers(Transcript(words)) == expected


def test_a_turn_that_only_overlaps_the_end_of_another_leaves_it_its_words():
    assert speakers(drawn("?? ?? ?"), turns=[Interval("A", 0, 2.5), Interval("B", 1.4, 2.9)]) == "AAAAB"


def test_a_speaker_called_unknown_is_not_the_one_named_as_the_channel(tmp_path):
    lines = (f"SPEAKER call 1 {n} 1 <NA> <NA> {name} <NA> <NA>\n" for n, name in enumerate(["1", "unknown"]))
    (tmp_path / "call.rttm").write_text("".join(lines))
    assert [turn.label for turn in read_turns(tmp_path / "call.rttm")] == ["1", "unknown"]


def test_a_number_of_speakers_given_as_text_is_refused():
    with pytest.raises(ProsoSegError, match="not '2'"):
        speakers(drawn("AB"), num_speakers="2")


def test_one_name_on_two_channels_is_two_speakers(tmp_path):
    lines = (f"SPEAKER call {n} {n - 1} 1 <NA> <NA> S0 <NA> <NA>\n" for n in (1, 2))
    (tmp_path / "call.rttm").write_text("".join(lines))
    assert [turn.label for turn in read_turns(tmp_path / "call.rttm")] == ["1-S0", "2-S0"]
    assert read_turns(tmp_path / "call.rttm", channel=2) == (Interval("2-S0", 1, 2),)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Any pain? No, not much.", "AABBB"),
        ("Any pain? But— Not much.", "AAABB"),
        ("Any pain? OK. Not much.", "AAABB"),
    ],
)
def test_a_given_turn_gets_the_recognised_word_that_opens_its_sentence(text, expected):
    words = tuple(Word(word, n, n + 1, confidence=0.9) for n, word in enumerate(text.split()))
    assert speakers(Transcript(words), turns=[Interval("A", 0, 3), Interval("B", 3, 5)]) == expected


def test_turns_overrule_labels_and_keep_one_word_turns():
    turns = [Interval("X", 1.5, 2.5), Interval("Y", 0.9, 1.6), Interval("X", 0, 0.9)]
    assert speakers(drawn("AAAAA"), turns=turns) == "XXYXX"


@pytest.mark.filterwarnings("ignore::prososeg.errors.ProsoSegWarning")
@given(st.lists(st.tuples(st.integers(0, 60), st.integers(0, 20)), min_size=1, max_size=8))
def test_each_word_goes_to_the_turn_that_overlaps_it_most_or_is_nearest(spans):
    turns = {
        str(i): Interval(str(i), start / 4, (start + length) / 4) for i, (start, length) in enumerate(spans)
    }
    for word in assign_speakers(drawn("?? ????  ???? ?     ??????"), None, turns=list(turns.values())).words:
        overlaps = {
            name: min(word.end, turn.end) - max(word.start, turn.start) for name, turn in turns.items()
        }
        assert overlaps[word.speaker] == max(overlaps.values())


def test_turns_of_another_recording_are_pointed_out():
    with pytest.warns(ProsoSegWarning, match="3 of 3 words lie outside"):
        speakers(drawn("???"), turns=[Interval("X", 50, 60)])


def test_turns_that_outlast_the_audio_are_pointed_out():
    contours = analyse((np.zeros(16000), 16000))
    with pytest.warns(ProsoSegWarning, match="turns go on to 60.0 s"):
        assign_speakers(drawn("?"), contours, turns=[Interval("X", 0, 60)])


def test_a_number_of_speakers_that_is_not_met_is_pointed_out():
    with pytest.warns(ProsoSegWarning, match="2 speaker.*not the 3"):
        speakers(drawn("AABB"), num_speakers=3)
    with pytest.warns(ProsoSegWarning, match="without the audio"):
        speakers(drawn("????"), num_speakers=2)
    with pytest.raises(ProsoSegError, match="at least 1"):
        speakers(drawn("AABB"), num_speakers=0)


def test_turns_are_runs_of_words():
    assert turns_of(drawn("A A BB").words) == [Interval("A", 0, 1.5), Interval("B", 2, 3)]


def test_rttm_fields_hold_no_spaces():
    text = to_rttm([Word("hi", 0.25, 1, "Speaker 1")], "my talk")
    assert text == "SPEAKER my_talk 1 0.250 0.750 <NA> <NA> Speaker_1 <NA> <NA>\n"


def test_the_words_own_labels_decide_between_turns_that_both_cover_them():
    words = (Word("a", 0, 1, "1"), Word("b", 1, 2, "1"), Word("ok", 1.5, 1.9, "2"), Word("c", 2, 3, "1"))
    for start, end in [(1.5, 1.9), (1.2, 2.1)]:
        assert speakers(Transcript(words), turns=[Interval("A", 0, 3), Interval("B", start, end)]) == "AABA"
