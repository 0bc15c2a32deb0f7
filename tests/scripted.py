"""Segmentations written out as text, for testing what is made from them."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

import prososeg
from prososeg.segmentation.sentences import split
from prososeg.transcript import Segmentation, Word

EXAMPLE = Path(prososeg.__file__).parent / "example"
RATE = 22050
_MARKS = {"/": 0.3, "//": 0.9}


def words_of(script, seconds_a_word=0.3):
    """Read "@Ann one two / three // +2 four": a speaker, a weak and a sure boundary, and a silence."""
    words, time, speaker = [], 0.0, None
    for token in script.split():
        if token in _MARKS:
            words[-1] = words[-1]._replace(boundary_probability=_MARKS[token])
        elif token[0] == "@":
            speaker = token[1:]
        elif token[0] == "+":
            time += float(token)
        else:
            words.append(Word(token, round(time, 3), round(time + seconds_a_word, 3), speaker, None, 0.001))
            time += seconds_a_word
    return words


def segmentation_of(script, seconds_a_word=0.3, **fields):
    return Segmentation(split(words_of(script, seconds_a_word), 0.5), **fields)


def sound_of(words, seed=0):
    """A tone during each word, over faint noise."""
    times = np.arange(round((words[-1].end + 1) * RATE)) / RATE
    spoken = np.any([(times >= word.start) & (times < word.end) for word in words], axis=0)
    noise = np.random.default_rng(seed).normal(0, 3e-4, len(times))
    return np.round(32768 * (0.3 * spoken * np.sin(2 * np.pi * 200 * times) + noise)).astype(np.int16)


@st.composite
def untidy_words(draw):
    """Ordered words that may overlap, share a start or have no length."""
    words, start = [], 0.0
    for _ in range(draw(st.integers(1, 40))):
        start += draw(st.sampled_from([0, 0.004, 0.2, 0.3, 0.5, 3]))
        end = start + draw(st.sampled_from([0, 0.2, 0.3, 0.9, 9]))
        text = draw(st.sampled_from(["a", "word,", "extraordinary", "你", "世界", "مرحبا", "x" * 50]))
        speaker = draw(st.sampled_from("AAAAAAB"))
        words.append(Word(text, start, end, speaker, None, draw(st.floats(0, 1))))
    return words


def tool(name):
    """The path of a program, or a skip."""
    return shutil.which(name) or pytest.skip(f"needs {name} on the PATH")


def run_prososeg(*arguments, cwd=None):
    command = [sys.executable, "-m", "prososeg", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", timeout=300)


def grid(**tiers):
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "0 9 <exists>", str(len(tiers))]
    for name, entries in tiers.items():
        lines.append(f'"IntervalTier" "{name}" 0 9 {len(entries)} ! a comment with 1 number')
        lines += [f'{start} {end} "{label}"' for label, start, end in entries]
    return "\n".join(lines)
