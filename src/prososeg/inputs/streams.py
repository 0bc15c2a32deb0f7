"""A streaming recogniser's messages: which are final, and what a saved series of them comes to."""

from collections.abc import Callable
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


def is_from_soniox(message: Any) -> bool:
    return isinstance(message, dict) and "finalaudioprocms" in message


def is_from_sherpa(message: Any) -> bool:
    return isinstance(message, dict) and message.keys() >= {"tokens", "timestamps", "segment"}


def draft_in(message: Record) -> Record | None:
    """The unfinished words of WhisperLive or sherpa-onnx, made final. They stand if nothing follows."""
    if is_from_sherpa(message):
        return None if is_final(message) else message | {"isfinal": True}
    segments = message.get("segments")
    drafts = list(filter(is_draft_segment, segments)) if isinstance(segments, list) else []
    return {"segments": [segment | {"completed": True} for segment in drafts]} if drafts else None


def is_draft_segment(segment: Any) -> bool:
    return isinstance(segment, dict) and segment.get("completed") is False


def settled(messages: list[Any]) -> list[Any]:
    """A whole stream's messages, with what later ones revise or add put in its place."""
    records = [message for message in messages if isinstance(message, dict)]
    if any(map(is_from_soniox, records)):  # its messages may part inside a word
        return [{"tokens": _gathered(records, "tokens")}]
    if any("resultindex" in record for record in records) and any(
        "speakerlabels" in record and "results" not in record for record in records
    ):  # Watson
        return [{key: _gathered(records, key) for key in ("results", "speakerlabels")}]
    if segments := list(filter(is_from_sherpa, records)):
        return _last_of_runs(segments, lambda record: record["segment"])
    if turns := [record for record in records if finished_turn(record) is not None]:
        # AssemblyAI sends a turn again formatted, where "twenty five" may become "25".
        revised = {
            word.get("start"): word.get("speaker")
            for word in _gathered(_gathered(records, "revisions"), "words")
        }
        return [_with_speakers(turn, revised) for turn in _last_of_runs(turns, finished_turn)]
    return messages


def _gathered(records: list[Record], key: str) -> list[Any]:
    return [item for record in records for item in record.get(key) or ()]


def _last_of_runs(records: list[Record], key: Callable[[Record], object]) -> list[Record]:
    return [record for record, later in pairwise(records) if key(record) != key(later)] + records[-1:]


def _with_speakers(turn: Record, speakers: dict[Any, Any]) -> Record:
    words = turn.get("words") or ()
    return turn | {
        "words": [w | {"speaker": speakers.get(w.get("start")) or w.get("speaker")} for w in words]
    }
