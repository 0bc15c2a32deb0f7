"""A real Dask scheduler and two worker processes, all on the loopback address."""

import functools
import math
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from scripted import run_prososeg
from toy_corpus import write_corpus, write_recording

from prososeg.batch.segmenting import SegmentJob, segment_many
from prososeg.errors import InputError
from prososeg.workers import open_workers

distributed = pytest.importorskip("distributed", reason="needs the cluster extra")


class Cluster:
    """Its workers have a working folder and a cache of their own, as on another machine."""

    def __init__(self, folder, running):
        self._folder, self._running, self._workers = folder, running, []
        self.cache = folder / "cache"
        self.scheduler = self._start("scheduler", "--port", "0")
        self.client = running.enter_context(
            distributed.Client(scheduler_file=folder / "scheduler.json", set_as_default=False)
        )
        self.address = self.client.scheduler.address

    def _start(self, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json"]
        environment = os.environ | {"PROSOSEG_CACHE": str(self.cache)}
        process = subprocess.Popen(command, cwd=self._folder, env=environment, stderr=subprocess.DEVNULL)
        self._running.enter_context(process)
        self._running.callback(process.kill)
        return process

    def have_two_workers(self):
        while len(self._workers) < 2:
            self._workers.append(
                self._start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", ".")
            )
        self.client.wait_for_workers(2, timeout=120)

    def run_and_lose_a_worker(self, *arguments, cwd, done, total):
        """Run a command, and kill a worker when `done()` has counted some of `total`, but not all."""
        command = [sys.executable, "-m", "prososeg", *arguments, "--scheduler", self.address]
        with subprocess.Popen(command, cwd=cwd) as run:
            while done() < 2 and run.poll() is None:
                time.sleep(0.002)
            self._workers.pop(0).kill()
            assert done() < total
        assert run.returncode == 0
        assert len(self.client.nthreads()) == 1


@pytest.fixture(scope="module")
def _cluster(tmp_path_factory):
    with ExitStack() as running:
        yield Cluster(tmp_path_factory.mktemp("cluster"), running)


@pytest.fixture
def cluster(_cluster, tmp_path, monkeypatch):
    monkeypatch.setenv("PROSOSEG_CACHE", str(tmp_path / "cache"))
    _cluster.have_two_workers()
    return _cluster


def count(folder, pattern):
    return lambda: len(list(folder.glob(pattern)))


def test_the_map_is_that_of_local_workers(cluster):
    with open_workers(scheduler=cluster.address) as workers:
        assert list(workers.map(functools.partial(max, (2,)), [(1,), (3,)])) == [(2,), (3,)]
        outcomes = sorted(workers.outcomes(math.sqrt, [4, -1]), key=lambda outcome: outcome.index)
    assert outcomes[0].value == 2
    assert isinstance(outcomes[1].error, ValueError)


def test_sentences_equal_the_local_ones_when_a_worker_is_killed(cluster, archive, tmp_path):
    folder = archive(*(f"talk{number}" for number in range(24)))
    remote, local = tmp_path / "far", tmp_path / "near"
    for number in range(24):  # so that results in the wrong place would show
        words = folder / f"talk{number}.json"
        words.write_text(words.read_text().replace("computer", f"computer{number}"))
    arguments = ["segment", "in", "-o", "far", "--model", "paper", "--format", "json"]
    cluster.run_and_lose_a_worker(*arguments, cwd=tmp_path, done=count(remote, "*.json"), total=24)
    assert segment_many([folder], local, SegmentJob("json", model="paper"), jobs=1).written == 24
    assert {path.name: path.read_bytes() for path in remote.glob("*.json")} == {
        path.name: path.read_bytes() for path in local.glob("*.json")
    }


def test_features_equal_the_local_ones_when_a_worker_is_killed(cluster, tmp_path):
    (tmp_path / "in").mkdir()
    for number in range(30):
        write_recording(tmp_path / f"in/talk{number}", number, sentences=4)
    measured = count(cluster.cache, "contours/*.npz")
    cluster.run_and_lose_a_worker("features", "in", "-o", "far.csv", cwd=tmp_path, done=measured, total=30)
    shutil.rmtree(tmp_path / "cache")
    assert run_prososeg("features", "in", "-o", "near.csv", "--jobs", 1, cwd=tmp_path).returncode == 0
    assert (tmp_path / "far.csv").read_bytes() == (tmp_path / "near.csv").read_bytes()


@pytest.mark.parametrize(("search", "steps"), [("forward --steps 6", 6), ("backward --keep 4", 8)])
def test_a_search_equals_the_local_one_when_a_worker_is_killed(cluster, tmp_path, search, steps):
    write_corpus(tmp_path / "in", ["en"])
    features = "pause,turn,pitch (word)"
    arguments = ["select", *search.split(), "in/list.csv", "--features", features, "--rounds", "20", "-o"]
    finished = count(tmp_path / "cache", "search/*.txt")
    cluster.run_and_lose_a_worker(*arguments, "far.json", cwd=tmp_path, done=finished, total=steps)
    shutil.rmtree(tmp_path / "cache/search")
    assert run_prososeg(*arguments, "near.json", "--jobs", 1, cwd=tmp_path).returncode == 0
    assert (tmp_path / "far.json").read_bytes() == (tmp_path / "near.json").read_bytes()


def test_a_lost_scheduler_stops_the_run_with_one_line(cluster, tmp_path):
    """The last test to use the cluster, which it ends."""
    for number in range(30):
        write_recording(tmp_path / f"talk{number}", number, sentences=4)
    cluster.client.close()
    command = [sys.executable, "-m", "prososeg", "segment", ".", "-o", "out/", "--scheduler", cluster.address]
    done = count(tmp_path / "out", "*.txt")
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as run:
        while not done() and run.poll() is None:
            time.sleep(0.002)
        cluster.scheduler.kill()
        [line] = run.stderr.read().splitlines()
    assert run.returncode == 1
    assert "lost the scheduler" in line


def test_a_bad_address_gets_a_clear_error():
    with pytest.raises(InputError, match="no Dask scheduler"), open_workers(scheduler="tcp://127.0.0.1:port"):
        pass
