import json
import subprocess

import pytest
from spoken import LIVE, RATE, TEXT, WORDS

from prososeg import InputError, Stream, render
from prososeg.inputs import read_words
from prososeg.segmentation.feeding import feed
from prososeg.transcript.text import join_words, text_of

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
        [{"Id": "a1" * 16, "Text": "this", "Offset": 2000000, "Duration": 3000000}, SEGMENT],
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


def test_assemblyais_turn_is_in_milliseconds_and_counts_once():
    live, sentences = Stream(), []
    for order, text in [(0, "hello"), (0, "Hello."), (1, "there")]:
        words = [{"text": text, "start": 1000 * order, "end": 1000 * order + 400}]
        sentences += live.push(
            words={"type": "Turn", "turn_order": order, "end_of_turn": True, "words": words}
        )
    said = [word[:3] for sentence in sentences + live.flush() for word in sentence.words]
    assert said == [("hello", 0, 0.4), ("there", 1, 1.4)]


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
