"""TextGrids, NIST's formats, captions and tables."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prososeg.errors import InputError
from prososeg.inputs import read_reference, read_turns, read_words
from prososeg.inputs.captions import running_text
from prososeg.outputs import render
from prososeg.segmentation.sentences import sentence_of
from prososeg.speakers import assign_speakers
from prososeg.transcript import Interval, Phone, Segmentation, Word

pytestmark = pytest.mark.filterwarnings("error::prososeg.errors.ProsoSegWarning")
ROWS = [("Hi", 0.5, 0.9), ("there.", 1.0, 1.4)]


def grid(**tiers):
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "0 9 <exists>", str(len(tiers))]
    for name, entries in tiers.items():
        lines.append(f'"IntervalTier" "{name}" 0 9 {len(entries)} ! a comment with 1 number')
        lines += [f'{start} {end} "{label}"' for label, start, end in entries]
    return "\n".join(lines)


FILES = {
    "short.TextGrid": grid(phones=[("h", 0.5, 0.6)], words=[("sil", 0, "5e-1"), *ROWS, ("", 1.4, 9)]),
    "maus.TextGrid": grid(**{"ORT-MAU": ROWS, "KAN-MAU": [("haI", 0.5, 0.9)], "MAU": [("<p:>", 0, 0.5)]}),
    "one tier.TextGrid": grid(Mary=ROWS),
    "plain.ctm": ";; comment\nx 1 0.5 0.4 Hi 0.9\nx 1 0.9 0.1 <eps>\nx 1 1 .4 there.\n",
    "ctm.txt": "x A 0.5 0.4 (Hi)\nx A * * <ALT_BEGIN>\n"
    "x A 1 .4 there.\nx A * * <ALT>\nx A 1 .4 their\nx A * * <ALT_END>",
    "words.rttm": "SPEAKER x 1 0 2 <NA> <NA> a <NA>\n"
    "LEXEME x 1 0.5 0.4 Hi lex a <NA>\nLEXEME x 1 1 0.4 there. lex a 1",
    "word a cue.srt": "1\r\n00:00:00,500 --> 00:00:00,900\r\nHi\r\n\r\n"
    "2\r\n00:00:01,000 --> 00:00:01,400\r\nthere.\r\n",
    "highlighted.vtt": "WEBVTT\n\n00:00.500 --> 00:00.900\n<u>Hi</u> there.\n\n"
    "00:00.900 --> 00:01.000\nHi there.\n\n"
    "00:01.000 --> 00:01.400\nHi<u> there.</u>\n",
    "plain.csv": "word,start,end\nHi,0.5,0.9\nthere.,1,1.4\n",
    "spreadsheet.csv": "My words;;\r\n;;\r\nStart (s);End (s);Word\r\n0,5;0,9;Hi\r\n;;\r\n1;1,4;there.\r\n",
    "padded.csv": 'word, start, duration\n"Hi", 0:00.5, 0.4\n there., 0:01, 0.4\n',
    "mfa.csv": "Begin,End,Label,Type,Speaker\n0.5,0.9,Hi,words,a\n1,1.4,there.,words,a\n"
    "0.5,0.6,HH,phones,a\n",
    "whisper.cpp.csv": 'start,end,text\n500,900," Hi"\n1000,1200," the"\n1200,1400,"re"\n1400,1500,"."\n',
    "audacity.txt": "0.5\t0.9\tHi\n1.0\t1.4\tthere.\n",
    "gentle.csv": "Hi,hi,0.5,0.9\nthere.,there,1,1.4\n",
}


@pytest.fixture
def saved(tmp_path):
    def save(text, name="talk", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", FILES)
def test_each_format(name, encoding, saved):
    assert [word[:3] for word in read_words(saved(FILES[name], name, encoding)).words] == ROWS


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


@pytest.mark.parametrize("format", ["json", "textgrid"])
def test_our_own_output_is_input(format, saved):
    words = [
        Word('"Hi', 0.5, 0.9, "a", None, 0.9),
        Word("好", 1, 1.4, "b", None, 0.1),
        Word("ok", 2, 3, "b", None, 1),
    ]
    path = saved(render(Segmentation([sentence_of(words[:1]), sentence_of(words[1:])]), format))
    assert [word[:4] for word in read_words(path).words] == [word[:4] for word in words]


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


def test_many_recordings_are_matched_by_name_and_channels_are_speakers(saved):
    path = saved("other 1 0 1 no\ncall-A 1 0 1 hello\ncall-B 1 2 1 hi\n", "all.ctm")
    assert [word[:4:3] for word in read_words(path, audio_name="Call.wav").words] == [
        ("hello", "A"),
        ("hi", "B"),
    ]
    assert read_words(path, audio_name="call.wav", channel=2).texts == ["hi"]
    with pytest.raises(InputError, match=r"3 recordings .* \(talk.wav\)"):
        read_words(path, audio_name="talk.wav")


def test_turns(saved):
    path = saved(
        "SPEAKER my talk 2 1 3 1 <NA> <NA> Ann Lee <NA> <NA>\nSPEAKER my talk 2 1 0 2.5 <NA> <NA> bo 0.5\n"
        "SPEAKER other 1 0 1 <NA> <NA> x <NA> <NA>\n"
    )
    assert read_turns(path, audio_name="my talk 2.mp3") == (Interval("bo", 0, 2.5), Interval("Ann Lee", 3, 4))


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


def test_grouped_digits_and_a_row_of_totals(saved):
    text = "word;start;end\na;1,5;2\nb;999,5;1.000,0\ntotal;1 001,5;1 002,0\nTotal;2002,5;2004\n"
    assert [word[:2] for word in read_words(saved(text)).words] == [
        ("a", 1.5),
        ("b", 999.5),
        ("total", 1001.5),
    ]


def test_bare_quotation_marks_in_a_tsv(saved):
    assert read_words(saved('word\tstart\tend\n"Hi\t0\t1\nthere"\t1\t2\n')).texts == ['"Hi', 'there"']


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("The ferry leaves at six.", "--transcript"),
        ('{"segments": [{"words": [', "not valid JSON"),
        (grid(words=ROWS)[:-12], "cut short"),
        (grid(Ann=ROWS, Bo=ROWS), "--tier .*'Ann', 'Bo'"),
        (grid(target_word=ROWS[:1], all_words=ROWS), "for the same speech; choose with --tier"),
        ("WEBVTT\n\n00:00.000 --> 00:02.000\nThe ferry leaves.\n", "timed by phrase"),
        ("start\tend\ttext\n0\t3000\tThe ferry leaves.\n", "timed by phrase"),
        ("word,start,end\nHi,,0,1\n", "line 2 has more cells"),
        ("word,start,end\nHi,0,1\nyou,1,soon\n", "line 3: 'soon'"),
        ('word,start,end\nHi,500,900\nyou,"1,000","1,400"\n', "line 3: .* thousands"),
        ("word,start,end\ncafé,0,1\n", "save it as UTF-8"),
        ('[["café", 0, 1]]', "save it as UTF-8"),
    ],
)
def test_refusals_name_the_file_and_the_cause(text, cause, saved):
    with pytest.raises(InputError, match=f"talk: .*{cause}"):
        read_words(saved(text, encoding="cp1252"))


def test_a_missing_file_and_a_huge_one(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        read_words(tmp_path / "talk.json")
    with (tmp_path / "talk.json").open("wb") as file:
        file.truncate((1 << 30) + 1)
    with pytest.raises(InputError, match="1 GB"):
        read_words(tmp_path / "talk.json")


@given(
    st.lists(st.from_regex(r'["=é好]?[a-c0-9][,;."]?', fullmatch=True), min_size=1), st.sampled_from(",;\t")
)
def test_words_out_of_a_table_equal_words_in(tmp_path_factory, texts, delimiter):
    rows = [(text, index, index + 0.5) for index, text in enumerate(texts)]
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows([("word", "start", "end"), *rows])
    path = tmp_path_factory.getbasetemp() / "table.csv"
    path.write_bytes(table.getvalue().encode())
    assert [word[:3] for word in read_words(path).words] == rows


@settings(max_examples=300)
@given(
    st.sampled_from(list(FILES)),
    st.integers(0, 250),
    st.integers(0, 20),
    st.text('"\n\r ,\t-.9e<[!x', max_size=3),
)
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, name, at, length, patch):
    path = tmp_path_factory.getbasetemp() / name
    path.write_text(FILES[name][:at] + patch + FILES[name][at + length :])
    try:
        words = read_words(path, warn=False).words
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert all(word.text == word.text.strip() != "" and 0 <= word.start < word.end for word in words)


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
