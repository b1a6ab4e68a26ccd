"""At the limits, and past them."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.baseline import cliff_spec
from benchmarks.report import Row, timed
from scripts.browser import launch
from scripts.excess import TOO_MUCH
from scripts.server import Server

_STORED = 10_000


def _refusals(server: Server) -> Iterator[Row]:
    run = server.start(cliff_spec(), speed=0, keep=False)
    seconds = {
        what: timed(partial(server.http.post, route.format(run=run), content=body()), 1)[0]
        for what, (route, body, _) in TOO_MUCH.items()
    }
    worst = max(seconds, key=seconds.__getitem__)
    yield Row(f"The slowest of {len(seconds)} refusals: {worst}", seconds[worst], " s", at_most=2)


def _fill(server: Server) -> None:
    for seed in range(_STORED):
        path = server.start(cliff_spec(episodes=100, seed=seed))
        if seed % 100 == 99:
            server.get(path, wait=100)


def limits() -> Iterator[Row]:
    with TemporaryDirectory() as folder, sync_playwright() as driver:
        with Server(Path(folder)) as server:
            server.wait_for_workers(2)
            yield from _refusals(server)
            yield Row(f"Making {_STORED:,} stored runs", timed(partial(_fill, server), 1)[0], " s")
        seconds, server = timed(partial(Server, Path(folder)), 1)
        with server:
            yield Row(
                "… starting on them", seconds + timed(partial(server.get, "/api/runs"), 1)[0], " s"
            )
            for what, words in (("listing the newest", ""), ("searching them all", "nothing")):
                seconds, _ = timed(partial(server.get, "/api/runs", search=words))
                yield Row(f"… {what}", 1000 * seconds, " ms", at_most=100)
            page = launch(driver).new_page()

            def open_list() -> None:
                page.goto(f"{server.url}/runs")
                page.wait_for_selector(".runs li")

            yield Row("… opening Runs", 1000 * timed(open_list)[0], " ms", at_most=1000)
