import math
import warnings
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prososeg.errors import InputError, ProsoSegWarning
from prososeg.transcript.pieces import RawWord, join_pieces
from prososeg.transcript.repair import MAX_WORDS, repair

pytestmark = pytest.mark.filterwarnings("error")


def one_a_second(*texts):
    return [RawWord(text, index, index + 0.5) for index, text in enumerate(texts)]


def repaired(*rows):
    return [word[:3] for word in repair([RawWord(*row) for row in rows], "words", warn=False)]


@pytest.mark.parametrize(
    ("items", "words"),
    [
        ([" un", "believ", "able", " news"], ["unbelievable", "news"]),
        (["whole", "words"], ["whole", "words"]),
        (["a", "b", "c", " stray", "d", "e"], ["a", "b", "c", "stray", "d", "e"]),
        (["我", "用", " Py", "thon", "写", ",你", "呢", "?"], ["我", "用", "Python", "写,", "你", "呢?"]),
        ([" 3", ".", "5", "%", " up"], ["3.5%", "up"]),
        (["是", "3", ".", "5", "万"], ["是", "3.5", "万"]),
        (["是", "3.", "5", "万"], ["是", "3.", "5", "万"]),
        (["in", "2020", ".", "5", "came"], ["in", "2020.", "5", "came"]),
        (["▁he", "llo", "▁", "there"], ["hello", "there"]),
        (["said", ",", '"', "go", ".", '"', "¿", "Qué", "?"], ["said,", '"go."', "¿Qué?"]),
        (["[_BEG_]", " [", "BLANK", "_AUDIO", "]", " sil", " <unk>", "<|endoftext|>"], ["sil", "<unk>"]),
        (["R", "&", "D", "[noise]"], ["R", "&", "D"]),
        (["ก", "็", "ดี"], ["ก็", "ดี"]),
    ],
)
def test_items_become_whole_words(items, words):
    assert [word.text for word in repair(one_a_second(*items), "words")] == words


def test_pieces_lend_their_time_and_punctuation_does_not():
    assert join_pieces(one_a_second(" ca", "t", ".")) == [RawWord("cat.", 0, 1.5)]
    assert [word.text for word in join_pieces(one_a_second("ca", "t"), pieces=True)] == ["cat"]


def test_an_untimed_word_leaves_the_pause_at_the_full_stop():
    assert repaired(("rose", 1, 2), ("14.",), ("Then", 6, 7))[1] == ("14.", 2, 2.7)
    assert repaired(("rose.", 1, 2), ("14",), ("more", 6, 7))[1] == ("14", 5.3, 6)
    assert repaired(("by", 1, 2), ("14",), ("more", 2.4, 3))[1] == ("14", 2, 2.4)


def test_start_times_alone_keep_long_pauses_and_invent_no_short_ones():
    assert repaired(("we", 0), ("go", 0.2), ("on", 3)) == [("we", 0, 0.2), ("go", 0.2, 0.54), ("on", 3, 3.34)]


def test_shuffled_words_are_sorted_but_a_clock_that_steps_back_keeps_the_text():
    assert [w[0] for w in repaired(("b", 1.3, 1.6), ("a", 1, 1.3), ("c", 2, 3))] == ["a", "b", "c"]
    assert [w[0] for w in repaired(("a", 10, 10.4), ("b", 9.9, 10.6), ("c", 11, 12))] == ["a", "b", "c"]
    assert [w[0] for w in repaired(("a", 4, 5), ("b", 5.97, 5.95), ("c", 5.95, 6.4))] == ["a", "b", "c"]
    assert [w[0] for w in repaired(("a", 9, 10), ("b", 0, 0), ("c", 11, 12))] == ["a", "b", "c"]


def test_two_speakers_may_overlap_and_say_the_same():
    words = repair([RawWord("yes", 1, 2, "A"), RawWord("yes", 1, 2, "B")], "words")
    assert [word[1:4] for word in words] == [(1, 2, "A"), (1, 2, "B")]


def test_one_warning_sums_up():
    listed = [RawWord("a", 0, 1.5), RawWord("b", 1, 2)]
    with pytest.warns(ProsoSegWarning) as caught:
        words = repair([*listed, *listed, RawWord("c")], "talk.json")
    assert [word.text for word in words] == ["a", "b", "c"]
    assert [str(w.message) for w in caught] == [
        "talk.json: repaired words: 1 with no time, 2 listed twice, 1 overlapping"
    ]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([RawWord("a"), RawWord("b")], "no word times"),
        ([RawWord("a", 0, 0), RawWord("b", 0, 0)], "no word times"),
        ([RawWord("a", 1, math.inf)], "48 hours"),
        ([RawWord("a", 0, 1)] * (MAX_WORDS + 1), "1,000,000 words"),
    ],
)
def test_refusals(words, cause):
    with pytest.raises(InputError, match=cause):
        repair(words, "words")


times = st.one_of(st.none(), st.just(math.nan), st.floats(-2, 8), st.integers(0, 4))


@given(st.lists(st.tuples(times, times, st.sampled_from([None, "A", "B"])), max_size=12))
def test_any_times_give_every_word_in_order_and_need_no_second_repair(rows):
    raw = [RawWord(f"w{index}", *row) for index, row in enumerate([*rows, (3, 4, None)])]
    words = repair(raw, "words", warn=False)
    assert sorted(word.text for word in words) == sorted(word.text for word in raw)
    assert all(0 <= word.start < word.end for word in words)
    assert all(a.start <= b.start for a, b in pairwise(words))
    with warnings.catch_warnings(action="error"):
        assert repair(words, "words") == words


@pytest.mark.parametrize(
    ("pieces", "words"),
    [
        ("運ば|れ|、「|安定|」", "運ば れ、 「安定」"),
        (" »|Komm| mit|!|«|,| rief| sie", "»Komm mit!«, rief sie"),
    ],
)
def test_a_quotation_mark_goes_with_what_it_quotes(pieces, words):
    raw = [RawWord(text, index, index + 1) for index, text in enumerate(pieces.split("|"))]
    assert [word.text for word in repair(raw, "words", pieces=True)] == words.split()


def test_a_full_width_decimal_is_one_word():
    items = [RawWord(text, index, index + 1) for index, text in enumerate("は３．５度")]
    assert [word.text for word in repair(items, "words")] == ["は", "３．５", "度"]


@pytest.mark.parametrize(
    ("items", "words"),
    [
        ("我 用 GPT 3 . 5 写", "我 用 GPT 3.5 写"),
        ("GPT 3 . 5 很 好", "GPT 3.5 很 好"),
        ("我 用 Python 3 . 1 2 写", "我 用 Python 3.12 写"),
        ("价格 是 3 . 1 4 元", "价格 是 3.14 元"),
        ("涨幅 是 30 % 左右", "涨幅 是 30% 左右"),
        ("2 0 2 4 年 到 了", "2024 年 到 了"),
        ("用 M P 3 听", "用 MP3 听"),
        ("在 1 0 : 3 0 走", "在 10:30 走"),
        ("用 plan B 吧", "用 plan B 吧"),
        ("a b c", "a b c"),
    ],
)
def test_what_is_spelled_out_amid_chinese_is_joined(items, words):
    raw = [RawWord(text, index, index + 1) for index, text in enumerate(items.split())]
    assert [word.text for word in repair(raw, "words")] == words.split()


@pytest.mark.parametrize("length", [0, 0.02, 0.08])
def test_spikes_count_as_start_times(length):
    starts = [0.1, 0.4, 0.6, 0.9, 2.5, 2.8, 3.0, 3.3]
    with pytest.warns(ProsoSegWarning, match="8 timed only by their onset"):
        words = repair([RawWord("word", start, start + length) for start in starts], "words")
    assert [word[:3] for word in words] == repaired(*(("word", start) for start in starts))


def test_quick_words_that_follow_each_other_are_no_spikes():
    rows = [("a", index / 10, index / 10 + 0.08) for index in range(10)]
    assert repaired(*rows) == rows
