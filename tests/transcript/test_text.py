import pytest
from hypothesis import given
from hypothesis import strategies as st

from prososeg.transcript.text import ends_sentence, join_words, split_sentences, split_words


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (["Hello,", "world."], "Hello, world."),
        (["我", "用", "machine", "learning", "工作。"], "我用machine learning工作。"),
        (["好,", "Python", "“很", "好”"], "好,Python“很好”"),
        (["今日", "は", "晴れ。"], "今日は晴れ。"),
        (["오늘", "날씨"], "오늘 날씨"),
        (["مرحبا", "بكم؟"], "مرحبا بكم؟"),
        ([], ""),
    ],
)
def test_words_join_as_their_script_demands(words, text):
    assert join_words(words) == text


@pytest.mark.parametrize(
    ("word", "following", "expected"),
    [
        ("home.", "Then", True),
        ("home.", "then", True),
        ("home,", "Then", False),
        ("σήμερα;", "Είμαι", True),
        ("déjà;", "Puis", False),
        ("Dr.", "Lee", False),
        ("Dhr.", "Jansen", False),
        ("itd.", "oraz", False),
        ("3.5", "Then", False),
        ("A/B.", "Then", True),
        ("J.", "Smith", False),
        ("I.", "Then", True),
        ("U.S.", "army", False),
        ("etc.", "Then", True),
        ("No.", "5", False),
        ("no.", "it", True),
        ('"Why?"', "he", False),
        ('"Why?"', "He", True),
        ("か？」", "と", False),
        ("か？」", "とても", True),
        ("well...", "maybe", False),
        ("呢？——", "是", True),
        ("كيف؟", None, True),
    ],
)
def test_a_words_own_punctuation(word, following, expected):
    assert ends_sentence(word, following) is expected


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        (
            "Dr. Lee paid 3.5 million. Was it wise? Yes!",
            ["Dr. Lee paid 3.5 million.", "Was it wise?", "Yes!"],
        ),
        ("the ferry leaves at six\nbring a warm coat along\nthanks", None),
        ("we met Mr. Lee today\nhe wore a warm coat\nthen we left at six", None),
        (
            "The ferry leaves at\nsix in the morning\nfrom the pier.",
            ["The ferry leaves at six in the morning from the pier."],
        ),
        (
            "We go by\nsea. You go\nby air and\nthey go by\nland",
            ["We go by sea.", "You go by air and they go by land"],
        ),
        ("Alas! it was late.\nWe left.", None),
        (
            "The ferry leaves at\nsix. Bring a coat and\na hat.\n\nThe End",
            ["The ferry leaves at six.", "Bring a coat and a hat.", "The End"],
        ),
        ("One. Two.\r\nThree. Four.", ["One.", "Two.", "Three.", "Four."]),
        ("他说：“走吧。”我们就走了！好吗", ["他说：“走吧。”", "我们就走了！", "好吗"]),
        ("« Quoi ? » Il part.", ["« Quoi ? »", "Il part."]),
    ],
)
def test_prose_and_lines_are_told_apart(text, sentences):
    assert split_sentences(text) == (sentences or text.splitlines())


@given(st.text("aB.?\"' \n好。“”-ก็", max_size=40))
def test_splitting_loses_no_character(text):
    for parts in (split_sentences(text), split_words(text)):
        assert "".join("".join(parts).split()) == "".join(text.split())


@pytest.mark.parametrize("text", ["- Mr.", "« Dr.", "him—Dr.", "so...Dr.", "Mr./Mrs.", "_Dr.", "找Dr.", "دُ."])
def test_a_title_with_something_attached_ends_no_sentence(text):
    assert not ends_sentence(text, "Smith")


@pytest.mark.parametrize(
    "sentences",
    [
        ["– Przyjdziesz jutro? – zapytał.", "– Tak, przyjdę."],
        ["เขาเกิดเมื่อวันที่ 5 ม.ค. พ.ศ. 2510 ที่กรุงเทพ"],
        ["ผมเกิดที่กรุงเทพ.", "พรุ่งนี้ฝนจะตก."],
        ["มีนักเรียน 30 คน.", "ทุกคนมาเรียน."],
        ["ดร. สมชายมาวันที่ 5 มี.ค. เวลา 10.00 น. ที่ห้องใหญ่"],
        ["It weighs 12 lbs. — about as much as a cat.", "Take it."],
        ['그녀는 "어디 가니?" 하고 물었다.', "나는 웃었다."],
        ["「行こう！」など色々言われた。", "それで行った。"],
        ["Έχεις Facebook;", "Ο Νίκος έχει."],
        ["ሰላም ነው፡፡", "እንዴት ነህ፡፡"],
    ],
)
def test_prose_is_split_by_the_habits_of_its_language(sentences):
    assert split_sentences(" ".join(sentences)) == sentences
