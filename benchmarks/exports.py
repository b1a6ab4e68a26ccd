"""Exported files: how long they take to make and to open, and how large they are."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.baseline import cliff_spec
from benchmarks.report import Row, timed
from scripts.browser import launch
from scripts.grids import scattered_grid
from scripts.server import Server

_LARGE = {"env": scattered_grid(100), "agent": {"algorithm": "sarsa"}, "steps": 20_000_000}
_RUNS = {
    "5 cliff episodes": cliff_spec(episodes=5),
    "500 cliff episodes": cliff_spec(episodes=500),
    "20 million steps on a 100×100 grid": _LARGE,
}


def exports() -> Iterator[Row]:
    with (
        TemporaryDirectory() as folder,
        Server(Path(folder)) as server,
        sync_playwright() as driver,
    ):
        server.wait_for_workers(2)
        page, file = launch(driver).new_page(), Path(folder, "export.html")
        for title, request in _RUNS.items():
            export = partial(server.http.get, f"{server.finish(request)}/export.html")
            seconds, reply = timed(export, repeats=3)
            size = file.write_bytes(reply.raise_for_status().content)
            yield Row(
                f"HTML file of {title}", size / 1e6, " MB", at_most=13 if request is _LARGE else 2
            )
            yield Row("… to make", seconds, " s")
            began = time.perf_counter()
            page.goto(file.as_uri())
            page.wait_for_selector(".board")
            yield Row("… to open", time.perf_counter() - began, " s")
        page.goto(server.url + server.finish(cliff_spec(episodes=500)).removeprefix("/api"))
        page.get_by_role("button", name="Share").click()
        began = time.perf_counter()
        with page.expect_download(timeout=600_000):
            page.get_by_role("button", name="Video").click()
        yield Row("A video of 10 seconds, to make", time.perf_counter() - began, " s")
