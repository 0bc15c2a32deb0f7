"""Workers that belong to a Dask distributed cluster."""

import logging
import pickle
import warnings
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError

from prososeg.errors import InputError, ProsoSegError, warn_about
from prososeg.workers.runner import Outcome, Workers, attempt_in_worker

_CONNECT_SECONDS = 10


class ClusterWorkers(Workers):
    """The scheduler gives a lost worker's items to another, so they are only ever late."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError as error:
            raise ProsoSegError("a scheduler needs Dask: pip install 'prososeg[cluster]'") from error
        try:
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(address, "no Dask scheduler answers at this address") from error
        self._address = address
        self._function: object = None
        if not self._client.nthreads():
            warn_about(address, "the scheduler has no workers yet; waiting")

    def outcomes[Item, Result](
        self, function: Callable[[Item], Result], items: Sequence[Item]
    ) -> Generator[Outcome[Result]]:
        import distributed

        if function is not self._function:  # a search sends its training data once, not at every step
            # The function is a task's result, not scattered data, which would be lost with its workers.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                self._shared = self._client.submit(pickle.loads, pickle.dumps(function), pure=False)
            self._function = function
        tasks = [(index, pickle.dumps(item)) for index, item in enumerate(items)]
        futures = self._client.map(_run, tasks, function=self._shared, pure=False)
        indices = {future.key: index for index, future in enumerate(futures)}
        try:
            for future in distributed.as_completed(futures, loop=self._client.loop):
                try:
                    outcome = future.result()
                except (CancelledError, distributed.comm.CommClosedError) as error:
                    # Or Dask logs the tracebacks of its attempts to reconnect.
                    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
                    raise InputError(self._address, "lost the scheduler; run again to resume") from error
                except Exception as error:
                    outcome = Outcome(indices[future.key], error=ProsoSegError(_cause(error)))
                future.release()
                yield outcome
        finally:
            for future in futures:
                future.release()

    def close(self) -> None:
        self._client.close()


def _run[Item, Result](task: tuple[int, bytes], function: Callable[[Item], Result]) -> Outcome[Result]:
    """Items come pickled because Dask looks inside lists, tuples and dataclasses for tasks of its own."""
    index, item = task
    return attempt_in_worker(function, index, pickle.loads(item))


def _cause(error: Exception) -> str:
    first_line = str(error).partition("\n")[0]
    return f"the cluster could not run it ({type(error).__name__}: {first_line})"
