import pytest

import prososeg
from prososeg.inputs import read_words
from prososeg.inputs.captions import running_text


def subtitles(*bodies):
    return "".join(
        f"{n + 1}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{body}\n\n" for n, body in enumerate(bodies)
    )


def words_in(text, tmp_path):
    (tmp_path / "talk.srt").write_text(text, encoding="utf-8")
    return read_words(tmp_path / "talk.srt", warn=False).texts


@pytest.mark.parametrize(
    "sentence", ["It was in 1984 that we met.", "1984 was when we met", "We first met in 1984."]
)
def test_a_word_that_the_highlight_skips_is_kept(sentence, tmp_path):
    words = sentence.split()
    bodies = [sentence.replace(word, f"<u>{word}</u>", 1) for word in words if "1984" not in word]
    assert words_in(subtitles(*bodies, "Plain cue."), tmp_path) == [*words, "Plain", "cue."]


@pytest.mark.parametrize(
    "bodies",
    [
        ["<u>one</u> two", "one <u>two</u> three", "two <u>three</u> four", "three <u>four</u>"],
        ["<u>one</u>", "one <u>two</u>", "one two <u>three</u>", "one two three <u>four</u>"],
    ],
)
def test_text_that_scrolls_or_grows_is_read_once(bodies, tmp_path):
    assert words_in(subtitles(*bodies), tmp_path) == ["one", "two", "three", "four"]


def test_timed_syllables_make_one_word(tmp_path):
    text = subtitles("A <00:00.100>won<00:00.200>der<00:00.300>ful <00:00.500>day.")
    assert words_in(text, tmp_path) == ["A", "wonderful", "day."]


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("Those <25 stay and those >30 go.", "Those <25 stay and those >30 go."),
        ('<font color="red">Hello</font><br><c.loud>there</c>', "Hello there"),
        ("<ruby>今日<rt>きょう</rt></ruby>は晴れ", "今日は晴れ"),
        ("[door opens] [dog barks]\nCome in.", "Come in."),
    ],
)
def test_only_markup_and_sounds_leave_a_cue(body, said):
    assert running_text(subtitles(body)) == said


@pytest.mark.parametrize("names", [["john smith", "Maria de la Cruz"] * 2, ["Ann Lee"] * 4])
def test_recurring_names_in_cues_are_speakers(names, tmp_path):
    lines = ["Hello there.", "How are you?", "Fine thanks.", "Let us start."]
    (tmp_path / "talk.srt").write_text(subtitles(*map("{}: {}".format, names, lines, strict=True)))
    words = [(word, n, n + 0.5) for n, word in enumerate(" ".join(lines).lower().split())]
    result = prososeg.segment(words=words, transcript=tmp_path / "talk.srt")
    assert [(s.speaker, s.text) for s in result.sentences] == list(zip(names, lines, strict=True))
