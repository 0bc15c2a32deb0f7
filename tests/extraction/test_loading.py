"""Which fault is reported, and how soon."""

import pytest
from scripted import EXAMPLE

from prososeg.errors import InputError, ProsoSegError
from prososeg.extraction import load_speech, loading


@pytest.fixture(autouse=True)
def _no_analysis(monkeypatch, tmp_path):
    monkeypatch.setattr(loading, "analyse", lambda *_, **__: pytest.fail("the audio was analysed first"))
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "torn.json": "{",
        "none.json": "[]",
        "noise.wav": "not audio",
        "empty.wav": "",
    }.items():
        (tmp_path / name).write_text(text)


@pytest.mark.parametrize("words", ["torn.json", "none.json", "absent.json"])
def test_bad_words_are_reported_before_the_audio_is_analysed(words):
    with pytest.raises(InputError) as caught:
        load_speech(EXAMPLE / "talk.opus", words)
    assert caught.value.source == words


@pytest.mark.parametrize("audio", ["absent.wav", "noise.wav", "empty.wav"])
@pytest.mark.parametrize("words", [None, "none.json"])
def test_bad_audio_is_named_rather_than_the_lack_of_words(audio, words):
    with pytest.raises(InputError) as caught:
        load_speech(audio, words)
    assert caught.value.source == audio


@pytest.mark.parametrize("language", ["no such language", "klingonese", "?"])
def test_what_names_no_language_is_refused(language):
    with pytest.raises(ProsoSegError, match="is not a language"):
        load_speech(EXAMPLE / "talk.opus", EXAMPLE / "talk.json", language=language)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"speakers": 2}, "speakers: expected a file's path, not int"),
        ({"transcript": "One.\nTwo.\n"}, r"^One\.{4}: cannot be read \(.*\)$"),
    ],
)
def test_what_is_no_path_gets_one_line(arguments, message):
    with pytest.raises(InputError, match=message):
        load_speech(None, EXAMPLE / "talk.json", **arguments)
