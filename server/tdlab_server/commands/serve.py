"""`tdlab serve`."""

import re
import threading
import webbrowser
from pathlib import Path
from urllib.parse import urlencode

import click

from tdlab.sweeps.cluster import Cluster
from tdlab_server.commands.network import listen, network_urls, own_url
from tdlab_server.commands.options import (
    cluster_option,
    data_dir_option,
    gym_option,
    lessons_option,
    open_store,
    workers_option,
)
from tdlab_server.commands.outputs import plain_errors
from tdlab_server.commands.token import owner_token

_ORIGIN = re.compile(r"https?://[^/\s*]+")


def _as_browsers_write(origin: str) -> str:
    return re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", origin.rstrip("/").lower())


def _origins(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> list[str]:
    origins = [_as_browsers_write(origin) for origin in given]
    for origin in origins:
        if not _ORIGIN.fullmatch(origin):
            raise click.BadParameter(
                f"{origin!r} is not an origin. Write it like https://example.edu."
            )
    return origins


def _public_url(context: click.Context, option: click.Parameter, given: str | None) -> str | None:
    if not given:
        return None
    if not (parts := re.fullmatch(r"(https?://[^/\s?#@]+)(/[^\s?#]*)?", given, re.IGNORECASE)):
        raise click.BadParameter(f"{given!r} is not a URL. Write it like https://example.edu/rl/.")
    return f"{_as_browsers_write(parts[1])}{(parts[2] or '').rstrip('/')}/"


def _reach(urls: list[str]) -> str:
    if not urls:
        return "No network was found, so phones cannot reach it. Join one, and start again."
    others = f" If they cannot, give one of these as --public-url: {' '.join(urls[1:])}"
    return f"Phones will reach it at {urls[0]}" + others * (len(urls) > 1)


@click.command(context_settings={"show_default": True})
@click.option(
    "--host",
    help="The address to listen on: by default 127.0.0.1, or with --class all of them. "
    "Any but loopback turns tokens on.",
)
@click.option("--port", default=8000, type=click.IntRange(0, 65535), help="0 takes any free port.")
@data_dir_option
@workers_option
@lessons_option
@click.option(
    "--allow-origin",
    multiple=True,
    callback=_origins,
    metavar="URL",
    help="Let pages from this origin act as the owner. May be repeated.",
)
@click.option(
    "--public-url",
    envvar="TDLAB_PUBLIC_URL",
    show_envvar=True,
    callback=_public_url,
    metavar="URL",
    help="Where others reach the server, such as through a proxy. Turns tokens on.",
)
@click.option(
    "--class",
    "is_class",
    is_flag=True,
    help="Listen on the local network, and show a QR code for phones to follow the Lab.",
)
@gym_option
@cluster_option
@click.option("--no-browser", is_flag=True, help="Do not open the app.")
def serve(
    host: str | None,
    port: int,
    data_dir: Path,
    workers: int,
    lessons: tuple[Path, ...],
    allow_origin: list[str],
    public_url: str | None,
    is_class: bool,
    gym: list[str],
    cluster: str | None,
    no_browser: bool,
) -> None:
    """Run the server, and open the app in a browser."""
    # Imported here, because each worker imports this module and needs none of them.
    from tdlab_server.access.policy import Policy, is_loopback
    from tdlab_server.app import create_app
    from tdlab_server.commands.serving import serve_until_stopped
    from tdlab_server.lessons.library import Library

    host = host or ("0.0.0.0" if is_class else "127.0.0.1")
    if cluster:
        with plain_errors(cluster):
            Cluster(cluster).close()
    listener = listen(host, port)
    port = listener.getsockname()[1]
    store, library = open_store(data_dir), Library(lessons)
    for fault in library.shelf().faults if lessons else ():
        click.echo(fault, err=True)
    token, is_given = owner_token(data_dir, bool(is_class or public_url or not is_loopback(host)))
    others = network_urls(host, port) if is_class and not public_url else []
    policy = Policy(token, allow_origin, public_url, next(iter(others), None))
    app = create_app(store, workers, policy, gym, cluster, is_class, library)
    url = own_url(host, port)
    click.echo(f"tdlab is at {url}")
    sign_in = (
        f"#{urlencode({'token': token} | ({'class': 1} if is_class else {}))}" if token else ""
    )
    if token and not is_given:
        click.echo(f"Sign in as its owner, and keep this to yourself: {public_url or url}{sign_in}")
    if is_class and not public_url:
        click.echo(_reach(others))
    click.echo(f"Runs are stored in {data_dir}. Press Ctrl-C to stop.")
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=(url + sign_in,), daemon=True).start()
    serve_until_stopped(app, listener)
    click.echo("Stopped. Stored runs that were going on are paused, and Play takes them on.")
