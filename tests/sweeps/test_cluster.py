"""A real `dask scheduler` and `dask worker` processes, on loopback."""

import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from distributed import Client

import tdlab
from scripts.server import Server, eventually
from tests.helpers import spec
from tests.sweeps.examples import cliff, csv_of, long_sweep

LOOPBACK = "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"


class Dask:
    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        eventually(lambda: file.exists() and file.read_text().strip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def _start(self, *arguments):
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *LOOPBACK],
            stderr=subprocess.DEVNULL,
            cwd=self._folder,
            env=os.environ | {"OMP_NUM_THREADS": "1"},
        )
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process

    def add_workers(self, *flags_by_name):
        workers = [
            self._start("worker", self.address, "--nthreads", "1", "--no-nanny", "--name", *flags)
            for flags in flags_by_name
        ]
        names = {flags[0] for flags in flags_by_name}
        with Client(self.address) as client:
            eventually(lambda: names <= set(self._names(client).values()))
        return workers

    @staticmethod
    def _names(client):
        return {at: each["name"] for at, each in client.scheduler_info(-1)["workers"].items()}

    def tasks_done(self):
        with Client(self.address) as client:
            done = client.run(lambda dask_worker: dask_worker.state.executed_count)
            return {name: done[at] for at, name in self._names(client).items() if at in done}


@pytest.fixture
def dask(tmp_path):
    with ExitStack() as stack:
        yield Dask(tmp_path, stack)


def test_results_equal_the_local_ones_though_a_worker_is_killed_midway(dask, tmp_path):
    first, _ = dask.add_workers(["a"], ["b"])
    with Server(tmp_path / "data", "--cluster", dask.address, "--workers", "1") as server:
        path = server.start_sweep(long_sweep())
        eventually(lambda: all(dask.tasks_done().values()))
        first.kill()
        assert server.get(path)["seeds_done"] < 192
        assert server.get(path, wait=100)["status"] == "finished"
        assert server.http.get(f"{path}/results.csv").text == csv_of(tdlab.sweep(long_sweep()))

        path = server.start_sweep(long_sweep())
        done = eventually(lambda: server.get(path)["seeds_done"])
        dask.scheduler.kill()
        lost = server.get(path, wait=100)
        assert (lost["status"], lost["seeds_done"] >= done) == ("failed", True)
        assert "was lost" in lost["message"]


def test_dqn_goes_only_to_a_worker_that_declares_a_gpu(dask):
    networks = {"base": spec(algorithm="dqn", steps=60, seeds=2), "axes": {"gamma": [0.5, 0.9, 1]}}
    dask.add_workers(["plain"])
    assert csv_of(tdlab.sweep(cliff(), cluster=dask.address)) == csv_of(tdlab.sweep(cliff()))
    with pytest.raises(tdlab.SpecError, match="this cluster has none"):
        tdlab.sweep(networks, cluster=dask.address)

    dask.add_workers(["declared", "--resources", "GPU=1"])
    before = dask.tasks_done()
    with ThreadPoolExecutor() as threads:
        remote = threads.submit(tdlab.sweep, networks, cluster=dask.address)
        assert csv_of(tdlab.sweep(networks)) == csv_of(remote.result())
    assert dask.tasks_done() == before | {"declared": 3}


def test_an_unreachable_cluster_gets_a_clear_error(tmp_path):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        commands = [
            ["sweep", "--env", "maze-4x3", "--algorithm", "td", "--parts", tmp_path],
            ["serve", "--no-browser", "--port", "0", "--data-dir", tmp_path],
        ]
        processes = [
            subprocess.Popen(
                [sys.executable, "-m", "tdlab_server", *command, "--cluster", address],
                stderr=subprocess.PIPE,
                encoding="utf-8",
            )
            for command in commands
        ]
        for process in processes:
            said = process.communicate(timeout=60)[1]
            assert process.returncode == 1
            assert said.startswith(f"Error: cluster: No Dask scheduler answers at '{address}'")
