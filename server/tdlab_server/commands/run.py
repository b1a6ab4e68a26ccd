"""`tdlab run`."""

import json
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import click
from safetensors.numpy import save
from tqdm import tqdm

from tdlab.catalog import settings_of
from tdlab.errors import SpecError, not_json
from tdlab.experiments.episodes import count, csv_header, csv_rows
from tdlab.problem import AnyProblem
from tdlab.script import prepare_run
from tdlab.spec.agents import ALGORITHMS
from tdlab.spec.dqn import Dqn
from tdlab.spec.files import decoded, read_world, spec_in
from tdlab.spec.requests import RunSpec
from tdlab.worlds.catalogue import CATALOGUE
from tdlab_server.commands.options import gym_option

_RUN_SETTINGS = {setting.name: setting for setting in settings_of(RunSpec)}
_AGENT_SETTINGS = {s.name: s for agent in ALGORITHMS.values() for s in settings_of(agent)}
_OPTIONS = {s.name: s for world in CATALOGUE.values() for s in settings_of(type(world.options))}

_METAVARS = {"switch": "true|false", "other": "JSON"}


def _with_setting_flags(command: Callable[..., None]) -> Callable[..., None]:
    for name, setting in reversed((_RUN_SETTINGS | _AGENT_SETTINGS | _OPTIONS).items()):
        metavar = "|".join(setting.choices) or _METAVARS.get(setting.kind, setting.kind.upper())
        flag = click.option(f"--{name.replace('_', '-')}", help=setting.help, metavar=metavar)
        command = flag(command)
    return command


def _read(path: str) -> dict[str, Any]:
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


def _overlay(spec: dict[str, Any], flags: dict[str, str | None]) -> dict[str, Any]:
    """Flags win over the file. A value that reads as JSON is taken as JSON."""
    given: dict[str, Any] = {name: text for name, text in flags.items() if text is not None}
    for name, text in given.items():
        with suppress(ValueError):
            given[name] = json.loads(text)
    if given.keys() & {"episodes", "steps"}:
        spec = spec | {"episodes": None, "steps": None}
    agent = {name: given.pop(name) for name in ["algorithm", *_AGENT_SETTINGS] if name in given}
    if isinstance(in_file := spec.get("agent", {}), dict):
        given["agent"] = in_file | agent
    options = {name: given.pop(name) for name in _OPTIONS if name in given}
    spec |= given
    return spec | {"env": _with_options(spec.get("env"), options)} if options else spec


def _with_options(env: Any, options: dict[str, Any]) -> Any:
    env = {"id": env} if isinstance(env, str) else env
    key = "grid" if isinstance(env, dict) and "grid" in env else "options"
    # A malformed world is passed on as it is, for the spec to explain.
    with suppress(TypeError, AttributeError):
        return env | {key: env.get(key, {}) | options}
    return env


def _learn(problem: AnyProblem, out: str, weights: str | None, quiet: bool) -> str | None:
    from tdlab.experiments.run import episode_chunks  # Numba is slow to import.
    from tdlab.learner import new_learner

    spec, unit = problem.spec, "episodes" if problem.spec.episodes else "steps"
    learner = new_learner(problem)
    total = getattr(spec, unit) * spec.seeds
    with ExitStack() as stack:
        # Both files are opened first, so that a wrong path cannot cost a finished run.
        network = stack.enter_context(Path(weights).open("wb")) if weights else None
        file = stack.enter_context(click.open_file(out, "wb"))
        bar = tqdm(
            desc=learner.device, total=total, unit=f" {unit}", unit_scale=True, disable=quiet
        )
        stack.enter_context(bar)
        file.write(csv_header(learner.advance(0)))
        for chunk in episode_chunks(learner):
            file.write(csv_rows(chunk))
            bar.update(count(chunk) if spec.episodes else learner.steps - bar.n)
        if network:
            network.write(save({n: w[0] for n, w in learner.describe().weights("online").items()}))
    return learner.ending


@click.command()
@click.argument(
    "spec_file", type=click.Path(exists=True, dir_okay=False, allow_dash=True), required=False
)
@click.option("--env", help="A world's name, or its JSON.")
@click.option(
    "--world",
    type=click.Path(exists=True, dir_okay=False),
    help="A file that holds the world: a saved one, a map or a table of transitions.",
)
@click.option("--algorithm", metavar="|".join(ALGORITHMS))
@_with_setting_flags
@gym_option
@click.option(
    "--out", "-o", default="-", type=click.Path(dir_okay=False), help="The CSV file to write."
)
@click.option(
    "--weights",
    type=click.Path(dir_okay=False),
    help="For DQN, a safetensors file for the first seed.",
)
@click.option("--quiet", "-q", is_flag=True, help="Show no progress bar.")
def run(
    spec_file: str | None,
    world: str | None,
    out: str,
    weights: str | None,
    quiet: bool,
    gym: list[str],
    **flags: str | None,
) -> None:
    """Run a spec or a run file, with any flags laid over it, and write its episodes as CSV.

    The CSV goes to standard output unless --out names a file.
    """
    paths = [
        Path(name).resolve() for name in (spec_file, world, out, weights) if name and name != "-"
    ]
    if len(set(paths)) < len(paths):
        raise click.ClickException("One of these files would overwrite another. Name each once.")
    try:
        given = spec_in(_read(spec_file)) if spec_file else {}
        if world:
            given["env"] = read_world(decoded(Path(world).read_bytes(), world)).model_dump()
        problem = prepare_run(_overlay(given, flags))
        if weights and not isinstance(problem.spec.agent, Dqn):
            raise SpecError("--weights", "Only dqn has a network.", "Leave this flag out.")
        ending = _learn(problem, out, weights, quiet)
    except SpecError as error:
        raise click.ClickException(str(error)) from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise click.ClickException(f"{error.filename or out}: {error.strerror}.") from None
    if ending != "finished":
        raise click.ClickException(f"The run {ending} early. Its episodes so far are written.")
