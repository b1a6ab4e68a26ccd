"""The Python face of the kernel: advance, describe the present, snapshot and restore."""

from typing import Self

import numpy as np

from tdlab.arrays import Arrays, Flags, Floats, Records
from tdlab.episodes import chunk_of
from tdlab.errors import SpecError
from tdlab.learning import kernel, records, setup, snapshots
from tdlab.learning.describe import describe, latest_of
from tdlab.learning.dynamics import dynamics_of
from tdlab.learning.records import Dynamics, Memory, More, Notes, Rule
from tdlab.moment import LOGGED, Ending, Moment
from tdlab.planning.truth import error_curves
from tdlab.problem import AnyProblem
from tdlab.worlds.world import World

_LOG_ROWS = 16_384
# A few milliseconds of plain steps.
_SLICE_STEPS = 100_000


class TabularLearner:
    """Runs `seeds` one after another. How the work is cut into calls never changes a result."""

    device = "cpu"
    is_racing = has_settled = False

    def __init__(
        self, problem: AnyProblem, seeds: range, rests_between_seeds: bool = False
    ) -> None:
        self._problem, agent = problem, problem.spec.agent
        self._dynamics = dynamics_of(problem.world)
        self._rule = setup.rule_of(problem, seeds, rests_between_seeds)
        self._memory, notes = self._blank()
        self._more = setup.more_of(problem, notes)
        errors = error_curves(agent)[: len(self._rule.truth)]
        self._columns = [*LOGGED, *errors, *["greedy_return"] * bool(setup.greedy_limit(agent))]
        self.slice_steps = max(1, _SLICE_STEPS // setup.step_cost(self._more))

    def _blank(self) -> tuple[Memory, Notes]:
        return setup.blank_memory(self._rule, self._problem), setup.blank_notes(self._problem)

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
    def diverged(self) -> Flags:
        return np.append(self._memory.earlier_diverged, self._memory.position["diverged"])

    @property
    def ending(self) -> Ending | None:
        now, rule = self._memory.position[0], self._rule
        has_budget = now["episode"] < rule.episodes and now["step"] < rule.steps
        if now["seed"] < rule.last_seed or (has_budget and not now["diverged"]):
            return None
        if self.diverged.any():
            return "diverged"
        # A budget in steps can be outlasted by the limit on recorded episodes.
        fewest = self._memory.earlier_steps.min(initial=now["step"])
        return "stopped" if self._problem.spec.steps and fewest < rule.steps else "finished"

    def advance(self, steps: int, episodes: int | None = None) -> Arrays:
        """Take at most `steps` steps and finish at most `episodes` episodes, which it returns."""
        log = self._blank_log(steps, episodes)
        return chunk_of(self._columns, log[:, : self._run(log, steps)])

    def _blank_log(self, steps: int, episodes: int | None) -> Floats:
        return np.empty((len(self._columns), min(steps, episodes or steps, _LOG_ROWS)))

    def _make_room(self) -> None:
        notes, position = self._more.notes, self._memory.position
        if (waiting := int(position[0]["waiting"])) == len(notes.trail) > 0:
            moves = snapshots.latest_in(notes.trail, position)
            trail = snapshots.ring_of(moves, position, 4 * waiting)
            self._more = self._more._replace(notes=notes._replace(trail=trail))

    def _arguments(self) -> tuple[Dynamics, Rule, Memory, More | None]:
        return self._dynamics, self._rule, self._memory, self._needed()

    def _run(self, log: Floats, steps: int) -> int:
        self._make_room()
        return kernel.advance(*self._arguments(), log, steps)

    def _needed(self) -> More | None:
        is_idle = (
            setup.is_plain(self._dynamics, self._rule, self._more)
            and not self._memory.position[0]["waiting"]
        )
        return None if is_idle else self._more

    def take_over(self, other: Self) -> None:
        self._memory, more = other._memory, other._more
        kept = "notes", "diary", "diary_points", "diary_start", "tally", "tally_every"
        shared = {name: getattr(more, name) for name in kept}
        self._more = self._more._replace(**shared)

    def adapt(self) -> None:
        kernel.adapt(*self._arguments())
        # Moves that wait and traces are two ways to do one job, and only one can go on.
        self._memory.position[0]["waiting" if self._more.trace_decay else "live_traces"] = 0

    def force(self, choice: int) -> None:
        now, world = self._memory.position[0], self._problem.world
        if isinstance(world, World) and not world.allowed[now["state"], choice]:
            place = f"{world.action_names[choice]} in {world.state_names[now['state']]}"
            cause = f"After {self.clock:,} steps it chooses {place}, which does not exist."
            raise SpecError("interventions", cause, "Choose an action of that state.")
        now["action"], self._memory.reasons[self.clock % 2]["ties"] = choice, records.BY_HAND

    def keep_diary(self, diary: Records, start: int) -> None:
        self._more = self._more._replace(diary=diary, diary_start=start)

    def keep_tally(self, tally: Floats, every: int) -> None:
        self._more = self._more._replace(tally=tally, tally_every=every)

    def describe(self) -> Moment:
        state = self._rule, self._memory, self._more
        return Moment(describe(*state, latest_of(*state)))

    def snapshot(self) -> Arrays:
        """Copy all that `restore` needs. It holds the arrays of a `Moment` too."""
        moment = self.describe()
        return snapshots.beyond_the_moment(self._rule, self._memory, self._more) | moment.arrays

    def restore(self, snapshot: Arrays) -> None:
        self._memory, notes = self._blank()
        notes = snapshots.restored(snapshot, self._rule, self._memory, notes)
        self._more = self._more._replace(notes=notes)
