"""Shows what is going on inside a run's first seed, as the arrays of a `Moment`."""

import math
from typing import Any

import numpy as np
import torch
from numpy.lib.recfunctions import repack_fields
from torch import Tensor

from tdlab.arrays import Arrays, Floats, Records
from tdlab.deep.export import exported
from tdlab.deep.finite import Finite
from tdlab.deep.hosted import Filmed, Hosted
from tdlab.deep.ledger import EPSILON, LEARNS
from tdlab.deep.network import Networks
from tdlab.deep.stage import LEARNING, Moves
from tdlab.deep.trainer import Trainer
from tdlab.encoding import rows, written
from tdlab.problem import AnyProblem, Problem
from tdlab.worlds.images import rendered, thumbnails

_SHOWN_MOVES = 400
_SHOWN_FRAMES = 8
# Bounds the memory of one-hot inputs for a large grid.
_STATES_AT_ONCE = 512


def _q(trainer: Trainer, networks: Networks, observations: Tensor) -> Tensor:
    """By seed, example and action, for as many of the first seeds as `observations` has."""
    seeds, updater = slice(len(observations)), trainer.updater
    outputs = networks(trainer.actor.inputs(observations), [t[seeds] for t in networks.tensors])
    return outputs.mT * updater.spread[seeds, None] + updater.mean[seeds, None]


def value_tables(trainer: Trainer, problem: AnyProblem, networks: Networks, seeds: int) -> Floats:
    """Q by seed, state and action. A world without states has one row: the present observation."""
    stage = trainer.actor.stage
    if not (isinstance(problem, Problem) and isinstance(stage, Finite)):
        return _q(trainer, networks, stage.observation[:seeds, :1]).cpu().numpy().astype(float)
    parts = torch.split(stage.states.view(1, -1, 1).expand(seeds, -1, -1), _STATES_AT_ONCE, dim=1)
    tables = torch.cat([_q(trainer, networks, part) for part in parts], dim=1).cpu().numpy()
    world = problem.world
    return np.where(
        world.allowed, np.where(world.terminal[:, None], 0, tables.astype(float)), -np.inf
    )


def _as_state(trainer: Trainer, observation: Tensor) -> int:
    return int(observation[0]) if isinstance(trainer.actor.stage, Finite) else 0


def _move(trainer: Trainer) -> dict[str, Any]:
    move, last = (
        Moves.of(trainer.actor.stage.rows[0, LEARNING].cpu()),
        range(trainer.clock - 1, trainer.clock),
    )
    draw, epsilon = float(trainer.exploration(last)[0, 0, 0]), float(trainer.plan(last)[0, EPSILON])
    return {
        "state": _as_state(trainer, move.before),
        "action": int(move.action),
        "reward": float(move.reward),
        "next_state": _as_state(trainer, move.after),
        "terminated": bool(move.terminated),
        "truncated": bool(move.truncated),
        "draw": draw,
        "epsilon": epsilon,
        "ties": int(draw >= epsilon),
        "by": "epsilon",
    }


def _update_step(trainer: Trainer) -> int:
    """The latest step after which an update was due, if the warm-up was over."""
    agent = trainer.agent
    since = (trainer.clock - trainer.origin) % agent.train_every if agent.replay else 0
    return trainer.clock - since


def _update(trainer: Trainer) -> dict[str, Any] | None:
    """The first move of the latest minibatch."""
    updater, agent, step = trainer.updater, trainer.agent, _update_step(trainer)
    if step == trainer.origin or not trainer.plan(range(step - 1, step))[0, LEARNS]:
        return None
    sample = Moves.of(updater.batch[0, 0])
    old, target, next_value = updater.terms[:, 0, 0].tolist()
    return {
        "step": step,
        "state": _as_state(trainer, sample.before),
        "column": int(sample.action),
        "reward": float(sample.reward.clamp(-1, 1) if agent.clip_rewards else sample.reward),
        "next_state": _as_state(trainer, sample.after),
        "old": old,
        "new": float(
            _q(trainer, updater.online, sample.before[None, None])[0, 0, int(sample.action)]
        ),
        "alpha": float(trainer.plan(range(step - 1, step))[0, -1]),
        "target": target,
        "next_value": next_value,
        "discount": trainer.gamma,
        "next_action": None,
        "trace": 1,
        "ratio": None,
        "target_after": None,
        "half": None,
    }


def _points(moves: Tensor) -> Any:
    """Each move's observation, followed by its action."""
    columns = Moves.of(moves)
    return torch.cat([columns.before, columns.action[:, None]], dim=1).cpu().numpy()


def _network(trainer: Trainer, problem: AnyProblem, learns: bool, pictures: bool) -> dict[str, Any]:
    updater, stage, agent = trainer.updater, trainer.actor.stage, trainer.agent
    minibatch = updater.batch[0, : _SHOWN_MOVES if learns else 0]
    # `trainer.picks` moves on at every step, even those that make no update.
    step = _update_step(trainer)
    slots = trainer.sampled_slots(range(step - 1, step))[0, 0, : len(minibatch)]
    spacing = math.ceil(agent.capacity / _SHOWN_MOVES)
    spacing = min(spacing, 1 << (trainer.filled // _SHOWN_MOVES).bit_length())
    network = {
        "filled": trainer.filled,
        "capacity": agent.capacity,
        "newest": (trainer.clock - trainer.origin - 1) % agent.capacity,
        "slots": slots.tolist(),
        "remembered": _points(trainer.buffer[: trainer.filled : spacing, 0]),
        "minibatch": _points(minibatch),
        "observation": stage.observation[0, LEARNING].tolist(),
        "target_q": None,
        "image": None,
        "frames": [],
        "minibatch_frames": [],
    }
    if agent.target_network:
        network["target_q"] = rows(
            value_tables(trainer, problem, updater.target, 1)[0].astype(np.float32)
        )
    if isinstance(stage, Filmed):
        sampled = stage.frames(Moves.of(minibatch[None, :_SHOWN_FRAMES]).before)[0, :, -1]
        network["frames"] = thumbnails(stage.frames(stage.observation[:1])[0, LEARNING])
        network["minibatch_frames"] = thumbnails(sampled)
    if pictures and isinstance(stage, Hosted):
        network["image"] = rendered(stage.understudy)
    return network


def _tallies(trainer: Trainer, shape: tuple[int, ...], learns: bool) -> Arrays:
    """How often the buffer holds each state and action, and their errors in the minibatch."""
    visits, errors = np.zeros(shape, np.int64), np.full(shape, np.nan)
    if isinstance(trainer.actor.stage, Finite):
        np.add.at(visits, tuple(_points(trainer.buffer[: trainer.filled, 0]).astype(int).T), 1)
        if learns:
            old, target, _ = trainer.updater.terms[:, 0].cpu().numpy()
            errors[tuple(_points(trainer.updater.batch[0]).astype(int).T)] = target - old
    return {"visits": visits, "td_errors": errors}


def _footprint(trainer: Trainer, problem: AnyProblem, values: Floats, learns: bool) -> Arrays:
    """How far the latest update moved each value or, without states, what a map needs for that."""
    updater = trainer.updater
    if isinstance(problem, Problem):
        before = value_tables(trainer, problem, updater.before, 1)[0] if learns else values
        with np.errstate(all="ignore"):
            return {"footprint": (values - before).astype(np.float32)}
    if updater.before is updater.online or not learns:
        return {}
    weights = {f"before/{name}": w for name, w in exported(trainer, slice(1), "before").items()}
    return weights | {"latest/point": _points(updater.batch[0, :1])[0, :-1]}


def describe(trainer: Trainer, problem: AnyProblem, account: Records, pictures: bool) -> Arrays:
    update = _update(trainer)
    latest = {
        "state": _as_state(trainer, trainer.actor.stage.observation[0, LEARNING]),
        "episode": int(account["episode"][0]),
        "move": _move(trainer) if trainer.clock else None,
        "update": update,
    }
    values = value_tables(trainer, problem, trainer.updater.online, 1)[0]
    parts = {"latest": latest, "network": _network(trainer, problem, bool(update), pictures)}
    roles = ["online", *(["target"] if trainer.agent.target_network else [])]
    return {
        "position": repack_fields(account[["seed", "step", "episode"]]).copy(),
        "values": values,
        **_tallies(trainer, values.shape, bool(update)),
        **_footprint(trainer, problem, values, bool(update)),
        **{name: written(part) for name, part in parts.items()},
        **{
            f"{role}/{name}": weights
            for role in roles
            for name, weights in exported(trainer, slice(1), role).items()
        },
    }
