"""Names a Gymnasium environment that the user has made, so that its exact values can be found."""

from typing import Any

from tdlab.errors import SpecError

# These change no state, action or reward.
_WATCHING = ("Record", "Render", "HumanRendering", "TimeLimit", "OrderEnforcing", "Passive")


def named_env(env: Any) -> Any:
    """An environment stands for its id and options. Anything else stands for itself."""
    if not hasattr(env, "unwrapped") or not env.unwrapped.spec:
        return env
    import gymnasium

    inner = env
    while inner is not env.unwrapped:
        if not (wrapper := type(inner).__name__).startswith(_WATCHING):
            cause = f"{wrapper} may change the world, so its exact values are not known."
            raise SpecError("env", cause, "Give env.unwrapped, or write it as a grid or an MDP.")
        inner = inner.env
    made = inner.spec
    usual = gymnasium.spec(made.id).kwargs | {"render_mode": made.kwargs.get("render_mode")}
    options = {name: value for name, value in made.kwargs.items() if value != usual.get(name)}
    if "desc" in options or None in options.values():
        fix = 'Write it as {"grid": {"rows": …}}, whose actions are up, right, down, left.'
        raise SpecError("env", "This environment has a map of its own.", fix)
    return {"id": made.id, "options": options}
