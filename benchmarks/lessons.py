"""How long a reader waits for each step of the lessons, in a real Chromium."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from benchmarks.report import Row
from scripts.browser import STEP_SHOWN, launch
from scripts.claims import Subject, our_steps
from scripts.server import Server

_GO = """(path) => {
    history.pushState(null, "", `lessons/${path}`);
    dispatchEvent(new PopStateEvent("popstate"));
    return new Promise(requestAnimationFrame);
}"""
_ALL_CURVES = """() => {
    const label = document.querySelector(".plot")?.ariaLabel ?? "";
    return label.includes("ends at") && !label.includes("NaN");
}"""


def _wait(page: Page, name: str) -> float:
    """From the press of Next to the result. A run that opens at its end must have got there."""
    began = time.perf_counter()
    page.evaluate(_GO, name)
    page.wait_for_function("(s) => document.querySelector(s)", arg=STEP_SHOWN, timeout=300_000)
    if Subject(name).view.step == "end":
        page.wait_for_function("() => !document.querySelector('.panels[data-is-racing=true]')")
    return time.perf_counter() - began


def _four_ways(page: Page) -> Iterator[Row]:
    began = time.perf_counter()
    page.evaluate(_GO, "ablation/1")
    page.wait_for_function(_ALL_CURVES, polling=200, timeout=300_000)
    yield Row("Four-way DQN, from cold: all four curves begin", time.perf_counter() - began, " s")
    page.wait_for_selector(STEP_SHOWN, timeout=300_000)
    yield Row("… done", time.perf_counter() - began, " s", at_most=90)
    _wait(page, "td/1")
    yield Row("… opened again", _wait(page, "ablation/1"), " s")
    began = time.perf_counter()
    page.get_by_role("button", name="Run again").click()
    page.wait_for_selector(".drawn[data-status=running]")
    page.wait_for_function(_ALL_CURVES, polling=100, timeout=300_000)
    yield Row("… Run again: all four curves begin", time.perf_counter() - began, " s")


def lessons() -> Iterator[Row]:
    steps = {name: Subject(name) for name in our_steps()}
    quick = [name for name, step in steps.items() if not step.view.is_deep]
    linear = [
        name
        for name in quick
        if "features" in str(steps[name].view) or "baird" in str(steps[name].view)
    ]
    with TemporaryDirectory() as data, Server(Path(data)) as server, sync_playwright() as driver:
        server.wait_for_workers(2)
        page = launch(driver).new_page(viewport={"width": 1280, "height": 720})
        page.goto(f"{server.url}/lessons")
        page.wait_for_selector(".cards")
        time.sleep(5)  # The workers load the rest of their kernels.
        waits = {name: _wait(page, name) for name in quick}
        for kind, names, most in (("tabular", set(quick) - set(linear), 1), ("linear", linear, 3)):
            worst, usual = (
                max(names, key=waits.__getitem__),
                statistics.median(map(waits.__getitem__, names)),
            )
            yield Row(
                f"Slowest of {len(names)} {kind} steps, `{worst}`", waits[worst], " s", at_most=most
            )
            yield Row("… median", usual, " s")
        yield from _four_ways(page)
