import re
import runpy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prososeg.transcript import Word
from prososeg.transcript.align import carry_boundaries, reference_boundaries, shared_share, tokens_of
from prososeg.transcript.pieces import RawWord
from prososeg.transcript.spelling import spelled_as
from prososeg.transcript.timing import time_words


def labelled(words, sentences):
    texts = words.split()
    return " ".join(
        t + "|" * end for t, end in zip(texts, reference_boundaries(texts, sentences).tolist(), strict=True)
    )


def test_tokens_ignore_case_accents_marks_and_traditional_characters():
    assert tokens_of("Café's well-known, 我們!") == ("cafes", "well", "known", "我", "们")


def test_labels_survive_a_recognisers_errors():
    reference = ["The ferry leaves at six.", "Bring a coat."]
    assert labelled("the fairy leaves at sex bring coat", reference) == "the fairy leaves at sex| bring coat|"
    assert labelled("the ferry leaves at bring a coat", reference) == "the ferry leaves at| bring a coat|"
    assert labelled("the ferry leaves at six um bring a coat", reference).count("six| um bring") == 1
    assert labelled("the ferry leaves at six sharp. Bring a coat", reference).count("six sharp.| Bring") == 1
    assert labelled("我們 走 了 好 嗎", ["我们走了。", "好吗？"]) == "我們 走 了| 好 嗎|"
    assert labelled("", reference) == ""


def test_boundaries_are_counted_in_reference_tokens():
    assert carry_boundaries(["a b.", "c d.", "e"], ["a x", "c", "d e"]) == ({2, 4}, {2, 3})
    assert shared_share(["a b c d"], ["a", "x", "c", "d", "e"]) == 0.75


@pytest.fixture(scope="module")
def scorer(shared):
    return runpy.run_path(str(shared / "tools/score.py"))["count"]


sentences = st.lists(st.lists(st.sampled_from(["a", "B,", "c-d", "們", "们", "…"]), max_size=5).map(" ".join))


@given(reference=sentences, hypothesis=sentences)
def test_counts_agree_with_the_independent_scorer(scorer, reference, hypothesis):
    truth, found = carry_boundaries(reference, hypothesis)
    counts = {"hit": len(truth & found), "false": len(found - truth), "miss": len(truth - found)}
    assert counts == dict(scorer(reference, hypothesis))


def test_misheard_words_share_the_time_and_keep_the_pause():
    heard = [
        Word("in", 0, 1),
        Word("nineteen", 1, 2),
        Word("ninety", 2, 3),
        Word("eyes", 5, 6),
        Word("cream", 6, 7),
    ]
    timed = time_words(["In", "1990.", "Icecream"], heard)
    assert [word[:3] for word in timed] == [("In", 0, 1), ("1990.", 1, 3), ("Icecream", 5, 7)]


def test_a_spoken_preamble_does_not_capture_the_first_word():
    spoken = [
        "the",
        "following",
        "is",
        "a",
        "recording",
        "made",
        "for",
        "all",
        "of",
        "you",
        "today",
        "a",
        "ferry",
        "leaves",
        "at",
        "six",
    ]
    timed = time_words(
        ["The", "ferry", "leaves", "at", "six."], [Word(w, i, i + 1) for i, w in enumerate(spoken)]
    )
    assert timed[0].start in (None, 11)
    assert timed[1].start == 12


def test_marks_are_borrowed_from_the_text():
    def marked(words, text):
        return " ".join(word.text for word in spelled_as([RawWord(w) for w in words.split()], text))

    assert marked("it is twenty one go now", "It is 21. Go, now!") == "it is twenty one. go, now!"
    assert marked("it is", "It is late, they say.") == "it is"
    assert marked("call nine one one", "Call 911.") == "call nine one one."
    assert marked("red blue", "Red, green, blue.") == "red, blue."
    assert marked("it is $ 2 or 5 %", "It is $2, or 5%.") == "it is $ 2, or 5 %."
    assert marked("the U.S. is big", "The U.S., is big?") == "the U.S., is big?"
    assert marked("ask mister smith", "Ask Mr. Smith.") == "ask mister smith."
    assert marked("it is three dollars", "It is $3.") == "it is three dollars."
    assert marked("Qué dijo no a 5% o 5", '¿Qué dijo? "no", a 5% o -5.') == '¿Qué dijo? "no", a 5% o -5.'


def test_words_that_a_dash_parts_are_not_rejoined():
    words = spelled_as([RawWord("was"), RawWord("No")], "was—No.", rejoin=True)
    assert [word.text for word in words] == ["was", "No."]


@given(
    st.lists(st.sampled_from(["$3,000,", "2.5%", "real-time.", "up", '"so,"', "-5", "U.S.", "(a)", "qu'il"]))
)
def test_words_stripped_of_every_sign_get_their_spelling_back(written):
    text = " ".join(written)
    bare = [RawWord(part, place, place + 1) for place, part in enumerate(re.findall(r"\w+", text))]
    words = spelled_as(bare, text, rejoin=True)
    assert [word.text for word in words] == written
    assert sum(word.end - word.start for word in words) == len(bare)
