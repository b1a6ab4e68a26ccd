"""Requests that are past a limit, each with its route, its body, and words of its refusal."""

import json
from collections.abc import Callable
from typing import Any

from scripts.grids import scattered_grid
from tdlab import limits

Excess = tuple[str, Callable[[], str], str]


def _spec(env: object = "maze-4x3", **fields: Any) -> dict[str, Any]:
    return {"env": env, "agent": {"algorithm": "q-learning"}} | fields


def _run(words: str, make: Callable[[], object], route: str = "/api/runs") -> Excess:
    return route, lambda: json.dumps(make()), words


def _sweep(words: str, make: Callable[[], object]) -> Excess:
    return _run(words, make, "/api/sweeps")


def _text(words: str, make: Callable[[], str]) -> Excess:
    return _run(words, lambda: {"text": make()}, "/api/worlds/read")


def _nested(route: str, before: str, after: str, depth: int = 600) -> Excess:
    return route, lambda: before + '{"a":' * depth + "1" + "}" * depth + after, "nested"


def _agent(**fields: Any) -> dict[str, Any]:
    return {"algorithm": "sarsa"} | fields


def _chain(states: int, actions: int = 1) -> dict[str, Any]:
    moves = [
        {"from": state, "action": action, "to": (state + 1) % states}
        for state in range(states)
        for action in range(actions)
    ]
    return {"mdp": {"transitions": moves}}


def _changes(count: int) -> list[dict[str, Any]]:
    return [{"step": at, "changes": {"env": {"grid": {"slip": 1 / at}}}} for at in range(1, count)]


def _axis(count: int) -> list[float]:
    return [1 / at for at in range(1, count + 1)]


_CLIFFS = {"grid": {"rows": ["SC" * 128] * 256, "cliffs": {"C": -1}}}
_TD = '"agent": {"algorithm": "td"}'

TOO_MUCH: dict[str, Excess] = {
    "a body": ("/api/runs", lambda: " " * (limits.BODY + 1), "too large"),
    "brackets": ("/api/runs", lambda: "[" * 1_000_000, "cannot be read"),
    "nested options": _nested("/api/runs", f'{{{_TD}, "env": {{"id": "x", "options": ', "}}"),
    "a nested change": _nested("{run}/control", '{"action": "set", "changes": ', "}"),
    "a nested fork": _nested("{run}/fork", '{"changes": ', "}"),
    "a nested base": _nested("/api/sweeps", '{"base": ', "}"),
    "a nested axis": _nested("/api/sweeps", '{"base": {}, "axes": {"alpha": [', "]}}"),
    "a nested slider": _nested("/api/lessons/td/2", '{"settings": {"alpha": ', "}}"),
    "a grid": _run("at most 256", lambda: _spec({"grid": {"rows": ["S" * 2800] * 2800}})),
    "outcomes": _run("fewer starts", lambda: _spec(_CLIFFS)),
    "states": _run("5,000", lambda: _spec(_chain(100_000))),
    "actions": _run("52", lambda: _spec(_chain(1, 100_000))),
    "seeds": _run("10,000", lambda: _spec(seeds=10**9)),
    "episodes": _run("100,000,000", lambda: _spec(seeds=10_000, episodes=10**8)),
    "values": _run("100,000,000", lambda: _spec(scattered_grid(256), seeds=10_000, episodes=1)),
    "a policy": _run("12 states", lambda: _spec(agent=_agent(policy=[0] * 2_000_000))),
    "a wrong policy": _run("not a policy", lambda: _spec(agent=_agent(policy=[{}] * 2_000_000))),
    "weights": _run("weights", lambda: _spec(agent=_agent(features={"tiles": 10**6}))),
    "Fourier features": _run(
        "at", lambda: _spec("Acrobot-v1", agent=_agent(features={"order": 99}))
    ),
    "a network": _run("8,192", lambda: _spec(agent={"algorithm": "dqn", "hidden": [10**9]})),
    "interventions": _run("10,000", lambda: _spec(interventions=[{"step": 1}] * 500_000)),
    "wrong transitions": _run(
        "required", lambda: _spec({"mdp": {"transitions": [{}] * 2_000_000}})
    ),
    "changes": _run("305", lambda: _spec(scattered_grid(256), interventions=_changes(9000))),
    "cases": _sweep(
        "2,500",
        lambda: {
            "base": _spec(),
            "axes": dict.fromkeys(("alpha", "epsilon", "gamma"), _axis(10_000)),
        },
    ),
    "a sweep's seeds": _sweep(
        "1,000,000",
        lambda: {"base": _spec(seeds=10_000, episodes=1), "axes": {"alpha": _axis(2500)}},
    ),
    "a sweep's bytes": _sweep(
        "bytes",
        lambda: {"base": _spec(scattered_grid(256), episodes=1), "axes": {"slip": _axis(2500)}},
    ),
    "a map's rows": _text("100,000", lambda: "S\n" * 2_500_000),
    "a map's cells": _text("at most 256", lambda: "S," * 4_000_000),
    "a map's spaces": _text("at most 256", lambda: "S " * 4_000_000),
    "a table's spaces": _text("Line", lambda: "from | action | to\na" + " " * 8_000_000 + "b"),
    "a table's rows": _text(
        "5,000", lambda: "from,action,to\n" + "".join(f"{n},a,{n}\n" for n in range(99_000))
    ),
}
