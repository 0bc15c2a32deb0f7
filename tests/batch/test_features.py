"""`features` on many recordings."""

import subprocess
import sys
import time

import polars as pl
import pytest
from scripted import run_prososeg
from toy_corpus import write_recording


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PROSOSEG_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def write_archive(folder, stems):
    for seed, stem in enumerate(stems):
        (folder / stem).parent.mkdir(parents=True, exist_ok=True)
        write_recording(folder / stem, seed, sentences=3)


def test_bad_files_are_reported_and_a_folder_equals_a_pattern(tmp_path):
    folder = tmp_path / "in"
    write_archive(folder, ["a/talk", "b/talk", "noise", "torn", "twice"])
    (folder / "noise.wav").write_text("not audio")
    (folder / "torn.json").write_text("{")
    (folder / "twice.ctm").write_text("twice 1 0.1 0.2 one\n")
    run = run_prososeg("features", "in", "-o", "folder.parquet", "--jobs", 2, cwd=tmp_path)
    *complaints, tally = run.stderr.splitlines()
    assert (run.returncode, tally) == (1, "prososeg: 2 recordings measured, 3 failed")
    for line, name in zip(complaints, ["twice.wav", "torn.json", "noise.wav"], strict=True):
        assert name in line
    table = pl.read_parquet(tmp_path / "folder.parquet")
    assert table.group_by("recording", maintain_order=True).agg(pl.sum("boundary")).rows() == [
        ("a/talk", 2),
        ("b/talk", 2),
    ]
    assert run_prososeg("features", "in/*/talk.wav", "-o", "pattern.parquet", cwd=tmp_path).returncode == 0
    assert pl.read_parquet(tmp_path / "pattern.parquet").equals(table)


def test_nothing_is_written_when_every_file_is_bad(tmp_path):
    run = run_prososeg("features", "a.wav", "b.wav", "-o", "t.csv", cwd=tmp_path)
    assert (run.returncode, run.stderr.count("No such file")) == (1, 2)
    assert not (tmp_path / "t.csv").exists()


def test_a_killed_run_resumes(cache, tmp_path):
    write_archive(tmp_path / "in", [f"talk{number}" for number in range(40)])
    arguments = ["features", "in", "-o", "t.parquet", "--jobs", "1"]
    with subprocess.Popen([sys.executable, "-m", "prososeg", *arguments], cwd=tmp_path) as first:
        while len(list(cache.glob("contours/*.npz"))) < 3 and first.poll() is None:
            time.sleep(0.002)
        first.kill()
    done = {path: path.stat().st_mtime_ns for path in cache.glob("contours/*.npz")}
    assert 3 <= len(done) < 40
    assert not (tmp_path / "t.parquet").exists()
    assert run_prososeg(*arguments, cwd=tmp_path).returncode == 0
    assert pl.read_parquet(tmp_path / "t.parquet")["recording"].n_unique() == 40
    assert {path: path.stat().st_mtime_ns for path in done} == done
