import pytest

from prososeg.errors import InputError, ProsoSegWarning
from prososeg.inputs import Recording, read_manifest

WORDS = '[["Hi", 0, 1]]'
GRID = '"ooTextFile" "TextGrid" 0 1 <exists> 1 "IntervalTier" "{}" 0 1 1 0 1 "Hi"'


@pytest.mark.parametrize(
    "text",
    [
        "audio,words,language,split\nen/a.wav,,en,dev\n",
        '\ufeffMy corpus\r\n\r\n"Audio";Words;Language;Split;\r\n'
        ";;;;\r\n en\\a.wav ;NA;English;Validation;\r\n",
        '"audio"\t"language"\t"split"\t"genre"\t"speaker"\n"1"\t"en/a.wav"\t"en"\t"dev"\tNA\tNA\n',
        "file_name\tlang\tsplit\tnotes\nen/a.wav\ten-GB\tDEV\n",
    ],
)
def test_a_manifest_as_people_save_it(text, tmp_path):
    (tmp_path / "manifest.csv").write_bytes(text.encode())
    expected = [Recording("a", tmp_path / "en/a.wav", language="en", split="dev")]
    assert read_manifest(tmp_path / "manifest.csv") == read_manifest(tmp_path) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a.wav,a.json\n", "header row"),
        ("id,audio\n", "no recordings"),
        ("id,audio\na,\n", "line 2 names no audio"),
        ("id,audio\na,a.wav\na,b.wav\n", "line 3 lists 'a' a second time"),
    ],
)
def test_refusals(text, cause, tmp_path):
    (tmp_path / "list.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_manifest(tmp_path / "list.csv")


def test_a_folder_of_same_stem_files(tmp_path):
    files = {
        "a.wav": "",
        "._a.wav": "",
        "a.txt": "Hi.",
        "a.TextGrid": GRID.format("words"),
        "a.whisper.json": WORDS,
        "a.rttm": "SPEAKER a 1 0 1 <NA> <NA> x <NA> <NA>",
        "a.sentences.json": WORDS,
        "notes.txt": "",
        "more/b.1.MP3": "",
        "more/b.1.json": WORDS,
        "more/b.1.sentences.TextGrid": GRID.format("sentences"),
        "more/b.1.sentences.txt": "Hi",
    }
    (tmp_path / "more").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    first = [tmp_path / f"a.{suffix}" for suffix in ("wav", "TextGrid", "whisper.json", "txt", "rttm")]
    audio, words, corrected = (tmp_path / f"more/b.1.{s}" for s in ("MP3", "json", "sentences.TextGrid"))
    assert read_manifest(tmp_path) == [
        Recording("a", *first),
        Recording("more/b.1", audio, words, None, corrected),
    ]


@pytest.mark.parametrize(("text", "reference"), [("Hi,\nyou", "a.sentences.TextGrid"), ("Hi. You", "a.txt")])
def test_a_recognisers_own_text_does_not_overrule_a_corrected_tier(tmp_path, text, reference, recwarn):
    (tmp_path / "a.json").write_text('[[" Hi,", 0, 1], [" you", 1, 2]]')
    (tmp_path / "a.sentences.TextGrid").write_text(GRID.format("sentences"))
    (tmp_path / "a.txt").write_text(text)
    assert read_manifest(tmp_path)[0].reference == tmp_path / reference
    assert [warning.category for warning in recwarn] == [ProsoSegWarning] * (reference == "a.txt")


@pytest.mark.parametrize(
    ("folders", "splits"),
    [
        (["TEST", "en/training", "other"], ["test", "train", "other"]),
        (["dev-clean", "train-clean-100"], ["dev", "train"]),
        (["ann", "test"], [None, "test"]),
        (["dev", "training_set", "training_set/test"], ["dev", "train", "test"]),
        (["train_data/dev", "train_data/train"], ["dev", "train"]),
        (["ann", "val"], [None, None]),
        (["test/a", "test/b"], [None, None]),
        (["airport", "train_station"], [None, None]),
    ],
)
def test_subfolders_may_be_splits(tmp_path, folders, splits):
    for folder in folders:
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "dev.wav").touch()
    assert [recording.split for recording in read_manifest(tmp_path)] == splits


@pytest.mark.parametrize(
    ("cells", "splits"),
    [
        (["Train", "test"], ["train", "test"]),
        (["training", "sport"], [None, None]),
        (["", "test"], [None, None]),
        (["valid", ""], [None, None]),
    ],
)
def test_splits_are_known_under_another_header(tmp_path, cells, splits):
    (tmp_path / "manifest.csv").write_text("audio,set\na.wav,{}\nb.wav,{}\n".format(*cells))
    assert [recording.split for recording in read_manifest(tmp_path)] == splits


def test_audio_is_known_under_another_header_if_it_is_there(tmp_path):
    (tmp_path / "a.wav").touch()
    (tmp_path / "manifest.csv").write_text("original,sound,reference,speaker\nZOOM1.WAV,a.wav,a.txt,Nan\n")
    assert read_manifest(tmp_path) == [
        Recording("a", tmp_path / "a.wav", reference=tmp_path / "a.txt", speaker="Nan")
    ]


def test_textgrids_without_their_recordings_get_advice(tmp_path):
    (tmp_path / "a.sentences.TextGrid").write_text(GRID.format("sentences"))
    with pytest.raises(InputError, match="beside its audio"):
        read_manifest(tmp_path)


def test_linked_folders_are_followed_once(tmp_path):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/a.wav").touch()
    (tmp_path / "corpus/linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/loop").symlink_to(tmp_path / "corpus")
    assert [recording.id for recording in read_manifest(tmp_path / "corpus")] == ["linked/a"]


@pytest.mark.parametrize(("name", "code"), [("Xhosa", "xh"), ("wel", "cy"), ("Lao", "lo"), ("ceb", "ceb")])
def test_a_language_may_have_any_of_its_iso_names(name, code, tmp_path):
    (tmp_path / "manifest.csv").write_text(f"audio,language\na.wav,{name}\n")
    assert read_manifest(tmp_path)[0].language == code


def test_the_textgrid_of_another_format_of_the_audio_gives_no_warning(tmp_path, recwarn):
    for name in "a.mp3", "a.wav":
        (tmp_path / name).touch()
        (tmp_path / f"{name}.sentences.TextGrid").write_text(GRID.format("sentences"))
    assert read_manifest(tmp_path)[0].reference.name == "a.wav.sentences.TextGrid"
    assert not recwarn
