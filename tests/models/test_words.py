import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prososeg.models import load_model
from prososeg.models.marks import PauseCue, end_odds
from prososeg.models.reader import WINDOW, token_stream
from prososeg.models.vocabulary import PAUSE, UNKNOWN, Vocabulary, pieces

ENGLISH_TEXT = "we walked down to the river and it wasn't far from the house where she used to live"
GERMAN_TEXT = "wir sind in die Stadt gefahren und es war so kalt dass man nicht lange bleiben konnte"
ENGLISH, GERMAN = ENGLISH_TEXT.split(), GERMAN_TEXT.split()


def marks_of(words, fresh=None):
    return load_model().words.marks(words, np.full(len(words), PauseCue.UNKNOWN), fresh)


@pytest.mark.parametrize(
    ("first", "second"),
    [("我们 的 时间", "我 們 的時 間"), ("ذَهَبَ الوَلَدُ", "ذهب الولد"), ("“Don’t go!”", "don't go")],
)
def test_spellings_of_the_same_speech_read_alike(first, second):
    model = load_model().words
    marks = [
        model.marks(text.split(), np.full(len(text.split()), PauseCue.INSIDE_WORD))[-1]
        for text in (first, second)
    ]
    np.testing.assert_array_equal(*marks)


def test_latin_words_inside_chinese_stay_whole():
    assert pieces("用iPhone拍,") == ["用", "▁iphone", "拍"]


@pytest.mark.parametrize("count", [1, WINDOW - 1, WINDOW, WINDOW + 1, 225, 400])
def test_the_windows_leave_no_word_out(count):
    marks = marks_of(["yes"] * count)
    np.testing.assert_allclose(np.exp(marks).sum(axis=1), np.ones(count), atol=1e-4)


@pytest.mark.parametrize("count", [WINDOW + 20, 240, 400])
def test_readings_at_a_windows_edge_give_way_to_those_with_context(count, monkeypatch):
    def ends_at_the_edges(_, inputs):
        places = inputs["positions"][0]
        at_edge = np.minimum(places, places[::-1]) < 6
        return [np.log(np.where(at_edge[:, None], [1, 1, 1, 96, 1], [96, 1, 1, 1, 1])[None] / 100)]

    monkeypatch.setattr("onnxruntime.InferenceSession.run", staticmethod(ends_at_the_edges))
    ends = end_odds(marks_of(["yes"] * count)) > -1  # an even blend would give about 0
    assert np.flatnonzero(ends).tolist() == [*range(6), *range(count - 6, count)]


def test_a_pause_is_read_as_a_token_that_answers_for_its_word():
    vocabulary = Vocabulary([("", 0.0)] * 3 + [("▁go", -1.0), ("ing", -1.0)], {})
    cues = np.array([PauseCue.NO_PAUSE, PauseCue.NO_PAUSE + 1, PauseCue.UNKNOWN, PauseCue.TURN_CHANGE])
    tokens, token_cues, last_tokens = token_stream(vocabulary, ["go", "going", "zzz", "go"], cues)
    assert tokens.tolist() == [3, 3, 4, PAUSE, UNKNOWN, 3, PAUSE]
    assert last_tokens.tolist() == [0, 3, 4, 6]
    assert token_cues[last_tokens].tolist() == cues.tolist()
    assert vocabulary.encode(["go"]) == [[3]]


@pytest.mark.parametrize(
    ("text", "is_english"),
    [
        (ENGLISH_TEXT, True),
        ("Yes.", True),
        ("call 555 0100 22 or 555 0199 23", True),
        (GERMAN_TEXT, False),
        ("el plan de la familia no era ir a Madrid", False),
        ("on a vu la fin de son film à Paris", False),
        ("het is in de winter te koud om met de kinderen naar zee te gaan", False),
        ("umuwi na ang bata sa bahay at may dala siyang isda", False),
        ("我们 用 the cloud 保存 照片", False),
        ("ذهب الولد إلى المدرسة", False),
    ],
)
def test_only_english_goes_to_the_english_reader(text, is_english):
    assert set(load_model().words.is_english(text.split())) == {is_english}


def test_the_reader_changes_with_the_language():
    words = ENGLISH * 4 + GERMAN * 4
    change = len(ENGLISH) * 4
    english = load_model().words.is_english(words)
    assert english[: change - 10].all() and not english[change + 10 :].any()
    np.testing.assert_allclose(np.exp(marks_of(words)[:40]), np.exp(marks_of(ENGLISH * 4)[:40]), atol=0.2)


@given(st.lists(st.sampled_from([ENGLISH, GERMAN, ["42"], ["…"], ["雨"] * 30]), min_size=1, max_size=12))
def test_every_word_of_any_mixture_is_read(stretches):
    words = [word for stretch in stretches for word in stretch]
    np.testing.assert_allclose(np.exp(marks_of(words)).sum(axis=1), 1, atol=1e-4)
    assert np.isfinite(marks_of(words, fresh=1)[-1]).all()
    assert np.isfinite(load_model().words.familiarity(words)).all()


def test_a_script_that_the_vocabulary_lacks_is_unfamiliar():
    ethiopic, rare_chinese = load_model().words.familiarity(["ሰላም", "瘸"])
    assert ethiopic == 0 < rare_chinese


def end_odds_of(text, pause, is_turn):
    """At each "|" of the text, where there is that pause and perhaps a change of speaker."""
    words = text.replace(" |", "|").split()
    ends = np.array([word.endswith("|") for word in words])
    marks = load_model().words.heard_marks([word.rstrip("|") for word in words], pause * ends, is_turn * ends)
    return end_odds(marks)[ends]


def test_a_change_of_speaker_does_not_hide_a_pause_in_prose():
    news = (
        "the sailor was brought aboard the ship on march 3 | the adventurer began his trip alone in october"
    )
    assert end_odds_of(news, 1.5, is_turn=True) >= end_odds_of(news, 1.5, is_turn=False) > 0


def test_a_change_of_speaker_with_no_pause_speaks_for_an_end():
    talk = "okay and where does it hurt | in my back | and when did it start | yesterday i think"
    assert (end_odds_of(talk, 0.0, is_turn=True) > end_odds_of(talk, 0.0, is_turn=False)).all()
