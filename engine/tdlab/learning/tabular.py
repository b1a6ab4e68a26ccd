"""The Python face of the kernel: advance, describe the present, snapshot and restore."""

from typing import Self

import numpy as np

from tdlab.arrays import Arrays, Floats, Records
from tdlab.errors import SpecError
from tdlab.experiments.episodes import chunk_of
from tdlab.learning import kernel, records, setup, snapshots
from tdlab.learning.describe import describe
from tdlab.learning.records import More
from tdlab.moment import LOGGED, Ending, Moment
from tdlab.planning.truth import error_curves, references
from tdlab.problem import Problem

_LOG_ROWS = 16_384
# A few milliseconds of plain steps.
_SLICE_STEPS = 100_000


class TabularLearner:
    """Runs `seeds` one after another. How the work is cut into calls never changes a result."""

    device = "cpu"
    is_racing = has_settled = False

    def __init__(self, problem: Problem, seeds: range, rests_between_seeds: bool = False) -> None:
        self._problem, agent = problem, problem.spec.agent
        self._dynamics = setup.dynamics_of(problem.world)
        self._rule = setup.rule_of(problem, references(problem), seeds, rests_between_seeds)
        self._memory = setup.blank_memory(self._rule, agent)
        self._more = setup.more_of(problem, setup.blank_notes(problem.table_shape, agent))
        greedy = ["greedy_return"] if self._more.greedy_limit else []
        self._columns = [*LOGGED, *error_curves(agent), *greedy]
        self.slice_steps = max(1, _SLICE_STEPS // setup.step_cost(self._more))

    @property
    def steps(self) -> int:
        """The steps taken so far, over all of its seeds."""
        return int(self._memory.earlier_steps.sum() + self._memory.position[0]["step"])

    @property
    def clock(self) -> int:
        return int(self._memory.position[0]["step"])

    @property
    def episode(self) -> int:
        return int(self._memory.position[0]["episode"])

    @property
    def seed(self) -> int:
        return int(self._memory.position[0]["seed"])

    @property
    def ending(self) -> Ending | None:
        now, rule = self._memory.position[0], self._rule
        if now["diverged"]:
            return "diverged"
        if now["seed"] < rule.last_seed or (
            now["episode"] < rule.episodes and now["step"] < rule.steps
        ):
            return None
        # A budget in steps can be outlasted by the limit on recorded episodes.
        fewest = self._memory.earlier_steps.min(initial=now["step"])
        return "stopped" if self._problem.spec.steps and fewest < rule.steps else "finished"

    def advance(self, steps: int, episodes: int | None = None) -> Arrays:
        """Take at most `steps` steps and finish at most `episodes` episodes, which it returns."""
        log = self._blank_log(steps, episodes)
        return chunk_of(self._columns, log[:, : self._run(log, steps)])

    def _blank_log(self, steps: int, episodes: int | None) -> Floats:
        return np.empty((len(self._columns), min(steps, episodes or steps, _LOG_ROWS)))

    def _run(self, log: Floats, steps: int) -> int:
        more, position = self._more, self._memory.position
        if (waiting := int(position[0]["waiting"])) == len(more.notes.trail) > 0:
            moves = snapshots.latest_moves(more.notes, position)
            notes = snapshots.with_trail(more.notes, position, moves, 4 * waiting)
            self._more = more._replace(notes=notes)
        return kernel.advance(self._dynamics, self._rule, self._memory, self._needed(), log, steps)

    def _needed(self) -> More | None:
        is_idle = setup.is_plain(self._rule, self._more) and not self._memory.position[0]["waiting"]
        return None if is_idle else self._more

    def take_over(self, other: Self) -> None:
        self._memory, more = other._memory, other._more
        kept = "notes", "diary", "diary_start", "tally", "tally_every"
        shared = {name: getattr(more, name) for name in kept}
        self._more = self._more._replace(**shared)

    def adapt(self) -> None:
        kernel.adapt(self._dynamics, self._rule, self._memory, self._needed())
        # Moves that wait and traces are two ways to do one job, and only one can go on.
        self._memory.position[0]["waiting" if self._more.trace_decay else "live_traces"] = 0

    def force(self, choice: int) -> None:
        now, world = self._memory.position[0], self._problem.world
        if not world.allowed[now["state"], choice]:
            place = f"{world.action_names[choice]} in {world.state_names[now['state']]}"
            cause = f"After {self.clock:,} steps it chooses {place}, which does not exist."
            raise SpecError("interventions", cause, "Choose an action of that state.")
        now["action"], self._memory.reasons[self.clock % 2]["ties"] = choice, records.BY_HAND

    def keep_diary(self, diary: Records, start: int) -> None:
        self._more = self._more._replace(diary=diary, diary_start=start)

    def keep_tally(self, tally: Floats, every: int) -> None:
        self._more = self._more._replace(tally=tally, tally_every=every)

    def describe(self) -> Moment:
        return Moment(describe(self._rule, self._memory, self._more))

    def snapshot(self) -> Arrays:
        """Copy all that `restore` needs. It holds the arrays of a `Moment` too."""
        rest = snapshots.beyond_the_moment(self._rule, self._memory, self._more)
        return rest | self.describe().arrays

    def restore(self, snapshot: Arrays) -> None:
        agent = self._problem.spec.agent
        self._memory = setup.blank_memory(self._rule, agent)
        notes = setup.blank_notes(self._problem.table_shape, agent)
        notes = snapshots.restored(snapshot, self._rule, self._memory, notes)
        self._more = self._more._replace(notes=notes)
