"""Telling which tool made a result by its shape, and putting a stream's many results together."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from prososeg.inputs import captions, services, streams, textgrid, toolkits, whisper
from prososeg.inputs.documents import is_json, parse_json, plain, plain_key
from prososeg.inputs.fields import Record, layout_of, words_of
from prososeg.inputs.names import RECORDING_COLUMNS, ByRecording
from prososeg.inputs.reading import ToolWords, UnusableError
from prososeg.transcript.pieces import WORD_START, RawWord, marks_word_starts, without_silences
from prososeg.transcript.text import split_words

_SEGMENT_KEYS = ("segments", "sentences", "paragraphs", "utterances", "speakers")
_WORD_KEYS = ("words", "wordsegments", "speakers", "chunks", "wordleveltranscription")
_RESULT_KEYS = frozenset({"words", "tokens", "alternatives", "nbest", "recognitionstatus"})
# OpenAI's API, Hugging Face, and our own files of their words.
_WHISPER_LAYOUTS = ({"text", "language", "duration"}, {"text", "chunks"}, {"fromwhisper"})


def _at(value: Any, path: str) -> Any:
    """Follow keys such as "results.channels", looking into each list's first item that has the next key."""
    for key in path.split("."):
        if isinstance(value, list):
            value = next(
                (item for item in value if isinstance(item, dict) and item.get(key) is not None), None
            )
        value = value.get(key) if isinstance(value, dict) else None
    return value


# The first path that a document has chooses its reader.
_READERS: tuple[tuple[str, Callable[[Record], ToolWords]], ...] = (
    ("transcription.offsets", whisper.read_whisper_cpp),
    (
        "transcription.utterances.words",
        lambda gladia: whisper.read_segments(gladia["transcription"]["utterances"]),
    ),
    (
        "transcripts.sentences.words.begintime",
        lambda document: services.read_dashscope(document["transcripts"]),
    ),
    (
        "sentence.words.begintime",
        lambda message: services.read_dashscope([{"sentences": [message["sentence"]]}]),
    ),
    ("finalaudioprocms", lambda soniox: ToolWords(words_of(soniox.get("tokens")), pieces=True)),
    ("results.final", services.read_watson),
    ("results.channels", services.read_deepgram),
    ("channel.alternatives", services.read_deepgram),
    ("results.transcripts", services.read_aws),
    ("results.items", services.read_aws),
    ("transcript.items", lambda document: services.read_aws_call(document["transcript"])),
    ("utteranceevent.items", lambda document: services.read_aws_call([document["utteranceevent"]])),
    ("results.alternatives.content", services.read_speechmatics),
    ("results.alternatives", services.read_google),
    ("recognizedphrases", lambda document: services.read_azure(document["recognizedphrases"])),
    ("phrases.offsetmilliseconds", lambda document: services.read_azure(document["phrases"])),
    ("segmentresults", lambda document: services.read_azure(document["segmentresults"])),
    ("recognitionstatus", lambda document: services.read_azure([document])),
    ("nbest", lambda document: services.read_azure([document])),
    ("monologues", lambda document: services.read_rev(document["monologues"])),
    ("elements", lambda document: services.read_rev([document])),
    ("events.tstartms", captions.read_json3),
    ("words.case", toolkits.read_gentle),
    ("result.word", toolkits.read_vosk),
    ("alternatives.text", toolkits.read_vosk),
    ("sentenceinfo", toolkits.read_funasr),
)


def read_result(result: Any, audio_name: str | None, tiers: Any = None) -> ToolWords:
    """Read parsed JSON or a result in memory."""
    try:
        if (
            isinstance(result, dict)
            and isinstance(_at(result, "tiers"), dict | list)
            and result.keys().isdisjoint({"words", "sentences"})
        ):
            return textgrid.read_tiers(textgrid.tiers_from_json(result["tiers"]), tiers)
        document = plain(result)
        reading = _read(document, audio_name)
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError) as error:
        raise UnusableError(
            f"is not laid out as its tool writes it ({type(error).__name__}: {error})"
        ) from error
    if reading is None:
        if failure := _at(document, "error") or _at(document, "errmsg"):
            raise UnusableError(f"holds an error, not words: {str(failure)[:200]!r}")
        raise UnusableError("has no timed words in any layout that prososeg knows")
    return reading


def _read(value: Any, audio_name: str | None) -> ToolWords | None:
    if isinstance(value, list):
        return _read_list(value, audio_name)
    if not isinstance(value, dict):
        return None
    if not streams.is_final(value) and not streams.is_from_sherpa(value):
        return ToolWords([])
    reading = _read_known(value, audio_name) or _read_wrapped(value, audio_name)
    if reading is None and isinstance(value.get("text"), str):
        return whisper.read_flat(value, [])
    language = value.get("language") or value.get("languagecode")
    if reading and any(value.keys() >= keys for keys in _WHISPER_LAYOUTS):
        reading = replace(reading, is_from_whisper=True)
    return replace(reading, language=reading.language or language) if reading else None


def _read_known(document: Record, audio_name: str | None) -> ToolWords | None:
    for path, reader in _READERS:
        if _at(document, path) is not None:
            return reader(document)
    stamps = document.get("timestamp") or document.get("timestamps")
    if isinstance(stamps, dict) and _is_items(stamps.get("items")):  # Qwen's aligner
        return whisper.read_flat(document, stamps["items"])
    if "tokens" in document and isinstance(stamps, list) and stamps and isinstance(stamps[0], int | float):
        return toolkits.read_sherpa(document)
    if "text" in document and (isinstance(stamps, list) or (isinstance(stamps, str) and is_json(stamps))):
        return toolkits.read_funasr(document)
    keys = layout_of(tuple(document))
    if keys.texts and keys.start and isinstance(document[keys.start[0]], list):  # a table by columns
        rows = [dict(zip(document, row, strict=True)) for row in zip(*document.values(), strict=True)]
        return _read_items(_of_named_recording(rows, audio_name))
    segments = next((document[key] for key in _SEGMENT_KEYS if _at(document, f"{key}.words")), None)
    items = next((document[key] for key in _WORD_KEYS if _is_items(document.get(key))), None)
    if segments and not (items and "segments" not in document):
        return whisper.read_segments(segments)
    if items:
        if items is document.get("speakers"):  # insanely-fast-whisper may leave the last words without one
            items = [*document["speakers"], *(document.get("chunks") or [])[len(document["speakers"]) :]]
        return whisper.read_flat(document, items)
    for key in ("segments", "sentences"):
        listed = document.get(key, ())
        if _is_items(listed) and all(len(split_words(word.text)) == 1 for word in words_of(listed)):
            return whisper.read_flat(document, listed)  # a word a segment
        if isinstance(listed, list):
            return whisper.read_segments(listed)
    return whisper.read_flat(document, []) if document.get("words") == [] else None


def _read_wrapped(document: Record, audio_name: str | None) -> ToolWords | None:
    """Look inside an envelope: a long-running operation, a webhook, a result for each channel or file."""
    if [] in (document.get("results"), document.get("transcription")):
        return ToolWords([])
    found = {}
    for key, value in document.items():
        holds_results = isinstance(value, dict) or (
            isinstance(value, list) and value and isinstance(value[0], dict)
        )
        if holds_results and key not in ("metadata", "error") and (reading := _read(value, audio_name)):
            found[key] = reading
    readings = list(found.values())
    if any(reading.words != readings[0].words for reading in readings):
        named = [
            reading for key, reading in found.items() if audio_name and key.endswith(plain_key(audio_name))
        ]
        if len(named) != 1:
            raise UnusableError(f"holds {len(found)} results, and the audio's name does not choose one")
        return named[0]
    return readings[0] if readings else None


def _is_items(value: Any) -> bool:
    """Whether `value` is a list of words, not of segments or whole results."""
    first = value[0] if isinstance(value, list) and value else None
    if isinstance(first, list):
        return bool(first) and not isinstance(first[0], dict | list)
    if not isinstance(first, dict) or streams.is_from_azure(first):
        return False
    if "word" not in first and first.keys() & _RESULT_KEYS:
        return False
    keys = layout_of(tuple(first))
    stamp = first.get("timestamp")
    is_pair = isinstance(stamp, list) and bool(stamp) and not isinstance(stamp[0], list | dict)
    timed = any(isinstance(item, dict) and layout_of(tuple(item)).start for item in value[:50])
    return bool(keys.texts) and (timed or is_pair or "word" in first)


def _read_items(items: list[Any]) -> ToolWords:
    words = words_of(items)
    return ToolWords(words, pieces=True) if marks_word_starts(words) else ToolWords(without_silences(words))


def _read_list(values: list[Any], audio_name: str | None) -> ToolWords | None:
    values = [
        plain(parse_json(v)) if isinstance(v, str) and is_json(v) else v for v in values
    ]  # Vosk's strings
    if not values or _is_items(values) or isinstance(values[0], str):
        is_chunk = bool(values) and isinstance(values[0], dict) and values[0].keys() == {"text", "timestamp"}
        return replace(_read_items(_of_named_recording(values, audio_name)), is_from_whisper=is_chunk)
    records = [value for value in values if isinstance(value, dict)]
    if len(records) == len(values) and all("start" in r and "text" in r for r in records):
        return whisper.read_segments(records)
    if len(records) == len(values) and all(
        isinstance(r.get("key"), str) for r in records
    ):  # FunASR, a result a file
        values = ByRecording([(record["key"], record) for record in records]).of(audio_name)
    readings = [reading for value in streams.settled(values) if (reading := _read(value, audio_name))]
    language = next((r.language for r in readings if r.language), _at(records, "language"))
    return replace(_in_sequence(readings), language=language) if readings else None


def _of_named_recording(rows: list[Any], audio_name: str | None) -> list[Any]:
    """As for a table in a file, where the rows name their recordings."""
    if rows and all(isinstance(row, dict) for row in rows):
        for column in RECORDING_COLUMNS:
            if isinstance(rows[0].get(column), str | int):
                names = (str(name) if isinstance(name := row.get(column), str | int) else "" for row in rows)
                return ByRecording(list(zip(names, rows, strict=True))).of(audio_name)
    return rows


def _in_sequence(readings: list[ToolWords]) -> ToolWords:
    """Join a stream's results. One that starts again with the same word is a revision."""
    if len(readings) == 1:
        return readings[0]
    pieces = any(reading.pieces for reading in readings)
    parts: list[list[RawWord]] = []
    latest: dict[str | None, int] = {}
    for reading in readings:
        words = whisper.all_spaced(reading.words) if pieces and not reading.pieces else list(reading.words)
        if not words:
            continue
        words[0] = first = words[0]._replace(text=WORD_START * pieces + words[0].text)
        if (index := latest.get(first.channel)) is not None:
            earlier = parts[index]
            if first.start == earlier[0].start and plain_key(first.text) == plain_key(earlier[0].text):
                parts[index] = []
            elif first.start is not None and first.start < (earlier[-1].start or 0) - 5:
                raise UnusableError(
                    "holds several results whose times start again; give one recording's at a time"
                )
        latest[first.channel] = len(parts)
        parts.append(words)
    is_from_whisper = any(reading.is_from_whisper for reading in readings)
    return ToolWords(
        [word for part in parts for word in part], pieces=pieces, is_from_whisper=is_from_whisper
    )
