"""Plays and maps a network from its exported weights. None of this touches a run."""

from functools import partial
from typing import Any

import torch

from tdlab.arrays import Arrays, Floats
from tdlab.deep.actor import Actor, layers_of
from tdlab.deep.export import imported
from tdlab.deep.hosted import Filmed, Hosted
from tdlab.deep.stage import Setting
from tdlab.problem import AnyProblem
from tdlab.worlds.images import rendered, thumbnails
from tdlab.worlds.planes import LONGEST_FILM, plane, surface

MAP_SIDE = 40


@torch.inference_mode()
def film(problem: AnyProblem, weights: dict[str, Arrays], seed: int) -> dict[str, Any]:
    """Play one greedy episode, in the shape of `weight_shapes.Film`."""
    setting = Setting(
        range(seed, seed + 1), 1, problem.spec.max_episode_steps, 1, torch.device("cpu")
    )
    actor, layers = Actor(problem, setting, standardises=False), layers_of(problem)
    networks = {
        role: imported(layers, weights[role]) for role in ("online", "target") if role in weights
    }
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
    """Evaluate over two dimensions, as a `weight_shapes.ValueMap`."""

    def values(role: str, through: Any = None) -> Floats:
        points = torch.tensor(plane(problem.world, x, y, MAP_SIDE, through), dtype=torch.float32)
        return imported(layers_of(problem), weights[role])(points[None])[0].T.double().numpy()

    found: dict[str, Any] = {
        role: surface(values(role)) for role in ("online", "target") if role in weights
    }
    if "before" in weights:
        point = weights["latest"]["point"]
        found["footprint"] = surface(
            values("online", point) - values("before", point), by_size=True
        )
    return {"side": MAP_SIDE, "target": None, "footprint": None, "shared": None} | found
