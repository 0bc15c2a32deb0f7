import numpy as np
import pytest

from prososeg.models.binning import bin_columns, lower_edges
from prososeg.models.boosting import boost
from prososeg.models.ensemble import Stump, score


def objects(entries):
    return np.fromiter(entries, object)


def mixed_table(seed, rows=400):
    random = np.random.default_rng(seed)
    labels = random.random(rows) < 0.3
    smooth = (random.normal(size=rows) + labels).astype(np.float32)
    smooth[random.random(rows) < 0.1 + 0.2 * labels] = np.nan
    columns = {
        "smooth": smooth,
        "tied": np.where(random.random(rows) < 0.2 + 0.4 * labels, random.integers(1, 5, rows), 0).astype(
            "f4"
        ),
        "never_known": np.full(rows, np.nan, np.float32),
        "category": objects([None, "a", "b c", "d"][random.integers(3) + y] for y in labels),
        "text": objects(
            tuple(f"t{t}" for t in random.integers(8, size=random.integers(4)) + 2 * y) for y in labels
        ),
    }
    return columns, labels


def questions(column):
    if column.dtype != object:
        distinct = np.unique(column[~np.isnan(column)]).astype(float)
        for threshold in [np.finfo(np.float32).min, *(distinct[1:] + distinct[:-1]) / 2]:
            yield float(np.float32(threshold)), [np.isnan(column), column < threshold, column >= threshold]
        return
    texts = [entry if isinstance(entry, tuple) else (entry,) for entry in column]
    for token in dict.fromkeys(token for text in texts for token in text if token is not None):
        present = np.array([token in text for text in texts])
        yield token, [np.zeros_like(present), ~present, present]


def brute_force(columns, labels, rounds):
    """AdaBoost as the textbook has it: every stump tried on every example, every round."""
    candidates = [
        (name, value, np.array(blocks)) for name in columns for value, blocks in questions(columns[name])
    ]
    weights, epsilon = np.full(len(labels), 1 / len(labels)), 0.5 / len(labels)
    for _ in range(rounds):
        best_z = np.inf
        for name, value, blocks in candidates:
            positive, negative = blocks @ (weights * labels), blocks @ (weights * ~labels)
            z = 2 * np.sqrt(positive * negative).sum()
            if z < best_z - 1e-11:
                best_z, best = (
                    z,
                    (name, value, 0.5 * np.log((positive + epsilon) / (negative + epsilon)), blocks),
                )
        yield best[:3]
        weights = weights * np.exp(np.where(labels, -1, 1) * (best[2] @ best[3]))
        weights /= weights.sum()


@pytest.mark.parametrize("seed", range(4))
def test_exact_thresholds_give_the_stumps_of_a_brute_force_search(seed):
    columns, labels = mixed_table(seed)
    stumps = boost(bin_columns(columns, labels, max_bins=None), 40)
    for stump, (name, value, outputs) in zip(stumps, brute_force(columns, labels, 40), strict=True):
        assert (stump.feature, stump.value) == (name, value)
        assert [stump.missing, stump.no, stump.yes] == pytest.approx(outputs, abs=1e-9)
    assert {stump.test for stump in stumps} == {"at_least", "equals", "contains"}


@pytest.mark.parametrize("seed", [2, 3, 7])
def test_round_off_does_not_grow_where_the_classes_separate(seed):
    random = np.random.default_rng(seed)
    sizes, noise = random.normal(size=(2, 60))
    letters = random.choice(objects("abcdefgh"), 60)
    columns, labels = {"size": sizes, "noise": noise, "letter": letters}, (letters < "c") | (sizes > 1.2)
    stumps = boost(bin_columns(columns, labels), 1000)
    assert np.isfinite([[stump.missing, stump.no, stump.yes] for stump in stumps]).all()


def test_weights_stay_right_over_many_chunks_and_rounds():
    columns, labels = mixed_table(0, rows=20_000)
    *earlier, last = boost(bin_columns(columns, labels), 200)
    weights = np.exp(np.where(labels, -1, 1) * score(earlier, columns, len(labels)))
    weights /= weights.sum()
    yes = last.apply(columns[last.feature]) == last.yes
    epsilon = 0.5 / len(labels)
    odds = (weights[yes & labels].sum() + epsilon) / (weights[yes & ~labels].sum() + epsilon)
    assert last.yes == pytest.approx(0.5 * np.log(odds), abs=1e-9)


def test_a_subset_trains_as_if_it_were_the_whole_table():
    columns, labels = mixed_table(1)
    subset = {name: columns[name] for name in ("tied", "text")}
    assert boost(bin_columns(columns, labels), 10, ["text", "tied"]) == boost(bin_columns(subset, labels), 10)


def test_separable_examples_do_not_overflow():
    column = np.arange(100, dtype=np.float32)
    stumps = boost(bin_columns({"x": column}, column >= 90), 1000)
    assert {stump.value for stump in stumps} == {89.5}
    assert np.isfinite(score(stumps, {"x": column}, 100)).all()


def test_a_threshold_separates_neighbouring_floats():
    column = np.array([1, np.nextafter(np.float32(1), np.float32(2))], np.float32)
    stumps = boost(bin_columns({"x": column}, np.array([False, True])), 1)
    assert (score(stumps, {"x": column}, 2) > 0).tolist() == [False, True]


def test_a_common_value_does_not_use_up_the_bins():
    pauses = np.concatenate([np.zeros(9000), np.arange(1, 1001)]).astype(np.float32)
    assert 240 < len(lower_edges(pauses, 255)) <= 255


def test_missing_numbers_have_their_own_output_and_missing_tokens_are_absent():
    assert Stump("x", "at_least", 1.0, 7, 8, 9).apply(np.array([np.nan, 0, 1], "f4")).tolist() == [7, 8, 9]
    assert Stump("x", "equals", "a", 7, 8, 9).apply(objects([None, "b", "a"])).tolist() == [8, 8, 9]
