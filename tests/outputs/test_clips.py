import csv
import json
import subprocess
import wave
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import RATE, sound_of, tool, untidy_words, words_of

from prososeg.audio import analyse
from prososeg.errors import InputError, ProsoSegError
from prososeg.extraction import Speech
from prososeg.files import replacing
from prososeg.outputs import ClipLimits
from prososeg.outputs.clips import plan_clips
from prososeg.outputs.dataset import clip_count, write_dataset
from prososeg.segmentation.sentences import split
from prososeg.transcript import Segmentation, Transcript

THREE = "+1 a b c // +1 d / +0.3 e f // +1 g h i //"


def plan(words, samples=None, **limits):
    contours = analyse((sound_of(words) if samples is None else samples, RATE))
    return plan_clips(
        Speech(Transcript(tuple(words)), contours), Segmentation(split(words, 0.5)), ClipLimits(**limits)
    )


def spans(clips):
    return np.array([(clip.start, clip.end) for clip in clips])


def reasons(clips):
    return " ".join(doubt.reason for clip in clips for doubt in clip.doubts)


def save(path, samples):
    path.parent.mkdir(exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(samples.tobytes())
    return path


def audiofolder_rows(folder):
    return [json.loads(line) for line in (folder / "wavs/metadata.jsonl").read_text("utf-8").splitlines()]


def test_a_clip_is_a_sentence_with_its_padding():
    clips = plan(words_of(THREE))
    assert [clip.sentence.text for clip in clips] == ["a b c", "d e f", "g h i"]
    assert spans(clips) == pytest.approx(np.array([(0.8, 2.1), (2.7, 4.3), (4.9, 6.2)]), abs=0.035)
    assert reasons(clips) == ""


@pytest.mark.parametrize("start_error", [-0.9, -0.1, 0.1])
def test_early_word_ends_lose_no_syllable(start_error):
    words = words_of("+1 a b // +0.7 c d //", 0.5)
    given = list(words)
    given[1] = words[1]._replace(end=words[1].end - 0.25)
    given[2] = words[2]._replace(start=words[2].start + start_error)
    first, second = plan(given, sound_of(words))
    assert words[1].end < first.end <= second.start < words[2].start


def test_neighbours_share_a_short_pause():
    first, second = plan(words_of("+1 a b // +0.2 c d //"), padding=1)
    assert first.end == second.start == pytest.approx(1.7, abs=0.02)


def test_limits_join_and_split_sentences():
    assert [clip.sentence.text for clip in plan(words_of(THREE), min_seconds=2)] == ["a b c d e f g h i"]
    clips = plan(words_of(THREE), max_seconds=1.5)
    assert [clip.sentence.text for clip in clips] == ["a b c", "d", "e f", "g h i"]
    assert "cut inside a sentence" in reasons(clips[1:2])


def test_doubtful_cuts_say_why():
    assert "no pause" in reasons(plan(words_of("+1 a b // c d //")))
    assert "only 0.7" in reasons(plan(words_of("+1 @A a // +1 @B b c d //"), min_seconds=1))
    spoken = words_of("+1 a // +1 untranscribed +1 b //")
    assert "in no clip" in reasons(plan(spoken[::2], sound_of(spoken)))


def test_a_clip_whose_text_and_sound_differ_is_doubtful():
    spoken = words_of("+1 a b c d e f // +2 g h //")
    first, second = plan([*spoken[:1], *spoken[4:]], sound_of(spoken))
    assert ("has no words" in reasons([first]), reasons([second])) == (True, "")
    first, second = plan(words_of("+1 a b c d e f // +1.4 chapter two g h //"), sound_of(spoken))
    assert (reasons([first]), "lie in silence" in reasons([second])) == ("", True)


def test_a_first_word_that_the_text_omits_is_noticed():
    spoken = words_of("+1 a b c // +2 so d e //")
    first, second = plan([*spoken[:3], *spoken[4:]], sound_of(spoken))
    assert (reasons([first]), "before its first word" in reasons([second])) == ("", True)


def test_impossible_limits_are_refused():
    with pytest.raises(ProsoSegError, match="min-seconds"):
        ClipLimits(min_seconds=40)


@given(untidy_words(), st.floats(0, 2), st.floats(2, 9), st.floats(0, 1))
def test_clips_hold_every_word_and_never_overlap(words, shortest, longest, padding):
    samples = np.tile(sound_of(words_of(THREE)), 2)
    clips = plan(words, samples, min_seconds=shortest, max_seconds=longest, padding=padding)
    assert [word for clip in clips for word in clip.sentence.words] == words
    assert all(a <= b for a, b in pairwise([0, *spans(clips).flat, len(samples) / RATE]))
    for clip in clips:
        assert clip.end - clip.start <= longest + 1e-6 or len(clip.sentence.words) == 1
        assert clip.end - clip.start >= shortest - 1e-6 or clip.doubts


def test_the_files_hold_the_very_samples_of_the_source(tmp_path):
    words = words_of('+11 "a|b" c // +13 你 好 //')  # across the decoder's blocks
    samples, clips = sound_of(words), plan(words)
    write_dataset(clips, save(tmp_path / "talk.wav", samples), tmp_path / "set")
    rows = audiofolder_rows(tmp_path / "set")
    assert [row["text"] for row in rows] == ['"a|b" c', "你好"]
    for row, clip in zip(rows, clips, strict=True):
        command = [tool("ffmpeg"), "-i", tmp_path / "set/wavs" / row["file_name"], "-f", "s16le", "-"]
        result = subprocess.run(command, capture_output=True, check=True)
        assert f"{RATE} Hz, ".encode() in result.stderr
        assert result.stdout == samples[round(clip.start * RATE) : round(clip.end * RATE)].tobytes()
    with (tmp_path / "set/metadata.csv").open(encoding="utf-8") as file:
        ljspeech = list(csv.reader(file, delimiter="|", quoting=csv.QUOTE_NONE))
    assert ljspeech[0] == [rows[0]["file_name"].removesuffix(".wav"), '"a¦b" c', '"a¦b" c']


def test_a_data_set_grows_by_recordings_and_a_rerun_replaces_only_its_own(tmp_path):
    words, folder = words_of(THREE), tmp_path / "set"
    first, namesake = (save(tmp_path / f"{seed}/talk.wav", sound_of(words, seed)) for seed in (1, 2))
    write_dataset(plan(words, max_seconds=1.5), first, folder)
    write_dataset(plan(words), namesake, folder)
    write_dataset(plan(words, min_seconds=2), first, folder)
    rows = audiofolder_rows(folder)
    assert [row["text"] for row in rows] == ["a b c", "d e f", "g h i", "a b c d e f g h i"]
    assert {path.name for path in folder.glob("wavs/*.wav")} == {row["file_name"] for row in rows}
    assert len((folder / "metadata.csv").read_text().splitlines()) == 4
    assert (folder / "doubtful.tsv").read_text() == "file\tedge\treason\n"


def test_a_rerun_knows_its_rows_by_their_whole_name_however_json_spells_it(tmp_path):
    words, folder = words_of(THREE), tmp_path / "set"
    older, own = (save(tmp_path / name, sound_of(words)) for name in ("old_café.wav", "café.wav"))
    for audio in older, own:
        write_dataset(plan(words), audio, folder)
    (folder / "wavs/metadata.jsonl").write_text("\n".join(map(json.dumps, audiofolder_rows(folder))))
    write_dataset(plan(words, min_seconds=2), own, folder)
    listed = [row["file_name"] for row in audiofolder_rows(folder)]
    assert sorted(listed) == sorted(path.name for path in folder.glob("wavs/*.wav"))
    assert len(listed) == clip_count(folder) == 4


def test_a_rerun_removes_only_its_own_leftovers(tmp_path):
    words, wavs = words_of(THREE), tmp_path / "set/wavs"
    audio = save(tmp_path / "talk.wav", sound_of(words))
    write_dataset(plan(words), audio, wavs.parent)
    recording = next(wavs.glob("*.wav")).stem.rpartition("-")[0]
    with replacing(wavs / "other.wav", "other") as busy:
        killed = busy.with_name(busy.name.replace("other", recording))
        killed.touch()
        write_dataset(plan(words), audio, wavs.parent)
        assert (busy.exists(), killed.exists()) == (True, False)


def test_an_interrupted_rerun_leaves_no_text_beside_another_sound(tmp_path, monkeypatch):
    words, folder = words_of(THREE), tmp_path / "set"
    other, own = (save(tmp_path / name, sound_of(words)) for name in ("other.wav", "own.wav"))
    for audio in other, own:
        write_dataset(plan(words, min_seconds=2), audio, folder)
    rename = Path.replace

    def interrupted(path, target):
        rename(path, target)
        if target.name.endswith("0001.wav"):
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_dataset(plan(words), own, folder)
    assert [row["file_name"][:5] for row in audiofolder_rows(folder)] == ["other"] * clip_count(folder) != []


def test_runs_at_the_same_time_lose_no_rows(tmp_path):
    words, folder = words_of(THREE), tmp_path / "set"
    clips, files = plan(words), [save(tmp_path / f"{seed}.wav", sound_of(words, seed)) for seed in range(8)]
    with ThreadPoolExecutor(len(files)) as pool:
        list(pool.map(lambda file: write_dataset(clips, file, folder), files))
    assert len(audiofolder_rows(folder)) == clip_count(folder) == len(clips) * len(files)


def test_another_kind_of_manifest_is_not_added_to(tmp_path):
    words, table = words_of(THREE), "file_name,transcription\na.wav,hello\n"
    (tmp_path / "metadata.csv").write_text(table)
    with pytest.raises(InputError, match="not an LJSpeech manifest"):
        write_dataset(plan(words), save(tmp_path / "talk.wav", sound_of(words)), tmp_path)
    assert (tmp_path / "metadata.csv").read_text() == table


def test_a_failure_leaves_no_files(tmp_path):
    words = words_of(THREE)
    with pytest.raises(InputError, match="channel"):
        write_dataset(plan(words), save(tmp_path / "talk.wav", sound_of(words)), tmp_path / "set", channel=2)
    assert not [path for path in (tmp_path / "set").rglob("*") if path.is_file()]


def test_a_clip_in_which_two_people_talk_is_doubtful():
    words = words_of("+1 @A a b c // @B d e // +1 f g //")
    words[2] = words[2]._replace(end=words[3].end)
    assert ["same time" in reasons([clip]) for clip in plan(words)] == [True, True, False]
