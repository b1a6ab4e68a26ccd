"""Hands tasks to a Dask cluster. Dask does the scheduling, and redoes what a lost worker held."""

import time
import uuid
from concurrent.futures import CancelledError, Future, InvalidStateError
from contextlib import suppress
from typing import Any

from tdlab.errors import SpecError, quote
from tdlab.sweeps.sample import Sample
from tdlab.sweeps.tasks import Cancelled, Interim, Task, run_task

# Enough to keep a large cluster busy, and few enough that its memory stays flat.
MOST_IN_FLIGHT = 1000
_CONNECT_SECONDS = 5
_ASK_SECONDS = 1.0


def _run_on_worker(task: Task, stop_signal: str) -> list[Sample]:
    """Dask cannot interrupt a task, so a long one asks now and then whether it is still wanted."""
    from distributed import Event

    due = time.monotonic() + _ASK_SECONDS

    def pulse(_: Interim) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _ASK_SECONDS
            if Event(stop_signal).is_set():  # type: ignore[no-untyped-call]
                raise Cancelled

    return run_task(task, pulse)


class Cluster:
    """A connection for one sweep. Closing it cancels what is left."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            cause = "A cluster needs Dask, which is not installed."
            raise SpecError("cluster", cause, 'Run pip install "dask[distributed]".') from None
        self._address, self._stop_signal = address, f"tdlab-stop-{uuid.uuid4().hex}"
        self._dask: Any = distributed
        self._in_flight: set[Any] = set()
        try:
            self._client = self._dask.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError, TypeError) as error:
            cause = f"No Dask scheduler answers at {quote(address)}: {str(error).rstrip('.')}."
            fix = "Start one with `dask scheduler`, and give the address that it prints."
            raise SpecError("cluster", cause, fix) from None

    def check(self, tasks: list[Task]) -> str | None:
        """Refuse tasks that none of its workers can take. If it has none yet, say so."""
        workers = self._client.scheduler_info(n_workers=-1)["workers"].values()
        has_gpu = any(worker["resources"].get("GPU", 0) >= 1 for worker in workers)
        if workers and not has_gpu and any(task.needs_gpu for task in tasks):
            cause = "DQN goes to workers that declare a GPU, and this cluster has none."
            fix = 'Start one with `--resources GPU=1`, or set agent.device to "cpu".'
            raise SpecError("cluster", cause, fix)
        return None if workers else "Waiting for the cluster's first worker."

    def submit(self, task: Task) -> Future[list[Sample]]:
        result: Future[list[Sample]] = Future()

        def finish(done: Any) -> None:
            with suppress(InvalidStateError):  # It was cancelled in the meantime.
                try:
                    result.set_result(done.result())
                except Exception as error:
                    result.set_exception(self._explained(error))
            self._in_flight.discard(done)

        try:
            running = self._client.submit(
                _run_on_worker,
                task,
                self._stop_signal,
                pure=False,
                resources={"GPU": 1} if task.needs_gpu else None,
            )
        except Exception as error:
            raise self._explained(error) from None
        self._in_flight.add(running)
        running.add_done_callback(finish)
        return result

    def _explained(self, error: Exception) -> SpecError:
        if isinstance(error, SpecError):
            return error
        # A connection may break before the client has noticed.
        if isinstance(error, CancelledError | OSError) or self._client.status != "running":
            cause = f"The scheduler at {quote(self._address)} was lost."
            return SpecError("cluster", cause, "Start it again. Finished parts are not redone.")
        cause = (
            f"A task failed on the cluster with {type(error).__name__}: {str(error).rstrip('.')}."
        )
        return SpecError("cluster", cause, "Check that its workers have tdlab and enough memory.")

    def close(self) -> None:
        if self._in_flight and self._client.status == "running":
            with suppress(OSError):
                self._dask.Event(self._stop_signal, self._client).set()
        self._client.close()
