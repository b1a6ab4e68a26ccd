"""Runs a sweep from this process: on its own threads, or on a cluster."""

import os
import queue
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, nullcontext
from itertools import islice
from pathlib import Path
from typing import Any

from tqdm import tqdm

from tdlab.errors import SpecError, quote
from tdlab.sweeps.cluster import MOST_IN_FLIGHT, Cluster
from tdlab.sweeps.parts import Parts
from tdlab.sweeps.plan import Plan, plan_sweep
from tdlab.sweeps.result import SweepResult
from tdlab.sweeps.sample import Sample, joined
from tdlab.sweeps.tasks import Cancelled, Interim, Task, run_task, tasks_of

_SHOW_SECONDS = 0.2


class Threads:
    """The kernels release the GIL, so threads use every core and need no `__main__` guard."""

    def __init__(self, count: int) -> None:
        self.under_way: dict[int, float] = {}
        self._pool, self._stopped = ThreadPoolExecutor(count), threading.Event()
        # Torch's small steps hold the GIL, so two networks at once would only slow each other.
        self._network = threading.Lock()

    def submit(self, task: Task) -> Future[list[Sample]]:
        return self._pool.submit(self._run, task)

    def _run(self, task: Task) -> list[Sample]:
        def pulse(interim: Interim) -> None:
            if self._stopped.is_set():
                raise Cancelled
            self.under_way[id(task)] = interim.seeds

        with self._network if task.is_deep else nullcontext():
            return run_task(task, pulse)

    def close(self) -> None:
        self._stopped.set()
        self._pool.shutdown(cancel_futures=True)


def _completed(
    submit: Callable[[Task], Future[list[Sample]]], tasks: list[Task]
) -> Iterator[tuple[Task, list[Sample]] | None]:
    """Yield each task with its result as it comes in, and None while nothing does."""
    finished: queue.SimpleQueue[tuple[Task, Future[list[Sample]]]] = queue.SimpleQueue()

    def start(task: Task) -> None:
        submit(task).add_done_callback(lambda future: finished.put((task, future)))

    unstarted = iter(tasks)
    for task in islice(unstarted, MOST_IN_FLIGHT):
        start(task)
    count = 0
    while count < len(tasks):
        try:
            task, future = finished.get(timeout=_SHOW_SECONDS)
        except queue.Empty:
            yield None
            continue
        yield task, future.result()
        if following := next(unstarted, None):
            start(following)
        count += 1


def run_plan(
    plan: Plan, workers: int | None, cluster: str | None, parts: Parts | None, progress: bool
) -> SweepResult:
    if workers is not None and not (isinstance(workers, int) and workers >= 1):
        raise SpecError("workers", f"{quote(workers)} is not a count.", "Use 1 or more.")
    found = parts.load() if parts else []
    tasks = tasks_of(plan, [(case, range(s.seeds[0], s.seeds[-1] + 1)) for case, s in found])
    done = plan.seeds - sum(task.seeds for task in tasks)
    with ExitStack() as stack:
        executor = Cluster(cluster) if cluster else Threads(workers or os.cpu_count() or 1)
        stack.enter_context(closing(executor))
        waiting = executor.check(tasks) if isinstance(executor, Cluster) else None
        under_way = executor.under_way if isinstance(executor, Threads) else {}
        bar = tqdm(
            desc=waiting, total=plan.seeds, initial=done, unit=" seeds", disable=not progress
        )
        stack.enter_context(bar)
        for finished in _completed(executor.submit, tasks):
            if finished:
                task, samples = finished
                for piece, sample in zip(task.pieces, samples, strict=True):
                    found.append((piece.case, sample))
                    if parts:
                        parts.save(piece.case, sample)
                done += task.seeds
                under_way.pop(id(task), None)
                bar.set_description(None, refresh=False)
            bar.update(round(done + sum(under_way.copy().values()), 2) - bar.n)
    by_case: list[list[Sample]] = [[] for _ in plan.cases]
    for case, sample in found:
        by_case[case].append(sample)
    return SweepResult(plan, [joined(samples) for samples in by_case])


def sweep(
    spec: Mapping[str, Any],
    *,
    workers: int | None = None,
    cluster: str | None = None,
    folder: str | os.PathLike[str] | None = None,
    progress: bool = False,
) -> SweepResult:
    """Run every variant with every combination of the axes' values, on all cores.

    `cluster` is the address of a Dask scheduler. Parts that are kept in a `folder` are not redone.

    >>> base = {"env": "random-walk-5", "agent": {"algorithm": "td"}, "episodes": 50, "seeds": 10}
    >>> sweep({"base": base, "axes": {"alpha": [0.05, 0.1, 0.2]}}).values("error").shape
    (1, 3, 10, 50)
    """
    plan = plan_sweep(spec)
    return run_plan(plan, workers, cluster, Parts(Path(folder), plan) if folder else None, progress)
