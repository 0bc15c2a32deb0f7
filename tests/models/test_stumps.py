import subprocess
import sys

import numpy as np
import pytest
from scripted import EXAMPLE

from prososeg.audio import PitchRange
from prososeg.errors import ProsoSegError
from prososeg.extraction import FeatureSettings, PhoneStatistics, Recipe, load_speech
from prososeg.models import load_model, save_model
from prososeg.models.ensemble import Classifier, Stump
from prososeg.models.stumps import StumpModel


@pytest.fixture(scope="module")
def speech():
    return load_speech(EXAMPLE / "talk.opus", EXAMPLE / "talk.TextGrid")


def test_a_model_file_holds_the_whole_model(tmp_path):
    stumps = (
        Stump("pause_after", "at_least", 0.25, 0.0, -1.0, 1.0),
        Stump("next_word", "equals", "1", 0.0, 0.1, 0.2),
    )
    recipe = Recipe(FeatureSettings(True), PitchRange(70, 400), PhoneStatistics({"en": {"AA1": (0.1, 0.02)}}))
    model = StumpModel(Classifier(stumps, 1.5, -0.1, 0.4), recipe)
    save_model(model, tmp_path / "model")
    assert load_model(tmp_path / "model") == model


def test_cues_add_up_to_the_log_odds(speech):
    model = load_model("paper")
    probabilities, cues = model.explain(speech)
    np.testing.assert_array_equal(probabilities, model.predict(speech).probabilities)
    log_odds = np.log(probabilities / (1 - probabilities))
    np.testing.assert_allclose(sum(cues.values()), log_odds - log_odds.mean(), atol=1e-4)


def test_stumps_abstain_without_the_audio_or_phones_that_they_need():
    stumps = (
        Stump("pitch_last_over_baseline", "at_least", 0.0, -9, 1, 1),
        Stump("last_vowel_z", "at_least", 0.0, -9, 1, 1),
    )
    bare = load_speech(None, EXAMPLE / "talk.json")
    assert set(StumpModel(Classifier(stumps)).predict(bare).probabilities) == {0.5}


@pytest.mark.parametrize("question", [("age", "at_least", 30.0), ("next_word", "contains", "a")])
def test_a_model_of_other_peoples_features_is_refused_for_speech(speech, question):
    with pytest.raises(ProsoSegError, match=f"such as {question[0]}"):
        StumpModel(Classifier((Stump(*question, 0, 0, 1),))).predict(speech)


def test_applying_a_model_needs_neither_polars_nor_the_booster():
    code = (
        "import sys, prososeg; prososeg.segment(words=[{'text': 'a', 'start': 0, 'end': 1}], model='paper');"
        "sys.exit(any(name in sys.modules for name in ('polars', 'prososeg.models.boosting')))"
    )
    assert subprocess.run([sys.executable, "-c", code], timeout=120).returncode == 0
