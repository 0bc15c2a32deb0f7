import numpy as np
import pytest

from prososeg.models.anchor import Anchor, Corrections

WORDS = 200


def columns_of(words_end, familiarity=9.0, written=0.0):
    values = {"words_familiarity": familiarity, "words_ends_written": written, "rule_punctuation": 0.0}
    return {"words_end": words_end} | {name: np.full(len(words_end), value) for name, value in values.items()}


def anchored(odds, columns, own=0.0):
    return odds + Anchor(own, nearby=1).pull(Corrections.of(odds, columns), columns)


@pytest.mark.parametrize("lean", [-1.5, 1.5])
def test_a_lean_that_all_words_share_is_taken_back_and_their_order_is_kept(lean):
    random = np.random.default_rng(0)
    words_end, heard = random.normal(0, 2, WORDS), random.normal(0, 0.5, WORDS)
    odds = anchored(words_end + heard + lean, columns_of(words_end))
    np.testing.assert_allclose(odds, words_end + heard, atol=0.2)


def test_words_that_are_plain_either_way_do_not_move_the_doubtful_ones():
    words_end = np.where(np.arange(WORDS) % 10, -9.0, 0.0)
    odds = anchored(np.where(words_end < 0, words_end - 3, 0), columns_of(words_end))
    np.testing.assert_allclose(odds[::10], 0, atol=0.01)


def test_the_last_word_moves_no_other():
    words_end = np.array([0.0, 0.0, -5.0])
    np.testing.assert_allclose(anchored(np.zeros(3), columns_of(words_end))[:-1], 0)


@pytest.mark.parametrize("stretch", [{"familiarity": 4.0}, {"written": 1.0}])
def test_an_unknown_language_and_punctuated_words_are_left_to_the_trees(stretch):
    odds = np.ones(WORDS)
    np.testing.assert_array_equal(anchored(odds, columns_of(np.zeros(WORDS), **stretch), own=0.5), odds)


def test_earlier_words_pull_on_fresh_ones():
    earlier_and_fresh = Corrections(np.array([2.0] * 99 + [0.0]), np.full(100, 0.25))
    assert Anchor(0, 1).pull(earlier_and_fresh, columns_of(np.zeros(1))) == pytest.approx([-2], abs=0.02)
