"""The bundled example, as a stream is given it."""

import sys

import numpy as np

from prososeg.audio import read_blocks
from prososeg.cli.example import EXAMPLE
from prososeg.inputs import read_words

RATE = 16000
SAMPLES = np.concatenate(list(read_blocks(EXAMPLE / "talk.opus")))
WORDS = [{"text": w.text, "start": w.start, "end": w.end} for w in read_words(EXAMPLE / "talk.json").words]
TEXT = " ".join(word["text"] for word in WORDS)
LIVE = [sys.executable, "-m", "prososeg", "segment", "--live"]
LENGTHS = [len(line.split()) for line in (EXAMPLE / "talk.txt").read_text().splitlines()]
