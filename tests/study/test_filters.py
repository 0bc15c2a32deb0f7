from pathlib import Path

import numpy as np
import polars as pl
import pytest

from prososeg.study.filters import MEASURES, rank_features
from prososeg.study.tables import read_table

DATA = Path(__file__).parent / "data"


@pytest.fixture(scope="module")
def ranked():
    examples = read_table(DATA / "filters.csv")
    return {score.feature: score for score in rank_features(examples.columns, examples.labels)}


@pytest.mark.parametrize("measure", MEASURES)
def test_scores_are_wekas(ranked, measure):
    """The answers are what Weka 3.6.14 prints for the made-up table, with default options."""
    for feature, answer in pl.read_csv(DATA / "filters_weka.csv").select("feature", measure).rows():
        assert getattr(ranked[feature], measure) == pytest.approx(answer, abs=1e-4, rel=2e-5), feature


def test_combined_scores_average_four_and_ties_share_a_rank(ranked):
    assert np.mean([score.combined for score in ranked.values()]) == pytest.approx(4)
    assert ranked["strong"].rank == 1
    assert ranked["noise"].rank == ranked["only_missingness"].rank == 6.5


def test_columns_and_labels_that_say_nothing_score_zero():
    columns = {"never": np.full(4, np.nan, "f4"), "word": np.array([None] * 4), "x": np.arange(4, dtype="f4")}
    assert [score.combined for score in rank_features(columns, np.zeros(4, bool))] == [0, 0, 0]
