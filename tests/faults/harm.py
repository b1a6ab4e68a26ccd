"""Ways to harm a server that the test itself has started."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from scripts.server import Server

SERVE = (sys.executable, "-m", "tdlab_server")
_OWN_MOUNTS = ("unshare", "--map-root-user", "--mount")


def workers_of(server):
    children = psutil.Process(server.process.pid).children()
    return [each for each in children if is_alive(each) and "spawn_main" in str(each.cmdline())]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def database(folder):
    return closing(sqlite3.connect(folder / "tdlab.sqlite", isolation_level=None))


def after_mounting(mount, folder):
    """The command of a server that alone sees this mount. `$0` is the folder."""
    command = *_OWN_MOUNTS, "sh", "-c", f'{mount} && exec "$@"', str(folder)
    if not shutil.which("unshare") or subprocess.run([*command, "true"]).returncode:
        pytest.skip("A process cannot have mounts of its own here.")
    return *command, *SERVE


class SmallDisk(Server):
    """Its data directory and its temporary files are on a disk of 64 MB."""

    def __init__(self, folder):
        command = after_mounting('mount -t tmpfs -o size=64m tmpfs "$0"', folder)
        environment = {"SQLITE_TMPDIR": str(folder)}
        super().__init__(folder, "--workers", "1", command=command, environment=environment)
        self._ballast = Path(f"/proc/{self.process.pid}/root{folder}/ballast")

    @contextmanager
    def filled(self):
        file = os.open(self._ballast, os.O_WRONLY | os.O_CREAT)
        with suppress(OSError):
            while True:
                os.write(file, bytes(65_536))
        os.close(file)
        yield
        self._ballast.unlink()
