import pytest
from scripted import RATE, sound_of, words_of

from prososeg.audio import analyse
from prososeg.extraction import Speech
from prososeg.outputs import SubtitleLimits
from prososeg.outputs.cues import make_cues
from prososeg.outputs.trimming import trim_silences
from prososeg.segmentation.sentences import split
from prososeg.transcript import Segmentation, Transcript


@pytest.mark.parametrize(("word", "folded"), [(1, {"end": 5.0}), (2, {"start": 2.0})])
def test_a_cue_does_not_span_a_silence_hidden_in_a_word(word, folded):
    words = words_of("+1 we waited +3 and waited", 0.5)
    contours = analyse((sound_of(words), RATE))
    words[word] = words[word]._replace(**folded)
    result = trim_silences(Segmentation(split(words, 0.5)), Speech(Transcript(tuple(words)), contours))
    first, second = make_cues(result, SubtitleLimits())
    assert [first.start, first.end, second.start] == pytest.approx([1, 2, 5], abs=0.06)
