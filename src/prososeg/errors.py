"""The exceptions and the warning that prososeg raises."""

import os
import warnings


class ProsoSegError(Exception):
    """Anything that a user can put right. The message is one line that names the cause."""


class InputError(ProsoSegError):
    """A file or in-memory input that cannot be used."""

    def __init__(self, source: object, cause: str) -> None:
        super().__init__(str(source), cause)
        self.source = str(source)
        self.cause = cause

    def __str__(self) -> str:
        first, *others = self.source.splitlines() or [""]  # a text may have been given for a file's name
        return f"{first[:60]}...: {self.cause}" if others else f"{first}: {self.cause}"


class ProsoSegWarning(UserWarning):
    """An input was usable only after repair, or a setting had no effect."""


def warn_about(source: object, cause: str) -> None:
    """Warn in one line that names the input, as from the line of the user's own program."""
    package = __file__.rpartition(os.sep)[0] + os.sep
    warnings.warn(f"{source}: {cause}", ProsoSegWarning, skip_file_prefixes=(package,))


def failure_of(source: object, error: Exception) -> InputError:
    """Whatever stopped the work on one of many inputs, as one line that names a file."""
    if isinstance(error, InputError):
        return error
    if isinstance(error, OSError) and error.strerror:
        return InputError(error.filename or source, error.strerror)
    return InputError(source, str(error) if isinstance(error, ProsoSegError) else f"failed with {error!r}")
