"""Reading a file of any format: NIST's, tables, refusals and damage."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scripted import grid

from prososeg.errors import InputError
from prososeg.inputs import read_turns, read_words
from prososeg.outputs import render
from prososeg.segmentation.sentences import sentence_of
from prososeg.transcript import Interval, Segmentation, Word

pytestmark = pytest.mark.filterwarnings("error::prososeg.errors.ProsoSegWarning")


ROWS = [("Hi", 0.5, 0.9), ("there.", 1.0, 1.4)]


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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", FILES)
def test_each_format(name, encoding, saved):
    assert [word[:3] for word in read_words(saved(FILES[name], name, encoding)).words] == ROWS


@pytest.mark.parametrize("format", ["json", "textgrid"])
def test_our_own_output_is_input(format, saved):
    words = [
        Word('"Hi', 0.5, 0.9, "a", None, 0.9),
        Word("好", 1, 1.4, "b", None, 0.1),
        Word("ok", 2, 3, "b", None, 1),
    ]
    path = saved(render(Segmentation([sentence_of(words[:1]), sentence_of(words[1:])]), format))
    assert [word[:4] for word in read_words(path).words] == [word[:4] for word in words]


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


def test_a_file_of_many_recordings_is_read_again_once_it_changes(saved):
    for said in ("one", "two"):
        path = saved(f"a 1 0 0.5 {said}\nb 1 0 0.5 other\n", "all.ctm")
        assert read_words(path, audio_name="a.wav").texts == [said]
        assert read_words(path, audio_name="b.wav").texts == ["other"]
