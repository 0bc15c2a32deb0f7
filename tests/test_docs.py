"""The manual's examples run, and its links lead somewhere.

A page's `bash` and `python` blocks run in order in one shell, in a folder that holds the bundled example
and a corpus of copies of it. A command that needs anything else goes in a `console` block.
"""

import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from scripted import EXAMPLE, tool

ROOT = Path(__file__).parents[1]
PAGES = sorted((ROOT / "docs").glob("*.md"))
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
OPTIONAL_MODULES = ("pocketsphinx", "faster_whisper", "distributed")
OPTIONAL_PROGRAMS = ("ffmpeg", "praat")


def examples(page):
    return [block for block in BLOCK.findall(page.read_text("utf-8")) if block[0] in ("bash", "python")]


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def skip_without_tools(kind, code):
    if kind == "python":
        for module in OPTIONAL_MODULES:
            if re.search(rf"(import|from) {module}\b", code) and not importlib.util.find_spec(module):
                pytest.skip(f"needs the Python package {module}")
    else:
        for program in set(OPTIONAL_PROGRAMS) & set(code.split()):
            tool(program)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "corpus").mkdir()
    rows = ["id,language,genre,split,audio,words,recognised,reference"]
    for file in EXAMPLE.glob("talk.*"):
        shutil.copy(file, tmp_path)
    for number, split in enumerate(["train", "train", "dev", "test"]):
        name = f"talk{number}"
        for file in EXAMPLE.glob("talk.*"):
            shutil.copy(file, tmp_path / "corpus" / f"{name}{file.suffix}")
        rows.append(f"{name},en,synthetic,{split},{name}.opus,{name}.TextGrid,{name}.json,{name}.txt")
    (tmp_path / "corpus/manifest.csv").write_text("\n".join(rows) + "\n")
    return tmp_path


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, folder):
    script = ["set -euxo pipefail"]
    for number, (kind, code) in enumerate(examples(page)):
        skip_without_tools(kind, code)
        if kind == "python":
            (folder / f"example{number}.py").write_text(code, "utf-8")
        script.append(shlex.join([sys.executable, f"example{number}.py"]) if kind == "python" else code)
    run = subprocess.run(
        [tool("bash"), "-c", "\n".join(script)],
        cwd=folder,
        env=os.environ | {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert run.returncode == 0, run.stderr
    assert "Traceback" not in run.stderr


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.name)
def test_relative_links_resolve(page):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []
