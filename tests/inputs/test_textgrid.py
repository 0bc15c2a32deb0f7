import pytest
from scripted import grid

from prososeg.errors import InputError
from prososeg.inputs import read_reference, read_words
from prososeg.speakers import assign_speakers
from prososeg.transcript import Phone

pytestmark = pytest.mark.filterwarnings("error::prososeg.errors.ProsoSegWarning")
ROWS = [("Hi", 0.5, 0.9), ("there.", 1.0, 1.4)]


def test_a_lone_word_keeps_the_speaker_of_its_tier_or_channel(saved):
    ann, bo = [("it", 0, 0.4), ("hurts", 0.4, 0.8), ("badly", 1.9, 2.3)], [("okay", 0.9, 1.2)]
    rows = "".join(f"{w},{a},{b},{name}\n" for name, own in (("A", ann), ("B", bo)) for w, a, b in own)
    tiers = grid(**{"A - words": ann, "B - words": bo})
    for path in (saved(tiers), saved(f"word,start,end,channel\n{rows}", "call.csv")):
        assert [word.speaker for word in assign_speakers(read_words(path), None).words] == list("AABA")


def test_a_tier_a_speaker_and_choosing_tiers(saved):
    tiers = {
        "Ann - words": ROWS[1:],
        "Ann - phones": [("DH", 1, 1.1), ("sp", 1.4, 2)],
        "Bo - words": ROWS[:1],
    }
    transcript = read_words(saved(grid(**tiers)))
    assert [(word.text, word.speaker) for word in transcript.words] == [("Hi", "Bo"), ("there.", "Ann")]
    assert transcript.phones == (Phone("DH", 1, 1.1, "Ann"),)
    assert [tier.name for tier in transcript.tiers] == list(tiers)
    assert read_words(saved(grid(**tiers)), tiers=["Bo - words"]).texts == ["Hi"]
    unnamed = saved(grid(Ann=ROWS[1:], Bo=ROWS[:1]))
    assert [word.speaker for word in read_words(unnamed, tiers="Ann,Bo").words] == ["Bo", "Ann"]


def test_a_sentence_tier_is_a_reference_even_if_only_its_boundaries_were_moved(saved):
    words = [(text, index, index + 1) for index, text in enumerate("abcde")]
    assert read_reference(saved(grid(words=words, sentences=[("A b?", 0, 2), ("C d e.", 2, 5)]))) == [
        "A b?",
        "C d e.",
    ]
    moved = [("a b", 0, 3), ("c d e", 3, 4), ("", 4, 5)]
    assert read_reference(saved(grid(words=words, sentences=moved))) == ["a b c", "d", "e"]
    with pytest.raises(InputError, match='no tier named "sentences"'):
        read_reference(saved(grid(words=words)))


def test_a_tier_that_takes_turns_with_the_words_is_a_speaker(saved):
    tiers = {"words": ROWS[:1], "word class": [("noun", *ROWS[0][1:])], "Bo - words": ROWS[1:]}
    assert [(w.text, w.speaker) for w in read_words(saved(grid(**tiers))).words] == [
        ("Hi", "1"),
        ("there.", "Bo"),
    ]


def test_corrected_boundaries_are_laid_over_word_tiers_of_any_name(saved):
    path = saved(grid(doctor=ROWS, notes=[("loud", 0, 1)], sentences=[("Hi there.", 0, 0.95), ("", 0.95, 9)]))
    assert read_reference(path, ["Hi", "there."]) == ["Hi", "there."]


@pytest.mark.parametrize(
    ("tiers", "texts"),
    [
        ({"words": ROWS, "non-word sounds": [("breath", 2, 3)]}, ["Hi", "there."]),
        ({"words": ROWS[:1], "words-auto": [("Hi", 0.4, 0.8), ROWS[1], ("you", 2, 3)]}, ["Hi"]),
        (
            {"words": ROWS[:1], "Bo - words": ROWS[1:], "Bo - word class": [("N", *ROWS[1][1:])]},
            ["Hi", "there."],
        ),
        ({"words": ROWS, "Bo - words": [("mm", 1.1, 1.3)]}, ["Hi", "there.", "mm"]),
        ({"Ann_words": ROWS[:1], "Shannon_words": ROWS[1:]}, ["Hi", "there."]),
        ({"word": ROWS[:1], "word child": ROWS[1:]}, ["Hi", "there."]),
        ({"words": ROWS, "French - words": [("Salut", 0.4, 0.8), ("toi", 1.1, 1.5)]}, ["Hi", "there."]),
    ],
)
def test_tiers_about_the_words_are_no_speakers(saved, tiers, texts):
    assert read_words(saved(grid(**tiers))).texts == texts


def test_a_reference_keeps_a_speaker_whose_words_were_misheard(saved):
    said = {
        "Ann": ROWS,
        "lemma": [("hi", *ROWS[0][1:]), ("there", *ROWS[1][1:])],
        "Bo": [("so", 2, 3), ("long", 3, 4)],
    }
    path = saved(grid(**said, sentences=[("Hi there.", 0, 1.5), ("so long", 1.5, 4)]))
    for heard in (["hi", "there", "So", "long!"], ["Hi", "there.", "oblong"]):
        assert read_reference(path, heard) == ["Hi there.", "so long"]


def test_notes_and_turns_are_not_taken_for_a_references_words(saved):
    tiers = {
        "focus": [("HI", *ROWS[0][1:])],
        "text": ROWS,
        "speaker": [("hi", 2, 3)],
        "notes": [("Hi", 4, 8)],
    }
    path = saved(grid(**tiers, sentences=[("Hi there.", 0, 0.95), ("", 0.95, 9)]))
    assert read_reference(path, ["Hi", "there."]) == ["Hi", "there."]
