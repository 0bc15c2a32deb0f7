"""Rebuild the shipped `paper` model and phone statistics: python recipes/paper.py [--shared ../shared]

Stumps are trained on the train split, once with its aligned words and once with the recogniser's, and
with speakers found from the audio. The rounds, threshold and calibration are chosen on dev in the same
way. The test split is not read.
"""

import argparse
from pathlib import Path

import msgspec
import polars as pl

from prososeg.extraction import FeatureSettings
from prososeg.extraction.durations import SHIPPED_PHONES
from prososeg.inputs import read_manifest
from prososeg.models import save_model
from prososeg.models.store import SHIPPED
from prososeg.study.corpus import CorpusReading
from prososeg.study.examples import Examples
from prososeg.study.measuring import corpus_table
from prososeg.study.splits import split
from prososeg.study.training import train_stumps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--shared", type=Path, default=Path("../shared"), help="the folder that holds corpus/"
    )
    manifest = parser.parse_args().shared / "corpus" / "manifest.csv"

    recordings = [recording for recording in read_manifest(manifest) if recording.split != "test"]
    aligned, recipe = corpus_table(recordings, CorpusReading("words"), FeatureSettings())
    heard = [recording for recording in recordings if recording.recognised]
    recognised, _ = corpus_table(heard, CorpusReading("recognised"), FeatureSettings())
    examples = Examples.of_table(pl.concat([aligned, recognised]), str(manifest), recipe)
    model, summary = train_stumps(split(examples, with_test=False))
    save_model(model, SHIPPED / "paper", as_folder=True)
    SHIPPED_PHONES.write_bytes(msgspec.json.encode(recipe.phones))
    print(summary, end="")


if __name__ == "__main__":
    main()
