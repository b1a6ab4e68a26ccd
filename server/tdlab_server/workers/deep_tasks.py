"""The side work of DQN's workers, which alone import torch."""

from functools import partial
from typing import Any

import tdlab
from tdlab.arrays import Arrays
from tdlab.deep import devices, showing
from tdlab.encoding import encode
from tdlab.errors import SpecError
from tdlab.live.scene import encode_scene
from tdlab.moment import DQN_LOGGED
from tdlab.problem import prepare
from tdlab.script import Script
from tdlab_server.workers import recordings

# SQLite holds at most a billion bytes in one value.
_LARGEST_CHECKPOINT = 900_000_000


def warm_up(is_first: bool) -> None:
    tdlab.run({"env": "CartPole-v1", "agent": {"algorithm": "dqn", "device": "cpu"}, "steps": 1})


def available_devices() -> list[str]:
    return devices.available()


def device_of(spec: dict[str, Any]) -> str:
    """Name the device that the run will use, or refuse the run."""
    problem = prepare(spec)
    device = devices.device_for(problem)
    if (size := devices.weight_bytes(problem)) > _LARGEST_CHECKPOINT:
        cause = f"A checkpoint would take {size / 1e9:.1f} GB, and the store takes 0.9 GB."
        raise SpecError("agent", cause, "Use smaller hidden layers or fewer seeds, or tdlab.run.")
    return devices.describe_device(device)


def film(spec: dict[str, Any], weights: dict[str, Arrays], seed: int) -> bytes:
    return encode(showing.film(prepare(spec), weights, seed))


def value_map(spec: dict[str, Any], weights: dict[str, Arrays], x: int, y: int) -> bytes:
    return encode(showing.value_map(prepare(spec), weights, x, y))


def scene(spec: dict[str, Any], phase: int) -> bytes:
    script = Script(spec)
    return encode_scene(script, phase, script.problem(phase), list(DQN_LOGGED))


record = partial(recordings.record, film, value_map)
