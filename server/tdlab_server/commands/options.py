"""Options that the commands share."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click
from platformdirs import user_data_path

from tdlab.errors import SpecError
from tdlab.worlds.catalogue import allow

if TYPE_CHECKING:
    from tdlab_server.store.store import Store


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
data_dir_option = click.option(
    "--data-dir",
    default=user_data_path("tdlab", appauthor=False),
    type=click.Path(file_okay=False, path_type=Path),
    help="Where runs are stored.",
)
workers_option = click.option(
    "--workers",
    default=min(os.cpu_count() or 1, 8),
    type=click.IntRange(1, 256),
    help="How many processes learn.",
)
lessons_option = click.option(
    "--lessons",
    multiple=True,
    envvar="TDLAB_LESSONS",
    show_envvar=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of your own lessons. May be repeated.",
)


def open_store(data_dir: Path) -> "Store":
    # Imported here, because each worker imports this module and needs no store.
    from tdlab_server.store.schema import StoreUnavailable
    from tdlab_server.store.store import Store

    try:
        return Store(data_dir)
    except StoreUnavailable as error:
        raise click.ClickException(str(error)) from None
