from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import segmentation_of, untidy_words

from prososeg.outputs import SubtitleLimits
from prososeg.outputs.cues import make_cues
from prososeg.segmentation.sentences import split
from prososeg.transcript import Segmentation


def cues_of(script, seconds_a_word=0.3, **limits):
    return make_cues(segmentation_of(script, seconds_a_word), SubtitleLimits(**limits))


def texts(script, **options):
    return [" ".join(cue.lines) for cue in cues_of(script, **options)]


def test_a_sentence_that_fits_is_one_cue():
    assert texts("we walked home, / and we slept // then the morning came") == [
        "we walked home, and we slept",
        "then the morning came",
    ]


def test_a_full_stop_of_the_words_ends_a_cue_too():
    assert texts("It hurts in my chest. And Dr. Lee is away.") == [
        "It hurts in my chest.",
        "And Dr. Lee is away.",
    ]


@pytest.mark.parametrize("text", ["Wir treffen uns am 3. Oktober in Köln.", "Tôi sống ở TP. Hồ Chí Minh."])
def test_a_dot_that_was_heard_to_end_nothing_ends_no_cue(text):
    assert texts(text) == [text]


def test_a_number_stays_on_one_line():
    text = "la ville compte aujourd'hui plus de 2 500 000 habitants dans son agglomération"
    assert any("2 500 000" in line for cue in cues_of(text) for line in cue.lines)


def test_a_cue_is_cut_rather_than_break_a_japanese_word_between_its_lines():
    pieces = "今 朝、 ウィ ロウ ビー は イン スタ グラ ム で 事 業 から 撤 退 する と 報 告 した。"
    assert any("インスタグラム" in line for cue in cues_of(pieces, 0.2) for line in cue.lines)


def test_a_long_sentence_is_cut_at_its_likeliest_boundary():
    first, second = (
        "when the rain had finally stopped",
        "we went down to the river to see what was left of it",
    )
    assert texts(f"{first} / {second}") == [first, second]


def test_a_cut_leaves_no_orphan():
    cues = cues_of(
        "the committee met on the first day of every month to talk about the river and its banks / too"
    )
    assert len(cues) == 2
    assert min(len(cue.words) for cue in cues) > 1


def test_a_one_word_sentence_joins_its_nearer_neighbour():
    before, after = "I saw it yesterday.", "It was still there."
    assert texts(f"{before} // +1 Yes. // {after}") == [before, f"Yes. {after}"]
    assert texts(f"{before} // Yes. // +1 {after}") == [f"{before} Yes.", after]


def test_a_cue_spans_neither_speakers_nor_a_long_silence():
    assert texts("@A so @B no +2 well yes") == ["so", "no", "well yes"]


def test_lines_are_balanced():
    [cue] = cues_of("one two three four five six seven eight nine ten")
    assert cue.lines == ("one two three four five", "six seven eight nine ten")


def test_a_line_breaks_at_a_comma_near_the_middle():
    [cue] = cues_of("if you ever come back, we can go to the old mill again")
    assert cue.lines[0] == "if you ever come back,"


def test_chinese_lines_hold_sixteen_characters():
    [cue] = cues_of(" ".join("春天来了小草从地里钻出来园子里田野里一大片一大片"), 0.2)
    assert [len(line) for line in cue.lines] == [12, 12]
    assert len(cues_of("字 " * 33, 0.1)) == 2


def test_a_japanese_line_keeps_a_katakana_word_whole():
    [cue] = cues_of(" ".join("昨日は新しいスマートフォンを駅で買いました"), 0.1)
    assert len(cue.lines) == 2
    assert any("スマートフォン" in line for line in cue.lines)


@pytest.mark.parametrize(
    ("pieces", "length", "word"),
    [
        ("我们明天下午一起去图书馆看书", 8, "一起"),
        ("這個週末天氣預報說會下大雨", 8, "天氣預報"),
        ("明日は友達と映画館に行きます", 9, "映画館に"),
        ([*"私たちは来年の", "10", *"月に東京へ行く"], 10, "10月"),
        (["ฉัน", "ชอบ", "ไป", "โรง", "พยา", "บาล", "ตอน", "เช้า"], 18, "โรงพยาบาล"),
    ],
)
def test_a_line_of_unspaced_pieces_breaks_between_words(pieces, length, word):
    [cue] = cues_of(" ".join(pieces), 0.1, max_line_length=length)
    assert len(cue.lines) == 2
    assert any(word in line for line in cue.lines)


def test_a_short_cue_is_held_where_there_is_room():
    held, rushed, _ = cues_of("@A Hi. // +3 Yes. // @B No.")
    assert (held.end, rushed.end - rushed.start) == (1.0, 3.6 - 3.3)


def test_a_cue_is_not_held_past_the_audio():
    assert make_cues(segmentation_of("Hi.", duration=0.5), SubtitleLimits())[0].end == 0.5


@given(untidy_words(), st.integers(5, 42), st.integers(1, 3), st.floats(1, 7))
def test_cues_hold_every_word_within_the_limits(words, length, lines, seconds):
    cues = make_cues(Segmentation(split(words, 0.5)), SubtitleLimits(length, lines, seconds))
    assert [word for cue in cues for word in cue.words] == words
    assert all(cue.end <= following.start for cue, following in pairwise(cues))
    for cue in cues:
        assert "".join(cue.lines).replace(" ", "") == "".join(word.text for word in cue.words)
        assert len(cue.lines) <= lines
        assert all(len(line) <= length or line in {word.text for word in cue.words} for line in cue.lines)
        assert 0 < cue.end - cue.start <= seconds + 1e-6
        assert len({word.speaker for word in cue.words}) == 1
