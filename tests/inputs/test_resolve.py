"""Finding the words beside the audio, recognising them, and timing a user's own text."""

import json
import shutil
import sys
from importlib.resources import files
from unittest.mock import Mock

import numpy as np
import pytest

from prososeg.errors import InputError, ProsoSegError, ProsoSegWarning
from prososeg.inputs import read_words, resolve_words
from prososeg.inputs.recogniser import windows
from prososeg.transcript.align import shared_share
from prososeg.transcript.text import join_words, text_of

EXAMPLE = files("prososeg") / "example"
HEARD = [(word, index, index + 0.5) for index, word in enumerate(["the", "fairy", "leaves", "at", "6", "go"])]


@pytest.fixture
def audio(tmp_path):
    return shutil.copyfile(EXAMPLE / "talk.opus", tmp_path / "talk.opus")


def beside(audio, name, text=None):
    (audio.parent / name).write_text(json.dumps(HEARD) if text is None else text, encoding="utf-8")
    return audio.parent / name


def test_the_one_file_with_word_times_is_found(audio):
    beside(audio, "talk.sentences.json")
    beside(audio, "talk.part2.json")
    beside(audio, "talk.info.json", '{"title": "A talk"}')
    beside(audio, "talk.rttm", "SPEAKER talk 1 0 1 <NA> <NA> a <NA> <NA>")
    beside(audio, "talk.vtt", "WEBVTT\n\n00:00.000 --> 00:02.000\nThe ferry leaves.\n")
    assert str(beside(audio, "talk.opus.json")) == resolve_words(audio).source
    assert str(beside(audio, "talk.json")) == resolve_words(audio).source
    beside(audio, "talk.ctm", "talk 1 0 1 hi")
    with pytest.raises(
        InputError, match=r"several timing files \(talk.ctm, talk.json\); choose one with --words"
    ):
        resolve_words(audio)


def test_a_broken_file_beside_the_audio_is_reported_not_passed_over(audio):
    beside(audio, "talk.json", '{"text": "Hello."}')
    with pytest.raises(InputError, match=r"talk\.json: has no word times"):
        resolve_words(audio)


def test_the_users_language_wins():
    result = {"language": "en", "words": HEARD}
    assert resolve_words(None, result, language="Mandarin").language == "zh"
    with pytest.raises(ProsoSegError, match="is not a language"):
        resolve_words(None, result, language="elvish")


def test_a_transcript_takes_the_times_of_what_was_heard(audio):
    text = beside(audio, "talk.txt", "“The ferry leaves at six.”\r\nGo!\r\n")
    saved = audio.parent / "kept.json"
    timed = resolve_words(audio, HEARD, transcript=text, save_words=saved)
    assert timed.texts == ["“The", "ferry", "leaves", "at", "six.”", "Go!"]
    assert [word[1:3] for word in timed.words] == [word[1:] for word in HEARD]
    assert read_words(saved).words == read_words(HEARD).words  # so that a corrected text can be timed


@pytest.mark.parametrize("layout", ["{extra} {said}", "{said} {extra}"])
def test_unspoken_text_is_pointed_out_and_takes_no_spoken_words_time(audio, layout):
    extra = "The recording that you hear is in the public domain, so go and share it at will."
    text = beside(audio, "t", layout.format(extra=extra, said="The ferry leaves at six. Go!"))
    heard = [(word, start + 9, end + 9) for word, start, end in HEARD]
    with pytest.warns(ProsoSegWarning, match="17 words were not heard, such as 'The recording"):
        words = resolve_words(audio, heard, transcript=text).words
    said = words[-6:] if layout.startswith("{extra}") else words[:6]
    assert [word[1:3] for word in said] == [word[1:] for word in heard]


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"channel": 2}, "of channel 1"), ({}, "of channel 1"), ({"channel": 1, "asr_model": "large"}, "large")],
)
def test_words_saved_with_other_options_are_not_reused(audio, options, cause):
    saved = resolve_words(audio, HEARD, channel=1, save_words=audio.with_suffix(".json"))
    assert resolve_words(audio, channel=1).words == saved.words
    with pytest.raises(InputError, match=cause):
        resolve_words(audio, **options)


def test_the_last_words_keep_their_times_after_an_unspoken_passage(audio):
    text = "The ferry leaves at (this note was added by the editor and is not read aloud) 6 go"
    with pytest.warns(ProsoSegWarning, match="were not heard"):
        words = resolve_words(audio, HEARD, transcript=beside(audio, "t", text)).words
    assert [word[:3] for word in words[-2:]] == HEARD[-2:]


def test_a_chinese_transcript_takes_the_words_that_were_heard(audio):
    timed = resolve_words(
        audio, [("我們", 0, 1), ("用", 1, 2), ("派森", 2, 3)], transcript=beside(audio, "t", "我们用Python。")
    )
    assert [word[:3] for word in timed.words] == [
        ("我们", 0, 1),
        ("用", 1, 2),
        ("Python。", 2, 3),
    ]


def test_subtitles_serve_as_a_transcript(audio):
    cues = "1\n00:00:00,000 --> 00:00:09,000\n<i>The ferry</i>\nleaves\n\n"
    cues += "2\n00:00:09,000 --> 00:00:12,000\nat 6. Go!\n"
    timed = resolve_words(audio, HEARD, transcript=beside(audio, "old.srt", cues))
    assert timed.texts == ["The", "ferry", "leaves", "at", "6.", "Go!"]
    assert timed.starts.tolist() == [start for _, start, _ in HEARD]


def test_a_thai_transcript_keeps_its_spaces_and_is_not_cut_into_letters(audio):
    heard = [(text, number, number + 1) for number, text in enumerate(["เขา", "เดินทาง", "มาก", "ครับ"])]
    timed = resolve_words(audio, heard, transcript=beside(audio, "t", "เขาเดินทาง มากครับ"))
    assert timed.texts == [text for text, _, _ in heard]
    assert text_of(timed.words) == "เขาเดินทาง มากครับ"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Some other words entirely.", "right text"),
        ("go " * 99, "99 words"),
        ("<html><p>Go", "not plain text"),
    ],
)
def test_the_wrong_transcript_is_refused(text, cause, audio):
    with pytest.raises(InputError, match=cause):
        resolve_words(audio, HEARD, transcript=beside(audio, "talk.txt", text))


def test_a_stub_is_refused_and_an_excerpt_pointed_out(tmp_path):
    (tmp_path / "stub.txt").write_text("Thank the chairman, a friend.")
    (tmp_path / "part.txt").write_text("This voice was made by a computer.")
    with pytest.raises(InputError, match="right text"):
        resolve_words(None, EXAMPLE / "talk.json", transcript=tmp_path / "stub.txt")
    with pytest.warns(ProsoSegWarning, match="only 7 words"):
        assert len(resolve_words(None, EXAMPLE / "talk.json", transcript=tmp_path / "part.txt").words) == 7


def test_saving_never_overwrites_an_input(audio):
    words = beside(audio, "mine.json")
    with pytest.raises(InputError, match="also an input"):
        resolve_words(audio, words, save_words=words)
    assert json.loads(words.read_text()) == [list(word) for word in HEARD]


def test_without_the_extra_the_message_says_how_to_install_it(audio, monkeypatch):
    monkeypatch.setitem(sys.modules, "faster_whisper", None)
    with pytest.raises(InputError, match=r"pip install 'prososeg\[asr\]'"):
        resolve_words(audio, save_words=audio.with_suffix(".json"))
    assert list(audio.parent.iterdir()) == [audio]


def test_long_audio_is_cut_in_a_pause_and_nothing_is_lost():
    samples = np.ones(45 * 16000, dtype=np.float32)
    samples[int(18.5 * 16000) : 19 * 16000] = 0
    parts = list(windows(np.array_split(samples, 7), size=20 * 16000))
    assert [start for start, _ in parts][:2] == [0, 18.75]
    assert np.array_equal(np.concatenate([part for _, part in parts]), samples)


def test_audio_alone_is_recognised_and_saved_for_next_time(audio, asr_model):
    heard = resolve_words(audio, asr_model=asr_model, save_words=audio.with_suffix(".json"))
    assert heard.language == "en"
    assert shared_share(read_words(EXAMPLE / "talk.TextGrid").texts, heard.texts) > 0.85
    again = resolve_words(audio, asr_model=asr_model, save_words=audio.with_suffix(".json"))
    assert (again.words, again.source) == (heard.words, str(audio.with_suffix(".json")))
    with pytest.raises(InputError, match="language 'de'"):
        resolve_words(audio, language="de")


def test_audio_and_a_transcript_need_no_aligner(audio, asr_model):
    timed = resolve_words(audio, transcript=EXAMPLE / "talk.txt", asr_model=asr_model, language="en")
    assert join_words(timed.texts) == " ".join((EXAMPLE / "talk.txt").read_text().split())
    assert np.median(np.abs(timed.ends - read_words(EXAMPLE / "talk.TextGrid").ends)) < 0.2


def test_silence_and_a_folder_that_is_no_model(audio, asr_model):
    assert resolve_words((np.zeros(32000), 16000), asr_model=asr_model).words == ()
    with pytest.raises(InputError, match="ct2-transformers-converter"):
        resolve_words(audio, asr_model=audio.parent)


@pytest.mark.parametrize(
    ("fault", "advice"),
    [("Unable to open file 'model.bin'", "convert it"), ("404 Client Error", "check the name")],
)
def test_a_hub_model_that_fails_to_load_gets_fitting_advice(audio, monkeypatch, fault, advice):
    failing = Mock(WhisperModel=Mock(side_effect=RuntimeError(fault)))
    monkeypatch.setitem(sys.modules, "faster_whisper", failing)
    with pytest.raises(InputError, match=f"maker/model: .*; {advice}"):
        resolve_words(audio, asr_model="maker/model")


def test_a_timing_file_that_is_passed_over_is_named(audio, monkeypatch):
    monkeypatch.setattr("prososeg.inputs.resolve.recognise", lambda *_, **__: read_words(HEARD))
    audio.with_suffix(".csv").write_bytes("word,start,end\ncafé,0,1".encode("latin-1"))
    with pytest.warns(ProsoSegWarning, match="talk.csv: is passed over: is not Unicode"):
        assert len(resolve_words(audio).words) == len(HEARD)


def test_no_file_is_begun_while_speech_is_recognised(audio, monkeypatch):
    def recognise(*_, **__):
        assert list(audio.parent.iterdir()) == [audio]  # a killed run would leave it behind
        return read_words(HEARD)

    monkeypatch.setattr("prososeg.inputs.resolve.recognise", recognise)
    resolve_words(audio, save_words=audio.with_suffix(".json"))
    assert len(read_words(audio.with_suffix(".json")).words) == len(HEARD)


def test_words_are_found_in_a_folder_that_cannot_be_listed(audio, monkeypatch):
    shutil.copy(EXAMPLE / "talk.TextGrid", audio.parent)
    monkeypatch.setattr("pathlib.Path.iterdir", Mock(side_effect=PermissionError))
    assert resolve_words(audio).source == str(audio.with_suffix(".TextGrid"))


def test_words_are_found_where_the_audio_opens_under_another_case(audio, monkeypatch):
    shutil.copy(EXAMPLE / "talk.json", audio.parent)
    listed = list(audio.parent.iterdir())
    if not (typed := audio.with_stem("Talk")).exists():
        typed.symlink_to(audio)
    monkeypatch.setattr("pathlib.Path.iterdir", lambda _: iter(listed))
    assert resolve_words(typed).source == str(audio.with_suffix(".json"))


def test_a_recording_is_chosen_however_its_accents_are_encoded(saved):
    both = saved("caf\xe9 1 0 1 yes\nother 1 0 1 no\n", "all.ctm")
    assert read_words(both, audio_name="cafe\u0301.wav").texts == ["yes"]
