"""The policies that a run holds fixed."""

from collections.abc import Iterable

import numpy as np

from tdlab.arrays import Floats
from tdlab.live.moment_shapes import Policies
from tdlab.planning.truth import acting_policy, evaluated_policy
from tdlab.problem import Problem
from tdlab.spec.tabular import OnPolicy, behaviour_of


def policies_in(problem: Problem, states: Iterable[int]) -> list[Policies]:
    agent, target = problem.spec.agent, evaluated_policy(problem)
    behaviour = target if behaviour_of(agent) is None else acting_policy(problem)

    def row(policy: Floats | None, state: int) -> list[float] | None:
        return None if policy is None else np.nan_to_num(policy[state]).tolist()

    return [
        Policies(
            target=row(target, state),
            behaviour=row(behaviour, state),
            is_on_policy=isinstance(agent, OnPolicy),
        )
        for state in states
    ]
