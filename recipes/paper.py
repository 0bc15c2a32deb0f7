"""Rebuild the shipped `paper` model: python recipes/paper.py [--shared ../shared]

Stumps are trained on the train split's aligned words, with speakers found from the audio. The rounds,
threshold and calibration are chosen on dev. The test split is not read.
"""

import argparse
from pathlib import Path

from prososeg.models import save_model
from prososeg.models.store import SHIPPED
from prososeg.study.sources import Source
from prososeg.study.splits import split
from prososeg.study.training import train_stumps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--shared", type=Path, default=Path("../shared"), help="the folder that holds corpus/"
    )
    corpus = Source(parser.parse_args().shared / "corpus" / "manifest.csv")
    model, summary = train_stumps(split(corpus.examples(["train", "dev"]), with_test=False))
    save_model(model, SHIPPED / "paper", as_folder=True)
    print(summary, end="")


if __name__ == "__main__":
    main()
