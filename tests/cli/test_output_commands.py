"""`segment`, `clips` and `report`, from their arguments to their files."""

import inspect
import json
import shutil
import wave
from dataclasses import asdict

import pytest
from scripted import EXAMPLE
from typer.testing import CliRunner

from prososeg.cli import app
from prososeg.cli.clips import clips
from prososeg.cli.segment import segment
from prososeg.errors import ProsoSegError, ProsoSegWarning
from prososeg.outputs import ClipLimits, SubtitleLimits


@pytest.fixture(autouse=True)
def _in_a_folder_with_the_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("talk.opus", "talk.json"):
        shutil.copy(EXAMPLE / name, name)


def run(command):
    result = CliRunner().invoke(app, [*command.split(), "--model", "paper"], catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


@pytest.mark.parametrize(
    ("name", "opening"),
    [
        ("a.txt", "this"),
        ("a.json", '{"language"'),
        ("a.srt", "1\n00:"),
        ("a.vtt", "WEBVTT"),
        ("a.TextGrid", "File"),
    ],
)
def test_the_extension_picks_the_format(tmp_path, name, opening):
    assert run(f"segment talk.opus -o {name}") == ""
    assert (tmp_path / name).read_text().startswith(opening)


def test_subtitle_limits_reach_the_cues():
    blocks = run("segment talk.opus --format srt --max-lines 1 --max-line-length 20").strip().split("\n\n")
    assert all(len(block.splitlines()) == 3 and len(block.splitlines()[2]) <= 20 for block in blocks)


def test_a_dash_is_standard_output():
    assert run("segment talk.opus -o -") == run("segment talk.opus")


def test_a_folder_does_not_reuse_another_channels_words(tmp_path):
    (tmp_path / "talk.json").rename("heard.json")
    run("segment talk.opus --words heard.json --channel 1 --save-words talk.json")
    result = CliRunner().invoke(app, ["segment", ".", "-o", "out", "--model", "paper"])
    assert result.exit_code == 1
    assert "holds the words of channel 1" in result.stderr


def test_one_recording_can_go_to_a_folder(tmp_path):
    run("segment talk.opus -o results/")
    assert (tmp_path / "results/talk.sentences.txt").read_text() == run("segment talk.opus")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("segment talk.opus -o talk.json", "also an input"),
        ("segment talk.opus -o talk.opus --format txt", "also an input"),
        ("segment talk.opus --format docx", "unknown format"),
        ("segment talk.opus --max-lines 0", "max-lines must be above 0"),
        ("segment talk.opus talk.json", "after --words"),
        ("segment talk.json", "with --words"),
        ("segment --words talk.json -o new/ --format txt", "is a folder"),
        ("report talk.opus -o -", "not standard output"),
        ("segment .", "-o FOLDER"),
        ("segment . -o all.srt", "names one file"),
        ("segment . -o talk.json", "is a file"),
        ("segment . -o out --words talk.json", "CTM or RTTM"),
        ("segment . -o out --save-words w.json", "for one recording"),
        ("segment talk.opus --sample-rate 8000", "--sample-rate needs --live"),
        ("segment --live --max-words 3", "--max-words does not go with --live"),
        ("clips talk.opus -o talk.json", "is a file"),
        ("report talk.opus -o talk.json", "not a page"),
    ],
)
def test_a_mistake_is_refused_and_changes_no_input(tmp_path, command, cause):
    with pytest.raises(ProsoSegError, match=cause):
        run(command)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        name: (EXAMPLE / name).read_bytes() for name in ("talk.opus", "talk.json")
    }


def test_clips_hold_all_the_words_within_the_limits(tmp_path):
    run("clips talk.opus -o set --min-seconds 2 --max-seconds 5")
    rows = [json.loads(line) for line in (tmp_path / "set/wavs/metadata.jsonl").read_text().splitlines()]
    assert " ".join(row["text"] for row in rows).split() == run("segment talk.opus").split()
    for row in rows:
        with wave.open(f"set/wavs/{row['file_name']}") as file:
            assert 2 <= file.getnframes() / file.getframerate() <= 5


def test_report_writes_one_page(tmp_path):
    run("report talk.opus -o pages/talk.html")
    [page] = (tmp_path / "pages").iterdir()
    assert '"listener"' in page.read_text(encoding="utf-8")


def test_the_commands_have_the_defaults_of_the_library():
    def defaults(command, *names):
        return [inspect.signature(command).parameters[name].default for name in names]

    assert ClipLimits(*defaults(clips, *asdict(ClipLimits()))) == ClipLimits()
    subtitle_options = ("max_line_length", "max_lines", "max_cue_seconds", "max_silence")
    assert SubtitleLimits(*defaults(segment, *subtitle_options)) == SubtitleLimits()


@pytest.mark.parametrize("name", ["talk.txt", "talk.sentences.TextGrid"])
def test_a_file_that_may_be_the_recordings_own_is_copied_before_it_is_replaced(tmp_path, name):
    (tmp_path / name).write_text("My own work.")
    with pytest.warns(ProsoSegWarning, match="kept as"):
        run(f"segment talk.opus -o {name}")
    run(f"segment talk.opus -o {name}")
    assert [path.read_text() for path in tmp_path.glob("*.old")] == ["My own work."]
