"""Model files that users already have must keep working. Never write the stored files again."""

import zipfile
from pathlib import Path

import numpy as np
import pytest
from scripted import RATE, sound_of, words_of

import prososeg
from prososeg.audio import PitchRange
from prososeg.odds import log_odds, logistic
from prososeg.transcript import Phone, Transcript

STORED = Path(__file__).parent / "data"
SCRIPT = "one two three +0.5 four five"


def test_stumps_of_format_1_give_the_same_probabilities():
    model = prososeg.load_model(STORED / "stumps_format1.zip")
    assert (model.kind, model.threshold, model.pitch_range) == ("stumps", 0.6, PitchRange(100, 400))
    assert model.recipe.settings.break_at_words

    words = words_of(f"@A {SCRIPT}")
    phones = tuple(Phone("AH1", w.start, w.start + (0.2 if w.text == "three" else 0.1)) for w in words)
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


def test_an_adapted_default_model_of_format_1_gives_the_same_probabilities():
    model = prososeg.load_model(STORED / "default_format1.zip")
    assert (model.kind, model.threshold, model.live_threshold) == ("default", 0.6, 0.7)

    # Its readers and trees ask only about the pause, and the adapted trees about the word's length.
    read, corrections = log_odds([0.2, 0.2, 0.8, 0.2]), np.array([-0.5, -0.5, 1, -0.5])
    doubts = logistic(read + corrections) * logistic(-read - corrections)
    others = (doubts @ corrections - doubts * corrections) / (doubts.sum() - doubts + 0.15)
    expected = logistic(read + 0.75 * corrections - 0.5 * others + [-0.125, -0.125, 0.25, 0.25])
    result = prososeg.segment(words=words_of(SCRIPT), model=model)
    np.testing.assert_allclose([word.boundary_probability for word in result.words[:-1]], expected, 1e-5)

    foreign = prososeg.segment(words=words_of("isa dalawa +0.5 tatlo"), model=model)
    expected = logistic(log_odds([0.1, 0.6]) + np.array([-0.5 - 0.125, 1 + 0.25]))
    np.testing.assert_allclose([word.boundary_probability for word in foreign.words[:-1]], expected, 1e-5)


def test_a_file_of_a_later_format_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "later.zip", "w") as archive:
        archive.writestr("model.json", '{"prososeg_format": 999}')
    with pytest.raises(prososeg.InputError, match="newer prososeg"):
        prososeg.load_model(tmp_path / "later.zip")


def test_a_model_that_cannot_be_read_is_an_input_error(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(prososeg.InputError, match="loop: cannot be read"):
        prososeg.load_model(tmp_path / "loop")
