"""The server's socket, and the addresses at which it can be found."""

import ipaddress
import os
import re
import socket
from contextlib import suppress

import click
import psutil

_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_VIRTUAL = re.compile("docker|br-|bridge|veth|virbr|vbox|virtualbox|vm|u?tun|tap|wg|tailscale|zt")
_MOST_FILES = 10_240
_UNSENT_BYTES = 65_536


def allow_many_sockets() -> None:
    """macOS starts a process with room for 256, and Linux for 1,024."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = _MOST_FILES if hard == resource.RLIM_INFINITY else min(hard, _MOST_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such address"
        fix = "If tdlab is running already, open it there; otherwise choose another with --port."
        cause = f"Port {port} cannot be used on {host}: {reason}."
        raise click.ClickException(f"{cause} {fix}") from None
    # Connections inherit these. Without the first, small replies wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # Without the second, megabytes of stale frames queue up for a slow viewer.
    with suppress(AttributeError, OSError):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, _UNSENT_BYTES)
    allow_many_sockets()
    return listener


def own_url(host: str, port: int) -> str:
    host = _EVERYWHERE.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def network_urls(host: str, port: int) -> list[str]:
    """Where other computers may reach this one, the likeliest first."""
    if host not in _EVERYWHERE:
        return [own_url(host, port)]
    states = psutil.net_if_stats()
    found = [
        (bool(_VIRTUAL.match(name.lower())), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and name in states and states[name].isup
    ]
    return [
        own_url(address, port)
        for _, address in sorted(found, key=lambda each: each[0])
        if not ((ip := ipaddress.ip_address(address)).is_loopback or ip.is_link_local)
    ]
