import os

import pytest

from prososeg.batch.results import JOURNAL, Origin, ResultFolder, fingerprint
from prososeg.errors import ProsoSegWarning


@pytest.fixture
def reopen(tmp_path):
    return lambda: ResultFolder(tmp_path / "out", ".txt")


@pytest.fixture
def source(tmp_path):
    return lambda name, version=1: Origin((tmp_path / name,), f"{name} {version}")


def test_only_namesakes_get_longer_names(reopen, source):
    files = ["in/a/talk.wav", "in/b/c/Talk.wav", "in/a/other.wav", "in/both.wav", "in/both.mp3"]
    assert reopen().names(list(map(source, files))) == [
        "a/talk.txt",
        "b/c/Talk.txt",
        "other.txt",
        "both.wav.txt",
        "both.mp3.txt",
    ]


def test_a_namesake_in_a_later_run_takes_no_earlier_name(reopen, source):
    first, second = source("a/talk.wav"), source("b/talk.wav")
    reopen().write("talk.txt", first, "first")
    assert reopen().names([second]) == ["talk-2.txt"]
    assert reopen().names([second, source("a/talk.wav", version=2)]) == ["b/talk.txt", "talk.txt"]


def test_a_moved_recording_keeps_its_name_though_the_options_change(reopen, source, tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/talk.wav").write_text("sound")
    reopen().write("talk.txt", source("a/talk.wav"), "first")
    (tmp_path / "a").rename(tmp_path / "b")
    assert reopen().names([source("b/talk.wav", version=2)]) == ["talk.txt"]
    (tmp_path / "b/talk.wav").write_text("another sound")
    assert reopen().names([source("b/talk.wav", version=2)]) == ["talk-2.txt"]


def test_a_result_is_current_until_its_inputs_change_or_it_goes(reopen, source):
    results = reopen()
    assert not results.is_current("a.txt", source("a.wav"))
    results.write("a.txt", source("a.wav"), "text")
    assert reopen().is_current("a.txt", source("a.wav"))
    assert not reopen().is_current("a.txt", source("a.wav", version=2))
    results.path("a.txt").unlink()
    assert not reopen().is_current("a.txt", source("a.wav"))


def test_corrections_are_never_lost(reopen, source):
    results = reopen()
    results.write("a.txt", source("a.wav"), "text")
    results.path("a.txt").write_text("corrected")
    assert reopen().is_current("a.txt", source("a.wav"))
    with pytest.warns(ProsoSegWarning, match="changed by hand"):
        reopen().write("a.txt", source("a.wav", version=2), "new text")
    assert [results.path(name).read_text() for name in ("a.txt", "a.txt.1.old")] == ["new text", "corrected"]


def test_what_a_kill_leaves_behind_does_no_harm(reopen, source):
    results = reopen()
    results.write("a.txt", source("a.wav"), "text")
    with results.path(JOURNAL).open("a") as journal:
        journal.write('\n["b.txt","cut sho')
    results.path(".0123.prososeg-partial").touch()
    results.path(".notes.partial").touch()
    reopen().write("b.txt", source("b.wav"), "text")
    assert all(reopen().is_current(f"{stem}.txt", source(f"{stem}.wav")) for stem in "ab")
    assert not results.path(".0123.prososeg-partial").exists()
    assert results.path(".notes.partial").exists()


def test_the_fingerprint_follows_settings_and_files(tmp_path):
    file = tmp_path / "a.json"
    missing = fingerprint("settings", [file])
    file.write_text("one")
    before = fingerprint("settings", [file])
    assert before == fingerprint("settings", [file]) != fingerprint("other settings", [file])
    file.write_text("two")
    os.utime(file, (1, 1))
    assert len({missing, before, fingerprint("settings", [file])}) == 3


def test_edits_stay_where_a_stale_result_comes_out_as_before(reopen, source):
    reopen().write("a.txt", source("a.wav"), "text")
    reopen().path("a.txt").write_text("corrected")
    reopen().write("a.txt", source("a.wav", 2), "text")
    assert reopen().path("a.txt").read_text() == "corrected"
    with pytest.warns(ProsoSegWarning, match="changed by hand"):
        reopen().write("a.txt", source("a.wav", 3), "other text")


def test_a_result_beside_its_recording_stays_current_when_their_folder_is_renamed(reopen, tmp_path):
    (tmp_path / "out/a").mkdir(parents=True)
    (tmp_path / "out/a/talk.wav").write_text("sound")
    reopen().write("a/talk.txt", Origin((tmp_path / "out/a/talk.wav",), "same"), "first")
    (tmp_path / "out/a").rename(tmp_path / "out/b")
    moved = Origin((tmp_path / "out/b/talk.wav",), "same")
    assert reopen().names([moved], in_place=True) == ["b/talk.txt"]
    assert reopen().is_current("b/talk.txt", moved)
