"""Each tool's layouts, written out small. All say "Hi there." from 0.5 to 0.9 and from 1 to 1.4 seconds."""

import copy
import io
import json
from collections import namedtuple
from dataclasses import dataclass
from datetime import timedelta
from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prososeg import segment
from prososeg.errors import InputError, ProsoSegWarning
from prososeg.inputs import language_code, read_words
from prososeg.outputs import render
from prososeg.transcript import Word
from prososeg.transcript.text import text_of

pytestmark = pytest.mark.filterwarnings("error::prososeg.errors.ProsoSegWarning")
ROWS = [("Hi", 0.5, 0.9), ("there.", 1.0, 1.4)]


def items(text="word", start="start", end="end", time=float, spell=str, **more):
    return [{text: spell(word), start: time(a), end: time(b), **more} for word, a, b in ROWS]


def spaced(word):
    return f" {word}"


def bare(word):
    return word.rstrip(".")


def ms(time):
    return round(time * 1000)


def lasting(text, start, duration, unit, spell=str):
    return [
        {text: spell(word), start: round(a * unit), duration: round((b - a) * unit)} for word, a, b in ROWS
    ]


def with_content(time, **more):
    words = [
        {"start_time": time(a), "end_time": time(b), "alternatives": [{"content": bare(w)}], **more}
        for w, a, b in ROWS
    ]
    return [*words, {"type": "punctuation", "alternatives": [{"content": "."}]}]


def token(text, start, end):
    return {"text": text, "offsets": {"from": start, "to": end}}


def google(words, **more):
    return {"alternatives": [{"transcript": "Hi there.", "words": words}], **more}


TOKENS = [
    token("[_BEG_]", 0, 0),
    token(" Hi", 500, 900),
    token(" the", 1000, 1200),
    token("re", 1200, 1400),
    token(".", 1400, 2000),
]
GOOGLE_V1 = items("word", "startTime", "endTime", "{}s".format)
GOOGLE_V2 = {"results": [google(items("word", "startOffset", "endOffset", "{}s".format))]}
DEEPGRAM = {"alternatives": [{"words": items("punctuated_word", word="x")}]}
AZURE = {"NBest": [{"Display": "Hi there.", "Words": lasting("Word", "Offset", "Duration", 1e7, bare)}]}
DASHSCOPE = {
    "text": "Hi there.",
    "words": [
        {"text": text, "punctuation": mark, "begin_time": start, "end_time": end}
        for text, mark, start, end in [
            ("Hi ", "", 500, 900),
            ("the", "", 1000, 1200),
            ("re", ". ", 1200, 1400),
        ]
    ],
}
LAYOUTS = {
    "whisper": {"segments": [{"text": " Hi there.", "start": 0, "words": items(spell=spaced)}]},
    "whisper segments alone": [{"text": " Hi there.", "start": 0, "words": items(spell=spaced)}],
    "whisper-timestamped": {"segments": [{"text": " Hi there.", "words": items("text")}]},
    "whisperx": {"segments": [{"words": items()}], "word_segments": items()},
    "whisper.cpp tokens": {"transcription": [{**token(" Hi there.", 0, 2000), "tokens": TOKENS}]},
    "whisper.cpp one token a segment": {"transcription": TOKENS},
    "openai": {"text": "Hi there.", "segments": [{"text": "Hi there."}], "words": items(spell=bare)},
    "hugging face": {
        "text": "Hi there.",
        "chunks": [{"text": f" {w}", "timestamp": [a, b]} for w, a, b in ROWS],
    },
    "vosk": [
        {"partial": "hi", "partial_result": items()[:1]},
        {"result": items(), "text": "x"},
        {"text": ""},
    ],
    "vosk alternatives": {"alternatives": [{"text": "x", "result": items()}, {"text": "y", "result": []}]},
    "vosk-transcriber": {
        "monologues": [{"speaker": {"id": "unknown", "name": None}, "terms": items("text")}]
    },
    "funasr": [{"key": "a", "text": "Hi there.", "timestamp": [[500, 900], [1000, 1400]]}],
    "funasr server": {
        "is_final": False,
        "mode": "offline",
        "text": "Hi there.",
        "timestamp": "[[500,900],[1000,1400]]",
    },
    "sensevoice": [
        {
            "key": "a",
            "text": "<|en|>Hi there.",
            "words": ["Hi", "there", "."],
            "timestamp": [[500, 900], [1000, 1400], [1400, 1460]],
        }
    ],
    "deepgram": {"results": {"channels": [DEEPGRAM], "utterances": [{"words": items()}]}},
    "deepgram live": [
        {"is_final": False, "channel": DEEPGRAM},
        {"is_final": True, "channel": DEEPGRAM},
        {"type": "Metadata"},
    ],
    "assemblyai": {
        "audio_url": "a",
        "words": items("text", time=ms),
        "utterances": [{"words": items("text", time=ms)}],
    },
    "assemblyai sentences": {"sentences": [{"text": "Hi there.", "words": items("text", time=ms)}]},
    "assemblyai streaming": [
        {"type": "Turn", "end_of_turn": True, "words": items("text", time=ms, spell=str.lower)},
        {"type": "Turn", "end_of_turn": True, "words": items("text", time=ms)},
    ],
    "aws": {"results": {"transcripts": [{}], "items": with_content(str)}},
    "aws channels": {
        "results": {"transcripts": [{}], "channel_labels": {"channels": [{"items": with_content(str)}]}}
    },
    "aws call analytics": {
        "Transcript": [{"Items": items("Content", "BeginOffsetMillis", "EndOffsetMillis", ms)}]
    },
    "aws streaming": {
        "Transcript": {
            "Results": [
                {"IsPartial": False, "Alternatives": [{"Items": items("Content", "StartTime", "EndTime")}]}
            ]
        }
    },
    "google v1 operation": {
        "done": True,
        "response": {"results": [google(GOOGLE_V1), {"alternatives": [{}]}]},
    },
    "google diarised": {"results": [google(GOOGLE_V1[:1]), google(GOOGLE_V1[1:]), google(GOOGLE_V1)]},
    "google v2 batch": {
        "results": {"gs://b/talk.wav": {"transcript": GOOGLE_V2, "inlineResult": {"transcript": GOOGLE_V2}}}
    },
    "azure sdk": [{"RecognitionStatus": "Success", **AZURE}, {"RecognitionStatus": "EndOfDictation"}],
    "azure v2": {"AudioFileResults": [{"SegmentResults": [AZURE]}]},
    "azure mono in stereo": {"recognizedPhrases": [{"channel": 0, **AZURE}, {"channel": 1, **AZURE}]},
    "azure display words": {
        "recognizedPhrases": [
            {"nBest": [{"displayWords": lasting("displayText", "offsetInTicks", "durationInTicks", 1e7)}]}
        ]
    },
    "azure fast": {
        "phrases": [
            {
                "offsetMilliseconds": 0,
                "words": lasting("text", "offsetMilliseconds", "durationMilliseconds", 1e3),
            }
        ]
    },
    "speechmatics": {"results": with_content(float, type="word")},
    "speechmatics real time": [
        {"message": m, "results": with_content(float)} for m in ("AddPartialTranscript", "AddTranscript")
    ],
    "rev.ai": {
        "monologues": [
            {"elements": [*items("value", "ts", "end_ts", spell=bare), {"value": "."}, {"value": " "}]}
        ]
    },
    "elevenlabs": {
        "transcripts": [
            {"words": [{"text": "(music)", "start": 0, "end": 0.4, "type": "audio_event"}, *items("text")]}
        ]
    },
    "gentle": {
        "transcript": "Hi there.",
        "words": [*items(spell=bare, case="success"), {"case": "not-found-in-transcript"}],
    },
    "mfa": {"tiers": {"words": {"type": "interval", "entries": [[a, b, word] for word, a, b in ROWS]}}},
    "prososeg": {
        "language": None,
        "sentences": [{"text": "Hi there.", "confidence": 1, "words": items("text")}],
    },
    "a word a segment": {"text": "Hi there.", "segments": items("text")},
    "parakeet": {"sentences": [{"text": "Hi there.", "tokens": items("text", spell=spaced)}]},
    "qwen": {"text": "Hi there.", "time_stamps": {"items": items("text", spell=bare)}},
    "flux": [
        {"type": "TurnInfo", "event": "Update", "words": [{"word": "High", "start": 0.5, "end": 0.8}]},
        {"type": "TurnInfo", "event": "EndOfTurn", "words": items()},
    ],
    "soniox": {
        "tokens": [
            *items("text", spell=spaced),
            {"text": "<end>"},
            {"text": " Hola", "translation_status": "translation"},
            {"text": " an", "start": 2, "end": 3, "is_final": False},
        ]
    },
    "assemblyai reworded": [
        {"end_of_turn": True, "turn_order": 0, "words": [{"text": "higher", "start": 500, "end": 1400}]},
        {"end_of_turn": True, "turn_order": 0, "words": items("text", time=ms)},
    ],
    "whisper.cpp with --vad": {
        "transcription": [
            {
                "offsets": {"from": 500, "to": 1400},
                "tokens": [
                    {"text": f" {w}", "offsets": {"from": ms(a) - 500, "to": ms(b) - 500}} for w, a, b in ROWS
                ],
            }
        ]
    },
    "soniox, parted in a word": [
        {
            "final_audio_proc_ms": 0,
            "tokens": [{"text": text, "start_ms": a, "end_ms": b} for text, a, b in part],
        }
        for part in ([("Hi", 500, 900), (" the", 1000, 1200)], [], [("re.", 1200, 1400)])
    ],
    "google in pieces": {
        "results": [
            google(
                [
                    {
                        "word": t["text"].replace(" ", "▁"),
                        "startMs": t["offsets"]["from"],
                        "endMs": t["offsets"]["to"],
                    }
                    for t in TOKENS[1:-1]
                ]
            )
        ]
    },
    "dashscope": {"transcripts": [{"channel_id": 0, "text": "Hi there.", "sentences": [DASHSCOPE]}]},
    "dashscope live": [
        {"payload": {"output": {"sentence": DASHSCOPE | {"sentence_end": over}}}} for over in (False, True)
    ],
    "watson": {
        "result_index": 0,
        "results": [{"final": True, "alternatives": [{"timestamps": [("%HESITATION", 0, 0.4), *ROWS]}]}],
    },
    "elevenlabs live": [
        {"message_type": "committed_transcript", "text": "Hi there."},
        {"message_type": "committed_transcript_with_timestamps", "text": "Hi there.", "words": items("text")},
    ],
    "gladia with a translation": {
        "result": {
            "transcription": {"utterances": [{"words": items(spell=spaced)}]},
            "translation": {"results": [{"utterances": [{"words": items(spell=str.upper)}]}]},
        }
    },
    "pyannote": {
        "output": {
            "diarization": [{"speaker": "A", "start": 0, "end": 2}],
            "wordLevelTranscription": items("text"),
            "turnLevelTranscription": [{"text": "Hi there.", "start": 0.5, "end": 1.4}],
        }
    },
    "too few speakers": {"speakers": items("text", speaker="A")[:1], "chunks": items("text")},
    "records": items("text"),
    "records in milliseconds": items(time=ms),
    "rows": ROWS,
    "rows with times first": [(a, b, word) for word, a, b in ROWS],
    "columns": {"word": ["Hi", "there."], "start": [0.5, 1], "end": [0.9, 1.4]},
}


def rows(source, **options):
    return [word[:3] for word in read_words(source, **options).words]


def speakers(source, **options):
    return [word.speaker for word in read_words(source, **options).words]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_from_a_file_and_from_memory(layout, tmp_path):
    path = tmp_path / "talk.json"
    path.write_text(json.dumps(LAYOUTS[layout]))
    assert rows(path) == rows(LAYOUTS[layout]) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_lines_as_windows_saves_them(encoding, tmp_path):
    path = tmp_path / "talk.txt"
    path.write_text("\r\n".join(map(json.dumps, LAYOUTS["vosk"])), encoding=encoding)
    assert rows(path) == ROWS


def test_objects_in_memory():
    @dataclass
    class Segment:
        start: float
        text: str
        words: list

    class Message:
        def model_dump(self):
            return LAYOUTS["openai"]

    Piece = namedtuple("Piece", "start end word probability")
    segments = [
        Segment(0, " Hi there.", [Piece(np.float64(a), b, f" {w}", np.float32(0.5)) for w, a, b in ROWS])
    ]
    transcript = read_words((iter(segments), SimpleNamespace(language="en", duration=2)))
    assert (transcript.language, transcript.words[0]) == ("en", Word("Hi", 0.5, 0.9, None, 0.5))
    durations = items("word", "start_time", "end_time", lambda time: timedelta(seconds=time))
    for source in [
        iter(segments),
        Message(),
        SimpleNamespace(json_response=LAYOUTS["assemblyai"]),
        SimpleNamespace(json=json.dumps(AZURE)),
        SimpleNamespace(results=[google(durations)]),
        [json.dumps(result) for result in LAYOUTS["vosk"]],
        json.dumps(LAYOUTS["whisper"]),
        [Word(*row) for row in ROWS],
        pl.DataFrame(items()),
    ]:
        assert rows(source) == ROWS


def test_a_pandas_frame_its_rows_and_a_column():
    frame = pd.DataFrame(items(speaker=None, file="a"))[["start", "end", "file", "speaker", "word"]]
    assert rows(frame) == rows([row for _, row in frame.iterrows()]) == rows(pd.Series(items())) == ROWS


def test_words_as_bytes_are_text():
    assert rows(items(spell=str.encode)) == ROWS


def test_latin_words_inside_chinese_stay_whole():
    def texts(text, pieces):
        words = [{"word": piece, "start": index, "end": index + 1} for index, piece in enumerate(pieces)]
        return read_words({"segments": [{"text": text, "words": words}]}).texts

    assert texts("我用Python写", ["我", "用", "Py", "thon", "写"]) == ["我", "用", "Python", "写"]
    assert texts("用 big data", "用bigdata") == ["用", "big", "data"]


def test_whisper_cpp_cuts_a_character_between_tokens(tmp_path):
    text = json.dumps(
        {"transcription": [token("你@", 0, 200), token("#", 200, 400), token("吗", 400, 600)]},
        ensure_ascii=False,
    )
    path = tmp_path / "talk.json"
    path.write_bytes(text.encode().replace(b"@", "好".encode()[:2]).replace(b"#", "好".encode()[2:]))
    assert rows(path) == [("你好", 0, 0.4), ("吗", 0.4, 0.6)]


def test_funasr_speakers_and_mixed_scripts():
    sentences = [
        {"text": "用Python。", "timestamp": [[0, 200], [200, 700]], "spk": 0},
        {"text": "好。", "timestamp": [[900, 1100]], "spk": 1},
    ]
    results = [
        {"key": "other", "text": "不", "timestamp": [[0, 1]]},
        {"key": "talk", "sentence_info": sentences},
    ]
    words = read_words(results, audio_name="talk.wav").words
    assert [word[:4] for word in words] == [
        ("用", 0, 0.2, "0"),
        ("Python。", 0.2, 0.7, "0"),
        ("好。", 0.9, 1.1, "1"),
    ]


def test_channels_are_speakers_and_one_can_be_picked():
    channels = [{"alternatives": [{"words": [word]}]} for word in items(speaker=0)]
    result = {"results": {"channels": channels}}
    assert len(set(speakers(result))) == 2
    assert rows(result, channel=2) == ROWS[1:]
    with pytest.raises(InputError, match="no words on channel 3"):
        read_words(result, channel=3)


def test_french_marks_keep_their_spaces_and_timed_words_stay_apart():
    texts = ["-", "Euh...", "Non", ":", "«", "viens", "»", "?"]
    words = [{"word": text, "start": n, "end": n + 0.5} for n, text in enumerate(texts)]
    read = read_words({"segments": [{"text": "- Euh...Non : « viens » ?", "words": words}]})
    assert read.texts == ["- Euh...", "Non :", "« viens » ?"]


def whisperx(*texts):
    segments = []
    for number, text in enumerate(texts):
        starts = enumerate(text.split(), start=10 * number)
        segments.append({"text": text, "words": [{"word": w, "start": n, "end": n + 1} for n, w in starts]})
    return {"segments": segments}


def test_a_closing_mark_that_starts_a_segment_stays_with_the_word_before():
    assert read_words(whisperx("Tu viens", "? Oui bien !")).texts == ["Tu", "viens?", "Oui", "bien !"]


def test_marks_that_are_set_off_make_no_phrase():
    assert read_words(whisperx("- Pourquoi ?", "« Bonjour »")).texts == ["- Pourquoi ?", "« Bonjour »"]


def test_digits_amid_whole_chinese_words_stay_apart():
    texts = ["倒数", "3", "2", "1", "开始"]
    assert read_words([(text, n, n + 1) for n, text in enumerate(texts)]).texts == texts


def test_numbers_and_latin_words_amid_chinese_characters_stay_whole():
    words = [(text, n, n + 1) for n, text in enumerate("他2024年用iPhone涨了30%")]
    assert read_words(words).texts == ["他", "2024", "年", "用", "iPhone", "涨", "了", "30%"]


def test_a_segment_that_whisperx_could_not_align_keeps_its_words():
    segments = [{"words": items()}, {"start": 3, "end": 4, "text": " 20 30.", "words": []}]
    assert rows({"segments": segments}, warn=False)[2:] == [("20", 3, 3.7), ("30.", 3.7, 4)]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ({"text": "Hi there."}, "word_timestamps"),
        ([{"start": 0, "end": 9, "text": " Hi there, all.", "words": None}], "word_timestamps"),
        ({"chunks": [{"text": " Hi there, all.", "timestamp": (0, 2)}]}, "return_timestamps"),
        ({"transcription": [token("今天的天气非常好", 0, 2000)]}, "output-json-full"),
        ({"results": [google([])]}, "enableWordTimeOffsets"),
        ({"RecognitionStatus": "Success", "DisplayText": "Hi."}, "wordLevelTimestampsEnabled"),
        ({"text": "你好吗", "timestamp": [[0, 1]]}, "1 timestamps for 3 words"),
        (["Hi", "there"], "no word times"),
        ({"status": "error", "error": "Download failed", "words": None}, "Download failed"),
        ({"name": "settings"}, "no timed words"),
        (items(time=lambda time: "soon"), "'soon' is not a time"),
        (
            [(word, index * 8000, index * 8000 + 6000) for index, word in enumerate("abc")],
            "seconds or milliseconds",
        ),
        ([{"result": [{"word": w, "start": t, "end": t + 1} for t in (0, 30)]} for w in "ab"], "start again"),
        ("[" * 100_000 + "]" * 100_000, "64 levels"),
        ("[" * 70 + "]" * 70, "64 levels"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_refusals_name_the_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        read_words(source)


@pytest.mark.parametrize("source", [[], {"text": "", "segments": []}, {"text": ""}, {"results": []}])
def test_silence_has_no_words(source):
    assert rows(source) == []


def test_language_names_and_tags():
    names = ["english", "en-US", "eng", "cmn-Hans-CN", "zh_TW", "fil", "Arabic", "ceb", "auto", "und", None]
    assert list(map(language_code, names)) == [
        "en",
        "en",
        "en",
        "zh",
        "zh",
        "tl",
        "ar",
        "ceb",
        None,
        None,
        None,
    ]


@settings(max_examples=400)
@given(st.sampled_from(list(LAYOUTS)), st.lists(st.integers(0, 20), min_size=1, max_size=8), st.data())
def test_a_damaged_result_is_read_or_refused(layout, steps, data):
    parent = damaged = json.loads(json.dumps([LAYOUTS[layout]]))
    key = 0
    for step in steps:
        if isinstance(child := parent[key], dict | list) and child:
            parent, key = (
                child,
                list(child if isinstance(child, dict) else range(len(child)))[step % len(child)],
            )
    parent[key] = copy.deepcopy(
        data.draw(st.sampled_from([None, [], {}, [[]], [{}], "", "x", -1, 1e300, 10**400, True]))
    )
    try:
        words = read_words(damaged[0] if isinstance(damaged[0], dict | list) else damaged, warn=False).words
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert all(isinstance(word.text, str) and 0 <= word.start < word.end for word in words)


@pytest.mark.parametrize(
    "pieces",
    [
        " The| word| 寿司| means| 「|sushi|」.",
        " 오늘| 美| 대통령이| 「기생충」| 감독을",
        "ห้อง| 12| มี|คน| คุณ|สมชาย",
        "我|用| Python|写|和|Java",
    ],
)
def test_the_sources_spaces_are_kept_and_survive_our_json(pieces):
    words = [{"word": text, "start": i, "end": i + 1} for i, text in enumerate(pieces.split("|"))]
    text = pieces.replace("|", "")
    result = segment(words={"segments": [{"text": text, "words": words}]}, threshold=1)
    assert result.sentences[0].text == text.strip()
    assert text_of(read_words(render(result, "json")).words) == text.strip()


@pytest.mark.parametrize(
    ("pieces", "texts"),
    [
        (" 我们| 走。| OK", ["我们", "走。", "OK"]),
        (" は|사랑|と|言", ["は", "사랑", "と", "言"]),
        ("เ|ขา|ม|า", ["เขา", "มา"]),
    ],
)
def test_unspaced_scripts_get_no_space_and_no_broken_syllable(pieces, texts):
    words = read_words([(text, i, i + 1) for i, text in enumerate(pieces.split("|"))]).words
    assert [word.text for word in words] == texts
    assert text_of(words) == "".join(texts)


def test_turkish_sil_is_a_word_unless_an_aligner_labels_silence():
    def texts(line):
        return read_words([(text, i, i + 1) for i, text in enumerate(line.split())]).texts

    assert texts("dosyayı sil") == ["dosyayı", "sil"]
    assert texts("sil dosyayı aç sil") == ["dosyayı", "aç"]


def test_an_audio_event_does_not_part_latin_letters_amid_japanese():
    words = [{"text": text, "start": i, "end": i + 1} for i, text in enumerate(["(拍手)", "A", "I", "で"])]
    words[0]["type"] = "audio_event"
    assert read_words({"text": "(拍手)AIで", "words": words}).texts == ["AI", "で"]


def test_a_hyphen_of_speechmatics_joins_its_neighbours():
    results = [
        {"start_time": a, "end_time": b, "alternatives": [{"content": text}]}
        for text, a, b in [("well", 0, 0.3), ("-", 0.3, 0.3), ("known", 0.3, 0.7), ("fact", 0.7, 1)]
    ]
    results[1]["attaches_to"] = "both"
    assert rows({"results": results}) == [("well-known", 0, 0.7), ("fact", 0.7, 1)]


def test_watsons_speakers_and_its_own_advice():
    labels = [{"from": start, "speaker": number} for number, (_, start, _) in enumerate(ROWS)]
    assert speakers(LAYOUTS["watson"] | {"speaker_labels": labels}) == ["0", "1"]
    with pytest.raises(InputError, match="ask Watson"):
        read_words({"result_index": 0, "results": [{"final": True, "alternatives": [{"transcript": "hi"}]}]})


def test_sherpas_tokens_are_joined():
    result = {"text": "Hi there", "tokens": [" Hi", " the", "re"], "timestamps": [0.5, 1.0, 1.2]}
    assert [row[:2] for row in rows(result, warn=False)] == [("Hi", 0.5), ("there", 1.0)]


def test_frame_numbers_are_not_taken_for_seconds():
    with pytest.raises(InputError, match="give times in seconds"):
        read_words([{"word": "a", "start_offset": 5 * n, "end_offset": 5 * n + 4} for n in range(4)])


def test_words_that_pandas_read_as_missing_are_pointed_out():
    frame = pd.read_csv(io.StringIO("word,start,end\nNone,0,1\nof,1,2\n"))
    with pytest.warns(ProsoSegWarning, match="1 rows have no text.*keep_default_na"):
        assert read_words(frame).texts == ["of"]


def test_numpy_records_are_read_by_their_names():
    frame = pd.DataFrame({"word": ["a", "b"], "start": [10.0, 10.5], "end": [10.4, 11.0]})
    assert read_words(frame.to_records()).words == read_words(frame).words


def test_long_numeric_speakers_stay_apart():
    words = [item | {"speaker": 1234567.0 + number} for number, item in enumerate(items())]
    assert [word.speaker for word in read_words(words).words] == ["1234567", "1234568"]


def test_pieces_and_marks_stay_with_their_channel():
    said = [(" won", "A"), (" right", "B"), ("derful", "A"), (" yes", "B"), (".", "A"), (" Go", "A")]
    items = [
        {"word": text, "start": n / 5, "end": (n + 1) / 5, "channel": side}
        for n, (text, side) in enumerate(said)
    ]
    assert read_words(items).texts == ["wonderful.", "right", "yes", "Go"]


def test_columns_of_several_recordings_are_matched_to_the_audio():
    columns = {
        "file": ["a", float("nan"), "b"],
        "word": ["one", "two", "three"],
        "start": [0, 1, 0],
        "end": [1, 2, 1],
    }
    assert read_words(columns, audio_name="a.wav").texts == ["one", "two"]


def test_spikes_in_milliseconds_are_known_by_their_spacing():
    words = read_words([("word", start, start + 40) for start in range(0, 3000, 300)], warn=False).words
    assert words[-1].start == 2.7


def test_a_frame_of_several_recordings_is_matched_to_the_audio():
    frame = pl.DataFrame({"File": ["a", "b"], "word": ["one", "two"], "start": [0, 0], "end": [1, 1]})
    assert read_words(frame, audio_name="b.wav").texts == ["two"]
    with pytest.raises(InputError, match="holds 2 recordings"):
        read_words(frame)


@pytest.mark.parametrize(("opener", "closer"), ["„“", "„”", "“”"])
def test_loose_quotation_marks_go_with_the_quoted_word(opener, closer):
    texts = ["Er", opener, "kommt", closer, "und", "“", "geht", "”"]
    words = read_words([(text, n, n + 0.5) for n, text in enumerate(texts)])
    assert words.texts == ["Er", f"{opener}kommt{closer}", "und", "“geht”"]


def test_a_channel_that_cannot_choose_among_speakers_gives_a_warning():
    words = [{"word": "hi", "start": n, "end": n + 0.5, "speaker": name} for n, name in enumerate("AB")]
    with pytest.warns(ProsoSegWarning, match="no channels"):
        assert read_words(words, channel=1).texts == ["hi", "hi"]


def test_bytes_are_json_and_never_a_path():
    assert read_words(b'[["hi", 0, 1]]').texts == ["hi"]
    with pytest.raises(InputError, match="not valid JSON"):
        read_words('[["hi", 0, 1]]'.encode("utf-16"))


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("yesterday was 星期 it", ["ye@@", "ster@@", "day", "was", "星", "期", "it"]),
        ("it was", ["it", "was"]),
        ("你好 OK", ["你", "<0xE5>", "<0xA5>", "<0xBD>", "O", "K"]),
    ],
)
def test_sherpas_tokens_without_spaces_give_its_text(text, tokens):
    result = {"text": text, "tokens": tokens, "timestamps": [n / 5 for n in range(len(tokens))]}
    assert text_of(read_words(result, warn=False).words) == text


def test_sherpas_last_result_of_each_segment_counts_from_its_start():
    def result(number, *tokens, **more):
        stamps = [0.5, 1.0][: len(tokens)]
        return {"tokens": tokens, "timestamps": stamps, "segment": number, "start_time": 3 * number, **more}

    last = result(1, " THE", " DOG", is_final=False)
    messages = [result(0, " A", is_final=False), result(0, " THE", " CAT", is_final=True), last]
    expected = [("THE", 0.5), ("CAT", 1.0), ("THE", 3.5), ("DOG", 4.0)]
    assert [row[:2] for row in rows(messages, warn=False)] == expected
    assert [row[:2] for row in rows([messages[1], last | {"segment": 0}, result(0)], warn=False)] == expected
    assert [row[:2] for row in rows(last, warn=False)] == expected[2:]


def azure_result(number):
    text, start, _ = ROWS[number]
    span = {"Offset": round(start * 1e7), "Duration": 4_000_000}
    best = {"Display": text, "Words": [{"Word": bare(text), **span}]}
    return {
        "RecognitionStatus": "Success",
        "DisplayText": text,
        "NBest": [best],
        "SpeakerId": number + 1,
        **span,
    }


def test_a_saved_azure_stream_may_open_with_a_hypothesis():
    hypothesis = {"Id": "a" * 32, "Text": "high", "Offset": 5_000_000, "Duration": 3_000_000}
    assert rows([hypothesis, azure_result(0), azure_result(1)]) == ROWS


AWS_ITEMS = items("Content", "StartTime", "EndTime")
SPEAKER_CHANGE = {"StartTime": 1, "EndTime": 1, "Type": "speaker-change"}
TURN = {"turn_order": 0, "end_of_turn": True, "speaker_label": "1", "words": items("text", speaker="PENDING")}


@pytest.mark.parametrize(
    "result",
    [
        [azure_result(0), azure_result(1)],
        [TURN, {"type": "SpeakerRevision", "revisions": [{"words": items("text", speaker="2")[1:]}]}],
        {"Results": [{"Alternatives": [{"Items": [
            AWS_ITEMS[0] | {"Speaker": "1"}, SPEAKER_CHANGE, AWS_ITEMS[1] | {"Speaker": "2"},
        ]}]}]},
        [
            {"UtteranceEvent": {"IsPartial": is_partial, "ParticipantRole": role, "Items": [AWS_ITEMS[at]]}}
            for is_partial, role, at in [(True, 1, 1), (False, 1, 0), (False, 2, 1)]
        ],
        [
            LAYOUTS["watson"] | {"result_index": 0},
            {"speaker_labels": [{"from": 0.5, "speaker": 1}, {"from": 1.0, "speaker": 2}]},
        ],
        {"transcription": [
            {"offsets": {"from": a * 1000, "to": b * 1000}, "text": spaced(text), "speaker_turn_next": True}
            for text, a, b in ROWS
        ]},
        {"text": "Hi there.", "sentence_info": [
            {"sentence": text, "timestamp": [[a * 1000, b * 1000]], "spk": number}
            for number, (text, a, b) in enumerate(ROWS, start=1)
        ]},
    ],
    ids=["azure", "assemblyai", "aws", "aws call", "watson", "whisper.cpp", "funasr"],
)  # fmt: skip
def test_speakers_are_read_wherever_a_tool_keeps_them(result):
    assert rows(result) == ROWS
    assert speakers(result) == ["1", "2"]


def test_googles_two_channels_may_say_a_word_at_once():
    words = [{"word": "bye", "startTime": "5s", "endTime": "5.3s"}]
    results = [{"alternatives": [{"words": words}], "channelTag": tag} for tag in (1, 2)]
    first = {"alternatives": [{"words": items("word", "startTime", "endTime")}], "channelTag": 1}
    assert read_words({"results": [first, *results]}).texts == ["Hi", "there.", "bye", "bye"]
