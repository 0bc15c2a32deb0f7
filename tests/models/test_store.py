"""Model files that users already have must keep working. Never write the stored file again."""

import zipfile
from pathlib import Path

import numpy as np
import pytest
from scripted import RATE, sound_of, words_of

import prososeg
from prososeg.audio import PitchRange
from prososeg.transcript import Interval, Transcript

STORED = Path(__file__).parent / "data/stumps_format1.zip"


def test_a_file_of_format_1_gives_the_same_probabilities():
    model = prososeg.load_model(STORED)
    assert (model.kind, model.threshold, model.pitch_range) == ("stumps", 0.6, PitchRange(100, 400))
    assert model.recipe.settings.break_at_words

    words = words_of("@A one two three +0.5 four five")
    phones = tuple(Interval("AH1", w.start, w.start + (0.2 if w.text == "three" else 0.1)) for w in words)
    result = prososeg.segment((sound_of(words), RATE), Transcript(tuple(words), phones), model=model)
    # The stumps ask about the pause after, the pause before, the word, its pitch and its vowel.
    outputs = [
        [-1, -0.5, 0, 0.125, -0.25],
        [-1, 0, 0, 0.125, -0.25],
        [1, 0, 0.5, 0.125, 0.75],
        [-1, 0.25, 0, 0.125, -0.25],
    ]
    expected = 1 / (1 + np.exp(0.25 - 1.5 * np.sum(outputs, axis=1)))
    np.testing.assert_allclose([word.boundary_probability for word in result.words[:-1]], expected)
    assert [sentence.text for sentence in result.sentences] == ["one two three", "four five"]


def test_a_file_of_a_later_format_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "later.zip", "w") as archive:
        archive.writestr("model.json", '{"prososeg_format": 999}')
    with pytest.raises(prososeg.InputError, match="newer prososeg"):
        prososeg.load_model(tmp_path / "later.zip")
