"""A streaming recogniser's messages: which are final, and what a saved series of them comes to."""

import re
from itertools import pairwise
from typing import Any

from prososeg.inputs.documents import plain_key
from prososeg.inputs.fields import Record

_NOTICES = frozenset(
    {"connected", "metadata", "speechstarted", "utteranceend"}  # Deepgram
    | {"begin", "termination", "sessionbegins", "sessioninformation", "sessionterminated"}  # AssemblyAI
    | {"speakerrevision"}
    | {"sessionstarted", "committedtranscript"}  # ElevenLabs sends the latter again, with times
    | {"audiochunk", "speechstart", "speechend", "startsession", "endsession"}  # Gladia
    | {"startrecording", "stoprecording", "endrecording", "posttranscript"}
    | {"serverready", "disconnect"}  # WhisperLive
    | {"recognitionstarted", "audioadded", "endofutterance", "endoftranscript", "info", "warning"}
)
"""Kinds of a live service's messages that hold no words. The last are Speechmatics'."""
_NOTICE_KEYS = frozenset({"speecheventtype", "totalbilledtime", "speakerlabels", "languageprob"})
"""Google, Watson and WhisperLive also send these with no words beside them."""
_AZURE_ID = re.compile("[0-9a-f]{32}")


def is_final(message: Record) -> bool:
    """Whether a streaming recogniser's message is neither a notice nor words that it will send again."""
    if "mode" in message and "text" in message:  # FunASR's is_final is about the whole connection
        return not str(message["mode"]).endswith("online")
    kind = str(message.get("message") or message.get("messagetype") or message.get("type") or "")
    if kind == "TurnInfo":  # Deepgram's Flux
        return message.get("event") == "EndOfTurn"
    if message.keys() & _NOTICE_KEYS:
        rest = (message[key] for key in message.keys() - _NOTICE_KEYS)
        if not any(isinstance(value, list | dict) and value for value in rest):
            return False
    if is_from_azure(message):
        return "recognitionstatus" in message
    if message == {"state": "listening"}:  # Watson
        return False
    finished = message.get("isfinal", "stability" not in message)  # Google leaves out what is false
    unfinished = finished is False or message.get("endofturn") is False or message.get("ispartial")
    return not (
        unfinished or "partial" in message or "partial" in kind.lower() or plain_key(kind) in _NOTICES
    )


def finished_turn(message: Any) -> Any:
    """The number of the turn that a message of AssemblyAI's ends, or None."""
    return message.get("turnorder") if isinstance(message, dict) and message.get("endofturn") else None


def is_from_azure(message: Record) -> bool:
    return message.keys() >= {"text", "offset"} and _AZURE_ID.fullmatch(str(message.get("id"))) is not None


def is_from_soniox(message: Any) -> bool:
    return isinstance(message, dict) and "finalaudioprocms" in message


def is_from_sherpa(message: Any) -> bool:
    return isinstance(message, dict) and message.keys() >= {"tokens", "timestamps", "segment"}


def draft_in(message: Any) -> Record | None:
    """The unfinished part of a message of WhisperLive or sherpa-onnx. It stands if nothing replaces it."""
    if is_from_sherpa(message):
        return message if message["tokens"] and not is_final(message) else None
    segments = message.get("segments") if isinstance(message, dict) else None
    drafts = list(filter(is_draft_segment, segments)) if isinstance(segments, list) else []
    return {"segments": drafts} if drafts else None


def as_final(draft: Record) -> Record:
    if is_from_sherpa(draft):
        return draft | {"isfinal": True}
    return {"segments": [segment | {"completed": True} for segment in draft["segments"]]}


def is_telling(result: Record) -> bool:
    """Whether a result of sherpa-onnx replaces the draft before it. An empty one does only if final."""
    return bool(result.get("tokens") or result.get("isfinal"))


def ends_segment(later: Any, earlier: Any) -> bool:
    """Whether sherpa-onnx has gone on to its next segment. From Python, it calls none final."""
    return is_from_sherpa(later) and is_from_sherpa(earlier) and later["segment"] != earlier["segment"]


def is_draft_segment(segment: Any) -> bool:
    return isinstance(segment, dict) and segment.get("completed") is False


def settled(messages: list[Any]) -> list[Any]:
    """A whole stream's messages, with what later ones revise or add put in its place."""
    records = [message for message in messages if isinstance(message, dict)]
    if any(map(is_from_soniox, records)):  # its messages may part inside a word
        return [{"tokens": _gathered(records, "tokens")}]
    order = [record["resultindex"] for record in records if "resultindex" in record]  # Watson's
    if order and order == sorted(order) and any("results" not in r and "speakerlabels" in r for r in records):
        return [{key: _gathered(records, key) for key in ("results", "speakerlabels")}]
    if results := [record for record in records if is_from_sherpa(record) and is_telling(record)]:
        return [a for a, b in pairwise(results) if is_final(a) or ends_segment(b, a)] + results[-1:]
    if turns := [record for record in records if finished_turn(record) is not None]:  # AssemblyAI
        revised = {
            word.get("start"): word.get("speaker")
            for word in _gathered(_gathered(records, "revisions"), "words")
        }
        # It sends a turn again formatted, where "twenty five" may become "25".
        turns = [a for a, b in pairwise(turns) if finished_turn(a) != finished_turn(b)] + turns[-1:]
        return [_with_speakers(turn, revised) for turn in turns]
    return messages


def _gathered(records: list[Record], key: str) -> list[Any]:
    return [item for record in records for item in record.get(key) or ()]


def _with_speakers(turn: Record, speakers: dict[Any, Any]) -> Record:
    words = turn.get("words") or ()
    return turn | {
        "words": [w | {"speaker": speakers.get(w.get("start")) or w.get("speaker")} for w in words]
    }
