"""What all kinds of workers share, and the simplest kind: threads."""

import contextlib
import threading
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from typing import Any, cast

from prososeg.errors import ProsoSegWarning


@dataclass(frozen=True)
class Outcome[Result]:
    """What became of the item at `index`: a value or an error, and the warnings that a worker gave."""

    index: int
    value: Result | None = None
    error: Exception | None = None
    warnings: tuple[str, ...] = ()

    def result(self) -> Result:
        """Repeat the worker's warnings here, then return the value or raise the error."""
        for message in self.warnings:
            warnings.warn(message, ProsoSegWarning, stacklevel=2)
        if self.error is not None:
            raise self.error
        return cast(Result, self.value)


class Workers(ABC):
    """Somewhere to run a function over items.

    Except on threads, the function and items must be picklable. The function travels once to each
    worker, so data that all items share belongs in it (`functools.partial`), not in the items.
    """

    @abstractmethod
    def outcomes[Item, Result](
        self, function: Callable[[Item], Result], items: Sequence[Item]
    ) -> Generator[Outcome[Result]]:
        """Yield an outcome for every item, in the order in which they finish."""

    @abstractmethod
    def close(self) -> None:
        """Give up what is still waiting and release the workers."""

    def map[Item, Result](
        self, function: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """Like the built-in `map`: results in the order of `items`, raising at the first that failed."""
        finished: dict[int, Outcome[Result]] = {}
        due = 0
        with contextlib.closing(self.outcomes(function, list(items))) as outcomes:
            for outcome in outcomes:
                finished[outcome.index] = outcome
                while due in finished:
                    yield finished.pop(due).result()
                    due += 1


class ThreadWorkers(Workers):
    """Threads of this process."""

    def __init__(self, jobs: int) -> None:
        self._threads = ThreadPoolExecutor(jobs)

    def outcomes[Item, Result](
        self, function: Callable[[Item], Result], items: Sequence[Item]
    ) -> Generator[Outcome[Result]]:
        waiting = {self._threads.submit(self._run, function, index, item) for index, item in enumerate(items)}
        try:
            for future in as_completed(waiting):
                waiting.remove(future)  # or every result would stay in memory until the last
                yield future.result()
        finally:
            for future in waiting:
                future.cancel()

    def _run[Item, Result](
        self, function: Callable[[Item], Result], index: int, item: Item
    ) -> Outcome[Result]:
        return _attempt(function, index, item)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)


_current = threading.local()


def attempt_in_worker[Item, Result](
    function: Callable[[Item], Result], index: int, item: Item
) -> Outcome[Result]:
    """Run one item in a worker process, keeping its warnings for the process that the user sees."""
    # Not `warnings.catch_warnings`: a Dask worker may run several items on threads.
    if not isinstance(warnings.showwarning, _WarningKeeper):
        warnings.showwarning = _WarningKeeper(warnings.showwarning)
        warnings.simplefilter("always", ProsoSegWarning)
    kept: list[str] = []
    _current.warnings = kept
    try:
        outcome = _attempt(function, index, item)
    finally:
        del _current.warnings
    return Outcome(index, outcome.value, outcome.error, tuple(dict.fromkeys(kept)))


def _attempt[Item, Result](function: Callable[[Item], Result], index: int, item: Item) -> Outcome[Result]:
    try:
        return Outcome(index, function(item))
    except Exception as error:
        return Outcome(index, error=error)


@dataclass
class _WarningKeeper:
    show: Callable[..., None]

    def __call__(self, message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if issubclass(category, ProsoSegWarning) and hasattr(_current, "warnings"):
            _current.warnings.append(str(message))
        else:
            self.show(message, category, *place, **more)
