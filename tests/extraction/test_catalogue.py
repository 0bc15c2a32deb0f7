from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prososeg import InputError
from prososeg.audio import BANDS, Contours
from prososeg.extraction import (
    CATALOGUE,
    PROSODIC,
    FeatureSettings,
    PhoneStatistics,
    Speech,
    extract,
    prepare_speech,
)
from prososeg.extraction.durations import shipped_statistics, vowels_among
from prososeg.transcript import Phone, Transcript, Word


def drawn(pitch, energy=0.1):
    pitch = np.asarray(pitch, np.float32)
    spectrum = np.zeros((-(-len(pitch) // 2), BANDS), np.float16)
    return Contours(
        pitch, np.full_like(pitch, 1) * np.float32(energy), np.ones_like(pitch), spectrum, len(pitch) / 100
    )


def speech_of(words, contours=None, phones=()):
    return Speech(
        Transcript(tuple(Word(*word) for word in words), tuple(Phone(*p) for p in phones)), contours
    )


# 0        0.5      1.0      1.5      2.0
# |--one----|        |--two----|-three--|
#  120 Hz            150 Hz    unvoiced
STEPS = drawn([120] * 50 + [np.nan] * 50 + [150] * 50 + [np.nan] * 70, [0.1] * 100 + [0.2] * 120)
WORDS = [("One,", 0, 0.5), ("two", 1, 1.5), ("three", 1.5, 2)]


def test_the_groups_have_the_papers_sizes():
    cues = Counter(feature.cue for feature in CATALOGUE)
    assert cues == {"pitch": 33, "energy": 33, "duration": 12, "pause": 2, "turn": 4, "words": 5}
    assert len({feature.name for feature in CATALOGUE}) == 89


def test_values_worked_out_by_hand():
    table = extract(speech_of(WORDS, STEPS))
    mode = np.sqrt(120 * 150)
    spread = 150 * 150 / mode - 0.75 * mode
    expected = {
        "pause_after": [0.5, 0, 0.2],
        "pause_before": [np.nan, 0.5, 0],
        "pitch_mean_minus_baseline": [120 - 0.75 * mode, 150 - 0.75 * mode, np.nan],
        "pitch_last_over_next_first": [np.log(120 / 150), np.nan, np.nan],
        "pitch_max_to_next_min_in_range": [-30 / spread, np.nan, np.nan],
        "energy_window_mean_over_next_mean": [np.log(0.5), 0, np.nan],
        "turn_position": [0.25, 0.75, 1],
        "turn_final": [0, 0, 1],
        "last_vowel_z": [np.nan] * 3,
    }
    for name, values in expected.items():
        np.testing.assert_allclose(table[name], values, atol=1e-3, err_msg=name)
    assert table["previous_current_next_trigram"].tolist() == [
        "<s>#one#two",
        "one#two#three",
        "two#three#</s>",
    ]


def test_the_next_word_is_missing_at_a_change_of_speaker():
    words = [(*word, speaker) for word, speaker in zip(WORDS, "abb", strict=True)]
    table = extract(speech_of(words, STEPS))
    assert np.isnan(table["pitch_word_max_over_next_max"][0])
    assert table["turn_index"].tolist() == [0, 1, 1]
    assert table["turn_elapsed"].tolist() == [0.5, 0.5, 1]


def test_breaking_at_words_shows_a_change_of_slope_that_one_piece_hides():
    gentle = drawn(np.concatenate([np.linspace(120, 128, 50), np.linspace(128, 120, 50)]))
    speech = speech_of([("up", 0, 0.5), ("down", 0.5, 1)], gentle)
    assert extract(speech, FeatureSettings(break_at_words=False))["pitch_slope_change"][0] == 0
    table = extract(speech, FeatureSettings(break_at_words=True))
    assert table["pitch_slope_pattern"].tolist() == ["rf", None]
    assert table["pitch_final_slope"][0] == pytest.approx(16, abs=1)


def test_rhymes_keep_one_consonant_as_the_next_onset():
    labels, lengths = ["W", "IH1", "N", "T", "ER0"], [0.1, 0.2, 0.3, 0.1, 0.1]
    edges = np.cumsum([0, *lengths])
    speech = speech_of([("winter", 0, 0.8), ("hm", 1, 2)], phones=zip(labels, edges, edges[1:], strict=False))
    table = extract(speech, phones=PhoneStatistics({"en": dict.fromkeys(labels, (0.1, 0.05))}))
    expected = {"last_vowel_z": 0, "max_vowel_z": 2, "max_vowel_ratio": 2, "max_rhyme_phone_duration": 0.25}
    for name, value in expected.items():
        np.testing.assert_allclose(table[name], [value, np.nan], atol=1e-5, err_msg=name)


def test_a_short_clip_is_measured_against_the_shipped_statistics():
    mean, deviation = shipped_statistics().tables["en"]["OW1"]
    speech = speech_of([("no", 0, 0.4)], phones=[("N", 0, 0.1), ("OW1", 0.1, 0.4)])
    assert extract(speech)["last_vowel_z"] == pytest.approx([(0.3 - mean) / deviation])


def test_each_tone_has_its_own_statistics():
    phones = [Phone(f"a{tone}", 0, tone * length) for tone in (1, 3) for length in (0.1, 0.2, 0.3)]
    table = PhoneStatistics.fit([Transcript((), tuple(phones), "zh")]).tables["zh"]
    assert (table["a1"][0], table["a3"][0]) == (0.2, 0.6)


@pytest.mark.parametrize(
    ("vowels", "consonants"),
    [
        ("AH0 ER1", "Y HH"),
        ("AH ER", "Y NG"),
        ("iou3 v4", "y zh"),
        ("aː ə ˈɛ ã n̩ a˥˩", "ʕ j sˤ"),
        ("@ { 3: aI", "S N"),
        ("@ { V Q n=", "w t D j"),
        ("@ Y E6 a: 6", "Q C t j"),
        ("@ a e i", "t n sp1"),
        ("AH0 IY1", "V M Y @"),
        ("aa iy uw eh ax", "y w hh"),
    ],
)
def test_vowels_of_each_phone_set(vowels, consonants):
    assert vowels_among(f"{vowels} {consonants}".split()) == set(vowels.split())


def test_speakers_who_talk_at_once_keep_their_own_phones_and_leave_no_pause():
    words = [("so", 0, 0.6, "Ann"), ("ah", 0.1, 0.3, "Bo"), ("then", 0.6, 0.9, "Ann")]
    table = extract(
        speech_of(words, phones=[("S", 0, 0.1, "Ann"), ("OW1", 0.1, 0.6, "Ann"), ("AA1", 0.1, 0.3, "Bo")])
    )
    assert table["last_rhyme_phone_duration"][:2] == pytest.approx([0.5, 0.2])
    assert table["pause_before"][2] == 0


def test_a_word_that_was_given_to_another_speaker_keeps_its_phones():
    words = [("oh", 0, 0.5, "Ann"), ("ah", 1, 1.2, "Ann"), ("oh", 2, 2.4, "Bo")]
    phones = [("OW1", 0, 0.5, "Ann"), ("AA1", 1, 1.2, "Bo"), ("OW1", 2, 2.4, "Bo")]
    table = extract(speech_of(words, phones=phones))
    assert table["last_rhyme_phone_duration"] == pytest.approx([0.5, 0.2, 0.4])


def test_words_far_past_the_audio_are_refused():
    with pytest.raises(InputError, match=r"go on to 31\.0 s but the audio ends at 2\.2 s"):
        prepare_speech(Transcript((Word("late", 30, 31),)), STEPS)


@given(
    st.lists(st.tuples(st.floats(0, 3), st.floats(0, 1), st.sampled_from("ab")), min_size=1), st.booleans()
)
def test_any_timing_gives_a_row_a_word_and_no_infinity(timings, has_audio):
    words = [("w", start, start + length, speaker) for start, length, speaker in sorted(timings)]
    table = extract(speech_of(words, STEPS if has_audio else None), FeatureSettings(break_at_words=has_audio))
    assert {len(column) for column in table.values()} == {len(words)}
    assert not any(np.isinf(table[name]).any() for name in PROSODIC if "pattern" not in name)
