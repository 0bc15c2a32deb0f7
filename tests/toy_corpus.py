"""Small made-up corpora and tables whose right answers are known."""

import csv
import json
import wave

import numpy as np
import polars as pl

from prososeg.extraction import Recipe
from prososeg.study.examples import Examples

RATE = 8000
WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "red", "blue"]
SPLITS = ["train", "train", "dev", "test"]


def write_recording(stem, seed, sentences=12):
    """Tones for words. A sentence's last word is low, and most are followed by a pause."""
    random = np.random.default_rng(seed)
    words, lines, pieces, time = [], [], [], 0.0
    for _ in range(sentences):
        texts = random.choice(WORDS, random.integers(4, 8)).tolist()
        lines.append(" ".join(texts).capitalize() + ".")
        for index, text in enumerate(texts):
            is_last = index == len(texts) - 1
            pause = 0.4 if random.random() < (0.85 if is_last else 0.05) else 0.0
            pitch = random.normal(110 if is_last else 150, 10)
            tone = 0.2 * (np.arange(RATE // 5) * pitch / RATE % 1 - 0.5)
            pieces += [tone, np.zeros(round(pause * RATE))]
            words.append({"word": text, "start": round(time, 2), "end": round(time + 0.2, 2), "speaker": "A"})
            time += 0.2 + pause
    samples = np.concatenate(pieces)
    with wave.open(f"{stem}.wav", "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((32767 * (samples + random.normal(0, 3e-4, len(samples)))).astype("<i2").tobytes())
    stem.with_suffix(".json").write_text(json.dumps(words))
    stem.with_suffix(".txt").write_text("\n".join(lines))


def write_corpus(folder, languages=("en", "zh")):
    """Four recordings a language, and the path of their manifest."""
    folder.mkdir(exist_ok=True)
    rows = [["id", "language", "genre", "split", "audio", "words", "reference"]]
    for language in languages:
        for index, split in enumerate(SPLITS):
            name = f"{language}{index}"
            write_recording(folder / name, seed=len(rows))
            rows.append([name, language, "tones", split, f"{name}.wav", f"{name}.json", f"{name}.txt"])
    with (folder / "list.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return folder / "list.csv"


def planted(rows=3000, seed=0, **origin):
    """Examples in which `strong` and `weak` tell the class and `twin` repeats `strong`."""
    random = np.random.default_rng(seed)
    labels = random.random(rows) < 0.2
    strong = random.normal(size=rows) + 2.2 * labels
    table = {
        "noise": random.normal(size=rows),
        "strong": strong,
        "twin": 2 * strong,
        "weak": random.normal(size=rows) + 1.6 * labels,
        "constant": np.zeros(rows),
        "boundary": labels,
    }
    return Examples.of_table(pl.DataFrame(table | origin), "planted", Recipe())
