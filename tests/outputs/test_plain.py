import json
from dataclasses import asdict, replace

import pytest
from scripted import segmentation_of

from prososeg.errors import InputError, ProsoSegError
from prososeg.inputs import read_words
from prososeg.outputs import format_for, render


def test_text_has_a_sentence_a_line():
    assert render(segmentation_of("Hello there. // 你 好"), "txt") == "Hello there.\n你好\n"


def test_json_has_the_documented_fields():
    word = {"text": "Hi", "start": 0.0, "end": 0.3, "boundary_probability": 0.9}
    sentence = {"text": "Hi", "start": 0.0, "end": 0.3, "speaker": "A", "confidence": 0.9, "words": [word]}
    written = render(segmentation_of("@A Hi //", language="en"), "json")
    assert json.loads(written) == {"language": "en", "sentences": [sentence]}


def test_json_is_read_back_as_the_same_words(tmp_path):
    result = segmentation_of('@A "Well, I think so // @B مرحبا my friend @A and you too', language="en")
    (tmp_path / "out.json").write_text(render(result, "json"), encoding="utf-8")
    transcript = read_words(tmp_path / "out.json")
    assert [word[:4] for word in transcript.words] == [word[:4] for word in result.words]
    assert transcript.language == "en"


def test_the_extension_picks_the_format():
    assert [format_for(name) for name in ("a.SRT", "a.b.TextGrid", "notes")] == ["srt", "textgrid", "txt"]
    with pytest.raises(InputError, match=r"a\.docx.*\.vtt"):
        format_for("a.docx")
    with pytest.raises(ProsoSegError, match="choose from txt"):
        render(segmentation_of("a"), "docx")


def test_sentences_may_come_from_a_generator():
    result = segmentation_of("Hello there. // So long.")
    assert render(iter(result.sentences), "textgrid") == render(result.sentences, "textgrid")


def test_a_result_saved_as_plain_data_is_read_back():
    result = replace(segmentation_of("Hello there. // So long."), played=[((0, 0.3), (1, 1.3))])
    assert read_words(json.dumps(asdict(result))).texts == [word.text for word in result.words]
