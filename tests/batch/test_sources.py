from prososeg.batch.sources import files_beside, find_recordings, names_many


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def found(folder, *sources):
    recordings, failures = find_recordings([folder / source for source in sources])
    names = [recording.audio.relative_to(folder).as_posix() for recording in recordings]
    return names, [failure.cause for failure in failures]


def test_a_folder_is_searched_at_any_depth_once(tmp_path):
    touch(tmp_path, "a.WAV", "a.json", "._a.WAV", ".git/b.wav", "deep/er/c.mp3")
    (tmp_path / "deep/loop").symlink_to(tmp_path)
    assert found(tmp_path, ".", "a.WAV") == (["a.WAV", "deep/er/c.mp3"], [])


def test_patterns_are_expanded_unless_they_name_a_file(tmp_path):
    touch(tmp_path, "a.wav", "a.json", "x/b.wav", "talk [x1].opus")
    assert found(tmp_path, "**/*.wav", "a.*", "talk [x1].opus")[0] == ["a.wav", "x/b.wav", "talk [x1].opus"]
    assert names_many(tmp_path / "*.wav")
    assert names_many(tmp_path / "[ab].wav")
    assert not names_many(tmp_path / "talk [x1].opus")
    assert not names_many(tmp_path / "missing [x1].opus")


def test_a_source_with_nothing_in_it_is_reported_and_the_rest_go_on(tmp_path):
    touch(tmp_path, "a.wav", "empty/notes.txt")
    assert found(tmp_path, "empty", "*.mp3", "a.wav") == (
        ["a.wav"],
        ["holds no audio files", "matches no audio files"],
    )


def test_a_manifest_gives_words_or_else_recognised_words(tmp_path):
    touch(tmp_path, "a.wav", "a.ctm", "a.json", "b.wav", "b.json")
    (tmp_path / "m.csv").write_text("audio,words,recognised\na.wav,a.ctm,a.json\nb.wav,,b.json\n")
    assert [recording.words.name for recording in find_recordings([tmp_path / "m.csv"])[0]] == [
        "a.ctm",
        "b.json",
    ]


def test_the_files_beside_a_recording_are_its_inputs_but_results_are_not(tmp_path):
    touch(tmp_path, "a.wav", "a.whisper.json", "a.sentences.json", "ab.json")
    [beside] = files_beside(find_recordings([tmp_path])[0])
    assert {path.name for path in beside} == {"a.wav", "a.whisper.json"}
