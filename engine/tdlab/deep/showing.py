"""Plays and maps a network from its exported weights. None of this touches a run."""

from functools import partial
from typing import Any

import numpy as np
import torch

from tdlab.arrays import Arrays
from tdlab.deep.actor import Actor, layers_of
from tdlab.deep.export import imported
from tdlab.deep.hosted import Filmed, Hosted
from tdlab.deep.images import rendered, thumbnails
from tdlab.deep.stage import Setting
from tdlab.errors import SpecError
from tdlab.problem import AnyProblem, SimulatedProblem

LONGEST_FILM = 500
MAP_SIDE = 40


@torch.inference_mode()
def film(problem: AnyProblem, weights: dict[str, Arrays], seed: int) -> dict[str, Any]:
    """Play one greedy episode, in the shape of `messages.Film`."""
    setting = Setting(
        range(seed, seed + 1), 1, problem.spec.max_episode_steps, 1, torch.device("cpu")
    )
    actor, layers = Actor(problem, setting, standardises=False), layers_of(problem)
    networks = {role: imported(layers, arrays) for role, arrays in weights.items()}
    actor.online, stage = networks["online"], actor.stage
    actor.start()
    shots, total, ended = [], 0.0, False
    for luck in actor.luck(range(LONGEST_FILM)):
        inputs = actor.inputs(stage.observation)
        q = {role: network(inputs).flatten().tolist() for role, network in networks.items()}
        shot = {
            "observation": stage.observation.flatten().tolist(),
            "q": q["online"],
            "target_q": q.get("target"),
            "image": rendered(stage.understudy) if isinstance(stage, Hosted) else None,
            "frames": thumbnails(stage.frames(stage.observation)[0, 0])
            if isinstance(stage, Filmed)
            else [],
            "score": total,
        }
        stage.luck.copy_(luck)
        actor.choose()
        stage.step()
        shots.append(shot | {"action": int(stage.moves.action)})
        total += float(stage.moves.reward)
        if ended := bool(stage.moves.terminated + stage.moves.truncated):
            break
    last = shots[-1] | {"observation": stage.moves.after.flatten().tolist(), "score": total}
    if isinstance(stage, Hosted):
        last["image"] = rendered(partial(stage.understudy_after, int(stage.moves.action)))
    return {"shots": [*shots, last], "ended": ended}


@torch.inference_mode()
def value_map(problem: AnyProblem, weights: dict[str, Arrays], x: int, y: int) -> dict[str, Any]:
    """Evaluate over two dimensions, with the others at rest, as a `messages.ValueMap`."""
    dimensions = problem.world.picture.dimensions if isinstance(problem, SimulatedProblem) else []
    if not dimensions:
        cause = "This world's observations are not a list of numbers."
        raise SpecError("id", cause, "Ask for its values or a film instead.")
    for field, chosen in {"x": x, "y": y}.items():
        if chosen >= len(dimensions):
            cause = f"An observation has no dimension {chosen}."
            raise SpecError(field, cause, f"Use a number from 0 to {len(dimensions) - 1}.")
    low, high = np.array([(each.low, each.high) for each in dimensions]).T
    points = np.tile([each.rest for each in dimensions], (MAP_SIDE, MAP_SIDE, 1))
    centres = low + (np.arange(MAP_SIDE)[:, None] + 0.5) / MAP_SIDE * (high - low)
    points[..., y], points[..., x] = centres[::-1, y, None], centres[:, x]
    inputs = torch.tensor(points, dtype=torch.float32).flatten(0, 1)[None]
    surfaces: dict[str, Any] = {"side": MAP_SIDE, "target": None}
    for role, arrays in weights.items():
        v, action = imported(layers_of(problem), arrays)(inputs)[0].max(dim=0)
        surfaces[role] = {"v": v.numpy(), "action": action.numpy()}
    return surfaces
