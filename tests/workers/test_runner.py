import functools
import math
import multiprocessing
import operator
import os
import signal
import subprocess
import sys
import time
import warnings
from pathlib import Path

import pytest

from prososeg.errors import ProsoSegError, ProsoSegWarning
from prososeg.workers import open_workers


@pytest.fixture(scope="module")
def processes():
    with open_workers(2) as workers:
        yield workers


@pytest.fixture(params=["threads", "processes"])
def workers(request, processes):
    with open_workers(2, threads=True) as threads:
        yield threads if request.param == "threads" else processes


def test_results_come_in_order_and_workers_serve_again(workers):
    assert list(workers.map(functools.partial(operator.mul, 3), range(20))) == list(range(0, 60, 3))
    assert list(workers.map(abs, [-1, -2])) == [1, 2]
    assert list(workers.map(abs, [])) == []


def test_a_failure_stops_no_other_item(workers):
    outcomes = sorted(workers.outcomes(math.sqrt, [4, -1, 9]), key=lambda outcome: outcome.index)
    assert [outcome.value for outcome in outcomes] == [2, None, 3]
    with pytest.raises(ValueError, match=r"domain|nonnegative"):
        outcomes[1].result()


def test_a_process_that_dies_fails_only_its_own_item(processes):
    calls = [functools.partial(abs, -1), functools.partial(os._exit, 9), *[functools.partial(abs, -2)] * 5]
    outcomes = sorted(processes.outcomes(operator.call, calls), key=lambda outcome: outcome.index)
    assert [outcome.value for outcome in outcomes] == [1, None, 2, 2, 2, 2, 2]
    assert "died" in str(outcomes[1].error)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signal masks")
def test_a_process_is_deaf_to_ctrl_c_from_its_start_and_the_caller_is_not(processes):
    blocked = functools.partial(signal.pthread_sigmask, signal.SIG_BLOCK)
    assert all(signal.SIGINT in mask for mask in processes.map(blocked, [(), (), ()]))
    assert signal.SIGINT not in blocked(())


def test_warnings_reach_the_caller(processes):
    with pytest.warns(ProsoSegWarning, match="repaired") as caught:
        list(processes.map(functools.partial(warnings.warn, category=ProsoSegWarning), ["repaired"] * 3))
    assert len(caught) == 3


def test_libraries_in_a_worker_get_one_thread(processes):
    assert list(processes.map(os.getenv, ["OMP_NUM_THREADS", "POLARS_MAX_THREADS"])) == ["1", "1"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_workers_end_with_a_killed_parent():
    script = """
import operator, os, time
from prososeg.workers import open_workers
with open_workers(1) as workers:
    print(*workers.map(operator.call, [os.getpid]), flush=True)
    list(workers.map(time.sleep, [60]))
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        command_line = Path(f"/proc/{int(parent.stdout.readline())}/cmdline")
        parent.send_signal(signal.SIGKILL)
    deadline = time.monotonic() + 20
    while command_line.exists() and command_line.read_bytes():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_no_workers_is_refused():
    with pytest.raises(ProsoSegError, match="at least 1"), open_workers(0):
        pass


def test_a_pools_worker_uses_threads_as_it_may_start_no_process(monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    with open_workers(2) as workers:
        assert list(workers.map(math.sqrt, [4, 9])) == [2, 3]
