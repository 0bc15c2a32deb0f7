import subprocess

import pytest
from scripted import EXAMPLE, RATE, sound_of, tool, words_of

from prososeg import segment
from prososeg.outputs import SubtitleLimits
from prososeg.outputs.cues import make_cues


def cue_times(result):
    return [time for cue in make_cues(result, SubtitleLimits()) for time in (cue.start, cue.end)]


@pytest.mark.parametrize(("word", "folded"), [(1, {"end": 5.0}), (2, {"start": 2.0})])
def test_a_cue_does_not_span_a_silence_hidden_in_a_word(word, folded):
    words = words_of("+1 we waited +3 and waited", 0.5)
    sound = sound_of(words)
    words[word] = words[word]._replace(**folded)
    result = segment((sound, RATE), words)
    assert [word[:3] for word in result.words] == [word[:3] for word in words]
    assert cue_times(result)[:3] == pytest.approx([1, 2, 5], abs=0.06)


def test_cues_wait_for_a_videos_late_sound_but_the_words_keep_their_times(tmp_path):
    audio, words, video = EXAMPLE / "talk.opus", EXAMPLE / "talk.json", tmp_path / "talk.mkv"
    sources = ["-f", "lavfi", "-i", "color=s=16x16:d=3", "-itsoffset", "2", "-i", audio]
    subprocess.run([tool("ffmpeg"), *sources, "-c:v", "ffv1", "-c:a", "flac", video], check=True)
    alone, late = segment(audio, words), segment(video, words)
    assert [word[:3] for word in late.words] == [word[:3] for word in alone.words]
    assert cue_times(late) == pytest.approx([time + 2 for time in cue_times(alone)], abs=0.02)
