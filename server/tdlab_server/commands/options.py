"""Options that the commands share."""

import sys

import click

from tdlab.errors import SpecError
from tdlab.worlds.catalogue import allow


def _allow_all(context: click.Context, option: click.Parameter, ids: tuple[str, ...]) -> list[str]:
    # As with `python -m`, a module in the present folder can be named. Workers inherit the path.
    if any(":" in gym_id for gym_id in ids):
        sys.path.append("")
    try:
        for gym_id in ids:
            allow(gym_id)
    except SpecError as error:
        raise click.BadParameter(f"{error.cause} {error.fix}") from None
    return list(ids)


gym_option = click.option(
    "--gym",
    multiple=True,
    callback=_allow_all,
    metavar="ID",
    help="Offer a Gymnasium environment, such as LunarLander-v3 or my_module:MyEnv-v0. "
    "May be repeated.",
)
cluster_option = click.option(
    "--cluster",
    envvar="TDLAB_CLUSTER",
    show_envvar=True,
    metavar="ADDRESS",
    help="Send sweeps to the Dask scheduler at this address.",
)
