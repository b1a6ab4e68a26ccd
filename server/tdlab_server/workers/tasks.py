"""Work that cannot be cut into slices. A worker does it on a side thread."""

from typing import Any

import tdlab
from tdlab.arrays import Floats
from tdlab.encoding import encode, rows
from tdlab.learner import Learner, new_learner
from tdlab.live.scene import encode_scene, undefined_states
from tdlab.problem import prepare
from tdlab_server.workers.protocol import Open


def warm_up() -> None:
    """Load every kernel, compiling it if this is the first time."""
    tdlab.run({"env": "maze-4x3", "agent": {"algorithm": "q-learning"}, "episodes": 1})


def load(request: Open) -> tuple[Learner, bytes | None]:
    problem = prepare(request.spec)
    learner = new_learner(problem, request.seeds)
    if request.snapshot:
        learner.restore(request.snapshot)
    columns = list(learner.advance(0))
    return learner, encode_scene(problem, columns) if request.wants_scene else None


def solve(spec: dict[str, Any]) -> bytes:
    exact = tdlab.solve(**spec)
    tables = {"q": rows(exact.q), "policy": rows(exact.policy)}
    return encode(vars(exact) | tables | {"undefined": undefined_states(exact)})


def replay(spec: dict[str, Any], seed: int, step: int) -> Floats:
    """Return a seed's table as it was after `step` steps."""
    learner = new_learner(prepare(spec), range(seed, seed + 1))
    while learner.steps < step and not learner.ending:
        learner.advance(step - learner.steps)
    return learner.describe().arrays["values"]
