"""`tdlab run`."""

from contextlib import nullcontext

import click
from safetensors.numpy import save
from tqdm import tqdm

from tdlab.episodes import count, csv_header, csv_rows
from tdlab.errors import SpecError
from tdlab.moment import Moment
from tdlab.problem import AnyProblem
from tdlab.script import prepare_run
from tdlab.spec.dqn import Dqn
from tdlab.spec.features import features_of
from tdlab.spec.files import spec_in
from tdlab_server.commands.options import gym_option
from tdlab_server.commands.outputs import check_distinct, plain_errors, written
from tdlab_server.commands.specs import (
    overlay,
    read_json,
    spec_options,
    world_in,
)


def _learn(problem: AnyProblem, out: str, weights: str | None, quiet: bool) -> str | None:
    from tdlab.experiments.run import episode_chunks  # Numba is slow to import.
    from tdlab.learner import new_learner

    spec, unit = problem.spec, "episodes" if problem.spec.episodes else "steps"
    learner = new_learner(problem)
    total = getattr(spec, unit) * spec.seeds
    # Both files are opened first, so that a wrong path cannot cost a finished run.
    with written(weights) if weights else nullcontext() as network:
        with (
            written(out) as file,
            tqdm(
                desc=learner.device, total=total, unit=f" {unit}", unit_scale=True, disable=quiet
            ) as bar,
        ):
            file.write(csv_header(learner.advance(0)))
            for chunk in episode_chunks(learner):
                file.write(csv_rows(chunk))
                bar.update(count(chunk) if spec.episodes else learner.steps - bar.n)
        if network:
            network.write(
                save({n: w[0] for n, w in Moment(learner.snapshot()).weights("all").items()})
            )
    return learner.ending


@click.command()
@spec_options
@gym_option
@click.option(
    "--out", "-o", default="-", type=click.Path(dir_okay=False), help="The CSV file to write."
)
@click.option(
    "--weights",
    type=click.Path(dir_okay=False),
    help="With DQN or features, a safetensors file for the first seed.",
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
    check_distinct(spec_file, world, out, weights)
    with plain_errors(out):
        given = spec_in(read_json(spec_file)) if spec_file else {}
        if world:
            given["env"] = world_in(world)
        problem = prepare_run(overlay(given, flags))
        agent = problem.spec.agent
        if weights and not (isinstance(agent, Dqn) or features_of(agent)):
            raise SpecError("--weights", "A table has no weights.", "Leave this flag out.")
        ending = _learn(problem, out, weights, quiet)
    if ending == "diverged":
        click.echo("The run diverged. Its episodes up to then are written.", err=True)
    elif ending != "finished":
        raise click.ClickException(f"The run {ending} early. Its episodes so far are written.")
