import numpy as np
import polars as pl
import pytest

from prososeg.errors import InputError
from prososeg.extraction import Recipe
from prososeg.study.tables import read_table, write_table

NAMES = "| a comment\n\nyes, no.\nsize: continuous.\ncolour: red, blue.\nword: text.\nid: ignore.\n"
DATA = "1.5, red, a b  a, 1, yes.\r\n\r\n?, ?, ?, 2, no\r\n3,blue,c,3,no .\r\n"


def read(tmp_path, names=NAMES, data=DATA):
    (tmp_path / "set.names").write_text(names)
    (tmp_path / "set.data").write_bytes(data.encode())
    return read_table(tmp_path / "set.names")


def test_every_type_of_column(tmp_path):
    (tmp_path / "set.dev").write_text("4, red, d, 4, yes.\n")
    (tmp_path / "set.test").write_text("")
    examples = read(tmp_path)
    np.testing.assert_array_equal(examples.columns["size"], [1.5, np.nan, 3, 4])
    assert examples.columns["colour"].tolist() == ["red", None, "blue", "red"]
    assert examples.columns["word_"].tolist() == [("a", "b", "a"), (), ("c",), ("d",)]
    assert len(examples.columns) == 3
    assert examples.labels.tolist() == [True, False, False, True]
    assert examples.origin["split"].to_list() == ["train", "train", "train", "dev"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"names": NAMES.replace("yes, no", "yes, no, maybe")}, "two classes.* names 3"),
        ({"names": ""}, "two classes"),
        ({"names": NAMES + "size continuous.\n"}, "line 8 is not"),
        ({"data": DATA + "1, red, a, yes.\n"}, "line 5 does not have the 4 fields"),
        ({"data": DATA + "1, red, a, 1, maybe.\n"}, "line 5 has a class"),
        ({"data": DATA + "big, red, a, 1, no.\n"}, "line 5 .* number for size"),
    ],
)
def test_refusals_name_the_line(tmp_path, change, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, **change)


def test_an_earlier_sets_files_do_not_linger(tmp_path):
    table = pl.DataFrame({"split": ["train", "dev"], "pause_after": [0.0, 1.0], "boundary": [0, 1]})
    write_table(table, Recipe(), tmp_path / "set.names")
    write_table(table[:1], Recipe(), tmp_path / "set.names")
    assert len(read_table(tmp_path / "set.names")) == 1


def test_icsiboosts_own_example(shared):
    examples = read_table(shared / "formats/icsiboost/adult.names")
    assert (len(examples), len(examples.columns), examples.columns["age"][0]) == (200, 14, 39)
