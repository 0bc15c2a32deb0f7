import csv

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prososeg.audio import PitchRange
from prososeg.errors import InputError, ProsoSegWarning
from prososeg.extraction import FeatureSettings, PhoneStatistics, Recipe
from prososeg.inputs import read_words
from prososeg.outputs.table import guard_formulas, unguard_formulas
from prososeg.study.tables import is_table, read_table, write_table

AWKWARD = ["=1+1", "-ish", "@me", "+", "'=x", "'em", "NA", "?", "a, b.", '50% "c"', "|", "你好", "007"]
RECIPE = Recipe(FeatureSettings(True), PitchRange(70, 400), PhoneStatistics({"en": {"AA1": (0.1, 0.02)}}))
TABLE = pl.DataFrame(
    {
        "recording": "r",
        "word": [*AWKWARD, "end"],
        "start": np.arange(len(AWKWARD) + 1.0),
        "pause_after": pl.Series([None, -1e-7, *np.linspace(0, 1, len(AWKWARD) - 1)], dtype=pl.Float32),
        "pitch_slope_pattern": [None, *["rf"] * len(AWKWARD)],
        "current_word": [*AWKWARD, "end"],
        "boundary": pl.Series([*(index % 2 for index in range(len(AWKWARD))), None], dtype=pl.Int8),
    }
)


def assert_is_the_table(examples):
    assert list(examples.columns) == ["pause_after", "pitch_slope_pattern", "current_word"]
    assert examples.columns["current_word"].tolist() == AWKWARD
    assert examples.columns["pitch_slope_pattern"][:2].tolist() == [None, "rf"]
    np.testing.assert_array_equal(examples.columns["pause_after"], TABLE["pause_after"][:-1].to_numpy())
    assert examples.labels.tolist() == TABLE["boundary"][:-1].to_list()


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".parquet", ".names"])
def test_a_table_reads_back_unchanged_with_its_recipe(tmp_path, suffix):
    path = tmp_path / f"table[1]{suffix}"
    write_table(TABLE, RECIPE, path)
    assert is_table(path)
    assert_is_the_table(read_table(path))
    assert read_table(path).recipe == RECIPE


def test_no_text_cell_starts_as_a_formula(tmp_path):
    write_table(TABLE, RECIPE, tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(encoding="utf-8") as file:
        assert [row["word"] for row in csv.DictReader(file)][:6] == [
            "'=1+1",
            "'-ish",
            "'@me",
            "'+",
            "''=x",
            "'em",
        ]


@given(st.text("'=+-@\t\ra", max_size=5))
def test_the_guard_can_always_be_undone(text):
    frame = pl.DataFrame({"text": [text]})
    assert not guard_formulas(frame).item().startswith(tuple("=+-@\t\r"))
    assert unguard_formulas(guard_formulas(frame)).item() == text


@pytest.mark.parametrize(
    ("options", "encoding"),
    [
        ({"separator": ";", "decimal_comma": True, "line_terminator": "\r\n"}, "utf-8-sig"),
        ({"separator": "\t"}, "utf-16"),
        ({"null_value": "NA", "quote_style": "non_numeric"}, "utf-8"),
    ],
)
def test_tables_saved_again_by_a_spreadsheet_or_r(tmp_path, options, encoding):
    (tmp_path / "t.csv").write_bytes(guard_formulas(TABLE).write_csv(**options).encode(encoding))
    assert_is_the_table(read_table(tmp_path / "t.csv"))


def test_a_last_word_labelled_by_hand_is_no_example(tmp_path):
    write_table(TABLE.with_columns(pl.col("boundary").fill_null(1)), Recipe(), tmp_path / "t.csv")
    assert_is_the_table(read_table(tmp_path / "t.csv"))


def test_losing_the_recipe_is_reported(tmp_path):
    write_table(TABLE, RECIPE, tmp_path / "t.parquet")
    pl.read_parquet(tmp_path / "t.parquet")[1:].write_parquet(tmp_path / "u.parquet")
    with pytest.warns(ProsoSegWarning, match="default feature settings"):
        read_table(tmp_path / "u.parquet")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("t.csv", "pause_after\n0.1\n", 'no "boundary" column'),
        ("t.csv", "pause_after,boundary\n0.1,2\n", "two classes"),
        ("t.csv", "pause_after,boundary\n0.1,1\nlong,0\n", "row 3 has 'long' for pause_after"),
        ("t.csv", "pause_after,boundary\n", "no labelled examples"),
        ("t.csv", "pause_after,boundary\n1,1,1\n", "not a readable table"),
        ("t.parquet", "junk", "not a readable table"),
    ],
)
def test_bad_tables_get_a_message(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / name)


def test_arff_has_only_features_and_the_class(tmp_path):
    write_table(TABLE[4:7], RECIPE, tmp_path / "t.arff")
    assert (tmp_path / "t.arff").read_text().splitlines()[2:9] == [
        "@attribute pause_after numeric",
        "@attribute pitch_slope_pattern {'rf'}",
        r"@attribute current_word {'NA','\'=x','\'em'}",
        "@attribute boundary {boundary,inside}",
        "",
        "@data",
        r"0.18181819,'rf','\'=x','inside'",
    ]


def test_row_numbers_are_no_feature(tmp_path):
    (tmp_path / "t.csv").write_text('"","dur","boundary"\n"1",0.5,1\n"2",0.1,0\n')
    assert list(read_table(tmp_path / "t.csv").columns) == ["dur"]


def test_dropping_the_unlabelled_rows_costs_no_example(tmp_path):
    write_table(TABLE.drop_nulls("boundary").with_columns(turn_final=0.0), Recipe(), tmp_path / "t.csv")
    assert len(read_table(tmp_path / "t.csv")) == len(AWKWARD)


def test_a_table_gives_its_words_back_unguarded(tmp_path):
    write_table(TABLE, Recipe(), tmp_path / "t.csv")
    assert read_words(tmp_path / "t.csv", warn=False).texts[:6] == AWKWARD[:6]


def test_splits_are_spelled_as_in_a_manifest_and_a_blank_one_is_for_training(tmp_path):
    (tmp_path / "t.csv").write_text("Split,dur,boundary\nTrain,1,1\nNA,2,0\nTesting,3,1\n")
    examples = read_table(tmp_path / "t.csv")
    assert examples.origin["split"].to_list() == ["train", None, "test"]
    assert len(examples.of_split(None, default="train")) == 2


def test_a_table_over_the_limit_is_pointed_to_parquet(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(2**30 + 1)
    with pytest.raises(InputError, match=r"1 GB.*parquet"):
        is_table(tmp_path / "huge.csv")


def test_a_table_from_r_has_row_names_and_missing_labels(tmp_path):
    rows = [
        "pause_after;genre;set;boundary",
        "1;0,5;NA;train;1,0",
        "2;0,1;news;Test;0,0",
        "3;0;NA;exclude;0,0",
    ]
    (tmp_path / "t.csv").write_text("\n".join(rows))
    with pytest.warns(ProsoSegWarning, match="split 'exclude'"):
        examples = read_table(tmp_path / "t.csv").without_other_splits()
    assert examples.origin.select("genre", "split").rows() == [(None, "train"), ("news", "test")]
    assert (list(examples.columns), examples.labels.tolist()) == (["pause_after"], [True, False])


def test_splits_added_to_a_table_whose_own_column_is_empty(tmp_path):
    columns = {"pause_after": [1.0, 0.0], "split": [None, None], "boundary": [1, 0]}
    pl.DataFrame({**columns, "set": pl.Series(["train", "test"], dtype=pl.Categorical)}).write_parquet(
        tmp_path / "t.parquet"
    )
    assert read_table(tmp_path / "t.parquet").origin["split"].to_list() == ["train", "test"]
