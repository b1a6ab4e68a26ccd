"""`tdlab serve`."""

import gc
import os
import re
import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import click
from platformdirs import user_data_path

from tdlab.sweeps.cluster import Cluster
from tdlab_server.commands.options import cluster_option, gym_option
from tdlab_server.commands.specs import plain_errors

_ORIGIN = re.compile(r"https?://[^/\s*]+")


def _origins(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> list[str]:
    origins = [origin.rstrip("/").lower() for origin in given]
    for origin in origins:
        if not _ORIGIN.fullmatch(origin):
            raise click.BadParameter(
                f"{origin!r} is not an origin. Write it like https://example.edu."
            )
    return origins


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        fix = "If tdlab is running already, open it there; otherwise choose another with --port."
        raise click.ClickException(f"Port {port} cannot be used: {reason}. {fix}") from None
    # Connections inherit this. Without it, small replies wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@click.command(context_settings={"show_default": True})
@click.option("--host", default="127.0.0.1", help="A loopback address to listen on.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), help="0 takes any free port.")
@click.option(
    "--data-dir",
    default=user_data_path("tdlab", appauthor=False),
    type=click.Path(file_okay=False, path_type=Path),
    help="Where runs are stored.",
)
@click.option(
    "--workers",
    default=min(os.cpu_count() or 1, 8),
    type=click.IntRange(1, 256),
    help="How many processes learn.",
)
@click.option(
    "--allow-origin",
    multiple=True,
    callback=_origins,
    metavar="URL",
    help="Let pages from this origin use the server. May be repeated.",
)
@gym_option
@cluster_option
@click.option("--no-browser", is_flag=True, help="Do not open the app.")
def serve(
    host: str,
    port: int,
    data_dir: Path,
    workers: int,
    allow_origin: list[str],
    gym: list[str],
    cluster: str | None,
    no_browser: bool,
) -> None:
    """Run the server, and open the app in a browser."""
    # Imported here, because each worker imports this module and needs none of them.
    import uvicorn

    from tdlab_server.access import is_loopback
    from tdlab_server.app import create_app
    from tdlab_server.store.schema import StoreUnavailable
    from tdlab_server.store.store import Store

    if not is_loopback(host):
        raise click.ClickException(
            f"--host {host} would let other computers in, and tdlab has no tokens to keep them "
            "out. Use 127.0.0.1, and an SSH tunnel to reach it from elsewhere."
        )
    if os.environ.get("TDLAB_TOKEN"):
        raise click.ClickException("TDLAB_TOKEN is set, but tdlab cannot check tokens. Unset it.")
    if cluster:
        with plain_errors(cluster):
            Cluster(cluster).close()
    listener = _listen(host, port)
    try:
        store = Store(data_dir)
    except StoreUnavailable as error:
        raise click.ClickException(str(error)) from None
    config = uvicorn.Config(
        create_app(store, workers, allow_origin, gym, cluster),
        log_level="warning",
        proxy_headers=False,
        timeout_graceful_shutdown=2,
        ws="websockets-sansio",
        ws_max_size=16_384,
        # Deflate would compress every frame again for each viewer.
        ws_per_message_deflate=False,
    )
    url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
    click.echo(f"tdlab is at {url}\nRuns are stored in {data_dir}. Press Ctrl-C to stop.")
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    # Otherwise each full collection walks all that was imported, and stalls every viewer.
    gc.freeze()
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
