"""Finds the Chromium that tests and benchmarks drive. Run as a script, it installs one."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import Browser, Playwright


def chromium_on_path() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)


def launch(playwright: Playwright) -> Browser:
    """Without a path, Playwright uses the Chromium that it installed."""
    return playwright.chromium.launch(executable_path=chromium_on_path())


def install() -> None:
    if chromium_on_path():
        return
    if hasattr(os, "geteuid") and os.geteuid() == 0 and shutil.which("apt-get"):
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-y", "-qq", "chromium"], check=True, env=quiet)
    else:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    install()
