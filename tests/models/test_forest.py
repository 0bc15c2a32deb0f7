import lightgbm
import numpy as np
import pytest

from prososeg.models.forest import Forest, Tree
from prososeg.models.growing import Rows, grow


@pytest.mark.parametrize("seed", range(3))
def test_the_trees_score_as_lightgbm_does(seed):
    random = np.random.default_rng(seed)
    table = random.normal(size=(2000, 3)).astype(np.float32)
    labels = table[:, 0] * table[:, 1] + table[:, 2] + random.normal(size=2000) > 0.5
    table[random.random(2000) < 0.2, 0] = np.nan
    settings = {"objective": "binary", "max_bin": 63, "verbose": -1, "num_threads": 1}
    forest = Forest(["a", "b", "c"], grow(Rows(table, labels), settings, 20))
    peer = lightgbm.train(settings, lightgbm.Dataset(table, labels), 20)
    table[::7, 2] = np.nan  # missing where training met none
    np.testing.assert_allclose(forest.log_odds(table), peer.predict(table, raw_score=True), atol=1e-3)


def test_each_test_is_credited_to_its_columns_group():
    tree = Tree([0, -1, 1, -1, -1], [0.0] * 5, [0] * 5, [1, 0, 3, 0, 0], [0.0, -1, 2, 1, 5])
    table = np.array([[-1, 9], [1, 1], [np.nan, 1]], np.float32)
    assert Forest(["a", "b"], [tree]).contributions(table, [0, 1]).tolist() == [[-1, 0], [2, 3], [-1, 0]]


def test_the_trees_correct_their_base_column():
    tree = Tree([0, -1, -1], [0.0] * 3, [0] * 3, [1, 0, 0], [0.5, -1, 2])
    forest, table = Forest(["a", "b"], [tree], {"b": 0.5}), np.array([[-1, 18], [1, -6]], np.float32)
    assert forest.log_odds(table).tolist() == [8, -1]
    assert forest.contributions(table, [0, 1]).tolist() == [[-1.5, 9], [1.5, -3]]
    with pytest.raises(ValueError, match="base"):
        Forest(["a"], [tree], {"b": 0.5})


@pytest.mark.parametrize(("column", "child"), [(0, 0), (0, 2), (5, 1)])
def test_a_tree_that_would_loop_or_read_out_of_bounds_is_refused(column, child):
    with pytest.raises(ValueError, match="outside"):
        Forest(["a"], [Tree([column, -1, -1], [0.0] * 3, [0] * 3, [child, 0, 0], [0.0] * 3)])
