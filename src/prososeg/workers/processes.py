"""Workers that are processes of this machine, each with one thread."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

from prososeg.errors import ProsoSegError
from prososeg.workers.runner import Outcome, ThreadWorkers, attempt_in_worker

_THREAD_SETTINGS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "POLARS_MAX_THREADS",
    "RAYON_NUM_THREADS",
)
_TRIES = 2  # a worker may have died through no fault of its item


class ProcessWorkers(ThreadWorkers):
    """A thread here tends each process, so a process that dies takes only its own item with it.

    The standard library's pools either hang or fail every waiting item when a worker is killed.
    """

    def __init__(self, jobs: int) -> None:
        super().__init__(jobs)
        self._processes: dict[int, _Process] = {}  # by the thread that tends each
        self._lock = threading.Lock()
        self._closed = False

    def _run[Item, Result](
        self, function: Callable[[Item], Result], index: int, item: Item
    ) -> Outcome[Result]:
        thread = threading.get_ident()
        for _ in range(_TRIES):
            with self._lock:
                if self._closed:
                    break
                process = self._processes[thread] = self._processes.get(thread) or _Process()
            try:
                return process.run(function, index, item)
            except EOFError, ConnectionError:
                with self._lock:
                    self._processes.pop(thread).stop()
        return Outcome(index, error=ProsoSegError("its worker process died twice; memory may have run out"))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._processes.values():
                process.stop()
        super().close()


class _Process:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")  # a forked copy of Polars' threads deadlocks
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        if hasattr(signal, "pthread_sigmask"):  # the process inherits this, so Ctrl-C cannot hit its imports
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        self._process.start()
        theirs.close()
        self._function: object = None

    def run[Item, Result](
        self, function: Callable[[Item], Result], index: int, item: Item
    ) -> Outcome[Result]:
        self._pipe.send((None if function is self._function else function, index, item))
        self._function = function
        return self._pipe.recv()

    def stop(self) -> None:
        self._process.kill()
        self._process.join()


def _serve(pipe: Connection) -> None:
    os.environ.update(dict.fromkeys(_THREAD_SETTINGS, "1"))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    function: Any = None
    try:
        while True:
            new_function, index, item = pipe.recv()
            function = new_function or function
            pipe.send(attempt_in_worker(function, index, item))
    except EOFError, ConnectionError:
        return


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
