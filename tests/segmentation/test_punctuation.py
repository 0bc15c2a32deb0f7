import pytest

import prososeg
from prososeg.cli.example import EXAMPLE
from prososeg.segmentation.punctuation import punctuated, punctuated_pieces
from prososeg.segmentation.sentences import sentence_of
from prososeg.transcript import Word


def sentence_from(text):
    return sentence_of([Word(word, start, start + 1) for start, word in enumerate(text.split())])


@pytest.mark.parametrize(
    ("text", "is_question", "expected"),
    [
        ("it rains", False, "It rains."),
        ("does it rain", True, "Does it rain?"),
        ("it rains!", True, "It rains!"),
        ("it rains,", False, "It rains."),
        ('"it rains,"', False, '"It rains."'),
        ('he said "go."', False, 'He said "go."'),
        ("it is the boys'", False, "It is the boys'."),
        ("as I say-", False, "As I say-"),
        ("did you—", True, "Did you—?"),
        ("is it 5 p.m.", True, "Is it 5 p.m.?"),
        ("do you sell pears etc.", True, "Do you sell pears etc.?"),
        ("did you say no.", True, "Did you say no."),
        ("In the U.S.", True, "In the U.S."),
        ("»komm her,«", False, "»Komm her.«"),
        ("it is 5 p.m.", False, "It is 5 p.m."),
        ("ሰላም ነው፣", False, "ሰላም ነው።"),
        ("ሰላም ነው፡፡", False, "ሰላም ነው፡፡"),
        ("γεννήθηκες το 1990;", False, "Γεννήθηκες το 1990;"),
        ("یہ اچھا ہے", False, "یہ اچھا ہے۔"),
        ("iPhones ring", False, "iPhones ring."),
        ("<unk> rings", False, "<unk> rings."),
        ("www.example.com works", False, "www.example.com works."),
        ("¡qué bonito", True, "¡Qué bonito!"),
        ("3rd time", False, "3rd time."),
        ("下雨 了", False, "下雨了。"),
        ("你 有 iPhone", True, "你有iPhone？"),
        ("هل تمطر", True, "هل تمطر؟"),
        ("إنها تمطر،", False, "إنها تمطر."),
        ("τι κάνεις;", False, "Τι κάνεις;"),
        ("अच्छा है|", False, "अच्छा है|"),
        ("ฝน ตก", False, "ฝนตก"),
        ("идёт дождь", False, "Идёт дождь."),
    ],
)
def test_marks_and_capitals(text, is_question, expected):
    once = punctuated(sentence_from(text), is_question, None)
    assert once.text == expected
    assert punctuated(once, is_question, None) == once


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("tr", "iyi", "İyi."),
        ("nl", "ijs", "IJs."),
        ("nl", "bijna", "Bijna."),
        ("nl", "'s ochtends", "'s Ochtends."),
        ("zh", "用 Visual Studio", "用Visual Studio。"),
        ("hi", "आहे", "आहे।"),
        ("hi", "Please subscribe करें", "Please subscribe करें।"),
        ("hi", "Thank you", "Thank you."),
        ("mr", "आहे", "आहे."),
        ("ur", "ہے", "ہے۔"),
        (None, "ଅଛି", "ଅଛି।"),
    ],
)
def test_a_language_may_have_its_own_marks_and_capitals(language, text, expected):
    assert punctuated(sentence_from(text), False, language).text == expected


def test_a_spanish_question_is_opened_once():
    for text in ("cómo estás", "¿cómo estás"):
        assert punctuated(sentence_from(text), True, "es").text == "¿Cómo estás?"
    assert punctuated(sentence_from("—qué quieres"), True, "es").text == "—¿Qué quieres?"
    assert punctuated(sentence_from("¿qué? dijo él"), True, "es").text.count("¿") == 1


@pytest.mark.parametrize(("last", "closed"), [("« merci »", "« merci. »"), ("ceci :", "ceci.")])
def test_no_stop_follows_the_space_before_a_french_mark(last, closed):
    sentence = sentence_of([Word("Dis", 0, 1), Word(last, 1, 2)])
    assert punctuated(sentence, False, "fr").text == f"Dis {closed}"


def test_a_cut_that_a_limit_forces_gets_no_mark_or_capital():
    whole, cut = (
        prososeg.segment(words=EXAMPLE / "talk.json", punctuate=True, max_words=most) for most in (None, 4)
    )
    assert len(cut.sentences) > len(whole.sentences)
    assert [word.text for word in cut.words] == [word.text for word in whole.words]


@pytest.mark.parametrize(
    ("texts", "language", "expected"),
    [
        (["por qué no vienes", "con nosotros"], "es", ["¿Por qué no vienes", "con nosotros?"]),
        (["هل رأيت هاتفي الجديد", "iPhone"], None, ["هل رأيت هاتفي الجديد", "iPhone؟"]),
    ],
)
def test_the_pieces_of_a_question_are_punctuated_as_one(texts, language, expected):
    pieces = punctuated_pieces(list(map(sentence_from, texts)), True, language)
    assert [piece.text for piece in pieces] == expected
