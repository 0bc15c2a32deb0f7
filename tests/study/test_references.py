import textwrap

import pytest
from scripted import EXAMPLE

from prososeg.errors import InputError, ProsoSegWarning
from prososeg.inputs import read_words
from prososeg.study.references import reference_for
from prososeg.study.sources import Source

WORDS = read_words(EXAMPLE / "talk.json")
SENTENCES = (EXAMPLE / "talk.txt").read_text().splitlines()


@pytest.fixture
def typed(tmp_path):
    def saved(lines):
        (path := tmp_path / "a.txt").write_text("\n".join(lines))
        return path

    return saved


@pytest.mark.parametrize("layout", ["{n}. {text}", "Ann:\n{text}\n", "Speaker 1  0:0{n}\n{text}\n"])
def test_numbers_and_speaker_lines_are_no_sentences(typed, layout):
    lines = [layout.format(n=n, text=text) for n, text in enumerate(SENTENCES, start=1)]
    assert reference_for(typed(lines), WORDS) == SENTENCES


@pytest.mark.parametrize("layout", ["Speaker {side}: {text}", "[00:00:0{n}] {text}"])
def test_names_and_stamps_before_a_sentence_are_no_part_of_it(typed, layout):
    lines = [layout.format(n=n, side=n % 2, text=text) for n, text in enumerate(SENTENCES)]
    assert reference_for(typed(lines), WORDS) == SENTENCES


def test_stamps_between_the_lines_of_captions_end_no_sentence(typed):
    lines = textwrap.wrap(" ".join(SENTENCES), 40)
    assert reference_for(typed(f"0:{n:02}\n{line}" for n, line in enumerate(lines)), WORDS) == SENTENCES


def test_lines_that_look_like_labels_stay_if_they_were_said(typed):
    lines = ["When?", "At 10:30", "And the year?", "2019.", "And then?", "At 11:45"]
    said = "when at ten thirty and the year twenty nineteen and then at eleven forty five"
    words = read_words([(text, i, i + 1) for i, text in enumerate(said.split())])
    assert reference_for(typed(lines), words) == lines


def test_a_partial_reference_is_refused_but_not_for_a_recognisers_loop(typed):
    with pytest.raises(InputError, match="covers only about"):
        reference_for(typed(SENTENCES[:1]), WORDS)
    looping = read_words([(text, i, i + 1) for i, text in enumerate(WORDS.texts + ["thank", "you"] * 100)])
    assert reference_for(typed(SENTENCES), looping) == SENTENCES


def test_full_stops_inside_many_lines_are_named(typed):
    with pytest.warns(ProsoSegWarning, match="4 lines have a full stop inside"):
        reference_for(typed(["Yes. We do."] * 4 + SENTENCES * 3), WORDS)


def test_a_folders_splits_are_checked(tmp_path):
    def source(*rows):
        lines = ["id\twords\treference\tsplit", *(f"{n}\t{w}\tr.txt\t{s}" for n, (w, s) in enumerate(rows))]
        (tmp_path / "manifest.tsv").write_text("\n".join(lines))
        return Source(tmp_path)

    with pytest.raises(InputError, match="are one recording"):
        source(("a.json", "train"), ("a.json", "test")).labelled(["train"])
    with pytest.warns(ProsoSegWarning, match="left out the rows of split 'trian'"):
        assert len(source(("a.json", "train"), ("b.json", "trian")).labelled(["train"])) == 1
