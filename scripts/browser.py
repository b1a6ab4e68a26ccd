"""Finds the Chromium that tests and benchmarks drive."""

import shutil

from playwright.sync_api import Browser, Playwright


def chromium_on_path() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)


def launch(playwright: Playwright) -> Browser:
    """Without a path, Playwright uses the Chromium that it installed."""
    return playwright.chromium.launch(executable_path=chromium_on_path())
