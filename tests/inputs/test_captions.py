import json
import re

import pytest

import prososeg
from prososeg.errors import InputError
from prososeg.inputs import read_words
from prososeg.inputs.captions import running_text
from prososeg.transcript.labels import passages_of
from prososeg.transcript.text import join_words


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
        ('<font color="red">Hello</font><br><c.#ff0000>there</c>', "Hello there"),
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


def highlighted(words, before="", after=""):
    """A cue for each word that has a letter."""
    return [
        before + " ".join([*words[:n], f"<u>{word}</u>", *words[n + 1 :]]) + after
        for n, word in enumerate(words)
        if any(map(str.isalpha, word))
    ]


def test_whisperx_chinese_is_read_once_with_its_numerals(tmp_path):
    sentence = "“今年是2024年”，他说：真快。"
    bodies = highlighted(list(sentence), "[SPEAKER_01]: ")
    (tmp_path / "talk.srt").write_text(subtitles(*bodies[:2], sentence, *bodies[2:]), encoding="utf-8")
    words = read_words(tmp_path / "talk.srt", warn=False).words
    assert "".join(word.text for word in words) == sentence
    assert {word.speaker for word in words} == {"SPEAKER_01"}


def test_a_name_and_a_translation_that_are_never_highlighted_are_not_speech(tmp_path):
    said = ["We", "are", "3", "here."]
    (tmp_path / "talk.srt").write_text(subtitles(*highlighted(said, "[Ann]: ", "\nWir sind hier zu dritt.")))
    words = read_words(tmp_path / "talk.srt", warn=False).words
    assert [(word.speaker, word.text) for word in words] == [("Ann", text) for text in said]


def test_a_highlight_that_runs_backwards_adds_nothing(tmp_path):
    assert words_in(subtitles("بالطبع <u>نعم</u>", "<u>بالطبع</u> نعم"), tmp_path) == ["نعم", "بالطبع"]


def test_a_timed_gap_puts_no_space_into_thai():
    assert running_text(subtitles("ประ<00:00.200> <00:00.240>เทศ<00:00.400> <00:00.440>ไทย")) == "ประเทศไทย"


def test_an_occasional_name_does_not_claim_the_other_cues():
    text = running_text(subtitles("Hello.", "Q: Why?", "Because.", "Q: When?", "Now."))
    assert [passage.speaker for passage in passages_of(text, ["hello", "why", "because", "when", "now"])] == [
        None
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["We saw that a man came"],
        ["It began.", "2020: a hard year."],
        ["Call 911 now.", "Call 911 now."],
        ["We came home", "and went to bed."],
    ],
)
def test_skipped_words_come_out_whole_and_once(lines, tmp_path):
    bodies = [body for line in lines for body in highlighted(line.split())]
    kept = [body for body in bodies if not re.search("<u>(that|came|went)<", body)]
    assert words_in(subtitles(*kept), tmp_path) == " ".join(lines).split()


@pytest.mark.parametrize(("before", "space"), [("{\\an8}", " "), ("", "&nbsp;"), ("\u200f", " ")])
def test_markup_beside_a_highlight_does_not_join_words(before, space, tmp_path):
    bodies = [*highlighted(["We", "came"], before), *highlighted(["home", "early."], before)]
    text = subtitles(*(body.replace(" ", space) for body in bodies))
    assert words_in(text, tmp_path) == ["We", "came", "home", "early."]


def test_spoken_words_before_a_colon_are_no_name(tmp_path):
    (tmp_path / "talk.srt").write_text(subtitles("<u>Look:</u>", "Look: <u>it</u>", "Look: it <u>works</u>"))
    words = read_words(tmp_path / "talk.srt", warn=False).words
    assert [(word.speaker, word.text) for word in words] == [(None, "Look:"), (None, "it"), (None, "works")]


def test_a_name_is_known_on_a_cue_with_no_highlight(tmp_path):
    text = subtitles(*highlighted(["It", "was", "then."], "[Ann]: "), "[Ann]: 1995.")
    assert words_in(text, tmp_path) == ["It", "was", "then.", "1995."]


def test_a_latin_cue_in_whisperx_chinese_is_one_word(tmp_path):
    assert words_in(subtitles(*highlighted("你好"), *highlighted("Thanks")), tmp_path) == [*"你好", "Thanks"]


def test_whisperx_chinese_with_a_gap_after_each_character_is_said_once():
    bodies = [body for lit in highlighted("我们来了") for body in (lit, "我们来了")]
    assert running_text(subtitles(*bodies)) == "我们来了"


def test_one_edited_cue_leaves_the_rest_of_whisperx_chinese_whole(tmp_path):
    text = subtitles(*highlighted("今年2024年"), *highlighted(["很好", "啊"]))
    assert words_in(text, tmp_path) == ["今", "年", "2024", "年", "很好", "啊"]


@pytest.mark.parametrize("first", [["Good", "morning."], ["Take", "step", "1:", "go."]])
def test_each_highlighted_screen_keeps_its_speaker(first, tmp_path):
    said = [("SPEAKER_00", first), ("SPEAKER_01", ["Good", "morning."]), ("Speaker 1", ["And", "you."])]
    bodies = [body for name, words in said for body in highlighted(words, f"[{name}]: ")]
    (tmp_path / "talk.srt").write_text(subtitles(*bodies))
    words = read_words(tmp_path / "talk.srt", warn=False).words
    assert [(w.speaker, w.text) for w in words] == [(name, word) for name, own in said for word in own]


def test_growing_text_with_a_mark_and_a_translation_after_it_is_read_once(tmp_path):
    bodies = ["<u>so</u> ...", "so <u>we</u> ...", "so we <u>went</u> ..."]
    assert words_in(subtitles(*bodies), tmp_path) == ["so", "we", "went"]
    assert words_in(subtitles(*highlighted(["We", "went."], after="<br>Wir gingen.")), tmp_path) == [
        "We",
        "went.",
    ]


@pytest.mark.parametrize(
    "bodies",
    [
        ["We", "We went", "We went on.", "So", "So did", "So did he."],
        ["We", "We went", "on.", "on. So", "did", "did he.", "did he."],
        ["We", "We went", "We went on.", "went on.\nSo", "went on.\nSo did", "went on.\nSo did he."],
        [
            "<u>We</u> went on.",
            "<u>We went</u> on.",
            "<u>We went on.</u>",
            "<u>So</u> did he.",
            "<u>So did</u> he.",
            "<u>So did he.</u>",
        ],
        [
            "<u>We</u> went on.",
            "<u>We</u> <u>went</u> on.",
            "<u>We</u> <u>went</u> <u>on.</u>",
            *highlighted(["So", "did", "he."]),
        ],
    ],
)
def test_text_or_a_highlight_that_grows_gives_each_word_once(bodies, tmp_path):
    (tmp_path / "talk.srt").write_text(subtitles(*bodies))
    words = read_words(tmp_path / "talk.srt").words
    assert [(word.start, word.text) for word in words] == list(
        enumerate(["We", "went", "on.", "So", "did", "he."])
    )
    assert running_text(subtitles(*bodies)) == "We went on. So did he."


@pytest.mark.parametrize(
    ("cues", "words"),
    [
        ("我们/我们今天/我们今天去。/他/他也/他也想要。", "我们|今天|去。|他|也|想要。"),
        (
            "It/It is/It is well/It is well-known/It is well-known, and/So/So on/So on.",
            "It|is|well-known,|and|So|on.",
        ),
        ("We/We went/We went on./Why?/Why?\nSo/So/So it/So it goes.", "We|went|on.|Why?|So|So|it|goes."),
        ("这个/这个很/这个很重要/要是/要是没有/要是没有1/要是没有12元。", "这个|很|重要|要是|没有|12元。"),
        ("Tu/Tu es/Tu es là/Tu es là ?/A/And/And so/And so on", "Tu|es|là ?|A|And|so|on"),
        ("你/你去/你去吧。/你去吧。\n好。/好。\n他/好。\n他也/好。\n他也去。", "你|去|吧。|好。|他|也|去。"),
        ("W/We/We /We g/We go/I/I /I d/I do", "We|go|I|do"),
        (
            "T/Th/Tha/Than/Thank/Thank /Thank y/Thank yo/Thank you/S/Su/Sur/Sure/Surel/Surely",
            "Thank|you|Surely",
        ),
        ("We/We go/I/It/It is/It is so/We/We walk/We walked/We walked on", "We|go|I|It|is|so|We|walked|on"),
        (
            "We/We go/We go un/We go under/Gal/Galileo/Galileo orb/Galileo orbits",
            "We|go|under|Galileo|orbits",
        ),
        ("H/He/Hel/Hell/Hello/Hello!/W/We/We g/We go", "Hello!|We|go"),
        (
            "We/We walk/We walked/She/She call/She called/Yes/Yes/Yes it/Yes it was",
            "We|walked|She|called|Yes|Yes|it|was",
        ),
        ("W/We/We g/We go/We go o/We go on/S/So/So w/So we", "We|go|on|So|we"),
        ("We/We went//We went on./- So/- So did/- So did he.", "We|went|on.|- So|did|he."),
        ("<u>We</u> went on./<u>We went</u> on./<u>We went</u> on./<u>We went on.</u>", "We|went|on."),
    ],
)
def test_growing_text_may_add_several_characters_or_a_late_mark_or_nothing(cues, words, tmp_path):
    text = subtitles(*re.split("(?<!<)/", cues))
    assert words_in(text, tmp_path) == words.split("|")
    assert running_text(text) == join_words(words.split("|"))


def test_a_cue_that_is_listed_twice_counts_once():
    assert running_text(2 * subtitles("We went on.", "So did he.")) == "We went on. So did he."


def test_youtube_rolling_captions(saved):
    text = (
        "WEBVTT\nLanguage: en\n\n"
        "00:00:00.000 --> 00:00:02.000 align:start\n \nQ&amp;A<00:00:00.500><c> now</c>\n\n"
        "00:00:02.000 --> 00:00:02.010\nQ&amp;A now\n \n\n"
        "00:00:02.010 --> 00:00:03.000\nQ&amp;A now\n&gt;&gt; No.\n\n"
        "00:00:03.000 --> 00:00:03.010\n&gt;&gt; No.\n \n\n"
        "00:00:03.010 --> 00:00:05.000\n&gt;&gt; No.\n[Musique]\n"
    )
    transcript = read_words(saved(text), warn=False)
    assert [(w.text, w.start, w.speaker) for w in transcript.words] == [
        ("Q&A", 0, "1"),
        ("now", 0.5, "1"),
        ("No.", 2.01, "2"),
    ]
    assert transcript.language == "en"


def test_youtube_json3(saved):
    parts = [{"utf8": "Hi"}, {"utf8": " there", "tOffsetMs": 300}]
    text = json.dumps({"events": [{"tStartMs": 500, "segs": parts}, {"segs": [{"utf8": "\n"}]}]})
    assert [word[:2] for word in read_words(saved(text), warn=False).words] == [("Hi", 0.5), ("there", 0.8)]


@pytest.mark.parametrize(
    ("bodies", "texts"),
    [
        (["<u>A</u> well-known", "A <u>well</u>-known", "A well<u>-known</u>"], ["A", "well-known"]),
        (["<u>A</u> b", "A <u>b</u>", "<v Ann><u>c</u>"], ["A", "b", "c"]),
        (['<font color="#0f0">A</font> b', 'A <font color="#0f0">b</font>'], ["A", "b"]),
        (["<b>Ann:</b> <u>A</u>", "<b>Ann:</b> A <u>b</u>"], ["A", "b"]),
        (["<b>A</b>", "b", "<b>c</b>"], ["A", "b", "c"]),
        (["[SPEAKER_00]: A", "[SPEAKER_00]: b"], ["A", "b"]),
        ([" Hel", "lo", " you"], ["Hello", "you"]),
        (["Oh<00:00:00.500> no.", "Yes.", "Yes."], ["Oh", "no.", "Yes.", "Yes."]),
    ],
)
def test_cues_split_no_word_and_lose_none(saved, bodies, texts):
    cues = "".join(f"\n00:0{n}.000 --> 00:0{n}.900\n{body}\n" for n, body in enumerate(bodies))
    assert read_words(saved(f"WEBVTT\n{cues}", "a.vtt"), warn=False).texts == texts


def test_an_underlined_word_in_a_phrase_is_only_emphasis(saved):
    bodies = ["I <u>really</u> liked that book.", "Did you read it too?", "We could swap them."]
    cues = "".join(f"\n00:0{n}.000 --> 00:0{n}.900\n{body}\n" for n, body in enumerate(bodies))
    with pytest.raises(InputError, match="timed by phrase"):
        read_words(saved(f"WEBVTT\n{cues}", "a.vtt"))


def test_whisperx_names_speakers_and_stable_ts_times_gaps(saved):
    cues = "00:00.500 --> 00:01.400\n[SPEAKER_01]: Hi<00:00:00.900> <00:00:01.000>there.\n"
    words = read_words(saved(f"WEBVTT\n\n{cues}", "a.vtt")).words
    assert [word[:4] for word in words] == [("Hi", 0.5, 0.9, "SPEAKER_01"), ("there.", 1, 1.4, "SPEAKER_01")]


@pytest.mark.parametrize(
    ("between", "line_end", "code"),
    [("\n \n", "\n", ""), ("\n", "\n", ""), ("\n\n", "\r\r\n", ""), ("\n\n", "\r\n", "{\\an8}")],
)
def test_subrip_numbers_and_codes_are_no_words(tmp_path, between, line_end, code):
    texts = ["Take", "5", "now"]
    cues = (f"{n}\n00:00:0{n},000 --> 00:00:0{n},500\n{code}{text}" for n, text in enumerate(texts, 1))
    (tmp_path / "a.srt").write_bytes(between.join(cues).replace("\n", line_end).encode())
    assert read_words(tmp_path / "a.srt").texts == texts


def test_a_number_that_is_all_of_a_cue_is_a_word(saved):
    cues = (f"00:0{n}.000 --> 00:0{n}.500\n{text}\n" for n, text in enumerate(["in", "1984", "too"]))
    assert read_words(saved("WEBVTT\n\n" + "".join(cues))).texts == ["in", "1984", "too"]


@pytest.mark.parametrize(
    ("bodies", "text"),
    [
        (
            [" A <b>cell</b> is", "small, a <b>cell</b>", "[Music]", "divides."],
            "A cell is small, a cell divides.",
        ),
        (["we went", "we went\nto the", "to the\nshop"], "we went to the shop"),
        (["<u>we</u> all go", "we <u>all</u> go", "we all <u>go</u>"], "we all go"),
        (["<u>No</u> way.", "No <u>way.</u>"] * 2, "No way. No way."),
        ([" It", "'s", " Americ", "an", "."], "It's American."),
        (["[door slams and\nsteps fade]", "Hi.", "ANN:\nYes."], "Hi.\nANN: Yes."),
        (["No.", "No.", "Never."], "No. No. Never."),
        (["Hi.\nANN: Go", "on.", "BOB: No."], "Hi.\nANN: Go on.\nBOB: No."),
    ],
)
def test_subtitles_as_running_text(bodies, text):
    cues = (f"{n}\n00:00:0{n},000 --> 00:00:0{n},500\n{body}\n\n" for n, body in enumerate(bodies))
    assert running_text("".join(cues)) == text
