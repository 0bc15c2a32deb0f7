"""The exceptions and the warning that prososeg raises."""


class ProsoSegError(Exception):
    """Anything that a user can put right. The message is one line that names the cause."""


class InputError(ProsoSegError):
    """A file or in-memory input that cannot be used."""

    def __init__(self, source: object, cause: str) -> None:
        super().__init__(str(source), cause)
        self.source = str(source)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"


class ProsoSegWarning(UserWarning):
    """An input was usable only after repair, or a setting had no effect."""
