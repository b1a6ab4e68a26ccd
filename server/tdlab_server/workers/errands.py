"""A worker's share of sweeps. It is done on threads of its own, so that runs stay responsive."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

from tdlab.sweeps.sample import Sample
from tdlab.sweeps.tasks import Cancelled, Interim, run_task
from tdlab_server.workers.protocol import Errand, UnderWay

_REPORT_SECONDS = 0.5
_HANDOVER_SECONDS = 0.001
# A sweep sends a worker one task at a time, or a few networks, so sweeps seldom wait.
_THREADS = 8


class Errands:
    def __init__(self, report: Callable[[UnderWay], None], take_turns: bool) -> None:
        self.threads = ThreadPoolExecutor(1 if take_turns else _THREADS)
        self._report = report
        self._cancels: dict[int, threading.Event] = {}
        # Networks that train on two threads at once lose much of their time to the GIL.
        self._turn = threading.Lock()

    def work_of(self, errand: Errand) -> Callable[[], list[Sample] | None]:
        cancelled = self._cancels[errand.job] = threading.Event()
        due = time.monotonic() + _REPORT_SECONDS

        def pulse(interim: Interim) -> None:
            nonlocal due
            if cancelled.is_set():
                raise Cancelled
            if (began := time.monotonic()) >= due:
                sample = interim.sample() if interim.sample else None
                self._report(UnderWay(errand.job, interim.seeds, sample))
                # A growing sample is sent less often.
                due = began + max(_REPORT_SECONDS, 100 * (time.monotonic() - began))

                if errand.task.is_deep:
                    self._turn.release()
                    time.sleep(_HANDOVER_SECONDS)
                    self._turn.acquire()

        def work() -> list[Sample] | None:
            try:
                with self._turn if errand.task.is_deep else nullcontext():
                    return None if cancelled.is_set() else run_task(errand.task, pulse)
            except Cancelled:
                return None

        return work

    def close(self, job: int) -> None:
        if cancelled := self._cancels.pop(job, None):
            cancelled.set()
