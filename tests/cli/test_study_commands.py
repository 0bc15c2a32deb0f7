"""`features`, `train`, `evaluate`, `select` and `compare`, from their arguments to their files."""

import dataclasses
import json
import shutil
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scripted import EXAMPLE, run_prososeg
from toy_corpus import write_corpus
from typer.testing import CliRunner

import prososeg
from prososeg.audio import PitchRange
from prososeg.cli import app
from prososeg.errors import ProsoSegError, ProsoSegWarning
from prososeg.extraction import LEXICAL, PROSODIC

pytestmark = pytest.mark.filterwarnings("ignore:.*very few sentence ends")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus")).parent


@pytest.fixture(autouse=True)
def _beside_the_corpus(corpus, tmp_path, monkeypatch):
    shutil.copytree(corpus, tmp_path / "c")
    monkeypatch.chdir(tmp_path)


def run(command):
    result = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def scores(command):
    return json.loads(run(f"evaluate {command} --format json"))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_utf8_is_escaped_in_the_table():
    Path("odd").mkdir()
    for suffix in (".opus", ".json"):
        shutil.copy(EXAMPLE / f"talk{suffix}", f"odd/caf\udce9{suffix}")
    run("features odd -o t.csv --jobs 1")
    assert set(pl.read_csv("t.csv")["recording"]) == {r"caf\udce9"}


def test_an_output_that_cannot_be_written_is_refused_before_training():
    Path("c/en0.wav").write_text("unreadable, but never reached")
    with pytest.raises(ProsoSegError, match=r"m\.model: cannot be written \(.*en0\.wav is a file"):
        run("train c -o c/en0.wav/m.model")


def test_features_of_one_recording_and_its_contours():
    run("features c/en0.wav -o t.parquet --contours f0.csv --pitch-floor 130 --pitch-ceiling 400")
    table = pl.read_parquet("t.parquet").drop("recipe")
    assert table.columns == ["word", "start", "end", "speaker", *PROSODIC, *LEXICAL]
    assert table.equals(prososeg.features("c/en0.wav", pitch_floor=130, pitch_ceiling=400))
    contours = pl.read_csv("f0.csv")
    assert contours["time"][:3].to_list() == [0, 0.01, 0.02]
    assert contours["pitch"].min() > 120
    assert contours["stylised_pitch"].median() == pytest.approx(150, abs=10)


def test_features_go_to_standard_output_with_labels():
    table = pl.read_csv(run("features c/en0.wav --reference c/en0.txt").encode())
    assert (table["boundary"].sum(), table["boundary"][-1]) == (11, None)


@pytest.mark.parametrize("table", ["t.csv", "t.parquet", "t.names"])
def test_a_table_trains_the_same_model_as_its_manifest(table):
    measuring = "--break-at-words --pitch-floor 70"
    run(f"features c/list.csv -o {table} {measuring}")
    run(f"train {table} -o from_table --rounds 30")
    run(f"train c/list.csv -o from_manifest --rounds 30 {measuring}")
    assert Path("from_table").read_bytes() == Path("from_manifest").read_bytes()
    assert prososeg.load_model("from_table").pitch_range == PitchRange(floor=70)
    on_recordings = scores("c/list.csv --model from_table")["all"]
    assert on_recordings["nist_error"] == scores(f"{table} --model from_table")["all"]["nist_error"] < 25


def test_segment_tracks_pitch_as_the_models_table_did():
    run("features c/list.csv -o t.parquet --pitch-floor 130")
    run("train t.parquet -o m --features pitch --rounds 30")
    table = prososeg.features("c/en3.wav", pitch_floor=130)
    columns = {column.name: column.to_numpy() for column in table}
    expected = prososeg.load_model("m").classifier.probabilities(columns, len(table))
    words = prososeg.segment("c/en3.wav", model="m").words
    np.testing.assert_allclose([word.boundary_probability for word in words[:-1]], expected[:-1])
    (sentences,) = json.loads(run("segment c/en3.wav --model m --threshold 1 --format json"))["sentences"]
    printed = [word["boundary_probability"] for word in sentences["words"][:-1]]
    np.testing.assert_allclose(printed, expected[:-1], atol=1e-3)


@pytest.mark.parametrize("options", ["--model paper --rounds 20", ""])
def test_a_single_recording_trains(options):
    Path("one.csv").write_text("audio,reference\nc/en0.wav,c/en0.txt\n")
    with pytest.warns(prososeg.ProsoSegWarning, match="very few sentence ends"):
        run(f"train one.csv -o m {options}")
    assert prososeg.load_model("m").kind == ("stumps" if options else "default")
    assert scores("one.csv --model m")["all"]["nist_error"] < 50


def test_an_adapted_model_that_is_worse_is_not_saved(monkeypatch):
    monkeypatch.setattr(
        "prososeg.models.growing.adapt", lambda base, *_: dataclasses.replace(base, threshold=0)
    )
    assert "saved unchanged" in run("train c/list.csv --language en -o m")
    assert prososeg.load_model("m").threshold == prososeg.load_model().threshold


def test_a_folder_of_audio_and_transcripts_needs_no_timings(asr_model):
    Path("plain").mkdir()
    for name in ("a.opus", "a.txt", "b.opus", "b.txt"):
        shutil.copy(EXAMPLE / f"talk{Path(name).suffix}", f"plain/{name}")
    source = f"plain --language en --asr-model {asr_model}"
    ends = 2 * (len((EXAMPLE / "talk.txt").read_text().splitlines()) - 1)
    assert pl.read_csv(run(f"features {source} --jobs 1").encode())["boundary"].sum() == ends
    for options in ("--model paper --rounds 10", ""):
        run(f"train {source} -o m {options}")
        result = scores(f"{source} --model m")["all"]
        assert (result["boundaries"], result["nist_error"] < 50) == (ends, True)
    assert len(list(Path("plain").iterdir())) == 4


def test_evaluate_reports_groups_and_a_paired_difference():
    result = scores("c/list.csv --model paper --threshold 1 --baseline paper --split all")
    assert [(group["language"], group["boundaries"]) for group in result["groups"]] == [
        ("en", 44),
        ("zh", 44),
    ]
    assert (result["all"]["misses"], result["all"]["nist_error"], result["all"]["precision"]) == (
        88,
        100,
        None,
    )
    baseline = scores("c/list.csv --model paper --split all")["all"]["nist_error"]
    assert result["all"]["nist_error_minus_baseline"]["value"] == pytest.approx(100 - baseline)


def test_a_baseline_does_not_repeat_the_warnings():
    words = json.loads(Path("c/en0.json").read_text())
    Path("c/en0.json").write_text(json.dumps([{"word": words[0]["word"]}, *words[1:]]))
    with pytest.warns(ProsoSegWarning, match="en0.json") as given:
        run("evaluate c/list.csv --model paper --baseline paper --split all")
    assert len(given) == 1


def test_evaluate_scores_recognised_words_and_uses_reference_turns_only_when_asked():
    words = json.loads(Path("c/en0.json").read_text())
    Path("heard.json").write_text(
        json.dumps([word | {"word": "uh"} if i % 7 == 3 else word for i, word in enumerate(words)])
    )
    Path("turns.rttm").write_bytes(b"\xff")
    Path("one.csv").write_text(
        "audio,words,recognised,reference,speakers\nc/en0.wav,no.json,heard.json,c/en0.txt,turns.rttm\n"
    )
    assert scores("one.csv --model paper --timings recognised")["all"]["boundaries"] == 11
    with pytest.raises(ProsoSegError, match=r"turns\.rttm"):
        scores("one.csv --model paper --timings recognised --reference-speakers")


def test_a_search_feeds_train():
    run("select forward c/list.csv --steps 2 --two-pass --rounds 10 -o chosen.json")
    result = json.loads(Path("chosen.json").read_text())
    assert next(iter(result)) == "features"
    assert result["features"] == [step["feature"] for step in result["steps"]]
    assert len(result["candidates"]) == 24
    run("train c/list.csv --features chosen.json -o m")
    assert set(prososeg.load_model("m").classifier.features) <= set(result["features"])


def test_filters_and_backward_elimination():
    ranked = json.loads(run("select filter c/list.csv --format json"))
    assert np.mean([score["combined"] for score in ranked["scores"]]) == pytest.approx(4)
    assert (
        run("select filter c/list.csv --features pause,turn --top 1")
        .splitlines()[1]
        .startswith("pause_after")
    )
    kept = json.loads(run("select backward c/list.csv --features pause,turn --keep 1 --format json"))
    assert kept["features"] == ["pause_after"]


def test_compare_writes_a_self_contained_page_and_its_tables():
    manifest = Path("c/list.csv")
    manifest.write_text(manifest.read_text().replace("zh3,zh,", "zh3,<b>=1,"))
    run("compare c/list.csv -o study.html --steps 1")
    page = Path("study.html").read_text(encoding="utf-8")
    assert all(
        text in page for text in ("English", "Mandarin", "pause_after", "Table 5", "4 folds by recording")
    )
    assert "<b>" not in page and "http" not in page
    assert pl.read_csv("study_tables/table4_ranked_well.csv")["Mandarin"].sum() == 15
    systems, matrix = (pl.read_csv(f"study_tables/{name}.csv") for name in ("table2_systems", "transfer"))
    prosodic = systems.filter(Measure="NIST error", Features="84 prosodic")
    assert matrix.filter(pl.col("Trained on") == "English")["English"].item() == prosodic["English"].item()
    run("compare c/list.csv -o study.html --steps 1 --language en")
    assert not Path("study_tables/transfer.csv").exists()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("features c/list.csv -o c/list.csv", "also an input"),
        ("features c/en0.wav -o t.xlsx", "extension"),
        ("features c/list.csv --contours f.csv", "--contours is for one recording"),
        ("features talk.opus --reference-speakers", "--reference-speakers is for several recordings"),
        ("features c/en0.wav -o t.csv --contours t.csv", "different files"),
        ("train c/list.csv --model paper -o c/en3.txt", "also an input"),
        ("train c/list.csv --features pause_dur -o m", "no feature or set of features named 'pause_dur'"),
        ("evaluate c/list.csv --model paper --split holdout", "it has dev, test, train"),
        ("evaluate c/list.csv --model paper --timings recognised", '"recognised" column'),
        ("select filter c/list.csv --language fr", "it has en, zh"),
        ("select filter c/list.csv -o ranks.parquet", "the extension must be"),
        ("select filter c/list.csv --features pause_afetr", "did you mean 'pause_after'"),
        ("features c --language nonsense", "not a language"),
        ("segment c -o out --language nonsense", "not a language"),
        ("features c/list.csv c/en0.wav", "must be the only input"),
        ("compare missing.csv -o p.html", "no such file"),
    ],
)
def test_mistakes_get_a_message(command, cause):
    with pytest.raises(ProsoSegError, match=cause):
        run(command)


def test_a_split_may_be_asked_for_by_another_name():
    paper = "c/list.csv --model paper"
    assert scores(f"{paper} --split Validation") == scores(f"{paper} --split dev")
    assert run("select filter c/list.csv --split val") == run("select filter c/list.csv --split dev")


def test_a_selection_that_powershell_saved_is_read():
    Path("chosen.json").write_text('{"features": ["pause_after"]}', encoding="utf-16")
    run("train c/list.csv --features chosen.json -o m")
    assert set(prososeg.load_model("m").classifier.features) == {"pause_after"}


def test_features_refuses_a_recording_in_and_outside_the_test_split():
    Path("c/leak.csv").write_text(
        "id,audio,reference,split\na,en0.wav,en0.txt,train\nb,en0.wav,en0.txt,test\n"
    )
    with pytest.raises(ProsoSegError, match="one recording"):
        run("features c/leak.csv -o t.csv")


@pytest.mark.parametrize("command", ["filter", "forward --steps 1 --features pause"])
def test_select_names_a_split_that_it_leaves_out_and_reads_none_of_its_files(command):
    listed = pl.read_csv("c/list.csv")
    gone = listed.head(1).with_columns(audio=pl.lit("gone.wav"), split=pl.lit("trian"))
    pl.concat([gone, listed.slice(1)]).write_csv("c/list.csv")
    with pytest.warns(ProsoSegWarning, match="'trian'"):
        assert "pause_after" in run(f"select {command} c/list.csv")


def test_columns_of_ones_own_are_not_left_out_in_silence():
    pl.DataFrame({"boundary": [0, 1] * 20, "pause_after": range(40), "creak": [0, 1] * 20}).write_csv(
        "own.csv"
    )
    with pytest.warns(ProsoSegWarning, match="left out creak"):
        run("select filter own.csv")


def test_the_library_labels_features_by_a_reference():
    table = prososeg.features(None, EXAMPLE / "talk.json", reference=EXAMPLE / "talk.txt")
    assert table["boundary"].sum() == len((EXAMPLE / "talk.txt").read_text().splitlines()) - 1


@pytest.mark.parametrize(
    ("command", "text", "status", "said"),
    [
        ("train . -o new.model", "So.\nOn.\nAnd on.", 1, "too little to train on"),
        ("select filter .", "So on and on.", 1, "too little to rank features on"),
        ("evaluate .", "So on and on.", 0, "no sentence ends to score"),
    ],
)
def test_a_corpus_with_next_to_no_sentence_ends_is_named(command, text, status, said, tmp_path):
    words = [[word, start, start + 0.5] for start, word in enumerate(["so", "on", "and", "on"])]
    (tmp_path / "talk.json").write_text(json.dumps(words))
    (tmp_path / "talk.txt").write_text(text)
    (tmp_path / "manifest.csv").write_text("words,reference\ntalk.json,talk.txt\n")
    run = run_prososeg(*command.split(), cwd=tmp_path)
    assert (run.returncode, len(run.stderr.splitlines())) == (status, 1)
    assert said in run.stderr
