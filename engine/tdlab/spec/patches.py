"""Merge patches (RFC 7386) of a spec."""

from typing import Any

from tdlab.spec.agents import ALGORITHMS
from tdlab.spec.features import FEATURES

Fields = dict[str, Any]
_FORMS = {"id": "id", "options": "id", "grid": "grid", "mdp": "mdp"}


def laid_over(target: Any, patch: Any) -> Any:
    if not isinstance(patch, dict):
        return patch
    result = dict(target) if isinstance(target, dict) else {}
    if isinstance(target, str) and target in FEATURES:
        result = {"kind": target}
    # Features of another kind have other settings.
    if patch.get("kind") not in (None, result.get("kind")):
        result = {}
    for name, value in patch.items():
        if value is None:
            result.pop(name, None)
        else:
            result[name] = laid_over(result.get(name), value)
    return result


def merged(spec: Fields, patch: Fields) -> Fields:
    """Apply a patch, dropping what it makes meaningless: a world's old form, or the old budget."""
    spec, env, agent = dict(spec), patch.get("env"), patch.get("agent")
    if isinstance(env, dict):
        old = {"id": spec["env"]} if isinstance(spec["env"], str) else spec["env"]
        forms = {_FORMS.get(name) for name, value in env.items() if value is not None}
        if env.get("id") in (None, old.get("id")):
            spec["env"] = {name: old[name] for name in old if not forms or _FORMS[name] in forms}
        else:
            spec["env"] = {}
    if isinstance(agent, dict) and str(agent.get("algorithm")) in ALGORITHMS:
        new, old_group = (
            ALGORITHMS[agent["algorithm"]],
            ALGORITHMS[spec["agent"]["algorithm"]].group,
        )
        kept = new.fields() if new.group == old_group else ()
        spec["agent"] = {name: value for name, value in spec["agent"].items() if name in kept}
    if patch.get("episodes") or patch.get("steps"):
        spec |= {"episodes": None, "steps": None}
    result: Fields = laid_over(spec, patch)
    return result


def difference(before: Fields, after: Fields) -> Fields:
    """The least patch that turns one into the other."""
    patch: Fields = {}
    for name in before | after:
        old, new = before.get(name), after.get(name)
        if isinstance(old, dict) and isinstance(new, dict):
            patch |= {name: inner} if (inner := difference(old, new)) else {}
        elif old != new:
            patch[name] = new
    return patch
