"""Progress bars, on standard error and only at a terminal."""

import sys
from collections.abc import Iterable


def track[T](items: Iterable[T], description: str, total: float | None = None) -> Iterable[T]:
    """Yield `items` under a progress bar."""
    if sys.stderr is None or not sys.stderr.isatty():
        return items
    import rich.console
    import rich.progress

    console = rich.console.Console(stderr=True)
    return rich.progress.track(items, description, total=total, console=console, transient=True)
