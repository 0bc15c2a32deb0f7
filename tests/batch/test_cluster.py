"""A real Dask scheduler and two worker processes, all on the loopback address."""

import functools
import json
import math
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from prososeg.batch.segmenting import SegmentJob, segment_many
from prososeg.batch.workers import open_workers
from prososeg.errors import InputError

distributed = pytest.importorskip("distributed", reason="needs the cluster extra")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as running:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json"]
            process = running.enter_context(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
            running.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0")
        workers = [
            start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", ".") for _ in range(2)
        ]
        with distributed.Client(scheduler_file=folder / "scheduler.json", set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield json.loads((folder / "scheduler.json").read_text())["address"], scheduler, workers


def test_the_map_is_that_of_local_workers(cluster):
    with open_workers(scheduler=cluster[0]) as workers:
        assert list(workers.map(functools.partial(max, (2,)), [(1,), (3,)])) == [(2,), (3,)]
        outcomes = sorted(workers.outcomes(math.sqrt, [4, -1]), key=lambda outcome: outcome.index)
    assert outcomes[0].value == 2
    assert isinstance(outcomes[1].error, ValueError)


def test_results_equal_the_local_ones_when_a_worker_is_killed(cluster, archive, tmp_path):
    address, _, (victim, _) = cluster
    folder, remote, local = (
        archive(*(f"talk{number}" for number in range(24))),
        tmp_path / "far",
        tmp_path / "near",
    )
    for number in range(24):  # so that results in the wrong place would show
        words = folder / f"talk{number}.json"
        words.write_text(words.read_text().replace("computer", f"computer{number}"))
    command = [sys.executable, "-m", "prososeg", "segment", "in", "-o", remote, "--scheduler", address]
    with subprocess.Popen([*command, "--model", "paper", "--format", "json"], cwd=tmp_path) as run:
        while len(list(remote.glob("*.json"))) < 3 and run.poll() is None:
            time.sleep(0.005)
        victim.kill()
        assert len(list(remote.glob("*.json"))) < 24
    assert run.returncode == 0
    assert segment_many([folder], local, SegmentJob("json", model="paper"), jobs=1).written == 24
    assert {path.name: path.read_bytes() for path in remote.glob("*.json")} == {
        path.name: path.read_bytes() for path in local.glob("*.json")
    }


def test_a_lost_scheduler_stops_the_run_with_one_error(cluster):
    """The last test to use the cluster, which it ends."""
    address, scheduler, _ = cluster
    with pytest.raises(InputError, match="lost the scheduler"), open_workers(scheduler=address) as workers:
        for _ in workers.outcomes(time.sleep, [0.2] * 50):
            scheduler.kill()


def test_a_bad_address_gets_a_clear_error():
    with pytest.raises(InputError, match="no Dask scheduler"), open_workers(scheduler="tcp://127.0.0.1:port"):
        pass
