"""Runs, results and commands through REST."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.baseline import baseline_rate, cliff_spec
from benchmarks.report import Row, timed
from scripts.server import Server


def _results(server: Server) -> Iterator[Row]:
    baseline = baseline_rate()
    seconds, path = timed(partial(server.finish, cliff_spec(episodes=500, seeds=1000)))
    ratio = server.get(path)["steps"] / seconds / baseline
    yield Row("REST, 1,000 seeds × 500 episodes, stored", ratio, "×", at_least=200)
    for route in ("curves", "episodes.csv"):
        seconds, _ = timed(partial(server.http.get, f"{path}/{route}"))
        yield Row(f"REST, `{route}` of that run", 1000 * seconds, " ms")
    seconds, _ = timed(partial(server.finish, cliff_spec(episodes=500)), repeats=21)
    yield Row("REST, one seed × 500 episodes, stored", 1000 * seconds, " ms")
    seconds, path = timed(partial(server.finish, cliff_spec(episodes=2_000_000)), repeats=3)
    ratio = server.get(path)["steps"] / seconds / baseline
    yield Row("REST, one seed × 2,000,000 episodes, stored", ratio, "×")

    def drain() -> None:
        with server.stream(path) as viewer:
            list(viewer)

    yield Row("Stream, every return of that run", 1000 * timed(drain, repeats=3)[0], " ms")


def _commands(server: Server) -> Iterator[Row]:
    # More seeds than workers, so that the watched run shares its worker.
    hog = server.start(cliff_spec(steps=10**10, seeds=3))
    path = server.start(cliff_spec(steps=10**9), speed=10)
    delays: dict[str, list[float]] = {"play": [], "pause": [], "step": []}
    for _ in range(100):
        for action, seconds in delays.items():
            time.sleep(0.01)
            seconds.append(timed(partial(server.control, path, action), repeats=1)[0])
    assert server.control(hog, "pause")["status"] == "paused", "The other run ended too soon."
    for action in ("pause", "step"):
        worst = 1000 * max(delays[action])
        yield Row(f"REST, `{action}` beside a flat-out run, worst of 100", worst, " ms", at_most=50)


def serving() -> Iterator[Row]:
    with TemporaryDirectory() as folder, Server(Path(folder), "--workers", "2") as server:
        server.wait_for_workers(2)
        server.finish(cliff_spec(episodes=1, seeds=10))
        yield from _results(server)
        yield from _commands(server)
