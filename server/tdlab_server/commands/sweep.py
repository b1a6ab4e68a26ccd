"""`tdlab sweep`."""

import json
from pathlib import Path
from typing import Any

import click
from platformdirs import user_cache_path

from tdlab.errors import SpecError, quote
from tdlab.spec.agents import ALGORITHMS
from tdlab.sweeps.parts import Parts
from tdlab.sweeps.plan import plan_sweep
from tdlab_server.commands.options import cluster_option, gym_option
from tdlab_server.commands.outputs import check_distinct, plain_errors, written
from tdlab_server.commands.specs import (
    overlay,
    read_json,
    spec_options,
    world_in,
)

_FILE = click.Path(dir_okay=False)


def _value(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text.strip()


def _variant(text: str) -> Any:
    given = _value(text)
    if isinstance(given, dict):
        return given
    if given not in ALGORITHMS:
        fix = f"Name one of {', '.join(ALGORITHMS)}, or write a JSON object."
        raise SpecError("--variant", f"{quote(text)} is not a variant.", fix)
    return {"agent": {"algorithm": given}}


def _axis(text: str) -> tuple[str, list[Any]]:
    name, _, values = text.partition("=")
    if not values.strip():
        raise SpecError("--axis", f"{quote(text)} has no values.", "Write it like alpha=0.1,0.5.")
    return name.strip().replace("-", "_"), [_value(each) for each in values.split(",")]


@click.command()
@spec_options
@click.option("--variant", multiple=True, help="An algorithm, or a JSON patch. May be repeated.")
@click.option("--axis", multiple=True, metavar="NAME=A,B,…", help="May be repeated.")
@gym_option
@cluster_option
@click.option("--workers", type=click.IntRange(1, 256), help="Cores to use. Left out: all.")
@click.option(
    "--parts",
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder in which to keep finished parts for good.",
)
@click.option("--out", "-o", default="-", type=_FILE, help="The CSV with a row for each seed.")
@click.option("--episodes-out", type=_FILE, help="A CSV with a row for each episode.")
@click.option("--quiet", "-q", is_flag=True, help="Show no progress bar.")
def sweep(
    spec_file: str | None,
    world: str | None,
    variant: tuple[str, ...],
    axis: tuple[str, ...],
    gym: list[str],
    cluster: str | None,
    workers: int | None,
    parts: Path | None,
    out: str,
    episodes_out: str | None,
    quiet: bool,
    **flags: str | None,
) -> None:
    """Run a sweep, with any flags laid over its base, and write each seed's scores as CSV.

    If it is stopped, the same command goes on from the parts that had finished.
    """
    from tdlab.sweeps.local import run_plan

    check_distinct(spec_file, world, out, episodes_out)
    with plain_errors(
        str(parts or "The cache folder"),
        "The same command goes on from the parts that have finished.",
    ):
        given = read_json(spec_file) if spec_file else {}
        base = given.get("base", {})
        if isinstance(base, dict):
            given["base"] = overlay(base | ({"env": world_in(world)} if world else {}), flags)
        given |= {"variants": [_variant(text) for text in variant]} if variant else {}
        given |= {"axes": dict(map(_axis, axis))} if axis else {}
        if axis and len(given["axes"]) < len(axis):
            raise SpecError("--axis", "A setting is given twice.", "List its values with commas.")
        plan = plan_sweep(given)
        kept = Parts(parts or user_cache_path("tdlab", appauthor=False), plan)
        # A wrong path must not cost a finished sweep, nor a stopped sweep an earlier file.
        for name in {out, episodes_out} - {"-", None}:
            Path(str(name)).open("ab").close()
        result = run_plan(plan, workers, cluster, kept, progress=not quiet)
        for name, rows in ((out, result.csv), (episodes_out, result.episodes_csv)):
            if name:
                with written(name) as file:
                    file.writelines(rows())
        if not parts:
            kept.remove()
