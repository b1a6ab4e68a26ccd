"""Lays variants and axis values over a sweep's base, as it was given."""

from tdlab.catalog import AGENT_SETTINGS, FEATURE_SETTINGS, RUN_SETTINGS
from tdlab.spec.agents import ALGORITHMS
from tdlab.spec.grid import GridOptions
from tdlab.spec.patches import Fields, laid_over
from tdlab.spec.planners import Planner


def axis_patch(name: str, value: object, env: object) -> Fields:
    if name in AGENT_SETTINGS:
        return {"agent": {name: value}}
    if name in FEATURE_SETTINGS:
        return {"agent": {"features": {name: value}}}
    if name in RUN_SETTINGS:
        return {name: value}
    is_drawn = isinstance(env, dict) and "grid" in env and name in GridOptions.fields()
    return {"env": {"grid" if is_drawn else "options": {name: value}}}


def patched(request: Fields, patch: Fields) -> Fields:
    """A world's name takes options, and one budget takes the place of the other."""
    env, new_env = request.get("env"), patch.get("env")
    if isinstance(new_env, dict) and isinstance(env, str) and new_env.keys() == {"options"}:
        request = request | {"env": {"id": env}}
    elif isinstance(new_env, dict) and not (isinstance(env, dict) and new_env.keys() & env.keys()):
        keeps_world = new_env.keys() == {"options"}
        request = request if keeps_world else request | {"env": {}}
    if patch.get("episodes") or patch.get("steps"):
        request = {name: v for name, v in request.items() if name not in ("episodes", "steps")}
    result: Fields = laid_over(request, patch)
    return result


def agent_of(request: Fields) -> Fields:
    agent = request.get("agent")
    return agent if isinstance(agent, dict) else {}


def fitted(request: Fields, variant: Fields, known: set[str]) -> Fields:
    """Leave out the shared settings that only the sweep's other methods have."""
    agent = agent_of(request)
    if not (algorithm := ALGORITHMS.get(str(agent.get("algorithm")))):
        return request
    unused = known - algorithm.fields().keys() - agent_of(variant).keys()
    request = request | {"agent": {name: v for name, v in agent.items() if name not in unused}}
    return request | {"seeds": 1} if issubclass(algorithm, Planner) else request
