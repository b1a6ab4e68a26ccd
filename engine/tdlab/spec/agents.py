"""Every algorithm, by its name."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Discriminator, Tag

from tdlab.errors import SpecError, quote, suggest
from tdlab.spec.agent import Agent
from tdlab.spec.dqn import Dqn
from tdlab.spec.methods import (
    DoubleQ,
    DynaQ,
    ExpectedSarsa,
    MonteCarlo,
    MonteCarloControl,
    QLearning,
    Sarsa,
    TemporalDifference,
)
from tdlab.spec.planners import PolicyEvaluation, PolicyIteration, SemiGradientDp, ValueIteration

ALGORITHMS: dict[str, type[Agent]] = {
    "q-learning": QLearning,
    "sarsa": Sarsa,
    "expected-sarsa": ExpectedSarsa,
    "double-q": DoubleQ,
    "dyna-q": DynaQ,
    "mc-control": MonteCarloControl,
    "td": TemporalDifference,
    "mc": MonteCarlo,
    "policy-evaluation": PolicyEvaluation,
    "policy-iteration": PolicyIteration,
    "value-iteration": ValueIteration,
    "semi-gradient-dp": SemiGradientDp,
    "dqn": Dqn,
}


def _check_algorithm(given: Any) -> Any:
    if isinstance(given, Agent):
        return given
    if not isinstance(given, Mapping):
        fix = 'Write it like {"algorithm": "q-learning"}.'
        raise SpecError("", f"{quote(given)} is not an object.", fix)
    name = given.get("algorithm")
    if name is None:
        raise SpecError("algorithm", "This field is required.", suggest("", ALGORITHMS))
    if not isinstance(name, str) or name not in ALGORITHMS:
        cause = f"There is no algorithm {quote(name)}."
        raise SpecError("algorithm", cause, suggest(name, ALGORITHMS))
    for field in given.keys() - ALGORITHMS[name].fields().keys():
        if users := [other for other, agent in ALGORITHMS.items() if field in agent.fields()]:
            fix = f"Remove it, or use {' or '.join(users)}."
            raise SpecError(field, f"{name} has no setting {field!r}.", fix)
    return given


def _tag(given: Any) -> str:
    return f"<{given.algorithm if isinstance(given, Agent) else given['algorithm']}>"


AnyAgent = Annotated[
    Annotated[QLearning, Tag("<q-learning>")]
    | Annotated[Sarsa, Tag("<sarsa>")]
    | Annotated[ExpectedSarsa, Tag("<expected-sarsa>")]
    | Annotated[TemporalDifference, Tag("<td>")]
    | Annotated[MonteCarlo, Tag("<mc>")]
    | Annotated[DoubleQ, Tag("<double-q>")]
    | Annotated[DynaQ, Tag("<dyna-q>")]
    | Annotated[MonteCarloControl, Tag("<mc-control>")]
    | Annotated[PolicyEvaluation, Tag("<policy-evaluation>")]
    | Annotated[PolicyIteration, Tag("<policy-iteration>")]
    | Annotated[ValueIteration, Tag("<value-iteration>")]
    | Annotated[SemiGradientDp, Tag("<semi-gradient-dp>")]
    | Annotated[Dqn, Tag("<dqn>")],
    Discriminator(_tag),
    BeforeValidator(_check_algorithm),
]
