"""Finds the Chromium that tests and benchmarks drive."""

import shutil

from playwright.sync_api import Browser, Playwright

# Matches once a lesson's step has something to show, and a figure has all of its seeds.
STEP_SHOWN = (
    ".showing[aria-busy=false] "
    ":is(.world, .inspector, .charts, .room, .drawn[data-status=finished])"
)


def chromium_on_path() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)


def launch(playwright: Playwright) -> Browser:
    """Without a path, Playwright uses the Chromium that it installed."""
    return playwright.chromium.launch(executable_path=chromium_on_path())
