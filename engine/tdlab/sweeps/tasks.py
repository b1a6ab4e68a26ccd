"""Cuts a sweep into tasks. A task is plain data, and its result depends on nothing else."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tdlab import limits
from tdlab.moment import REPLAY_VERSION
from tdlab.spec.patches import Fields
from tdlab.sweeps.plan import Case, Plan
from tdlab.sweeps.sample import Sample

# About 50 ms: long beside the cost of sending a task, and short beside a person's patience.
_TASK_COST = 2e6
_FEWEST_TASKS = 4
_MOST_TASKS = 5000
# Setting a case up costs about as much as this many steps.
_SETUP_COST = 40_000


class Piece(NamedTuple):
    case: int
    spec: Fields
    seeds: range


@dataclass(frozen=True)
class Task:
    pieces: list[Piece]
    is_deep: bool
    split_error: bool
    # The most episodes that a seed may record, as a budget in steps sets no bound on them.
    most_episodes: int
    replay_version: int = REPLAY_VERSION

    @property
    def seeds(self) -> int:
        return sum(len(piece.seeds) for piece in self.pieces)

    @property
    def needs_gpu(self) -> bool:
        return self.is_deep and self.pieces[0].spec["agent"]["device"] != "cpu"


class Cancelled(Exception):
    """A task's `Pulse` raises this to stop it."""


class Interim(NamedTuple):
    """How far a task has come."""

    seeds: float
    # What DQN's seeds, which move together, have to show so far.
    sample: Callable[[], Sample] | None


Pulse = Callable[[Interim], None]


def _missing(case: Case, done: Iterable[range]) -> Iterator[range]:
    start = case.seeds.start
    for finished in (*sorted(done, key=lambda seeds: seeds.start), case.seeds[len(case.seeds) :]):
        if finished.start > start:
            yield range(start, finished.start)
        start = finished.stop


def tasks_of(plan: Plan, done: Iterable[tuple[int, range]] = ()) -> list[Task]:
    """The tasks for the seeds that are not `done`, in an order that fills in every case early.

    The cut depends on the plan alone, so that not even a rounding depends on the workers.
    """
    total = sum(case.cost * len(case.seeds) for case in plan.cases if not case.is_deep)
    worth = max(total / _MOST_TASKS, min(_TASK_COST, total / _FEWEST_TASKS), _SETUP_COST)
    finished = defaultdict(list)
    for number, seeds in done:
        finished[number].append(seeds)
    pieces = []
    for number, case in enumerate(plan.cases):
        shares = math.ceil(len(case.seeds) / max(1, min(case.batch, worth / case.cost)))
        size = len(case.seeds) if case.is_deep else math.ceil(len(case.seeds) / shares)
        for seeds in _missing(case, finished[number]):
            pieces += [
                Piece(number, case.spec, seeds[at : at + size]) for at in range(0, len(seeds), size)
            ]
    pieces.sort(key=lambda piece: (piece.seeds.start - piece.spec["seed"]) / piece.spec["seeds"])

    most_seeds = max(len(case.seeds) for case in plan.cases)
    most_episodes = min(limits.CASE_EPISODES // most_seeds, limits.EPISODES // plan.seeds)
    tasks: list[Task] = []
    room = 0.0
    for piece in pieces:
        case = plan.cases[piece.case]
        cost = math.inf if case.is_deep else case.cost * len(piece.seeds) + _SETUP_COST
        if cost > room:
            tasks.append(Task([], case.is_deep, plan.split_error, most_episodes))
            room = worth
        tasks[-1].pieces.append(piece)
        room -= cost
    return tasks


def run_task(task: Task, pulse: Pulse | None = None) -> list[Sample]:
    """Return a sample for each piece. `pulse` is called every few milliseconds."""
    from tdlab.sweeps.work import work  # A server hands tasks out, and must not load Numba.

    return work(task, pulse or (lambda _: None))
