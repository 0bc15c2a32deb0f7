"""Using threads: the cores for one recording, and one model for many threads."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor


def core_count() -> int:
    """The cores that this process may run on."""
    return os.process_cpu_count() or 1


def thread_count() -> int:
    """Threads for one recording: a core each, or `OMP_NUM_THREADS`, which batch workers set to 1."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return max(int(asked), 1) if asked.isdecimal() else min(core_count(), 8)


def map_on_cores[Item, Result](function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """`map` on threads, for a function that releases the GIL."""
    if len(items) < 2 or thread_count() == 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(thread_count()) as pool:
        yield from pool.map(function, items)


def one_at_a_time[Result](load: Callable[[str], Result]) -> Callable[[str], Result]:
    """For a cached function, so that threads which ask at once do not each load a copy."""
    lock = threading.Lock()

    def locked(name: str) -> Result:
        with lock:
            return load(name)

    return locked
