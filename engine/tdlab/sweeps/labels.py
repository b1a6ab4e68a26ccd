"""What a sweep's variants and cases are called."""

from collections.abc import Sequence

import orjson

from tdlab.catalog import SETTINGS
from tdlab.spec.agent import Agent
from tdlab.spec.patches import Fields


def value_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    return value if isinstance(value, str) else orjson.dumps(value).decode()


def setting_text(name: str, value: object) -> str:
    setting, text = SETTINGS.get(name), value_text(value)
    title = (setting.symbol or setting.label) if setting else name
    if name == "features" and isinstance(value, str):
        return value
    return f"{title} = {text}" if len(text) <= 30 else f"own {title}"


def flat(patch: Fields) -> Fields:
    """Each setting that a patch gives a value, by its own name."""
    found: Fields = {}
    for name, value in patch.items():
        if isinstance(value, dict) and name in ("agent", "env", "options", "grid", "features"):
            found |= flat(value)
        elif value is not None and name != "algorithm":
            found["features" if name == "kind" else name] = value
    return found


def _unlike_defaults(agents: Sequence[Agent]) -> list[Fields]:
    """The main settings in which methods of one kind differ, though nobody may have said so."""
    settings = [{name: getattr(a, name) for name in a.marked("in-view")} for a in agents]
    return [
        {
            name: value
            for name, value in own.items()
            if any(
                other.watch_speed == agent.watch_speed and theirs.get(name, value) != value
                for other, theirs in zip(agents, settings, strict=True)
            )
        }
        for agent, own in zip(agents, settings, strict=True)
    ]


def variant_names(variants: list[Fields], agents: Sequence[Agent], axes: set[str]) -> list[str]:
    """A variant that has no name is called by its method, and by what sets it apart.

    An axis takes the place of a variant's own value.
    """
    titles = [agent.variant for agent in agents]
    given = [
        {n: v for n, v in (unlike | flat(each)).items() if n != "name" and n not in axes}
        for each, unlike in zip(variants, _unlike_defaults(agents), strict=True)
    ]
    names = []
    for variant, own, title in zip(variants, given, titles, strict=True):
        settings = [setting_text(name, value) for name, value in own.items()]
        parts = (
            settings if len(set(titles)) == 1 < len(titles) and all(given) else [title, *settings]
        )
        names.append(variant.get("name") or ", ".join(parts))
    return [
        f"{name} ({names[:at].count(name) + 1})" if name in names[:at] else name
        for at, name in enumerate(names)
    ]
