"""Semi-gradient DP (eq. 11.9): the planner's sweep finds each state's error, and then w moves."""

import numpy as np

from tdlab.arrays import Arrays
from tdlab.encoding import written
from tdlab.learning.features import as_matrix, features_in, initial_weights, of_states
from tdlab.learning.footprints import footprint_arrays, weights_shown
from tdlab.learning.linear_setup import first_reach, horizon_of
from tdlab.learning.weights import RUNAWAY
from tdlab.moment import Moment
from tdlab.planning.planner import Planner
from tdlab.problem import Problem
from tdlab.spec.planners import SemiGradientDp
from tdlab.spec.schedules import parse_schedule


class LinearPlanner(Planner):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        agent, world = problem.spec.agent, problem.world
        assert isinstance(agent, SemiGradientDp)
        active, first = of_states(features_in(problem), world), initial_weights(problem)[:, 0]
        earned = np.abs(world.outcomes.reward).max() * horizon_of(problem.spec)
        bound = RUNAWAY * max(first_reach(first, active.amounts), float(earned))
        self._plan = self._plan._replace(
            active=active, alpha=parse_schedule(agent.alpha), bound=bound
        )
        self._board = self._board._replace(weights=np.stack([first, np.zeros(len(first))]))
        self._board.values[:] = as_matrix(active, len(first)) @ first
        self._columns += ["value_error", "weight_norm"]
        self.slice_steps = max(1, self.slice_steps // active.features.shape[1])

    def describe(self) -> Moment:
        active, state = self._plan.active, int(self._board.backup[0]["state"])
        weights, change = self._board.weights[..., None]
        shown = weights_shown(weights, 0, active.features[state], active.amounts[state])
        shown |= {"boxes": [], "observation": [], "path": [], "image": None}
        places = np.array([np.arange(len(weights)), np.zeros(len(weights))], np.int64)
        values = self._board.values[:, None]
        moved = footprint_arrays(active, weights.shape, places, change[:, 0], state, values)
        own = {"online/w": weights[None].copy(), "linear": written(shown)}
        return Moment(super().describe().arrays | moved | own)

    def snapshot(self) -> Arrays:
        return super().snapshot() | {"earlier/w": np.zeros((0, self._board.weights.shape[1], 1))}
