"""Writes a database of the present schema, and what the server says of it, for the tests to keep.

Run it once for each new schema version. The files of older versions must never be changed.
"""

import gzip
import hashlib
import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from scripts.server import Server
from tdlab_server.store.schema import SCHEMA_VERSION

_STORED = Path(__file__).parents[1] / "tests/server/stored"
_GRID = {"rows": ["S.C", ".#G"], "rewards": {"G": 1}, "cliffs": {"C": -5}, "wind": [0, 0, 1]}
_MDP = {"transitions": [{"from": "é", "action": "go", "to": "b", "noise": 1}], "terminals": ["b"]}
_NETWORK = {"hidden": [4], "buffer_size": 50, "warmup_steps": 10, "device": "cpu"}


def _spec(env: object, algorithm: str, steps: int = 300, **agent: Any) -> dict[str, Any]:
    return {"env": env, "agent": {"algorithm": algorithm, **agent}, "steps": steps}


def _fill(server: Server) -> None:
    finished = {
        "Seeds": _spec("maze-4x3", "sarsa", 300, **{"lambda": 0.5}) | {"seeds": 3},
        'A grid, "<b>" α': _spec({"grid": _GRID}, "dyna-q"),
        "An MDP": _spec({"mdp": _MDP}, "mc", 20),
        "A planner": _spec("grid-4x4", "policy-iteration", 60),
        "Features": _spec("MountainCar-v0", "sarsa", 450, features={"tiles": 3, "tilings": 2}),
        "Gymnasium": _spec("Blackjack-v1", "double-q", 20),
        "A network": _spec("CartPole-v1", "dqn", 80, **_NETWORK) | {"seeds": 2},
    }
    paths = {name: server.finish(spec) for name, spec in finished.items()}
    changed = paths["Changed"] = server.start(_spec("maze-4x3", "q-learning"), speed=0)
    server.control(changed, "step", count=50)
    server.control(changed, "set", changes={"gamma": 0.5})
    server.control(changed, "act", choice="left")
    fork = server.http.post(f"{changed}/fork", json={"step": 30}).json()
    paths["A fork"] = f"/api/runs/{fork['id']}"
    base = {"env": "random-walk-5", "agent": {"algorithm": "td"}, "episodes": 5, "seeds": 3}
    sweep = {"base": base, "axes": {"alpha": [0.1, 0.2]}, "split_error": True}
    paths["A sweep"] = server.finish_sweep(sweep)
    for name, path in paths.items():
        server.http.patch(path, json={"name": name}).raise_for_status()
    server.share("run", changed, title="A link")
    server.share("homework", allows_heavy=True)


def answer(server: Server, route: str) -> Any:
    """Addresses hold the port, and so are left out."""
    reply = server.http.get(route).raise_for_status()
    if route.endswith(".safetensors"):
        return hashlib.sha256(reply.content).hexdigest()
    return reply.text if route.endswith(".csv") else json.loads(reply.text.replace(server.url, ""))


def _routes(server: Server) -> list[str]:
    routes = ["/api/runs", "/api/sweeps", "/api/shares"]
    for run in server.get("/api/runs")["runs"]:
        names = ["episodes.csv", *(f"values?seed={n}" for n in range(run["spec"]["seeds"]))]
        names += ["weights.safetensors"] * (run["name"] in ("Features", "A network"))
        routes += [f"/api/runs/{run['id']}/{name}" for name in names]
    for sweep in server.get("/api/sweeps")["sweeps"]:
        names = ["episodes.csv", "results.csv", "curves?series=variance"]
        routes += [f"/api/sweeps/{sweep['id']}/{name}" for name in names]
    return routes


def main() -> None:
    name = _STORED / f"schema-{SCHEMA_VERSION}"
    with TemporaryDirectory() as folder:
        with Server(Path(folder)) as server:
            _fill(server)
        with Server(Path(folder)) as server:
            answers = {route: answer(server, route) for route in _routes(server)}
        with name.with_suffix(".sqlite.gz").open("xb") as file:
            file.write(gzip.compress(Path(folder, "tdlab.sqlite").read_bytes(), mtime=0))
    name.with_suffix(".json").write_text(json.dumps(answers) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
