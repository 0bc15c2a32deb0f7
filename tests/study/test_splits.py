import numpy as np
import pytest
from toy_corpus import planted

from prososeg.errors import InputError
from prososeg.study.splits import cross_validation, split


def names(prefix, count, rows=3000):
    return [f"{prefix}{index * count // rows}" for index in range(rows)]


def test_given_splits_are_kept():
    fold = split(planted(split=["train"] * 2000 + ["dev"] * 600 + ["test"] * 400), with_test=True)
    assert [len(part) for part in fold] == [2000, 600, 400]


def test_a_missing_dev_part_never_comes_from_test():
    fold = split(planted(split=["train"] * 2000 + ["test"] * 1000), with_test=False)
    assert len(fold.test) == 1000
    assert fold.dev.values("split") == ["train"]
    assert len(fold.train) + len(fold.dev) == 2000


@pytest.mark.parametrize("count", [3, 4, 20])
def test_drawn_splits_keep_recordings_whole_and_repeat(count):
    examples = planted(recording=names("r", count))
    parts = [part.values("recording") for part in split(examples, with_test=True)]
    assert all(parts)
    assert sum(map(len, parts)) == count
    assert parts == [part.values("recording") for part in split(examples, with_test=True)]


def test_one_recording_is_split_by_stretches():
    fold = split(planted(recording=names("r", 1)), with_test=False)
    assert 0.15 < len(fold.dev) / 3000 < 0.3


def test_examples_without_boundaries_get_a_message():
    examples = planted()
    with pytest.raises(InputError, match="too little to train on"):
        split(examples.take(~examples.labels), with_test=False)


@pytest.mark.parametrize(
    ("speakers", "recordings", "unit", "field"),
    [(6, 12, "speaker", "recording_speaker"), (2, 12, "recording", "recording"), (1, 1, "stretch", None)],
)
def test_cross_validation_tests_every_row_once(speakers, recordings, unit, field):
    examples = planted(recording=names("r", recordings), recording_speaker=names("s", speakers))
    folds, found_unit = cross_validation(examples)
    assert (found_unit, len(folds)) == (unit, 5)
    tested = np.concatenate([fold.test.columns["noise"] for fold in folds])
    assert np.array_equal(np.sort(tested), np.sort(examples.columns["noise"]))
    for fold in folds:
        assert sum(map(len, fold)) == len(examples)
        if field:
            assert sum(len(part.values(field)) for part in fold) == len(examples.values(field))
