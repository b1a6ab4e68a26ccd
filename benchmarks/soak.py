"""Twenty minutes flat out, with viewers coming and going. Memory must stay flat."""

import random
import statistics
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import Browser, CDPSession, Page, sync_playwright
from websockets.exceptions import ConnectionClosed

from benchmarks.baseline import cliff_spec
from benchmarks.report import Row
from scripts.browser import launch
from scripts.grids import scattered_grid
from scripts.server import Server

_MINUTES = 20
_VIEWERS = 4
# Long episodes, so that it does not run out of them.
_ENDLESS = {
    "env": scattered_grid(40),
    "agent": {"algorithm": "q-learning", "epsilon": 0.9},
    "steps": 10**11,
}


def _come_and_go(server: Server, path: str, luck: random.Random, done: threading.Event) -> int:
    """Each visitor reads for a while or stalls, and may make a run or a sweep of its own."""
    visits = 0
    while not done.is_set():
        visits += 1
        parts = luck.choice(["step,values", "step,curves,scene", "step,td_error,latest"])
        with server.stream(path, f"parts={parts}", max_size=None, close_timeout=0.1) as viewer:
            leaves, stalls = time.monotonic() + luck.uniform(0, 2), luck.random() < 0.2
            with suppress(ConnectionClosed):
                while time.monotonic() < leaves:
                    time.sleep(0.1) if stalls else viewer.recv()
        if luck.random() < 0.2:
            own = server.finish(cliff_spec(episodes=200, seeds=3, seed=visits))
            server.get(f"{own}/curves")
        if luck.random() < 0.1:
            sweep = server.finish_sweep({"base": cliff_spec(episodes=200, seeds=10)}, keep=False)
            server.get(f"{sweep}/curves")
            server.http.delete(sweep)
    return visits


def _tab_megabytes(browser: Browser, tab: CDPSession) -> dict[str, float]:
    tab.send("HeapProfiler.collectGarbage")
    session = browser.new_browser_cdp_session()
    processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
    session.detach()
    renderers = [psutil.Process(each["id"]) for each in processes if each["type"] == "renderer"]
    return {
        "the tab's heap": tab.send("Runtime.getHeapUsage")["usedSize"] / 1e6,
        "the tab's processes": sum(each.memory_info().rss for each in renderers) / 1e6,
    }


def _play_with(page: Page, luck: random.Random) -> None:
    page.get_by_role("button", name=luck.choice(["Q", "V", "Error", "Visits"]), exact=True).click()
    page.wait_for_timeout(5000)


def soak() -> Iterator[Row]:
    sizes: dict[str, list[tuple[float, float]]] = defaultdict(list)
    with (
        TemporaryDirectory() as folder,
        Server(Path(folder)) as server,
        sync_playwright() as driver,
        ThreadPoolExecutor(_VIEWERS) as threads,
    ):
        server.wait_for_workers(2)
        path, browser, done = server.start(_ENDLESS), launch(driver), threading.Event()
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(server.get(path)["url"])
        tab, process = page.context.new_cdp_session(page), psutil.Process(server.process.pid)
        visitors = [
            threads.submit(_come_and_go, server, path, random.Random(seed), done)
            for seed in range(_VIEWERS)
        ]
        began, luck = time.monotonic(), random.Random(0)
        try:
            while (minute := (time.monotonic() - began) / 60) < _MINUTES:
                _play_with(page, luck)
                own = {
                    "the server": process.memory_info().rss / 1e6,
                    "its workers": sum(c.memory_info().rss for c in process.children()) / 1e6,
                }
                for name, size in (own | _tab_megabytes(browser, tab)).items():
                    sizes[name].append((minute, size))
        finally:
            done.set()
        run = server.get(path)
        assert run["status"] == "running", run["message"]
        yield Row(f"Steps in {_MINUTES} minutes", run["steps"] / 1e6, " million")
        yield Row("Viewers that came and went", sum(each.result() for each in visitors), "")
    for name, samples in sizes.items():
        early, late = (
            statistics.median(size for minute, size in samples if first <= minute < first + 3)
            for first in (4, _MINUTES - 3)
        )
        yield Row(f"Memory of {name}, minutes 4 to 7", early, " MB")
        yield Row("… in the last three, against that", late / early, "×", at_most=1.1)
