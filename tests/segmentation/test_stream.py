import functools
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scripted import words_of
from spoken import LENGTHS, RATE, SAMPLES, TEXT, WORDS

from prososeg import InputError, ProsoSegError, ProsoSegWarning, Stream, load_model
from prososeg.inputs import read_words
from prososeg.models.anchor import Anchor
from prososeg.models.forest import Forest, Tree
from prososeg.odds import log_odds
from prososeg.segmentation.arrivals import Arrivals
from prososeg.segmentation.recent_audio import KEPT_SECONDS, RecentAudio
from prososeg.segmentation.stream import recent_speech
from prososeg.transcript import Word


@functools.cache
def replay(chunk=0.2, lag=0.0, wait=2.0):
    """Each sentence, with the audio time at which it came (None at the flush)."""
    stream, size, found = Stream(RATE, "en", wait=wait), round(chunk * RATE), []
    waiting = list(WORDS)
    for first in range(0, len(SAMPLES), size):
        now = (first + size) / RATE
        words = [word for word in waiting if word["end"] + lag <= now + 1e-6]
        del waiting[: len(words)]
        found += [(sentence, now) for sentence in stream.push(SAMPLES[first : first + size], words)]
    return found + [(sentence, None) for sentence in [*stream.push(words=waiting), *stream.flush()]]


def test_the_example_is_segmented_and_sure_boundaries_come_early():
    assert [len(sentence.words) for sentence, _ in replay()] == LENGTHS
    assert min(now - sentence.end for sentence, now in replay() if now) < 1.2


@pytest.mark.parametrize("chunk", [0.037, 1.0, 60.0])
def test_chunk_sizes_change_nothing(chunk):
    assert [sentence for sentence, _ in replay(chunk)] == [sentence for sentence, _ in replay()]


@pytest.mark.parametrize(("lag", "wait"), [(0, 2), (0, 0.5), (1.5, 1), (8, 2)])
def test_every_word_comes_out_within_the_wait(lag, wait):
    found = replay(0.1, lag, wait)
    assert " ".join(sentence.text for sentence, _ in found) == TEXT
    assert max(now - sentence.end for sentence, now in found if now) <= lag + wait + 0.1


def test_a_long_silence_closes_a_sentence_even_in_mid_phrase():
    stream, spoken = Stream(RATE), WORDS[:6]  # "... made by a"
    assert stream.push(SAMPLES[: round(spoken[-1]["end"] * RATE)], spoken) == []
    assert [sentence.text for sentence in stream.push(np.zeros(2 * RATE))] == ["this voice was made by a"]
    assert stream.flush() == []


def test_the_last_words_come_out_though_the_sound_goes_on_without_words():
    stream = Stream(RATE)
    found = stream.push(SAMPLES, WORDS[:3]) + stream.flush() + stream.flush()
    assert [sentence.text for sentence in found] == ["this voice was"]


def test_words_far_past_the_audio_are_judged_without_it():
    stream = Stream(RATE)
    found = stream.push(SAMPLES[: 2 * RATE], WORDS) + stream.flush()
    assert [len(sentence.words) for sentence in found] == LENGTHS


@pytest.mark.parametrize(
    "texts",
    [
        ["-", " Hi", " you"],
        ["...", " and", " so"],
        [" Say", ' "', "yes", '"', " now"],
        [" [", "Music", "]", " hi", " [", "BLANK", "_AUDIO", "]", " you"],
    ],
)
def test_marks_and_labels_that_come_singly_are_read_as_offline(texts):
    items = [{"text": text, "start": 3 * i, "end": 3 * i + 0.3} for i, text in enumerate(texts)]
    stream = Stream(wait=0.1, threshold=1)
    found = [sentence for item in items for sentence in stream.push(words=item)] + stream.flush()
    assert [word.text for s in found for word in s.words] == list(read_words(items).texts)


def test_a_lean_of_the_trees_is_learnt_from_the_words_already_decided():
    model = load_model()
    lean = Tree([-1], [0.0], [0], [0], [-2.0])
    leaning = replace(
        model, live_forest=Forest(["words_end"], [lean], {"words_end": 1.0}), anchor=Anchor(0, 1)
    )
    words = words_of(f"{TEXT} +0.5 " * 2)

    def later_odds(model):
        stream = Stream(model=model)
        sentences = stream.push(words=words) + stream.flush()
        odds = log_odds([word.boundary_probability for sentence in sentences for word in sentence.words])
        return np.median(odds[len(words) // 2 :])

    assert later_odds(leaning) - later_odds(replace(leaning, anchor=Anchor(0, 0))) > 1


def test_an_adapted_model_is_adapted_live_too():
    reluctant = Forest(["words_end"], [Tree([-1], [0.0], [0], [0], [-30.0])])
    stream = Stream(model=replace(load_model(), adaptations=(reluctant,)))
    assert [sentence.text for sentence in stream.push(words=WORDS) + stream.flush()] == [TEXT]


def test_words_alone_are_enough():
    stream = Stream()
    found = [sentence for word in WORDS for sentence in stream.push(words=[word])]
    assert len(found) >= 4
    assert " ".join(sentence.text for sentence in found + stream.flush()) == TEXT


@given(st.lists(st.integers(1, 4), min_size=12, max_size=12))
def test_pieces_join_across_pushes(sizes):
    texts = [" Un", "believ", "able", ",", " she", " ", "said", " (", "twice", ")", "."]
    items = [{"word": text, "start": i / 10, "end": (i + 1) / 10} for i, text in enumerate(texts)]
    arrivals = Arrivals()
    for size in sizes:
        arrivals.add(items[:size], 0.0)
        del items[:size]
    assert [arrival.word.text for arrival in arrivals.waiting] == ["Unbelievable,", "she", "said", "(twice)."]


@settings(max_examples=15)
@given(st.lists(st.tuples(st.floats(0, 4), st.floats(0, 1)), min_size=1, max_size=12))
def test_disordered_times_lose_no_word(times):
    stream, found = Stream(RATE, wait=0.8), []
    for number, (start, length) in enumerate(times):
        word = {"text": f"w{number}", "start": start + 0.1, "end": start + 0.1 + length}
        found += stream.push(SAMPLES[number * 4000 : (number + 1) * 4000], [word])
    words = [word for sentence in found + stream.flush() for word in sentence.words]
    assert [word.text for word in words] == [f"w{number}" for number in range(len(times))]


@pytest.mark.parametrize("side", ["speaker", "channel"])
@pytest.mark.parametrize("rate", [None, RATE])
def test_the_late_side_of_a_call_keeps_its_times(side, rate):
    stream, caller = Stream(rate), [{**word, side: "A"} for word in WORDS[: LENGTHS[0]]]
    agent = {"text": "okay", "start": 1.5, "end": 1.8, side: "B"}
    found = stream.push(SAMPLES[: 3 * RATE] if rate else None, agent) + stream.push(words=caller)
    first, second = found + stream.flush()
    assert (first.text, second.speaker) == ("okay", "A")
    assert [word[:3] for word in second.words] == [(w["text"], w["start"], w["end"]) for w in caller]


def test_a_late_mark_opens_no_word():
    stream, items = (
        Stream(threshold=1),
        [("a", 0.1, 0.4, "A"), ("b", 1.5, 1.8, "B"), (".", 0.4, 0.4, "A"), ("c", 2, 2.3, "B")],
    )
    found = [sentence for item in items for sentence in stream.push(words=item)] + stream.flush()
    assert found[-1].words[-1].text == "c"


def test_a_clock_that_starts_again_squeezes_no_words():
    stream = Stream()
    found = stream.push(words=WORDS) + stream.push(words=WORDS) + stream.flush()
    assert [word.start for s in found for word in s.words] == 2 * [word["start"] for word in WORDS]


def test_audio_and_words_may_come_on_two_threads():
    stream = Stream(RATE)
    with ThreadPoolExecutor(2) as pool:
        heard = pool.submit(lambda: [s for chunk in np.array_split(SAMPLES, 200) for s in stream.push(chunk)])
        said = pool.submit(lambda: [s for word in WORDS for s in stream.push(words=word)])
    found = sorted(heard.result() + said.result() + stream.flush(), key=lambda sentence: sentence.start)
    assert " ".join(sentence.text for sentence in found) == TEXT


def test_only_recent_audio_is_kept():
    audio = RecentAudio(8000, 5.0)
    audio.add(bytes(2 * 8000 * 200))
    assert list(audio.steps())[-1] == 200
    assert audio.contours.duration <= KEPT_SECONDS + 5
    assert audio.first_frame / 100 + audio.contours.duration == pytest.approx(200, abs=0.15)


@pytest.mark.parametrize(("heard", "offset"), [(KEPT_SECONDS + 40, 0), (1, 3600)])
def test_words_far_from_their_audio_get_one_warning(heard, offset):
    stream = Stream(RATE)
    words = [word | {"start": word["start"] + offset, "end": word["end"] + offset} for word in WORDS]
    with pytest.warns(ProsoSegWarning, match="16-bit mono") as caught:
        sentences = stream.push(np.zeros(heard * RATE))
        sentences += stream.push(np.zeros(RATE), words) + stream.flush()
    assert len(caught) == 1
    assert " ".join(sentence.text for sentence in sentences) == TEXT


def test_misuse_is_named():
    with pytest.raises(ProsoSegError, match="sample_rate"):
        Stream().push(SAMPLES)
    with pytest.raises(ProsoSegError, match="default model"):
        Stream(model="paper")
    with pytest.raises(InputError, match="no word times"):
        Stream().push(words=["hello", "there"])
    with pytest.raises(InputError, match="in seconds"):
        Stream().push(words={"text": "hello", "start": 240, "end": 560})


def test_spikes_make_no_pauses():
    spikes = [Word("word", 0.3 * index, 0.3 * index + 0.02) for index in range(10)]
    assert not recent_speech(spikes, 1, None, 0).transcript.gaps[:-1].any()


def test_spikes_give_the_same_sentences_in_pushes_of_any_size():
    def sentences(size):
        stream, spikes = Stream(), [word | {"end": word["start"] + 0.02} for word in WORDS]
        pushes = (spikes[first : first + size] for first in range(0, len(spikes), size))
        return [
            (s.text, s.end)
            for s in [*(s for words in pushes for s in stream.push(words=words)), *stream.flush()]
        ]

    assert sentences(1) == sentences(10)


def test_the_audio_of_a_refused_push_is_kept():
    live = Stream(RATE)
    with pytest.raises(InputError):
        live.push(SAMPLES, {"unknown": 1})
    sentences = live.push(words=WORDS) + live.push(np.zeros(RATE))
    assert len(sentences) >= len(LENGTHS) - 1
