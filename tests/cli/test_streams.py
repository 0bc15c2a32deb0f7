"""The command under a shell: redirections, closed streams and a full disk."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest
from scripted import EXAMPLE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a Linux shell and /dev/full")

PROSOSEG = f"{shlex.quote(sys.executable)} -m prososeg"
SEGMENT = f"{PROSOSEG} segment --words {shlex.quote(str(EXAMPLE / 'talk.json'))} --model paper"


@pytest.fixture
def shell(tmp_path):
    def run(script, unbuffered=""):
        environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
        return subprocess.run(
            script, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
        )

    return run


@pytest.mark.parametrize(
    ("script", "unbuffered", "cause"),
    [
        (f"ulimit -f 1; {SEGMENT} --format json > cut.json", "1", "cannot be written (File too large)"),
        (f"{SEGMENT} > /dev/full", "", "cannot be written (No space left on device)"),
        (f"{SEGMENT} >&-", "", "is closed"),
    ],
    ids=["cut short", "full", "closed"],
)
def test_standard_output_that_fails_is_one_line(shell, script, unbuffered, cause):
    result = shell(script, unbuffered)
    assert (result.returncode, result.stderr) == (1, f"prososeg: standard output: {cause}\n")


def test_a_reader_that_has_left_gets_no_message(shell):
    assert shell(f"{SEGMENT} | true").stderr == ""


def test_a_redirected_file_keeps_what_it_holds(shell):
    result = shell(f"(echo old; {SEGMENT} --save-speakers /dev/stdout) > all.txt; cat all.txt")
    assert [line.split()[0] for line in result.stdout.splitlines()[:3]] == ["old", "SPEAKER", "this"]


def test_a_folder_is_segmented_with_standard_error_closed(shell, tmp_path):
    for name in ("talk.opus", "talk.json"):
        shutil.copy(EXAMPLE / name, tmp_path)
    result = shell(f"{PROSOSEG} segment . -o out --model paper --jobs 1 2>&-")
    assert (result.returncode, result.stdout) == (0, "")
    assert (tmp_path / "out/talk.sentences.txt").read_text().startswith("this voice")
