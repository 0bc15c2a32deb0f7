import json
import re
import subprocess
import sys
import time

import pytest
from scripted import run_prososeg

from prososeg.batch.segmenting import SegmentJob, segment_many
from prososeg.errors import ProsoSegWarning
from prososeg.inputs import read_manifest

PAPER = ("--model", "paper")


def results(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*.sentences.*")}


def tally(run):
    return tuple(map(int, re.search(r"(\d+) written, (\d+) up to date, (\d+) failed", run.stderr).groups()))


def test_a_bad_file_is_reported_and_the_rest_equal_single_runs(archive, tmp_path):
    folder = archive("a/talk", "b/talk", "other", "broken")
    (folder / "broken.opus").write_text("not audio")
    run = run_prososeg("segment", "in", "-o", "out", "--format", "srt", "--jobs", 2, *PAPER, cwd=tmp_path)
    assert (run.returncode, tally(run), run.stdout) == (1, (3, 0, 1), "")
    assert "broken.opus: cannot be decoded" in run.stderr
    assert "Traceback" not in run.stderr
    alone = run_prososeg("segment", folder / "other.opus", "--format", "srt", *PAPER).stdout
    assert "-->" in alone
    assert results(tmp_path / "out") == {
        f"{stem}.sentences.srt": alone for stem in ("a/talk", "b/talk", "other")
    }


def test_a_rerun_redoes_exactly_what_is_stale(archive):
    folder = archive("a", "b", "c")

    def rerun(*options):
        return tally(
            run_prososeg("segment", folder, "-o", folder, "--format", "json", "--jobs", 1, *PAPER, *options)
        )

    assert rerun() == (3, 0, 0)
    assert rerun() == (0, 3, 0)
    (folder / "a.json").write_text((folder / "a.json").read_text().replace("computer", "machine"))
    (folder / "b.json").write_text("{")
    assert rerun() == (1, 1, 1)
    assert "machine" in (folder / "a.sentences.json").read_text()
    assert not (folder / "b.sentences.json").exists()
    assert rerun("--channel", 9) == (0, 0, 3)
    assert (folder / "a.sentences.json").exists()
    assert rerun("--max-words", 3) == (2, 0, 1)


def test_a_killed_run_resumes(archive, tmp_path):
    folder, out = archive(*(f"talk{number}" for number in range(30))), tmp_path / "out"
    arguments = ["segment", folder, "-o", out, "--jobs", "1", *PAPER]
    with subprocess.Popen([sys.executable, "-m", "prososeg", *arguments]) as first:
        while len(results(out)) < 3 and first.poll() is None:
            time.sleep(0.005)
        first.kill()
    done = len(results(out))
    written, kept, failed = tally(run_prososeg(*arguments))
    assert done - 1 <= kept <= done < 30
    assert (written + kept, failed, len(results(out)), len(set(results(out).values()))) == (30, 0, 30, 1)


def test_a_bad_setting_stops_the_run_with_one_line(archive, tmp_path):
    run = run_prososeg("segment", archive("a", "b"), "-o", tmp_path / "out", "--model", "absent.model")
    assert run.returncode == 1
    assert re.fullmatch(r"prososeg: .*absent\.model: no such model.*\n", run.stderr)


@pytest.mark.filterwarnings("ignore:.*the speaker turns go on")
def test_a_changed_file_that_the_job_names_as_text_makes_results_stale(archive, tmp_path):
    folder, turns = archive("talk"), tmp_path / "turns.rttm"
    job = SegmentJob(format="json", model="paper", reading={"speakers": str(turns)})
    for name in ("Ann", "Robert"):
        turns.write_text(f"SPEAKER talk 1 0 60 <NA> <NA> {name} <NA> <NA>\n")
        segment_many([folder], tmp_path / "out", job, jobs=1)
        assert name in results(tmp_path / "out")["talk.sentences.json"]


def test_a_feature_table_beside_the_audio_is_no_second_timing_file(archive, tmp_path):
    folder = archive("talk")
    run_prososeg("features", folder / "talk.opus", "-o", folder / "talk.csv")
    assert tally(run_prososeg("segment", folder, "-o", tmp_path / "out", *PAPER)) == (1, 0, 0)


def test_words_saved_in_another_language_than_the_manifests_are_refused(archive, tmp_path):
    folder = archive("talk")
    saved = {"saved_with": {"channel": None, "asr_model": "small"}, "language": "en"}
    (folder / "talk.json").write_text(json.dumps(json.loads((folder / "talk.json").read_text()) | saved))
    (folder / "list.csv").write_text("audio,language\ntalk.opus,de\n")
    summary = segment_many([folder / "list.csv"], tmp_path / "out", SegmentJob(model="paper"), jobs=1)
    assert "not recognised as the language 'de'" in str(summary.failures[0])


def test_a_shared_ctm_serves_only_the_recordings_that_it_names(archive, tmp_path):
    folder = archive("one", "two", "x/twin", "y/twin")
    (tmp_path / "all.ctm").write_text("one 1 0.3 0.4 hello\n")
    job = SegmentJob(model="paper", reading={"words": tmp_path / "all.ctm"})
    summary = segment_many([folder], tmp_path / "out", job, jobs=1)
    assert results(tmp_path / "out") == {"one.sentences.txt": "hello\n"}
    assert ["namesake" in failure.cause for failure in summary.failures] == [False, True, True]
    (tmp_path / "all.ctm").write_text("two 1 0.3 0.4 hello\n")
    with pytest.warns(ProsoSegWarning, match="one.sentences.txt: is out of date"):
        segment_many([folder], tmp_path / "out", job, jobs=1)
    assert not (tmp_path / "out/one.sentences.txt").exists()


def test_results_written_in_place_become_each_recordings_reference(archive):
    folder = archive("ann/one", "bob/two")
    (folder / "bob/two.ogg").write_bytes((folder / "bob/two.opus").read_bytes())
    (folder / "bob/two.json").rename(folder / "bob/two.opus.json")
    (folder / "bob/two.ogg.json").write_text('[["hello", 0.3, 0.7]]')
    assert not segment_many([folder], folder, SegmentJob("textgrid", model="paper"), jobs=1).failures
    assert ["hello" in results(folder)[f"bob/two.{kind}.sentences.TextGrid"] for kind in ("ogg", "opus")] == [
        True,
        False,
    ]
    assert [(r.audio.name, r.reference.name) for r in read_manifest(folder)] == [
        ("one.opus", "one.sentences.TextGrid"),
        ("two.ogg", "two.ogg.sentences.TextGrid"),
    ]


def test_a_name_that_is_not_utf8_is_kept_in_its_result(archive, tmp_path):
    folder, job = archive("caf\udce9"), SegmentJob(model="paper")
    assert segment_many([folder], tmp_path / "out", job, jobs=1).written == 1
    assert segment_many([folder], tmp_path / "out", job, jobs=1).kept == 1
    assert list(results(tmp_path / "out")) == ["caf\udce9.sentences.txt"]
