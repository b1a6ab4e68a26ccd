"""`tdlab prepare` and `tdlab export`."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click
from tqdm import tqdm

from tdlab_server.commands.options import (
    data_dir_option,
    gym_option,
    lessons_option,
    open_store,
    workers_option,
)
from tdlab_server.commands.outputs import plain_errors

# Each worker imports this module, and needs none of the server.
if TYPE_CHECKING:
    from tdlab_server.lessons.library import Shelf
    from tdlab_server.lessons.stage import Stage
    from tdlab_server.store.store import Store

_IF_STOPPED = "The slow steps that are done are kept, and the same command goes on from them."

_only_argument = click.argument("only", nargs=-1, metavar="[LESSON or PLAYLIST]...")


def _shelf(folders: tuple[Path, ...], only: tuple[str, ...]) -> "Shelf":
    from tdlab_server.lessons.library import Library

    shelf = Library(folders).shelf()
    for fault in shelf.faults:
        click.echo(fault, err=True)
    return shelf.narrowed(only) if only else shelf


def _fail_if_faulty(shelf: "Shelf") -> None:
    if shelf.faults:
        raise click.ClickException("The files that are named above were left out.")


@asynccontextmanager
async def _stage(store: "Store", workers: int, gym: list[str]) -> AsyncIterator["Stage"]:
    from tdlab_server.lessons.stage import Stage
    from tdlab_server.registries import registries

    async with registries(store, workers, gym) as (runs, sweeps):
        yield Stage(runs, sweeps)


@click.command(context_settings={"show_default": True})
@_only_argument
@lessons_option
@data_dir_option
@workers_option
@gym_option
def prepare(
    only: tuple[str, ...], lessons: tuple[Path, ...], data_dir: Path, workers: int, gym: list[str]
) -> None:
    """Compute and store the lessons' slow steps, and those that guests may not run themselves."""
    from tdlab_server.lessons import site

    async def work() -> None:
        async with _stage(open_store(data_dir), workers, gym) as stage:
            with tqdm(total=len(takes), unit="result", disable=None) as bar:
                await site.prepare(stage, takes, workers, bar.update)

    with plain_errors(str(data_dir), _IF_STOPPED):
        shelf = _shelf(lessons, only)
        takes = [take for take in site.takes_of(shelf) if take.is_kept]
        asyncio.run(work())
    click.echo(f"{len(takes):,} results are ready in {data_dir}.")
    _fail_if_faulty(shelf)


@contextmanager
def _any_store(data_dir: Path) -> Iterator["Store"]:
    """A running server keeps its directory to itself, and an export can do without it."""
    with TemporaryDirectory(prefix="tdlab-") as spare:
        try:
            store = open_store(data_dir)
        except click.ClickException as error:
            cause = error.message.rpartition(". ")[0]
            click.echo(f"{cause}, so slow steps are computed afresh.", err=True)
            store = open_store(Path(spare))
        yield store


@click.command(context_settings={"show_default": True})
@_only_argument
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write the site to.",
)
@lessons_option
@data_dir_option
@workers_option
@gym_option
def export(
    only: tuple[str, ...],
    out: Path,
    lessons: tuple[Path, ...],
    data_dir: Path,
    workers: int,
    gym: list[str],
) -> None:
    """Write the lessons as a site of recorded runs, which needs no server."""
    from tdlab_server.lessons import site

    async def work(store: "Store") -> None:
        async with _stage(store, workers, gym) as stage:
            total = len(list(site.takes_of(shelf)))
            with tqdm(total=total, unit="recording", disable=None) as bar:
                await site.write_site(stage, shelf, out, workers, bar.update)

    with plain_errors(str(out), _IF_STOPPED):
        shelf = _shelf(lessons, only)
        site.make_room(out)
        with _any_store(data_dir) as store:
            asyncio.run(work(store))
    click.echo(
        f"The site is in {out}. Open {out / 'index.html'}, or copy the folder to a web server."
    )
    _fail_if_faulty(shelf)
