"""The settings of an agent that a spec leaves out, from what suits its world."""

from typing import Any

from tdlab.spec.dqn import Dqn
from tdlab.spec.features import Features, OneHot, WithFeatures
from tdlab.spec.methods import Sarsa, TemporalDifference
from tdlab.spec.planners import Planner, PolicyEvaluation, SemiGradientDp
from tdlab.spec.requests import RunSpec
from tdlab.spec.tabular import Control, Prediction, WithWholeReturns, policy_of
from tdlab.worlds import defaults as usual
from tdlab.worlds.defaults import Defaults
from tdlab.worlds.dqn_defaults import Ramp
from tdlab.worlds.features import completed, largest_square, space_of
from tdlab.worlds.simulator import Simulator
from tdlab.worlds.world import World

Budget = dict[str, int | None]


def _exploration(defaults: Defaults, budget: Budget) -> float | str:
    unit = "episodes" if budget["episodes"] else "steps"
    decay = f"1 to 0.1 over {max(1, (budget[unit] or 0) * 4 // 5)} {unit}"
    return decay if defaults.epsilon is None else defaults.epsilon


def _policies(given: RunSpec, defaults: Defaults) -> dict[str, Any]:
    """A world's own behaviour goes with its own policy, and with no other."""
    agent = given.agent
    evaluates = isinstance(agent, Prediction | PolicyEvaluation | SemiGradientDp)
    if not (evaluates and defaults.policy) or "policy" in agent.model_fields_set:
        return {}
    is_off_policy = isinstance(agent, TemporalDifference)
    return {"policy": defaults.policy, "behaviour": defaults.behaviour if is_off_policy else None}


def for_table(given: RunSpec, world: World, defaults: Defaults, budget: Budget) -> dict[str, Any]:
    agent = given.agent
    if isinstance(agent, Planner):
        return {}
    if not isinstance(agent, Control):
        return {"initial_value": defaults.initial_value, "alpha": usual.PREDICTION_STEP_SIZE}
    has_luck = world.noise is not None or len(world.outcomes.pair) > world.allowed.sum()
    # Its own exploring makes a method's targets noisy if they hold later actions.
    explores_in_targets = agent.looks_further or isinstance(agent, Sarsa | WithWholeReturns)
    alpha: float | str = usual.STEADY_STEP_SIZE
    if policy_of(agent) is not None:
        alpha = usual.PREDICTION_STEP_SIZE
    elif has_luck or explores_in_targets:
        alpha = usual.noisy_step_size(world.shape[0])
    return {
        "initial_value": defaults.initial_value,
        "alpha": defaults.alpha or alpha,
        "epsilon": _exploration(defaults, budget),
        "greedy_limit": max(200, 2 * world.shape[0]),
    }


def chosen_features(
    given: RunSpec, world: World | Simulator, defaults: Defaults
) -> Features | None:
    """Those that were given, the world's own, or the first that it can take."""
    agent, kinds = given.agent, space_of(world).kinds
    if not isinstance(agent, WithFeatures):
        return None
    features = agent.features
    if "features" not in agent.model_fields_set:
        first = "aggregation" if isinstance(agent, SemiGradientDp) else next(iter(kinds), "table")
        features = WithFeatures.parse({"features": defaults.features or first}).features
    return completed(features, world, agent.algorithm)


def _step_size(given: RunSpec, features: Features, world: World | Simulator) -> float | str:
    """A share of the step that would take a value all the way to its target."""
    agent, whole = given.agent, 1 / max(1, largest_square(features, world))
    if isinstance(agent, Planner):
        return float(f"{whole:.3g}")
    # A trace, or a whole return, moves a value once for each recent visit.
    is_long = isinstance(agent, WithWholeReturns) or agent.looks_further
    if policy_of(agent) is not None and isinstance(agent, WithWholeReturns):
        return f"{whole:.3g}/n^{0.7 if features.is_binary else 0.5}"
    if policy_of(agent) is not None:
        # Features that are always active count every update, so their step size must fall slower.
        return f"{whole * (0.2 if is_long else 1):.3g}/n^{0.5 if features.is_binary else 0.3}"
    share = 0.5 if isinstance(world, Simulator) else 0.1
    return float(f"{whole * share * (0.2 if is_long else 1):.3g}")


def for_features(
    given: RunSpec, features: Features, world: World | Simulator, defaults: Defaults, budget: Budget
) -> dict[str, Any]:
    """One-hot features are a table, and get a table's settings."""
    if isinstance(world, World):
        agent = for_table(given, world, defaults, budget)
    else:
        agent = {"epsilon": _exploration(defaults, budget), "greedy_limit": defaults.time_limit}
    if not (isinstance(features, OneHot) and "alpha" in agent):
        agent |= {"alpha": _step_size(given, features, world), "visits": "every"}
        is_fixed = policy_of(given.agent) is not None
        agent |= {"traces": "accumulating"} if is_fixed or not features.is_binary else {}
    if features.kind == "matrix":
        agent.pop("initial_value", None)
    return agent | dict(defaults.linear.get(features.kind, {}))


def for_dqn(defaults: Defaults, budget: Budget) -> dict[str, Any]:
    """With a budget in episodes the length is unknown, so the step size does not decay."""
    steps, episodes = budget["steps"], budget["episodes"]
    agent: dict[str, Any] = {"warmup_steps": Dqn(algorithm="dqn").warmup_steps, **defaults.dqn}
    # An episode is a step at least, so even a short run gets past this warm-up.
    agent["warmup_steps"] = min(agent["warmup_steps"], steps // 2 if steps else episodes or 0)
    if not steps and isinstance(agent["alpha"], Ramp):
        agent["alpha"] = agent["alpha"].start / 2
    length = steps or defaults.steps or 1
    return {name: v.over(length) if isinstance(v, Ramp) else v for name, v in agent.items()}


def agent_settings(
    given: RunSpec, world: World | Simulator, defaults: Defaults, budget: Budget
) -> dict[str, Any]:
    """The agent's given settings, laid over its defaults."""
    agent, features = given.agent, chosen_features(given, world, defaults)
    if isinstance(agent, Dqn):
        usual_settings = for_dqn(defaults, budget)
    elif features and features.kind != "table":
        usual_settings = for_features(given, features, world, defaults, budget)
    else:
        assert isinstance(world, World)
        usual_settings = for_table(given, world, defaults, budget)
    usual_settings |= _policies(given, defaults)
    settings = {name: value for name, value in usual_settings.items() if name in agent.fields()}
    settings |= agent.model_dump(exclude_unset=True)
    return settings | ({"features": features.model_dump()} if features else {})
