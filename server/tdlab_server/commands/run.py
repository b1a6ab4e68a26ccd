"""`tdlab run`."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import click
from tqdm import tqdm

from tdlab.catalog import settings_of
from tdlab.errors import SpecError, not_json
from tdlab.experiments.episodes import count, csv_header, csv_rows
from tdlab.problem import Problem, prepare
from tdlab.spec.agents import ALGORITHMS
from tdlab.spec.requests import RunSpec

_RUN_SETTINGS = {setting.name: setting for setting in settings_of(RunSpec)}
_AGENT_SETTINGS = {s.name: s for agent in ALGORITHMS.values() for s in settings_of(agent)}


def _with_setting_flags(command: Callable[..., None]) -> Callable[..., None]:
    for name, setting in reversed((_AGENT_SETTINGS | _RUN_SETTINGS).items()):
        metavar = "|".join(setting.choices) or setting.kind.upper()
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
    return spec | given


def _learn(problem: Problem, out: IO[bytes], quiet: bool) -> str | None:
    from tdlab.experiments.run import episode_chunks, new_learner  # Numba is slow to import.

    spec, unit = problem.spec, "episodes" if problem.spec.episodes else "steps"
    total = getattr(spec, unit) * spec.seeds
    with tqdm(total=total, unit=f" {unit}", unit_scale=True, disable=quiet) as bar:
        learner = new_learner(problem)
        out.write(csv_header(learner.advance(0)))
        for chunk in episode_chunks(learner):
            out.write(csv_rows(chunk))
            bar.update(count(chunk) if spec.episodes else learner.steps - bar.n)
    return learner.ending


@click.command()
@click.argument(
    "spec_file", type=click.Path(exists=True, dir_okay=False, allow_dash=True), required=False
)
@click.option("--env", help="A world's name, or its JSON.")
@click.option("--algorithm", metavar="|".join(ALGORITHMS))
@_with_setting_flags
@click.option(
    "--out", "-o", default="-", type=click.Path(dir_okay=False), help="The CSV file to write."
)
@click.option("--quiet", "-q", is_flag=True, help="Show no progress bar.")
def run(spec_file: str | None, out: str, quiet: bool, **flags: str | None) -> None:
    """Run a spec from a JSON file, from flags or from both, and write its episodes as CSV.

    The CSV goes to standard output unless --out names a file.
    """
    if spec_file and out != "-" and Path(spec_file).resolve() == Path(out).resolve():
        raise click.ClickException(f"--out would overwrite the spec, {out}. Name another file.")
    try:
        problem = prepare(_overlay(_read(spec_file) if spec_file else {}, flags))
    except SpecError as error:
        raise click.ClickException(str(error)) from None
    try:
        with click.open_file(out, "wb") as file:
            ending = _learn(problem, file, quiet)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise click.ClickException(f"{out} cannot be written: {error.strerror}.") from None
    if ending != "finished":
        raise click.ClickException(f"The run {ending} early. Its episodes so far are written.")
