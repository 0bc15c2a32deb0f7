import pickle
import zipfile
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import prososeg
from prososeg.audio import read_blocks
from prososeg.cli.example import EXAMPLE
from prososeg.extraction import CUES, load_speech
from prososeg.inputs import read_words
from prososeg.models import load_model, save_model
from prososeg.models.evidence import gather
from prososeg.models.growing import adapt
from prososeg.models.store import SHIPPED
from prososeg.outputs import render
from prososeg.transcript.text import split_sentences

AUDIO, WORDS = EXAMPLE / "talk.opus", EXAMPLE / "talk.json"
REFERENCE = (EXAMPLE / "talk.txt").read_text().splitlines()
LENGTHS = [len(sentence.split()) for sentence in REFERENCE]


def lengths(result):
    return [len(sentence.words) for sentence in result.sentences]


def timed(text, step=0.3):
    return [{"text": word, "start": i * step, "end": (i + 1) * step} for i, word in enumerate(text.split())]


@pytest.mark.parametrize("model", ["default", "paper"])
def test_the_example_comes_out_whole(model):
    result = prososeg.segment(AUDIO, WORDS, model=model)
    assert [word.text for word in result.words] == read_words(WORDS).texts
    assert len(set(np.cumsum(lengths(result))) ^ set(np.cumsum(LENGTHS))) <= (model == "paper") * 3
    assert all(0 <= word.boundary_probability <= 1 for word in result.words)


def test_punctuating_restores_the_example():
    result = prososeg.segment(AUDIO, WORDS, punctuate=True)
    assert [sentence.text for sentence in result.sentences] == [line.replace(",", "") for line in REFERENCE]


@pytest.mark.filterwarnings("ignore:.*no voice is heard")
@pytest.mark.parametrize("audio", ["8 kHz", "quiet", "silent", "absent"])
def test_poor_audio_gives_the_same_sentences(audio):
    samples = np.concatenate(list(read_blocks(AUDIO, rate=8000)))
    source = {"8 kHz": (samples, 8000), "quiet": (samples / 100, 8000), "silent": (samples * 0, 8000)}.get(
        audio
    )
    # "The pitch falls," could be a sentence of its own, and its probability lies near the threshold.
    assert lengths(prososeg.segment(source, WORDS)) in (LENGTHS, [*LENGTHS[:3], 3, 12, *LENGTHS[4:]])


@pytest.mark.parametrize("background", ["hiss", "chord"])
def test_a_background_that_drowns_the_pauses_does_not_join_the_sentences(background):
    samples = np.concatenate(list(read_blocks(AUDIO)))
    chord = sum(np.sin(np.arange(len(samples)) * step) for step in (0.08, 0.1, 0.12))
    noise = chord if background == "chord" else np.random.default_rng(0).normal(size=len(samples))
    noisy = samples + noise * samples.std() / noise.std()
    assert lengths(prososeg.segment((noisy, 16000), WORDS, num_speakers=1)) == LENGTHS
    stream = prososeg.Stream(16000)
    assert len(stream.push(noisy, read_words(WORDS).words) + stream.flush()) >= len(LENGTHS) - 1


def test_closed_gaps_give_the_same_sentences():
    words = read_words(WORDS).words
    closed = [word._replace(end=following.start) for word, following in pairwise(words)]
    assert lengths(prososeg.segment(AUDIO, [*closed, words[-1]])) == LENGTHS


def test_good_punctuation_is_kept_and_abbreviations_end_nothing():
    sentences = ["I saw Dr. Lee today.", "She took 3.5 hours.", "And then she left.", "Why?", "Nobody knows."]
    words = timed(" ".join(sentences))
    for word in words[3:]:  # a long pause after the title
        word["start"] += 1.5
        word["end"] += 1.5
    assert [sentence.text for sentence in prososeg.segment(words=words).sentences] == sentences


@pytest.mark.parametrize("punctuated", [7, 27, 42])
def test_sentences_are_found_after_the_punctuation_stops(punctuated):
    words, written = read_words(WORDS).words, " ".join(REFERENCE).split()
    marked = [word._replace(text=text) for word, text in zip(words[:punctuated], written, strict=False)]
    assert lengths(prososeg.segment(AUDIO, [*marked, *words[punctuated:]])) == LENGTHS


@pytest.mark.parametrize("kept", [[5], [0, 2, 5]])
def test_sentences_are_found_where_only_some_stops_are_written(kept):
    stopped = np.cumsum(LENGTHS)[kept] - 1
    words = [w._replace(text=w.text + "." * (i in stopped)) for i, w in enumerate(read_words(WORDS).words)]
    assert lengths(prososeg.segment(AUDIO, words)) == LENGTHS


def test_a_run_of_sentences_without_marks_is_read_as_bare_words():
    bare, written = read_words(WORDS).words, " ".join(REFERENCE).split()
    lapse = range(sum(LENGTHS[:2]), sum(LENGTHS[:5]) - 1)
    bare = [word._replace(confidence=0.9) for word in bare]
    words = [word if i in lapse else word._replace(text=written[i]) for i, word in enumerate(bare)]
    partly, wholly = (gather(load_speech(AUDIO, given), load_model().words) for given in (words, bare))
    for name in ("words_written", "words_since_stop", "words_until_mark", "rule_punctuation"):
        assert np.array_equal(partly[name][lapse], wholly[name][lapse])
    assert lengths(prososeg.segment(AUDIO, words)) == LENGTHS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("are you ok", "Are you ok?"),
        ("by the way my name is ann", "By the way my name is ann."),
        ('"It costs about..." 20 dollars.', '"It costs about..." 20 dollars.'),
        ("He is in the U.S. now and he... he likes it.", "He is in the U.S. now and he... he likes it."),
        ("It costs about... 20 dollars.", "It costs about... 20 dollars."),
    ],
)
def test_a_clip_of_one_short_sentence_stays_whole(text, expected):
    assert [s.text for s in prososeg.segment(words=timed(text), punctuate=True).sentences] == [expected]


def test_pauses_do_not_cut_a_writers_sentence_that_has_no_marks():
    sentences = [
        "We walked on.",
        "The sign said Keep out This land is private Dogs will bite in red.",
        "We left.",
    ]
    words, delay = timed(" ".join(sentences)), 0
    for word in words:
        delay += 0.7 * word["text"][0].isupper()
        word.update(start=word["start"] + delay, end=word["end"] + delay)
    assert [sentence.text for sentence in prososeg.segment(words=words).sentences] == sentences


def test_an_ellipsis_may_end_a_sentence_in_text_without_capitals():
    sentences = [
        "we went home early.",
        "i did not know what to say...",
        "then she came back.",
        "it was late.",
    ]
    words, delay = timed(" ".join(sentences)), 0
    for word in words:
        word.update(start=word["start"] + delay, end=word["end"] + delay)
        delay += word["text"].endswith(".")
    assert [sentence.text for sentence in prososeg.segment(words=words).sentences] == sentences


def test_a_vowel_sign_or_a_percent_sign_is_no_punctuation():
    columns = gather(load_speech(None, timed("वह गया है كَتَبَ 5% c++ yes, so")), load_model().words)
    assert np.flatnonzero(columns["words_written_mark"]).tolist() == [6]


@pytest.mark.parametrize("confidence", [None, 0.9])
@pytest.mark.parametrize(
    "sentences",
    [
        ["He works for the U.S. Army in Texas.", "She lives in the U.S.", "They are both happy."],
        ["Last week Gen. Lee met John F. Kennedy.", "We need a plan B.", "Then we can go home."],
        ["We live on Main St.", "It is nice there.", "My sister lives in St. Louis with her son."],
        ["We left on Mar. 5 and came back on Apr. 3 by train.", "She has MS.", "It is hard."],
        ["He lives at No. 5 Downing Street.", "He sells pears, plums, etc.", "20 people work for him."],
        ["We asked her to stay and she said no.", "20 people left with her."],
        ["She works at Yahoo! in the city.", "It pays well.", "She likes it."],
        ["Das Haus wurde im 19. Jahrhundert gebaut.", "Es ist sehr alt."],
        ["Il Sig. Rossi e il dott. Bianchi sono partiti.", "Tornano domani sera."],
        ["Vivieron en EE. UU. durante años.", "Ahora viven en la Avda. Libertad."],
        ["Проф. Иванов жил на ул. Ленина.", "Мы часто писали им.", "Потом он уехал."],
        ["डॉ. शर्मा आज दिल्ली गए हैं।", "वे कल लौटेंगे।"],
        ["Τι κάνεις σήμερα;", "Είμαι καλά.", "Πάμε σπίτι."],
        ["Γεννήθηκες το 1990;", "Ναι, στην Αθήνα.", "«Πού πας;» ρώτησε η μητέρα του."],
        ["यह किताब ए.पी.जे. अब्दुल कलाम ने लिखी थी।", "एम. के. गांधी यहाँ आए थे।"],
        ["Sie feiert den 100. Geburtstag in der Hauptstr. 5 in Köln.", "Wir kommen alle."],
        ["- are you there?", "- yes I am here.", "- good to know.", "- see you later."],
        ["so I told Anna — can you believe it? — that we would be late for the dinner."],
        ["Sultan II. Mahmut bunu yaptı.", "Sonra eve gitti."],
        ["— Ты придёшь завтра? — спросил он.", "— Да, я приду утром."],
    ],
)
def test_a_mark_that_may_not_end_a_sentence_is_judged_by_the_speech(sentences, confidence):
    words = []
    for number, sentence in enumerate(sentences):
        start = len(words) * 0.3 + number
        words += [
            {
                "text": w["text"],
                "start": start + w["start"],
                "end": start + w["end"],
                "confidence": confidence,
            }
            for w in timed(sentence)
        ]
    assert [sentence.text for sentence in prososeg.segment(words=words).sentences] == sentences


def test_a_recognisers_words_read_back_from_json_give_the_same_probabilities():
    written = " ".join(REFERENCE).split()
    words = [
        w._replace(text=t, confidence=0.9) for w, t in zip(read_words(WORDS).words, written, strict=True)
    ]
    result = prososeg.segment(AUDIO, words)
    assert prososeg.segment(AUDIO, render(result, "json")).words == result.words


@pytest.mark.parametrize("layout", ["openai", "hugging face", "its chunks"])
def test_whispers_marks_are_guesses_even_without_confidences(layout, tmp_path):
    text = " ".join(REFERENCE).replace(". When", ", when")
    words = [w._replace(text=t) for w, t in zip(read_words(WORDS).words, text.split(), strict=True)]
    if layout == "openai":
        items = [{"word": w.text.strip(".,?"), "start": w.start, "end": w.end} for w in words]
        document = {"language": "english", "duration": 30, "text": text, "words": items}
    else:
        items = [{"text": f" {w.text}", "timestamp": [w.start, w.end]} for w in words]
        document = items if layout == "its chunks" else {"text": text, "chunks": items}
    result = prososeg.segment(AUDIO, document)
    assert lengths(result) == LENGTHS != lengths(prososeg.segment(AUDIO, words))
    assert prososeg.segment(AUDIO, render(result, "json")).words == result.words
    load_speech(AUDIO, document, save_words=tmp_path / "saved.json")
    assert prososeg.segment(AUDIO, tmp_path / "saved.json").words == result.words


def test_the_threshold_sets_how_many_sentences_there_are():
    counts = [len(prososeg.segment(AUDIO, WORDS, threshold=threshold).sentences) for threshold in (0, 0.5, 1)]
    assert counts == [sum(LENGTHS), len(LENGTHS), 1]


def test_one_word_is_one_sentence():
    assert [sentence.text for sentence in prososeg.segment(AUDIO, timed("this")).sentences] == ["this"]


def test_a_word_that_another_language_abbreviates_keeps_its_stop():
    sentences = ["Han tvättade sig.", "Sedan stängde han av.", "Det regnade."]
    result = prososeg.segment(words=timed(" ".join(sentences)))
    assert [sentence.text for sentence in result.sentences] == sentences


@pytest.mark.parametrize("is_adapted", [False, True])
def test_the_cues_add_up_to_the_log_odds(is_adapted):
    model, speech = load_model(), load_speech(AUDIO, WORDS)
    model = replace(model, adaptations=(model.live_forest,) * is_adapted)
    probabilities, cues = model.explain(speech)
    np.testing.assert_array_equal(probabilities, model.predict(speech).probabilities)
    assert tuple(cues) == CUES
    assert np.ptp(np.log(probabilities / (1 - probabilities)) - sum(cues.values())) < 1e-6


def test_adapting_learns_another_convention_and_survives_saving(tmp_path):
    speech = load_speech(AUDIO, WORDS)
    at_commas_too = np.array([not word[-1].isalpha() for word in " ".join(REFERENCE).split()])
    adapted = adapt(load_model(), [(speech, at_commas_too)] * 12, [(speech, at_commas_too)])
    save_model(adapted, tmp_path / "mine.model")
    result = prososeg.segment(AUDIO, WORDS, model=tmp_path / "mine.model")
    assert (np.cumsum(lengths(result)) - 1).tolist() == np.flatnonzero(at_commas_too).tolist()


def test_adapting_can_overrule_written_stops():
    speech = load_speech(AUDIO, WORDS, transcript=EXAMPLE / "talk.txt")
    labels = np.isin(np.arange(1, len(speech) + 1), np.cumsum(LENGTHS)[1:])
    adapted = adapt(load_model(), [(speech, labels)] * 12, [(speech, labels)])
    assert (adapted.predict(speech).probabilities >= 0.5)[:-1].tolist() == labels[:-1].tolist()


def test_a_damaged_network_gets_a_plain_message(tmp_path):
    with zipfile.ZipFile(tmp_path / "bad.model", "w") as archive:
        for path in (SHIPPED / "default").iterdir():
            archive.writestr(
                path.name, b"not a network" if path.name == "english.onnx" else path.read_bytes()
            )
    with pytest.raises(prososeg.InputError, match=r"bad\.model: is not a prososeg model, or is damaged"):
        load_model(tmp_path / "bad.model")


def test_the_weights_fit_in_40_megabytes():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*.*")) <= 40e6


def test_a_loaded_model_can_go_to_another_process():
    sent = pickle.loads(pickle.dumps(load_model()))
    assert prososeg.segment(words=WORDS, model=sent).sentences == prososeg.segment(words=WORDS).sentences


def test_the_rate_may_come_before_the_samples():
    assert lengths(prososeg.segment((16000, np.concatenate(list(read_blocks(AUDIO)))), WORDS)) == LENGTHS


def test_who_asked_stays_with_the_quoted_question():
    sentences = [
        '"Why?" Mrs. Lee asked softly.',
        '"Go!"',
        "John left.",
        '"Who?"',
        "Nobody asked.",
        '"Now?"',
        'Ann said, "Yes."',
    ]
    assert [s.text for s in prososeg.segment(words=timed(" ".join(sentences))).sentences] == sentences
    assert split_sentences(" ".join(sentences)) == sentences


def test_a_heading_in_the_users_text_may_end_without_a_mark(tmp_path):
    lines = (EXAMPLE / "talk.txt").read_text().splitlines()
    lines[0] = lines[0].rstrip(".")
    (tmp_path / "text.txt").write_text(f"{lines[0]}\n\n{' '.join(lines[1:])}")
    result = prososeg.segment(EXAMPLE / "talk.opus", EXAMPLE / "talk.json", transcript=tmp_path / "text.txt")
    assert [sentence.text for sentence in result.sentences] == lines


@pytest.mark.parametrize("spell", [str.upper, str.capitalize])
def test_a_clips_only_stop_does_not_hide_the_ends_before_it(spell):
    words = read_words(WORDS).words[: sum(LENGTHS[:3])]
    rows = [(spell(word.text) + "." * (word is words[-1]), word.start, word.end) for word in words]
    assert lengths(prososeg.segment(AUDIO, rows)) == LENGTHS[:3]


def test_a_title_that_is_also_a_word_ends_a_sentence_only_as_the_word():
    rows = timed("Vi må dra.") + [
        word | {"start": word["start"] + 2, "end": word["end"] + 2}
        for word in timed("Dra. Silva kommer snart.")
    ]
    assert lengths(prososeg.segment(None, rows)) == [3, 4]
