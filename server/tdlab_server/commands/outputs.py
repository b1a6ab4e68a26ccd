"""How the commands write their files, and how they end when something is in the way."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import click

from tdlab.errors import SpecError


def check_distinct(*names: str | None) -> None:
    paths = [Path(name).resolve() for name in names if name and name != "-"]
    if len(set(paths)) < len(paths):
        raise click.ClickException("One of these files would overwrite another. Name each once.")


@contextmanager
def plain_errors(place: str, if_stopped: str | None = None) -> Iterator[None]:
    """`place` is blamed for an error that names no file. `if_stopped` is said after Ctrl-C."""
    try:
        yield
    except SpecError as error:
        raise click.ClickException(str(error)) from None
    except BrokenPipeError:
        raise
    except OSError as error:
        place = error.filename or ("Standard output" if place == "-" else place)
        raise click.ClickException(f"{place}: {error.strerror}.") from None
    except KeyboardInterrupt:
        if if_stopped:
            click.echo(f"\n{if_stopped}", err=True, nl=False)
        raise


@contextmanager
def written(name: str) -> Iterator[IO[Any]]:
    """A file takes the place of an earlier one only once it is whole."""
    path = Path(name).resolve()
    if name == "-" or (Path(name).exists() and not path.is_file()):
        with plain_errors(name), click.open_file(name, "wb") as file:
            yield file
            file.flush()
        return
    partial = path.with_name(f"{path.name}.partial")
    with plain_errors(name, f"{name} is as it was. What there is so far is in {partial.name}."):
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
