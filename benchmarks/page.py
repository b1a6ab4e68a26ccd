"""Start-up and frame rates, in a real Chromium."""

import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.report import Row
from scripts.browser import launch
from scripts.grids import scattered_grid
from scripts.server import Server

# Counts the display's frames, and those in which the page showed a new step.
_COUNT_FRAMES = """(seconds) => new Promise((resolve) => {
    let [began, frames, fresh, shown] = [null, 0, 0, ""];
    const count = (now) => {
        began ??= now;
        const elapsed = (now - began) / 1000;
        if (elapsed >= seconds) return resolve([frames / elapsed, fresh / elapsed]);
        const step = document.querySelector("[data-step]").textContent;
        [frames, fresh, shown] = [frames + 1, fresh + (step !== shown), step];
        requestAnimationFrame(count);
    };
    requestAnimationFrame(count);
})"""


def _new_page(browser: Browser) -> Page:
    return browser.new_page(viewport={"width": 1280, "height": 720})


def _start_up(browser: Browser, folder: Path) -> Iterator[Row]:
    for what, limit in (("the very first time", 20), ("after that", 3)):
        page, began = _new_page(browser), time.perf_counter()
        with Server(folder, environment={"NUMBA_CACHE_DIR": str(folder / "cache")}) as server:
            page.goto(server.url)
            page.wait_for_selector(".board")
            seconds = time.perf_counter() - began
            page.close()
        yield Row(f"From `tdlab serve` to the first frame, {what}", seconds, " s", at_most=limit)


def _frame_rates(browser: Browser, server: Server) -> Iterator[Row]:
    for name, env, target in (("maze", "maze-4x3", 60), ("100×100 grid", scattered_grid(100), 30)):
        for pace, query in (("100 steps/s", {"speed": 100}), ("flat out", {})):
            spec = {"env": env, "agent": {"algorithm": "q-learning"}, "steps": 10**10}
            path, page = server.start(spec, keep=False, **query), _new_page(browser)
            page.goto(server.get(path)["url"])
            page.wait_for_selector(".board")
            page.wait_for_timeout(1500)
            frames, fresh = page.evaluate(_COUNT_FRAMES, 5)
            page.close()
            server.http.delete(path)
            yield Row(f"Page, {name}, {pace}", round(frames), " frames/s", at_least=target)
            yield Row("… of which show a new step", round(fresh), " frames/s")


def page() -> Iterator[Row]:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = launch(playwright)
        yield from _start_up(browser, Path(folder))
        with Server(Path(folder)) as server:
            yield from _frame_rates(browser, server)
