"""The options that choose a benchmark's recordings and model."""

import argparse
from pathlib import Path

from prososeg.inputs import read_manifest


def corpus_parser(description, split="test"):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--split", default=split)
    parser.add_argument("--model", default="default")
    return parser


def chosen_recordings(arguments):
    return [r for r in read_manifest(arguments.shared / "corpus/manifest.csv") if r.split == arguments.split]
