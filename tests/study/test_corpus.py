import dataclasses
import json
import shutil
from pathlib import Path

import pytest
from scripted import EXAMPLE
from toy_corpus import write_corpus

from prososeg.audio import PitchRange
from prososeg.errors import InputError, ProsoSegWarning
from prososeg.extraction import FeatureSettings
from prososeg.inputs import Recording, read_manifest
from prososeg.models import load_model
from prososeg.segmentation.segmenter import Segmenter
from prososeg.study import corpus
from prososeg.study.corpus import CorpusReading, cached_speech, load_recording
from prososeg.study.evaluation import evaluate
from prososeg.study.measuring import corpus_table
from prososeg.study.sources import Source


@pytest.fixture
def recordings(tmp_path, monkeypatch):
    monkeypatch.setenv("PROSOSEG_CACHE", str(tmp_path / "cache"))
    return read_manifest(write_corpus(tmp_path, ["en"]))[:2]


@pytest.fixture
def analysed(monkeypatch):
    """The names of the files whose audio has been analysed."""
    names, analyse = [], corpus.analyse
    monkeypatch.setattr(
        corpus, "analyse", lambda path, **how: names.append(path.name) or analyse(path, **how)
    )
    return names


def table_of(recordings, **reading):
    return corpus_table(recordings, CorpusReading(**reading), FeatureSettings())[0]


def test_only_each_recordings_last_word_lacks_a_label(recordings):
    for (_,), rows in table_of(recordings).group_by("recording"):
        assert rows["boundary"].is_null().arg_true().to_list() == [len(rows) - 1]
        assert rows["boundary"].sum() == 11


def test_the_cache_follows_content_and_settings(recordings, analysed):
    first = table_of(recordings)
    assert table_of(recordings).equals(first)
    assert len(analysed) == 2

    reference = recordings[0].reference
    reference.write_text(reference.read_text().replace(".\n", " ", 1))
    assert table_of(recordings)["boundary"].sum() == first["boundary"].sum() - 1
    assert len(analysed) == 2

    with recordings[1].audio.open("r+b") as file:
        file.seek(1000)
        file.write(bytes(1000))
    table_of(recordings)
    assert analysed[2:] == ["en1.wav"]
    table_of(recordings, pitch_range=PitchRange(100, 300))
    assert len(analysed) == 5


def test_a_damaged_or_unwritable_cache_changes_no_result(recordings, tmp_path):
    first = table_of(recordings)
    for entry in (tmp_path / "cache").glob("*/*"):
        entry.write_bytes(entry.read_bytes()[:3])
    assert table_of(recordings).equals(first)
    shutil.rmtree(tmp_path / "cache")
    (tmp_path / "cache").write_text("a file where the folder should be")
    assert table_of(recordings).equals(first)


def test_a_bad_recording_leaves_no_trace_in_the_table_and_is_reported_every_time(recordings, tmp_path):
    (tmp_path / "bad.wav").write_text("not audio")
    with_phones = Recording("bad", tmp_path / "bad.wav", EXAMPLE / "talk.TextGrid")
    absent = dataclasses.replace(recordings[0], id="absent", words=tmp_path / "absent.json")
    table, recipe = corpus_table(recordings, CorpusReading(), FeatureSettings())
    for _ in range(2):
        failures = []
        rest = corpus_table(
            [with_phones, *recordings, absent], CorpusReading(), FeatureSettings(), None, failures.append
        )
        assert [Path(failure.source).name for failure in failures] == ["absent.json", "bad.wav"]
        assert rest[0].equals(table)
        assert rest[1] == recipe


def test_another_recordings_reference_is_refused(recordings):
    recordings[0].reference.write_text("Something else was said here. It has nothing in common.")
    with pytest.raises(InputError, match=r"en0\.txt.*another recording"):
        load_recording(recordings[0])


def test_a_folders_word_files_state_their_languages(tmp_path):
    for name, language in (("a", "en"), ("b", "zh"), ("c", None)):
        words = [{"word": "go", "start": 0, "end": 1}]
        (tmp_path / f"{name}.json").write_text(json.dumps({"language": language, "words": words}))
        (tmp_path / f"{name}.txt").write_text("Go.")
    with pytest.warns(UserWarning, match="left out 1 recording"):
        chosen = Source(tmp_path, ["zh"]).recordings
    assert [(recording.id, recording.language) for recording in chosen] == [("b", "zh"), ("c", "zh")]
    assert {language for language, _ in evaluate(Source(tmp_path), Segmenter(load_model()))} >= {"en", "zh"}
    assert len(Source(tmp_path, ["auto"]).recordings) == 3


def test_words_that_are_found_beside_the_audio_are_protected(tmp_path):
    for name in ("talk.opus", "talk.json"):
        shutil.copy(EXAMPLE / name, tmp_path)
    (tmp_path / "manifest.csv").write_text("audio\ntalk.opus\n")
    with pytest.raises(InputError, match="also an input"):
        Source(tmp_path).protect(tmp_path / "talk.json")


def test_a_recording_in_which_nothing_was_recognised_is_named(tmp_path):
    (tmp_path / "talk.json").write_text('{"text": "", "segments": []}')
    with pytest.raises(InputError, match=r"talk\.json: holds no words"):
        load_recording(Recording("talk", EXAMPLE / "talk.opus", tmp_path / "talk.json"))


def test_a_cached_table_repeats_its_warnings(tmp_path):
    (tmp_path / "talk.json").write_text('[["so", 0.2, 0.5], ["so", 0.2, 0.5], ["on", 0.5, 0.9]]')
    recordings = [Recording("talk", None, tmp_path / "talk.json")]
    for _ in range(2):
        with pytest.warns(ProsoSegWarning, match="listed twice"):
            corpus_table(recordings, CorpusReading(), FeatureSettings())


def test_cached_speakers_depend_on_who_wrote_the_words(tmp_path):
    said = zip(["It", "rained.", "As", "soon", "as"], "AAABB", strict=True)
    words = [{"word": w, "start": n / 4, "end": (n + 1) / 4, "speaker": s} for n, (w, s) in enumerate(said)]
    for fields, expected in (({}, "AAABB"), ({"from_whisper": True}, "AABBB")):
        (tmp_path / "talk.json").write_text(json.dumps({"words": words} | fields))
        speech = cached_speech(
            Recording("talk", EXAMPLE / "talk.opus", tmp_path / "talk.json"), CorpusReading()
        )
        assert "".join(word.speaker for word in speech.transcript.words) == expected
