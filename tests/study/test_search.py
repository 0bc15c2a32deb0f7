import dataclasses
import pickle

import pytest
from toy_corpus import planted

from prososeg.study.search import Search
from prososeg.study.splits import split


@pytest.fixture
def tried():
    return []


@pytest.fixture
def search(tried, tmp_path, monkeypatch):
    """A search whose candidates go, pickled, through a mapper that notes them."""
    monkeypatch.setenv("PROSOSEG_CACHE", str(tmp_path))

    def mapper(learner, subsets):
        tried.extend(subsets)
        return pickle.loads(pickle.dumps(list(map(pickle.loads(pickle.dumps(learner)), subsets))))

    return Search.of(split(planted(6000), with_test=True), rounds=20, mapper=mapper)


def test_forward_search_passes_over_a_redundant_feature_and_goes_on_past_a_setback(search):
    steps = list(search.forward(9))
    assert [step.feature for step in steps[:2]] == ["strong", "weak"]
    assert (len(steps), steps[-1].feature) == (5, "constant")
    assert steps[-1].trial.dev.errors >= steps[1].trial.dev.errors < steps[0].trial.dev.errors


def test_a_search_resumes_after_its_last_finished_step(search, tried):
    first = next(search.forward(3))
    tried.clear()
    resumed = list(search.forward(2))
    assert resumed[0] == first
    assert {len(subset) for subset in tried} == {2}


def test_other_data_does_not_resume_it(search):
    assert Search.of(split(planted(6000, seed=1), with_test=True), rounds=20).key != search.key
    assert Search.of(split(planted(6000), with_test=True), rounds=21).key != search.key


def test_backward_elimination_keeps_what_is_informative(search):
    *_, last = search.backward(keep=2)
    assert last.features in [("strong", "weak"), ("twin", "weak")]


def test_a_feature_that_never_varies_is_removed_first(search):
    assert next(search.backward(1)).feature == "constant"


def test_skipping_unused_features_changes_nothing(search):
    for step in search.backward(keep=1):
        assert step.trial == search.learner(step.features)


def test_the_first_pass_keeps_the_best_of_each_group():
    examples = planted()
    names = ["pause_before", "pause_after", "turn_final", "turn_index", "own"]
    renamed = dataclasses.replace(examples, columns=dict(zip(names, examples.columns.values(), strict=True)))
    assert Search.of(split(renamed, with_test=True), 20).first_pass(1) == ["pause_after", "turn_final", "own"]
