"""Installs the programs that tests drive, where it may. A test whose program is missing skips."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from scripts.browser import chromium_on_path

_DEBIAN = {
    "chromium": "chromium",
    "curl": "curl",
    "nginx": "nginx-light",
    "ip": "iproute2",
    "openssl": "openssl",
}
_COMPOSE_HOME = Path(sys.prefix, "compose")


def compose_command() -> list[str] | None:
    own = [str(path) for path in _COMPOSE_HOME.glob("**/docker-compose") if path.is_file()]
    for command in (["docker", "compose"], own[:1]):
        is_there = command and shutil.which(command[0])
        if is_there and not subprocess.run([*command, "version"], capture_output=True).returncode:
            return command
    return None


def install() -> None:
    missing = [package for program, package in _DEBIAN.items() if not shutil.which(program)]
    if missing and hasattr(os, "geteuid") and os.geteuid() == 0 and shutil.which("apt-get"):
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-y", "-qq", *missing], check=True, env=quiet)
    if not chromium_on_path():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    if not compose_command() and shutil.which("micromamba"):
        create = ["micromamba", "create", "-y", "-q", "-p", str(_COMPOSE_HOME), "-c", "conda-forge"]
        subprocess.run([*create, "docker-compose"], check=True)


if __name__ == "__main__":
    install()
