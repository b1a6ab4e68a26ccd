"""Builds a spec from a file and from flags."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from tdlab.catalog import AGENT_SETTINGS, FEATURE_SETTINGS, SETTINGS, WORLD_OPTIONS
from tdlab.errors import SpecError, not_json
from tdlab.spec.agents import ALGORITHMS
from tdlab.spec.files import decoded, read_world
from tdlab.spec.patches import laid_over

_METAVARS = {"switch": "true|false", "other": "JSON"}


def spec_options(command: Callable[..., None]) -> Callable[..., None]:
    """A file, a world, a method, and a flag for every setting."""
    for name, setting in reversed(SETTINGS.items()):
        metavar = "|".join(setting.choices) or _METAVARS.get(setting.kind, setting.kind.upper())
        flag = click.option(f"--{name.replace('_', '-')}", help=setting.help, metavar=metavar)
        command = flag(command)
    file = click.Path(exists=True, dir_okay=False, allow_dash=True)
    world_help = "A file that holds the world: a saved one, a map or a table of transitions."
    for option in (
        click.option("--algorithm", metavar="|".join(ALGORITHMS)),
        click.option("--world", type=click.Path(exists=True, dir_okay=False), help=world_help),
        click.option("--env", help="A world's name, or its JSON."),
        click.argument("spec_file", type=file, required=False),
    ):
        command = option(command)
    return command


def read_json(path: str) -> dict[str, Any]:
    try:
        with click.open_file(path, "rb") as file:
            spec = json.loads(file.read())
    except json.JSONDecodeError as error:
        raise not_json(path, error) from None
    except (ValueError, RecursionError) as error:
        raise SpecError(path, f"It cannot be read: {error}.", "Save it as JSON in UTF-8.") from None
    if not isinstance(spec, dict):
        raise click.ClickException(f'{path} must hold one object, like {{"env": …}}.')
    return spec


def overlay(spec: dict[str, Any], flags: dict[str, str | None]) -> dict[str, Any]:
    """Flags win over the file. A value that reads as JSON is taken as JSON."""
    given: dict[str, Any] = {name: text for name, text in flags.items() if text is not None}
    for name, text in given.items():
        with suppress(ValueError):
            given[name] = json.loads(text)
    if given.keys() & {"episodes", "steps"}:
        spec = spec | {"episodes": None, "steps": None}
    agent = {name: given.pop(name) for name in ["algorithm", *AGENT_SETTINGS] if name in given}
    features = {name: given.pop(name) for name in FEATURE_SETTINGS if name in given}
    if isinstance(in_file := spec.get("agent", {}), dict):
        given["agent"] = laid_over(in_file | agent, {"features": features} if features else {})
    options = {name: given.pop(name) for name in WORLD_OPTIONS if name in given}
    spec |= given
    return spec | {"env": _with_options(spec.get("env"), options)} if options else spec


def _with_options(env: Any, options: dict[str, Any]) -> Any:
    env = {"id": env} if isinstance(env, str) else env
    key = "grid" if isinstance(env, dict) and "grid" in env else "options"
    # A malformed world is passed on as it is, for the spec to explain.
    with suppress(TypeError, AttributeError):
        return env | {key: env.get(key, {}) | options}
    return env


def world_in(path: str) -> dict[str, Any]:
    return read_world(decoded(Path(path).read_bytes(), path)).model_dump()
