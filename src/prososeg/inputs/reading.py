"""What every reader starts from and what it hands to the repair step."""

import json
from collections.abc import Iterator, Sequence, Sized
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from prososeg.errors import InputError
from prososeg.files import StrPath
from prososeg.transcript import Phone, Tier
from prososeg.transcript.pieces import RawWord
from prososeg.transcript.repair import MAX_WORDS, TOO_MANY_WORDS

MAX_BYTES = 1 << 30
NOT_UNICODE = "is not Unicode text; save it as UTF-8"


@dataclass(frozen=True)
class ToolWords:
    """A tool's items, not yet repaired."""

    words: Sequence[RawWord]
    phones: Sequence[Phone] = ()
    language: str | None = None
    tiers: tuple[Tier, ...] = ()
    pieces: bool = False
    """Whether an item with no leading space continues the word before."""
    is_from_whisper: bool = False


class UnusableError(Exception):
    """A reader's refusal. The caller, which knows the source's name, makes an InputError of it."""


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Report a reader's refusal under the name of `source`."""
    try:
        yield
    except UnusableError as error:
        raise InputError(source, str(error)) from error


def no_word_times(advice: str) -> UnusableError:
    """The refusal of a source that is timed by phrase or not at all."""
    return UnusableError(f"has no word times; {advice}, or pass its text as --transcript")


def within_limit(items: Sized) -> None:
    """Refuse too many items before the time is spent on reading each."""
    if len(items) > MAX_WORDS:
        raise UnusableError(TOO_MANY_WORDS)


def read_text(path: StrPath, *, errors: str = "strict", if_large: str = "split the recording") -> str:
    """Read a Unicode text file. `if_large` is the advice for one over the limit."""
    try:
        if Path(path).stat().st_size > MAX_BYTES:
            raise InputError(path, f"is larger than 1 GB, the limit; {if_large}")
        data = Path(path).read_bytes()
        return data.decode(json.detect_encoding(data), errors)
    except OSError as error:
        raise InputError(path, f"cannot be read ({error.strerror})") from error
    except UnicodeError as error:
        raise InputError(path, NOT_UNICODE) from error
