"""Turns a problem with features into what the kernel works on."""

from functools import lru_cache
from typing import Any

import numpy as np

from tdlab.arrays import Floats, Ints
from tdlab.learning.encoding import blank_rows
from tdlab.learning.features import basis_of, features_in, initial_weights, of_states
from tdlab.learning.records import ROWS, SHOWN, Linear, Probes, Rule
from tdlab.planning.distribution import on_policy_distribution
from tdlab.planning.truth import evaluated_policy
from tdlab.problem import AnyProblem, Problem
from tdlab.spec.features import Fourier, OneHot
from tdlab.spec.requests import RunSpec
from tdlab.worlds.hosts import is_hosted


def horizon_of(spec: RunSpec) -> float:
    """How many rewards a value adds up, at most."""
    return float(min(spec.max_episode_steps, 1 / max(1 - spec.gamma, 1e-300)))


def first_reach(weights: Floats, amounts: Floats) -> float:
    """A bound on the values at the start."""
    return max(1.0, float(np.abs(weights).max() * np.abs(amounts).sum(axis=1).max()))


def blank_linear(problem: AnyProblem, rule: Rule) -> Linear:
    features, weights = features_in(problem), initial_weights(problem)
    basis, is_car = basis_of(features, problem.world), False
    if isinstance(problem, Problem):
        active, points = of_states(features, problem.world), np.zeros((0, 0))
    else:
        active, points = blank_rows(basis, ROWS), np.zeros((ROWS, len(basis.low)))
        is_car = not is_hosted(problem.world)
    return Linear(
        active=active,
        weights=weights.copy(),
        updates=np.zeros(weights.shape, np.int64),
        latest=np.zeros((2, active.features.shape[1])),
        reach=np.zeros(1),
        horizon=horizon_of(problem.spec),
        first_reach=first_reach(weights, active.amounts),
        initial=weights,
        earlier=np.zeros((rule.last_seed - rule.first_seed, *weights.shape)),
        probes=probes_of(problem, rule.truth),
        basis=basis,
        points=points,
        passed=np.zeros((SHOWN, points.shape[1])),
        is_car=is_car,
    )


@lru_cache(maxsize=2)
def _alike(rows: bytes, states: int) -> tuple[Ints, Ints]:
    """One state of each kind, and each state's kind."""
    kinds = np.frombuffer(rows, f"V{len(rows) // states}")
    _, firsts, kind = np.unique(kinds, return_index=True, return_inverse=True)
    return firsts, kind


def _kinds_of_state(problem: Problem) -> tuple[Ints, Ints]:
    world, policy, features = problem.world, evaluated_policy(problem), features_in(problem)
    if isinstance(features, Fourier | OneHot):
        return np.arange(world.shape[0]), np.arange(world.shape[0])
    looks: list[Any] = [*of_states(features, world), world.allowed, world.playable]
    if policy is not None and problem.spec.agent.estimates_q:
        looks.append(policy)
    return _alike(np.column_stack(looks).tobytes(), world.shape[0])


def probes_of(problem: AnyProblem, truth: Floats) -> Probes:
    """The errors against each row of `truth`, and last the first one's under μ.

    States that look alike have one estimate, so only one of them needs measuring.
    """
    if not isinstance(problem, Problem):
        return Probes(np.zeros(0, np.uint32), np.zeros((0, 0)), np.zeros((0, 0)), np.zeros(0))
    firsts, kind = _kinds_of_state(problem)
    truth = np.vstack([truth, truth[0]])
    mass = np.isfinite(truth) * 1.0
    mass[-1] *= on_policy_distribution(problem).sum(axis=1)
    with np.errstate(all="ignore"):
        mass, truth = mass / mass.sum(axis=1, keepdims=True), np.nan_to_num(truth)
        total, moment = (
            np.array([np.bincount(kind, row) for row in each]) for each in (mass, mass * truth)
        )
        mean = np.nan_to_num(moment / total)
    floor = (mass * (truth - mean[:, kind]) ** 2).sum(axis=1)
    used = (total > 0).any(axis=0)
    return Probes(
        firsts[used].astype(np.uint32),
        total.T[used].astype(float, order="C"),
        mean.T[used].copy(),
        floor,
    )
