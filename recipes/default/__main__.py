"""Rebuild the default model from the texts and the corpus. Run it again to go on after a stop.

python -m recipes.default [--shared ../shared] [--work build/default]
"""

import argparse
from pathlib import Path

import polars as pl

from prososeg.inputs import read_manifest
from prososeg.models import save_model
from prososeg.models.default import DefaultModel
from prososeg.models.store import SHIPPED
from recipes.default import word_model
from recipes.default.trees import ANCHOR, THRESHOLD, evidence_table, fit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--work", type=Path, default=Path("build/default"), help="checkpoints and tables")
    parser.add_argument("--output", type=Path, default=SHIPPED / "default", help="the model's folder")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)

    recordings = [r for r in read_manifest(arguments.shared / "corpus/manifest.csv") if r.split != "test"]
    words, held_out_words = word_model.build(arguments.shared / "text", recordings, arguments.work)
    table = evidence_table(recordings, held_out_words, arguments.work)
    offline, live = fit(table.filter(~pl.col("live"))), fit(table.filter("live"))
    model = DefaultModel(words, offline, THRESHOLD, live, THRESHOLD, ANCHOR)
    save_model(model, arguments.output, as_folder=True)


main()
