"""The same work through each interface, at a usual size and at ten times that."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from playwright.sync_api import Page, sync_playwright

import tdlab
from benchmarks.report import Cells, timed
from scripts.browser import launch
from scripts.grids import scattered_grid
from scripts.server import Server

Spec = dict[str, Any]


def _spec(env: object, algorithm: str, agent: Spec | None = None, **fields: Any) -> Spec:
    return {"env": env, "agent": {"algorithm": algorithm, **(agent or {})}, **fields}


def _grid(scale: int) -> Spec:
    """Ten times the cells. No setting was chosen with these maps in view."""
    return scattered_grid(round(77 * scale**0.5), walls=0.1, seed=77, slip=0.3)


def _sweep(scale: int) -> Spec:
    base = _spec("windy-grid", "sarsa", episodes=200, seeds=30 * scale)
    return {"base": base, "axes": {"alpha": [0.2, 0.4, 0.6], "n": [1, 3]}}


_WORK: dict[str, Callable[[int], Spec]] = {
    "Expected SARSA, windy grid, 20,000 episodes": lambda scale: _spec(
        "windy-grid", "expected-sarsa", episodes=20_000 * scale
    ),
    "Double Q, Taxi, 100 seeds of 300 episodes": lambda scale: _spec(
        "Taxi-v4", "double-q", episodes=300, seeds=100 * scale
    ),
    "SARSA, 77×77, 2 million steps": lambda scale: _spec(_grid(scale), "sarsa", steps=2_000_000),
    "Value iteration, 77×77": lambda scale: _spec(_grid(scale), "value-iteration", gamma=0.97),
    "Tiles, mountain car, 1,000 episodes": lambda scale: _spec(
        "MountainCar-v0", "q-learning", episodes=1000 * scale
    ),
    "Blackjack, 3,000 episodes": lambda scale: _spec(
        "Blackjack-v1", "sarsa", episodes=3000 * scale
    ),
    "DQN, Acrobot, 2,000 steps": lambda scale: _spec(
        "Acrobot-v1", "dqn", {"device": "cpu"}, steps=2000 * scale
    ),
    "A sweep, 6 cases of 30 seeds": _sweep,
}


def _in_python(spec: Spec) -> None:
    tdlab.sweep(spec) if "base" in spec else tdlab.run(spec)


def _on_the_command_line(spec: Spec) -> None:
    command = [sys.executable, "-m", "tdlab_server", "sweep" if "base" in spec else "run", "-"]
    subprocess.run(
        [*command, "-q"], input=json.dumps(spec).encode(), capture_output=True, check=True
    )


def _start(server: Server, spec: Spec) -> str:
    return server.start_sweep(spec) if "base" in spec else server.start(spec)


def _by_rest(server: Server, spec: Spec) -> None:
    path = _start(server, spec)
    assert server.get(path, wait=100)["status"] == "finished"
    server.get(f"{path}/results" if "base" in spec else f"{path}/values")


def _by_stream(server: Server, spec: Spec) -> None:
    with server.stream(server.start(spec), max_size=None) as viewer:
        for message in viewer:
            json.loads(message)


def _on_the_page(server: Server, page: Page, spec: Spec) -> None:
    page.goto(server.url + _start(server, spec).removeprefix("/api"))
    shown = ":is(.drawn, .lab:has(.room, .simulated) .status)[data-status=finished]"
    page.wait_for_function("(s) => document.querySelector(s)", arg=shown, timeout=300_000)


def interfaces() -> Iterator[Cells]:
    torch.set_num_threads(1)
    with TemporaryDirectory() as data, Server(Path(data)) as server, sync_playwright() as driver:
        page = launch(driver).new_page(viewport={"width": 1280, "height": 720})
        ways: dict[str, Callable[[Spec], None]] = {
            "Python": _in_python,
            "Command line": _on_the_command_line,
            "REST": partial(_by_rest, server),
            "Stream": partial(_by_stream, server),
            "Page": partial(_on_the_page, server, page),
        }
        server.wait_for_workers(2)
        for what, make in _WORK.items():
            # Kernels are loaded, but no exact values of the timed worlds are at hand.
            first = make(1) | ({"gamma": 0.5} if "base" not in make(1) else {})
            for warm_up in (_in_python, ways["REST"], ways["REST"]):
                warm_up(first)
            for label, scale in ((what, 1), ("… ten times", 10)):
                seconds = {}
                for number, (name, way) in enumerate(ways.items()):
                    spec = make(scale)
                    if "env" in spec and isinstance(spec["env"], dict):
                        spec["env"]["grid"]["step_reward"] -= number * 1e-6
                    if name != "Stream" or "base" not in spec:
                        seconds[name] = timed(partial(way, spec), repeats=1)[0]
                    page.goto("about:blank")
                yield Cells(label, {name: seconds.get(name) for name in ways})


_RUNS = {
    "Cliff, 500 episodes": _spec("cliff-walking", "sarsa", episodes=500),
    "500,000 episodes": _spec("cliff-walking", "sarsa", episodes=500_000),
    "5 million": _spec("cliff-walking", "sarsa", episodes=5_000_000),
    "10,000 seeds": _spec("cliff-walking", "sarsa", episodes=50, seeds=10_000),
    "243×243": _spec(_grid(10), "sarsa", steps=10_000_000),
}


def _questions(server: Server, path: str) -> dict[str, Callable[[], object]]:
    middle = server.get(path)["reached"] // 2

    def get(route: str) -> Callable[[], object]:
        return lambda: server.http.get(f"{path}/{route}").raise_for_status()

    def post(route: str, body: object) -> Callable[[], object]:
        return lambda: server.http.post(f"{path}/{route}", json=body).raise_for_status()

    return {
        "`values`": get("values"),
        "`values` of the middle step": get(f"values?step={middle}"),
        "`curves`": get("curves"),
        "`episodes.csv`": get("episodes.csv"),
        "`updates.csv`, up to 100,000 steps": get(
            f"updates.csv?from={middle}&to={middle + 99_999}"
        ),
        "One state's history": get("states/0"),
        "`moves`": get("moves"),
        "`export.html`": get("export.html"),
        "Fork": post("fork", {"step": middle}),
        "Seek": post("control", {"action": "seek", "step": middle}),
        "Delete": lambda: server.http.delete(path).raise_for_status(),
    }


def questions() -> Iterator[Cells]:
    with TemporaryDirectory() as data, Server(Path(data)) as server:
        server.wait_for_workers(2)
        for _ in range(2):
            server.get(f"{server.finish(_spec('maze-4x3', 'td'))}/moves")
        found = {
            title: {
                what: timed(ask, repeats=1)[0]
                for what, ask in _questions(server, server.finish(spec)).items()
            }
            for title, spec in _RUNS.items()
        }
    for what in next(iter(found.values())):
        yield Cells(what, {title: seconds[what] for title, seconds in found.items()})
