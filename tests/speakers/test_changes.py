import numpy as np

from prososeg.speakers.changes import change_costs, silences
from prososeg.speakers.voices import SpeechRows
from prososeg.transcript import Transcript, Word


def test_silence_folded_into_a_word_is_still_a_pause():
    words = Transcript((Word("a", 0, 0.2), Word("b", 0.2, 1.4), Word("c", 1.4, 1.6)))
    speech = SpeechRows(rows=np.r_[0:10, 60:80], words=np.repeat([0, 1, 2], 10))
    assert silences(words, speech).tolist() == [1, 0]


def test_changes_are_cheaper_at_pauses_and_full_stops():
    pauses = np.float32([0, 1, 0, 1])
    bare = change_costs(["a", "b", "c", "d", "e"], pauses)
    punctuated = change_costs(["So", "on", "well.", "No.", "Yes"], pauses)
    assert bare[0] > bare[1]
    assert (punctuated > bare).tolist() == [True, True, False, False]


def test_where_punctuation_has_stopped_its_absence_says_nothing():
    pauses = np.ones(100, np.float32)
    assert change_costs(["Yes."] + ["So"] * 100, pauses)[-1] == change_costs(["so"] * 101, pauses)[-1]
