"""One map over threads, processes or a Dask cluster, in which an item's failure stops no other.

No numerical library is imported here, so that a new process can limit their threads before they start.
"""

import contextlib
import multiprocessing
from collections.abc import Iterator

from prososeg.cores import core_count
from prososeg.errors import ProsoSegError
from prososeg.workers.runner import Outcome, ThreadWorkers, Workers

__all__ = ["Outcome", "Workers", "open_workers"]


@contextlib.contextmanager
def open_workers(
    jobs: int | None = None, scheduler: str | None = None, *, threads: bool = False
) -> Iterator[Workers]:
    """Start workers for the length of a block.

    Parameters
    ----------
    jobs
        How many run at once on this machine. None means one for each core.
    scheduler
        The address of a Dask scheduler, whose workers are then used in place of this machine's.
    threads
        Use threads on this machine, for work that releases the GIL. Otherwise each worker is a
        spawned process with one thread.
    """
    from prososeg.workers.cluster import ClusterWorkers
    from prososeg.workers.processes import ProcessWorkers

    if jobs is not None and jobs < 1:
        raise ProsoSegError(f"jobs must be at least 1, not {jobs}")
    is_pool_worker = multiprocessing.current_process().daemon  # which may start no process
    local = ThreadWorkers if threads or is_pool_worker else ProcessWorkers
    with contextlib.closing(
        ClusterWorkers(scheduler) if scheduler else local(jobs or core_count())
    ) as workers:
        yield workers
