"""Training, forward search and filters beside LightGBM and Weka: python benchmarks/learning.py

The tables are synthetic, with the distributions, correlations and missing values that the features
have in the corpus's development split. Weka is Debian's `weka`, or the jar that --weka names.
"""

import argparse
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import NormalDist

import lightgbm
import numpy as np
import polars as pl

from prososeg.cores import core_count
from prososeg.extraction import PROSODIC, Recipe
from prososeg.metrics import Counts
from prososeg.models.binning import MAX_BINS, bin_columns
from prososeg.models.boosting import boost
from prososeg.models.ensemble import score
from prososeg.outputs.table import frame_of
from prososeg.study.arff import write_arff
from prososeg.study.examples import LABEL, Examples
from prososeg.study.filters import rank_features
from prososeg.study.search import SEARCH_ROUNDS, Search
from prososeg.study.sources import Source
from prososeg.study.splits import Fold

ROUNDS = 100
STEPS = 7
TEST_ROWS = 300_000
WEKA_ROWS = 30_000
CORES = core_count()
LIGHTGBM = {"objective": "binary", "num_leaves": 2, "max_bin": MAX_BINS, "learning_rate": 1.0, "verbose": -1}
WEKA_EVALUATORS = {
    "chi_squared": "ChiSquaredAttributeEval",
    "information_gain": "InfoGainAttributeEval",
    "gain_ratio": "GainRatioAttributeEval",
    "symmetrical_uncertainty": "SymmetricalUncertAttributeEval",
}


def timed(work: Callable):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def report(task: str, ours: float, peer: str, theirs: float, note: str = "") -> None:
    print(
        f"  {task:32} {ours:7.2f} s   {peer:8} {theirs:7.1f} s   {theirs / ours:6.1f} times  {note}",
        flush=True,
    )


def synthesise(real: Examples, rows: int, seed: int) -> Examples:
    """Draw each class from a Gaussian over the features' normal scores. Slope patterns become numbers."""
    random = np.random.default_rng(seed)
    drawn = random.integers(len(real), size=rows)  # real rows lend their labels and their missing values
    labels = real.labels[drawn]
    numbers = frame_of(real.columns).with_columns(pl.col(pl.String).rank("dense")).cast(pl.Float32)
    table = numbers.to_numpy().T
    deviates = np.linspace(-3, 3, 25)
    shares = [NormalDist().cdf(deviate) for deviate in deviates]
    ranks = numbers.select((pl.all().rank() - 0.5) / pl.all().count()).to_numpy().T
    normal = np.nan_to_num(np.interp(ranks, shares, deviates))
    result = np.empty((len(table), rows), np.float32)
    for label in (False, True):
        own, places = normal[:, real.labels == label], np.flatnonzero(labels == label)
        mixing = np.linalg.cholesky(np.cov(own) + 0.01 * np.eye(len(table))).astype(np.float32)
        noise = mixing @ random.standard_normal((len(table), len(places)), np.float32)
        result[:, places] = own.mean(axis=1, keepdims=True) + noise
    for values, quantiles in zip(result, np.nanquantile(table, shares, axis=1).T, strict=True):
        values[:] = np.interp(values, deviates, quantiles)
    result[np.isnan(table)[:, drawn]] = np.nan
    columns = dict(zip(real.columns, result, strict=True))
    return Examples("synthetic", columns, labels, real.origin[drawn], Recipe())


def lightgbm_dataset(matrix: np.ndarray, labels: np.ndarray, **settings) -> lightgbm.Dataset:
    return lightgbm.Dataset(matrix, labels, params=LIGHTGBM | settings).construct()


def training(train: Examples, test: Examples, exact: bool) -> None:
    def error(stumps) -> float:
        return Counts.of_labels(test.labels, score(stumps, test.columns, len(test)) > 0).nist_error

    matrix = np.array(list(train.columns.values())).T
    their_binning, dataset = timed(lambda: lightgbm_dataset(matrix, train.labels))
    their_rounds, _ = timed(lambda: lightgbm.train(LIGHTGBM, dataset, ROUNDS))
    our_binning, binned = timed(lambda: bin_columns(train.columns, train.labels))
    our_rounds, stumps = timed(lambda: boost(binned, ROUNDS))
    report(f"{ROUNDS} rounds", our_rounds, "LightGBM", their_rounds)
    report(f"binning and {ROUNDS} rounds", our_binning + our_rounds, "LightGBM", their_binning + their_rounds)
    if exact:
        exact_stumps = boost(bin_columns(train.columns, train.labels, None), ROUNDS)
        print(f"  test NIST error {error(stumps):.2f}; with exact thresholds {error(exact_stumps):.2f}")


def forward_search(train: Examples, dev: Examples) -> None:
    search = Search.of(Fold(train, dev, dev))
    ours, path = timed(lambda: list(search.forward(STEPS)))
    codes = dict(zip(search.features, search.learner.binned.narrow, strict=True))
    labels = np.sort(train.labels)  # as the codes are ordered
    # A core for each candidate serves LightGBM better than all cores for one.
    settings = {"num_threads": 1, "force_col_wise": True}
    theirs = 0.0
    for done, step in enumerate(path):
        others = [name for name in search.features if name not in step.features]
        subsets = [(*step.features[:-1], name) for name in others[done :: len(others) // CORES][:CORES]]
        matrices = [np.array([codes[name] for name in subset], np.float32).T for subset in subsets]
        datasets = [lightgbm_dataset(matrix, labels, **settings) for matrix in matrices]
        start = time.perf_counter()
        with ThreadPoolExecutor(CORES) as pool:
            list(pool.map(lambda data: lightgbm.train(LIGHTGBM | settings, data, SEARCH_ROUNDS), datasets))
        theirs += (time.perf_counter() - start) / len(datasets) * (len(search.features) - done)
    note = f"(extrapolated from {CORES} candidates a step, without its scoring on dev)"
    report(f"{STEPS} forward steps of {SEARCH_ROUNDS} rounds", ours, "LightGBM", theirs, note)


def weka_filters(examples: Examples, jar: Path, folder: Path) -> tuple[float, dict[str, dict[str, float]]]:
    """Weka's seconds for the four filters, without starting Java and reading the file, and its scores."""
    arff = folder / "table.arff"
    write_arff(frame_of(examples.columns | {LABEL: examples.labels.astype(np.int8)}), arff)

    def java(*arguments: object) -> str:
        command = ["java", "-cp", str(jar), *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    def rank(evaluator: str) -> str:
        return java(
            f"weka.attributeSelection.{evaluator}", "-s", "weka.attributeSelection.Ranker", "-i", arff
        )

    reading, _ = timed(lambda: java("weka.core.Instances", arff))
    seconds, scores = 0.0, {}
    for measure, evaluator in WEKA_EVALUATORS.items():
        taken, output = timed(lambda evaluator=evaluator: rank(evaluator))
        seconds += taken - reading
        scores[measure] = {
            name: float(value) for value, name in re.findall(r"(?m)^ *([\d.]+) +\d+ (\w+)$", output)
        }
    return seconds, scores


def weka_agreement(real: Examples, jar: Path, folder: Path) -> None:
    _, theirs = weka_filters(real, jar, folder)
    ours = rank_features(real.columns, real.labels)
    print(f"Filters on {len(real)} real rows; the largest difference from Weka, as a share of the top score:")
    for measure, scores in theirs.items():
        difference = max(abs(getattr(row, measure) - scores[row.feature]) for row in ours)
        print(f"  {measure:32} {difference / max(scores.values()):.1e}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--shared", type=Path, default=Path("../shared"), help="the folder that holds corpus/"
    )
    parser.add_argument("--weka", type=Path, default=Path("/usr/share/java/weka.jar"))
    parser.add_argument("--rows", type=int, nargs="+", default=[200_000, 930_000])
    parser.add_argument(
        "--exact-rows", type=int, default=200_000, help="try exact thresholds up to this size"
    )
    arguments = parser.parse_args()
    if not arguments.weka.is_file():
        parser.error(f"{arguments.weka} is missing: install Weka, or name its jar with --weka")

    real = Source(arguments.shared / "corpus" / "manifest.csv").examples(["dev"]).with_features(PROSODIC)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PROSOSEG_CACHE"] = folder  # no search is resumed
        weka_agreement(real, arguments.weka, Path(folder))
        weka_seconds, _ = weka_filters(synthesise(real, WEKA_ROWS, 0), arguments.weka, Path(folder))
        boost(bin_columns(real.columns, real.labels), 1)  # compiles the kernels
        test = synthesise(real, TEST_ROWS, 1)
        for rows in arguments.rows:
            print(f"{rows} rows by {len(PROSODIC)} features, {CORES} cores")
            train = synthesise(real, rows, 2)
            training(train, test, exact=rows <= arguments.exact_rows)
            forward_search(train, synthesise(real, rows // 10, 3))
            ours, _ = timed(lambda train=train: rank_features(train.columns, train.labels))
            note = f"(extrapolated in proportion from {WEKA_ROWS} rows)"
            report("four filters", ours, "Weka", weka_seconds * rows / WEKA_ROWS, note)


if __name__ == "__main__":
    main()
