"""Seeking in long runs, and painting a world in a real Chromium."""

import sqlite3
import statistics
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.report import Row, timed
from scripts.browser import launch
from scripts.grids import scattered_grid
from scripts.server import Server

_STEPS = 100_000_000
# A stroke stays on the world until the frame that holds its true values is drawn.
_TIME_A_STROKE = """() => {
    window.stroke = new Promise((resolve) => addEventListener("pointerup", ({ timeStamp }) => {
        const check = () => document.querySelector(".stroke").getAttribute("d")
            ? requestAnimationFrame(check)
            : resolve(performance.now() - timeStamp);
        requestAnimationFrame(check);
    }, { once: true }));
}"""


def _seeking(server: Server, folder: Path) -> Iterator[Row]:
    cases = {
        "maze": ("maze-4x3", {"algorithm": "q-learning"}),
        "Taxi, SARSA(0.8)": ("Taxi-v4", {"algorithm": "sarsa", "lambda": 0.8}),
        "30×30": (scattered_grid(30), {"algorithm": "q-learning"}),
        "100×100": (scattered_grid(100), {"algorithm": "q-learning"}),
        "256×256": (scattered_grid(256), {"algorithm": "q-learning"}),
    }
    for name, (env, agent) in cases.items():
        path = server.finish({"env": env, "agent": agent, "steps": _STEPS})
        goals = np.random.default_rng(0).integers(_STEPS, size=50).tolist()
        delays = [timed(partial(server.control, path, "seek", step=at), 1)[0] for at in goals]
        with closing(sqlite3.connect(folder / "tdlab.sqlite")) as database:
            (size,) = database.execute("SELECT sum(length(snapshot)) FROM marks").fetchone()
        server.http.delete(path)
        what = f"Seek in 100 million steps, {name}, worst of 50"
        yield Row(what, 1000 * max(delays), " ms", at_most=100)
        yield Row("… its snapshots", size / 1e6, " MB", at_most=64)


def _painting(server: Server) -> Iterator[Row]:
    with sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 1280, "height": 720})
        for name, speed in (("paused", 0), ("while it plays", 10)):
            spec = {"env": scattered_grid(30), "agent": {"algorithm": "q-learning"}}
            path = server.start(spec, speed=0, keep=False)
            server.control(path, "step", count=10_000)
            server.control(path, "play", speed=speed)
            page.goto(server.get(path)["url"])
            page.get_by_role("button", name="Edit").click()
            delays = []
            for stroke in range(30):
                page.wait_for_timeout(150)
                page.evaluate(_TIME_A_STROKE)
                place = {"x": 40 + 12 * stroke, "y": 100 + 150 * (stroke % 2)}
                page.locator(".board").click(position=place, delay=40)  # type: ignore[arg-type]
                delays.append(page.evaluate("stroke"))
            what = f"Editor, 30×30, {name}: from a stroke to its true values"
            yield Row(f"{what}, median of 30", statistics.median(delays), " ms")
            yield Row("… worst", max(delays), " ms", at_most=100)


def timeline() -> Iterator[Row]:
    with TemporaryDirectory() as folder, Server(Path(folder), "--workers", "2") as server:
        server.wait_for_workers(2)
        yield from _painting(server)
        yield from _seeking(server, Path(folder))
