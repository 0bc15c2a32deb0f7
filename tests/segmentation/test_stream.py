import functools
import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scripted import words_of

from prososeg import InputError, ProsoSegError, ProsoSegWarning, Stream, load_model, render
from prososeg.audio import read_blocks
from prososeg.cli.example import EXAMPLE
from prososeg.inputs import read_words
from prososeg.models.anchor import Anchor
from prososeg.models.forest import Forest, Tree
from prososeg.odds import log_odds
from prososeg.segmentation.arrivals import Arrivals
from prososeg.segmentation.feeding import feed
from prososeg.segmentation.recent_audio import KEPT_SECONDS, RecentAudio
from prososeg.segmentation.stream import recent_speech
from prososeg.transcript import Word
from prososeg.transcript.text import join_words, text_of

RATE = 16000
SAMPLES = np.concatenate(list(read_blocks(EXAMPLE / "talk.opus")))
WORDS = [{"text": w.text, "start": w.start, "end": w.end} for w in read_words(EXAMPLE / "talk.json").words]
TEXT = " ".join(word["text"] for word in WORDS)
LENGTHS = [len(line.split()) for line in (EXAMPLE / "talk.txt").read_text().splitlines()]
LIVE = [sys.executable, "-m", "prososeg", "segment", "--live"]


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


SEGMENT = {"text": "this voice", "start": 0.2, "end": 0.9, "words": WORDS[:2]}


@pytest.mark.parametrize(
    "result",
    [
        [SEGMENT],
        {"text": "this voice", "segments": [SEGMENT]},
        {"is_final": True, "start": 0, "channel": {"alternatives": [{"words": WORDS[:2]}]}},
        json.dumps({"result": WORDS[:2], "text": "this voice"}),
        [{"is_final": False, "words": WORDS[:1]}, {"is_final": True, "words": WORDS[:2]}],
        [SEGMENT, {"type": "UtteranceEnd", "channel": [0, 1], "last_word_end": 0.9}],
        {"Transcript": {"Results": [{"IsPartial": False, "Alternatives": [{"Items": WORDS[:2]}]}]}},
        {"mode": "2pass-offline", "text": "this voice", "timestamp": "[[200,500],[500,900]]"},
    ],
)
def test_whole_results_are_read_word_by_word(result):
    stream = Stream()
    [sentence] = stream.push(words=result) + stream.flush()
    assert [word.text for word in sentence.words] == ["this", "voice"]


def test_bare_words_are_spelled_as_their_result_has_them_and_a_tuple_is_a_word():
    stream = Stream(threshold=1)
    found = stream.push(words={"text": "This, voice", "words": WORDS[:2]})
    found += stream.push(words=("was", 1, 1.2))
    assert [sentence.text for sentence in found + stream.flush()] == ["this, voice was"]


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


def test_the_command_reads_lines_and_raw_audio(tmp_path):
    (tmp_path / "talk.raw").write_bytes((SAMPLES * 32767).astype("<i2").tobytes())
    lines = "".join(json.dumps(word) + "\n" for word in WORDS)
    command = [*LIVE, tmp_path / "talk.raw", "--sample-rate", "16000", "--format", "json"]
    done = subprocess.run(command, input=lines, capture_output=True, text=True, check=True)
    assert [len(json.loads(line)["words"]) for line in done.stdout.splitlines()] == LENGTHS


def timed(*texts, start=0):
    return [
        {"word": text, "start": start + n / 4, "end": start + (n + 1) / 4} for n, text in enumerate(texts)
    ]


@pytest.mark.parametrize(
    "segments",
    [
        [(" Code", timed("Code")), (" 4 8 15.", []), (" Thank you.", timed("Thank", "you.", start=6))],
        [(" Code", timed(" Code")), (" 4 8 15.", []), (" Thank you.", timed(" Thank", " you.", start=6))],
        [("他说：“", timed("他", "说", "：", "“")), ("好。”", timed("好", "。", "”", start=3))],
        [("42.", [{"word": "42."}]), ("Thank you.", timed("Thank", "you.", start=3))],
        [("今日はYouTubeを見ます。", timed("今日", "は", "You", "Tube", "を", "見ます。"))],
        [("Prêts ? Oui.", timed("Prêts", "?", "Oui.")), ("On y va.", timed("On", "y", "va.", start=3))],
    ],
)
@pytest.mark.parametrize("size", [1, 3])
def test_segments_are_read_live_as_in_a_file(segments, size):
    records = [
        {"text": text, "start": 3 * n, "end": 3 * n + 2, "words": words}
        for n, (text, words) in enumerate(segments)
    ]
    stream = Stream()
    pushes = [stream.push(words=records[first : first + size]) for first in range(0, len(records), size)]
    sentences = [sentence for finished in [*pushes, stream.flush()] for sentence in finished]
    live = [word for sentence in sentences for word in sentence.words]
    assert [word[:3] for word in live] == [word[:3] for word in read_words(records, warn=False).words]
    assert text_of(live) == join_words(text.strip() for text, _ in segments)


def test_a_segment_without_word_times_is_refused():
    with pytest.raises(InputError, match="timed by phrase"):
        Stream().push(words={"text": " Book a table. Then call me.", "start": 0, "end": 5})


def test_one_long_item_among_words_is_kept():
    stream, texts = Stream(), ["at", "Bank of the United States"]
    sentences = [sentence for word in timed(*texts) for sentence in stream.push(words=word)] + stream.flush()
    assert [word.text for sentence in sentences for word in sentence.words] == texts


def test_a_number_in_groups_is_a_word():
    stream = Stream()
    sentences = stream.push(words={"word": "+1 555 123 45 67", "start": 0, "end": 3}) + stream.flush()
    assert [sentence.text for sentence in sentences] == ["+1 555 123 45 67"]


def test_the_command_reads_indented_results():
    results = [{"result": timed(word, start=n), "text": word} for n, word in enumerate(["hello", "there"])]
    lines = "".join(json.dumps(result, indent=2) + "\n" for result in results)
    done = subprocess.run(LIVE, input=lines + "{oops\n", capture_output=True, text=True)
    assert done.stdout.split() == ["hello", "there"]
    assert f"line {lines.count('\n') + 1}:" in done.stderr


def test_a_bad_line_is_named_and_the_words_before_it_come_out():
    done = subprocess.run(LIVE, input=json.dumps(WORDS[:3]) + "\n{oops\n", capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "this voice was\n")
    assert done.stderr.startswith("prososeg: standard input, line 2: is not valid JSON")


def test_a_sentence_takes_one_line_and_stray_bytes_are_refused():
    lines = b'[["a\\nb", 0, 1]]\n[["caf\xe9", 1, 2]]\n'
    done = subprocess.run(LIVE, input=lines, capture_output=True)
    assert (done.returncode, done.stdout) == (1, b"a b\n")
    assert done.stderr.startswith(b"prososeg: standard input, line 2: is not Unicode")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_silence_on_the_pipe_closes_a_sentence_while_the_input_stays_open(tmp_path):
    os.mkfifo(tmp_path / "sound")
    spoken = WORDS[: LENGTHS[0]]
    command = [*LIVE, tmp_path / "sound", "--sample-rate", "16000"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print(json.dumps(spoken), file=process.stdin, flush=True)
        speech = (SAMPLES[: round(spoken[-1]["end"] * RATE)] * 32767).astype("<i2")
        (tmp_path / "sound").write_bytes(speech.tobytes() + bytes(6 * RATE))
        assert process.stdout.readline() == "this voice was made by a computer\n"
    assert process.returncode == 0


def test_assemblyais_turn_is_in_milliseconds_and_counts_once():
    live, sentences = Stream(), []
    for order, text in [(0, "hello"), (0, "Hello."), (1, "there")]:
        words = [{"text": text, "start": 1000 * order, "end": 1000 * order + 400}]
        sentences += live.push(
            words={"type": "Turn", "turn_order": order, "end_of_turn": True, "words": words}
        )
    said = [word[:3] for sentence in sentences + live.flush() for word in sentence.words]
    assert said == [("hello", 0, 0.4), ("there", 1, 1.4)]


def test_an_infinite_time_ends_live_input_with_a_message_and_the_words_so_far():
    lines = '{"word": "hello", "start": 0.1, "end": 0.4}\n{"word": "there", "start": 0.5, "end": 1e999}\n'
    run = subprocess.run(
        [*LIVE, EXAMPLE / "talk.opus"], input=lines, capture_output=True, text=True, timeout=60
    )
    assert (run.returncode, run.stdout) == (1, "hello\n")
    assert "Traceback" not in run.stderr
    assert "'there'" in run.stderr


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


def google(words, **fields):
    timed = [{"word": w["text"], "startTime": f"{w['start']}s", "endTime": f"{w['end']}s"} for w in words]
    return {"results": [{"alternatives": [{"transcript": "this", "words": timed}], **fields}]}


def azure(words):
    ticks = [{"Word": w["text"], "Offset": w["start"] * 1e7, "Duration": 1e6} for w in words]
    return {"RecognitionStatus": "Success", "DisplayText": "", "Offset": 0, "NBest": [{"Words": ticks}]}


def soniox(words):
    return {
        "tokens": [w if w is END else w | {"text": " " + w["text"]} for w in words],
        "final_audio_proc_ms": 0,
    }


def whisper_live(*parts):
    return {"segments": [{"words": words, "completed": is_done} for words, is_done in parts]}


def sherpa(words, segment, is_final):
    tokens, stamps = [" " + word["text"] for word in words], [word["start"] for word in words]
    return {
        "text": "a b",
        "tokens": tokens,
        "timestamps": stamps,
        "words": [],
        "segment": segment,
        "is_final": is_final,
    }


FIRST, SECOND, END = WORDS[:2], WORDS[2:4], {"text": "<end>", "start": 0, "end": 0}


@pytest.mark.parametrize(
    "messages",
    [
        [google([], stability=0.01), google(FIRST, isFinal=True), google(FIRST + SECOND, isFinal=True)],
        [
            {"speechEventType": "SPEECH_ACTIVITY_END"},
            {"state": "listening"},
            FIRST,
            {"type": "speech_end"},
            SECOND,
        ],
        [azure(FIRST), {"RecognitionStatus": "NoMatch", "DisplayText": ""}, azure(SECOND)],
        [soniox([]), soniox([*FIRST, END]), soniox([END]), soniox([*SECOND, END])],
        [
            {"message": "SERVER_READY"},
            {"language": "en", "language_prob": 0.9},
            FIRST + SECOND,
            {"speaker_labels": [{}]},
        ],
        [whisper_live((FIRST, True), (SECOND[:1], False)), whisper_live((FIRST, True), (SECOND, True))],
        [{"segments": [{"words": [one, two | {"text": " " + two["text"]}]}]} for one, two in (FIRST, SECOND)],
        [[word | {"text": " " + word["text"]} for word in FIRST], {"segments": [{"words": SECOND}]}],
        [
            whisper_live((FIRST, False)),
            whisper_live((FIRST, True), (SECOND, False)),
            {"message": "DISCONNECT"},
        ],
        [sherpa(FIRST[:1], 0, False), sherpa(FIRST, 0, True), sherpa(SECOND, 1, False)],
        [sherpa(FIRST, 0, False), sherpa([], 1, False), sherpa(SECOND, 1, False), sherpa([], 1, False)],
        [sherpa(FIRST + SECOND, 0, True), sherpa(WORDS[4:5], 1, False), sherpa([], 1, True)],
        [FIRST + SECOND, {"type": "SpeakerRevision", "revisions": [{"turn_order": 0, "words": FIRST}]}],
        [json.dumps(FIRST).encode(), json.dumps(SECOND)],
    ],
)
def test_a_services_messages_give_each_word_once(messages):
    live = Stream()
    sentences = [sentence for message in messages for sentence in live.push(words=message)] + live.flush()
    assert render(sentences, "txt").split() == TEXT.split()[:4]


@pytest.mark.parametrize("finished", [FIRST, FIRST + SECOND])
def test_the_command_gives_an_unfinished_last_segment_once(finished):
    line = json.dumps(whisper_live((finished, True), (SECOND, False))).encode()
    assert render(list(feed(Stream(), [line], [], RATE)), "txt").split() == TEXT.split()[:4]


def test_sonioxs_pieces_join_across_its_messages():
    times = iter(range(100))
    lines = [
        json.dumps(
            {"final_audio_proc_ms": 0, "tokens": [{"text": t, "start": next(times) / 10} for t in part]}
        ).encode()
        for part in (["Hel", "lo"], [" re"], ["sp"], ["ond"], [" "], ["20", "25"])
    ]
    assert render(list(feed(Stream(), lines, [], RATE)), "txt").split() == ["Hello", "respond", "2025"]


def test_the_audio_of_a_refused_push_is_kept():
    live = Stream(RATE)
    with pytest.raises(InputError):
        live.push(SAMPLES, {"unknown": 1})
    sentences = live.push(words=WORDS) + live.push(np.zeros(RATE))
    assert len(sentences) >= len(LENGTHS) - 1


def test_a_pipe_is_read_though_no_word_has_come():
    drained = threading.Event()

    def blocks():
        yield from [np.zeros(160, np.int16)] * 500
        drained.set()

    def lines():
        assert drained.wait(60)
        yield json.dumps(WORDS[0]).encode()

    assert [s.text for s in feed(Stream(RATE), lines(), blocks(), RATE, is_pipe=True)] == ["this"]


def test_a_run_of_partial_results_does_not_hide_a_silence():
    spoken, is_out = WORDS[: LENGTHS[0]], threading.Event()
    sound = [SAMPLES[: round(spoken[-1]["end"] * RATE)], np.zeros(6 * RATE, np.float32)]

    def lines():
        yield json.dumps(spoken).encode()
        for _ in range(3000):
            if is_out.wait(0.02):
                return
            yield b'{"partial": ""}'
        raise AssertionError("the sentence never came")

    for sentence in feed(Stream(RATE), lines(), sound, RATE, is_pipe=True):
        is_out.set()
        assert len(sentence.words) == len(spoken)
