"""The Compare page in a real Chromium, and how sweeps scale."""

import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from playwright.sync_api import Page, sync_playwright

import tdlab
from benchmarks.report import Row, timed
from scripts.browser import launch
from scripts.server import Server

# From a slider's move to the frame after the one that draws the whole of the new sweep.
_TIME_A_MOVE = """([label, value]) => new Promise((resolve) => {
    const drawn = document.querySelector(".drawn");
    const slider = document.querySelector(`[aria-label^="${label}"]`);
    const [before, began] = [drawn.dataset.source, performance.now()];
    slider.value = value;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    const check = () => drawn.dataset.source !== before && drawn.dataset.status === "finished"
        ? requestAnimationFrame(() => resolve(performance.now() - began))
        : requestAnimationFrame(check);
    check();
})"""
_FINISHED = ".drawn[data-status=finished]"


def _cliff(seeds: int) -> dict[str, Any]:
    base = {"env": "cliff-walking", "agent": {"alpha": 0.5}, "episodes": 500, "seeds": seeds}
    variants = [{"agent": {"algorithm": name}} for name in ("sarsa", "q-learning")]
    return {"base": base, "variants": variants}


def _moves(page: Page, label: str, values: list[float]) -> list[float]:
    delays = []
    for value in values:
        page.wait_for_timeout(300)
        delays.append(page.evaluate(_TIME_A_MOVE, [label, value]))
    return delays


def _figures(page: Page, server: Server) -> Iterator[Row]:
    page.goto(f"{server.url}/compare")
    page.wait_for_selector(_FINISHED)
    delays = _moves(page, "step size", [round(0.3 + 0.03 * at, 2) for at in range(20)])
    what = "The cliff figure, from slider to pixels"
    yield Row(f"{what}, median of 20", statistics.median(delays), " ms", at_most=200)
    yield Row("… worst", max(delays), " ms")
    page.get_by_label("Example").select_option(label="How far to look: n-step TD")
    page.wait_for_selector(".key:has-text('n = 512')")
    page.wait_for_selector(_FINISHED)
    delays = _moves(page, "discount", [0.99, 1, 0.98, 1, 0.97])
    what = "The n-step figure, from slider to pixels, median of 5"
    yield Row(what, statistics.median(delays), " ms", at_most=1000)


def _zooming(page: Page, server: Server) -> Iterator[Row]:
    base = {"env": "maze-4x3", "agent": {"algorithm": "q-learning"}, "episodes": 10_000_000}
    path = server.finish_sweep({"base": base})
    first, _ = timed(partial(server.get, f"{path}/curves"), repeats=1)
    yield Row("Ten million episodes: the first curve", 1000 * first, " ms")
    page.goto(server.get(path)["url"])
    page.wait_for_selector(f"{_FINISHED} .u-over")
    page.locator(".u-over").hover(position={"x": 500, "y": 100})
    delays = []
    for _ in range(24):

        def zoom() -> None:
            with page.expect_response("**/curves?*") as reply:
                page.mouse.wheel(0, -240)
            reply.value.finished()

        page.wait_for_timeout(200)
        delays.append(timed(zoom, repeats=1)[0])
    yield Row(
        "… from the wheel to the detail, worst of 24 zooms", 1000 * max(delays), " ms", at_most=100
    )


def _seconds(server: Server, seeds: int) -> tuple[float, int]:
    """Until the finished curves have come, and how many bytes they are."""

    def draw() -> int:
        path = server.start_sweep(_cliff(seeds), keep=False)
        size = len(server.http.get(f"{path}/curves", params={"wait": 100}).content)
        server.http.delete(path)
        return size

    return timed(draw, repeats=3)


def _scaling(server: Server, folder: Path) -> Iterator[Row]:
    (few, few_bytes), (many, many_bytes) = _seconds(server, 500), _seconds(server, 5000)
    yield Row("Cliff, 5,000 seeds against 500: time", many / few, "×", at_most=11)
    yield Row("… bytes sent", many_bytes / few_bytes, "×", at_most=1.05)
    with Server(folder, "--workers", "1") as single:
        single.wait_for_workers(1)
        yield Row("… two workers against one", _seconds(single, 5000)[0] / many, "×", at_least=1.7)
    one, two = (timed(partial(tdlab.sweep, _cliff(5000), workers=n), 3)[0] for n in (1, 2))
    yield Row("… `tdlab.sweep`, two threads against one", one / two, "×", at_least=1.7)
    too_large = _cliff(10_000) | {"axes": {"alpha": np.linspace(0.1, 1, 1000).tolist()}}
    seconds, _ = timed(partial(server.http.post, "/api/sweeps", json=too_large))
    yield Row("Refusing a sweep of 20 million seeds", 1000 * seconds, " ms")


def sweeps() -> Iterator[Row]:
    with TemporaryDirectory() as folder, Server(Path(folder), "--workers", "2") as server:
        server.wait_for_workers(2)
        with sync_playwright() as playwright:
            page = launch(playwright).new_page(viewport={"width": 1280, "height": 720})
            yield from _figures(page, server)
            yield from _zooming(page, server)
        yield from _scaling(server, Path(folder) / "single")
