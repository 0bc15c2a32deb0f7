"""Where the cloud services keep their words. Keys are spelled as `documents.plain_key` leaves them."""

from prososeg.inputs.documents import plain_key
from prososeg.inputs.fields import Record, is_spoken, label_in, word_of, words_of
from prososeg.inputs.reading import ToolWords, no_word_times
from prososeg.inputs.streams import is_final
from prososeg.inputs.whisper import read_segments
from prososeg.transcript.pieces import RawWord, marks_word_starts
from prososeg.transcript.spelling import spelled_as

_AZURE_TICKS = 1e7
_GOOGLE_CHANNEL = ("channeltag", "channelid")


def read_deepgram(document: Record) -> ToolWords:
    """A prerecorded response, or one message of a live one."""
    if "results" in document:
        channels = list(enumerate(document["results"]["channels"]))
    else:
        channels = [((document.get("channelindex") or [0])[0], document["channel"])]
    words = []
    for number, channel in channels:
        words += words_of(_best(channel).get("words"), {"channel": number})
    return ToolWords(words, language=_first([channel for _, channel in channels], "detectedlanguage"))


def read_aws(document: Record) -> ToolWords:
    """A batch job. Older ones name speakers only in a list of their own, matched by start time."""
    results = document["results"]
    labels = results.get("speakerlabels") or {}
    turns = [
        turn
        for part in (labels if isinstance(labels, list) else [labels])
        for turn in part.get("segments", ())
    ]
    speakers = {item["starttime"]: item["speakerlabel"] for turn in turns for item in turn["items"]}
    words = []
    for channel in (results.get("channellabels") or {}).get("channels") or [results]:
        items = [
            {"speakerlabel": speakers.get(i.get("starttime")), **i, **_best(i)} for i in channel["items"]
        ]
        words += words_of(items, channel)
    return ToolWords(
        words, language=results.get("languagecode") or _first(results.get("items"), "languagecode")
    )


def read_aws_call(turns: list[Record]) -> ToolWords:
    """Call Analytics, batch or streaming."""
    return ToolWords(
        [
            word
            for turn in filter(is_final, turns)
            for word in words_of(turn["items"], {"speaker": turn.get("participantrole")})
        ]
    )


def read_google(document: Record) -> ToolWords:
    """Versions 1 and 2, and the messages of AWS's streaming service, which has the same outline."""
    results = [result for result in document["results"] if is_final(result)]
    is_by_channel = all(label_in(result, _GOOGLE_CHANNEL) for result in results)
    kept: list[list[RawWord]] = []
    later: set[tuple[str | None, float | None, str]] = set()
    for result in reversed(results):  # with diarisation, a later result repeats the earlier ones
        best = _best(result)
        items = best.get("words") or best.get("items") or ()
        words = [_google_word(item, result) for item in items if is_spoken(item)]
        said = {(word.channel if is_by_channel else None, word.start, plain_key(word.text)) for word in words}
        if len(said & later) <= len(said) / 2:
            kept.append(words)
            later |= said
    words = [word for group in reversed(kept) for word in group]
    text = " ".join(_best(result).get("transcript") or "" for result in results)
    if text.strip() and not words:
        raise no_word_times("ask Google for enableWordTimeOffsets")
    language = _first(results, "languagecode")
    return ToolWords(spelled_as(words, text), language=language, pieces=marks_word_starts(words))


def read_watson(document: Record) -> ToolWords:
    """IBM's. Speakers are in a list of their own, matched by start time."""
    speakers = {label["from"]: label["speaker"] for label in document.get("speakerlabels") or ()}
    readings = [_best(result) for result in document["results"] if result["final"]]
    if any(best.get("transcript") and not best.get("timestamps") for best in readings):
        raise no_word_times("ask Watson for timestamps=true")
    rows = (row for best in readings for row in best.get("timestamps") or ())
    return ToolWords(words_of([*row, speakers.get(row[1])] for row in rows if row[0] != "%HESITATION"))


def read_dashscope(channels: list[Record]) -> ToolWords:
    """Alibaba's, in milliseconds. A word's mark is a field of its own, and a word may come in pieces."""

    def marked(word: Record) -> Record:
        text = word["text"].rstrip() + (word.get("punctuation") or "").rstrip()
        return word | {"text": text, "startms": word["begintime"], "endms": word["endtime"]}

    sentences = [
        sentence | {"channel": channel.get("channelid"), "words": list(map(marked, sentence["words"]))}
        for channel in channels
        for sentence in channel.get("sentences") or ()
        if sentence.get("sentenceend") is not False
    ]
    return read_segments(sentences, spaced_by_text=True)


def read_azure(phrases: list[Record]) -> ToolWords:
    """Batch and fast transcription, and the Speech SDK's detailed results."""
    words = []
    for phrase in phrases:
        readings = phrase.get("nbest") or [phrase]
        best = next((one for one in readings if one.get("words") or one.get("displaywords")), readings[0])
        text = best.get("display") or best.get("text") or best.get("displaytext") or ""
        own = words_of(best.get("displaywords") or best.get("words"), phrase, _AZURE_TICKS)
        if text and not own:
            raise no_word_times(
                "ask Azure for wordLevelTimestampsEnabled (SDK: request_word_level_timestamps)"
            )
        words += spelled_as(own, text)
    return ToolWords(words, language=_first(phrases, "locale"))


def read_speechmatics(document: Record) -> ToolWords:
    """json-v2, batch or real-time. An entity such as an amount is one word, in its written form."""
    items: list[Record] = []
    is_tied = False
    for item in ({**result, **_best(result)} for result in document["results"] if _best(result)):
        was_tied, is_tied = is_tied, item.get("attachesto") == "both"  # as a hyphen does
        if items and (was_tied or is_tied):
            items[-1] |= {"content": items[-1]["content"] + item["content"], "endtime": item.get("endtime")}
        else:
            items.append(item)
    return ToolWords(words_of(items, document), language=_first(items, "language"))


def read_rev(monologues: list[Record]) -> ToolWords:
    """Rev.ai, and `vosk-transcriber`, which copies its outline."""
    return ToolWords(
        [w for turn in monologues for w in words_of(turn.get("elements") or turn.get("terms"), turn)]
    )


def _google_word(item: Record, result: Record) -> RawWord:
    item = {
        **item,
        "speakertag": item.get("speakertag") or None,
        "confidence": item.get("confidence") or None,
    }
    word = word_of(item, channel=label_in(result, _GOOGLE_CHANNEL))
    omitted_zero = word.start is None and word.end is not None
    text = word.text.partition("|")[0]  # Japanese words come with their readings
    return word._replace(text=text, start=0.0 if omitted_zero else word.start)


def _best(record: Record) -> Record:
    return (record.get("alternatives") or [{}])[0]


def _first(records: list[Record] | None, key: str) -> str | None:
    return next((record[key] for record in records or () if record.get(key)), None)
