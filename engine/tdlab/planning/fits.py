"""What linear features can make of the true values: the best fit, and where TD settles."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from tdlab.arrays import Floats
from tdlab.errors import SpecError
from tdlab.learning.features import as_matrix, features_in, of_states
from tdlab.planning.choices import Choices, Matrix
from tdlab.planning.distribution import on_policy_distribution
from tdlab.planning.truth import evaluated_policy, optimal_policy, references
from tdlab.problem import Problem
from tdlab.script import prepare_run
from tdlab.spec.features import features_of
from tdlab.spec.tabular import WithLookahead
from tdlab.worlds.features import active_count, count_of

# About a second of products, and the most numbers to hold for a fixed point of many steps.
_MOST_WORK = 1e9
_MOST_DENSE = 5e6
_RIDGE = 1e-11
# A direction this much shorter than the longest is rounding.
_DEPENDENT = 1e-13


@dataclass(frozen=True)
class Fit:
    label: str
    # By feature and column.
    weights: Floats
    # NaN where the agent never comes, since nothing decides the value there.
    v: Floats
    # The mean squared value error under μ.
    value_error: float


@dataclass(frozen=True)
class Fits:
    # The true values, and μ, by state.
    v: Floats
    distribution: Floats
    best: Fit
    fixed_point: Fit


def _solved(a: Any, b: Floats) -> Floats:
    """Tilings depend on each other. A ridge copes with that, and each round undoes it."""
    if isinstance(a, np.ndarray):
        return np.asarray(np.linalg.lstsq(a, b)[0], float)
    ridge = _RIDGE * (abs(a).max() or 1) * sparse.eye_array(len(b))
    solver, weights = splu(sparse.csc_array(a + ridge)), np.zeros(len(b))
    for _ in range(4):
        weights += solver.solve(b - a @ weights)
    return weights


def _to_orthonormal(x: Floats, mass: Floats) -> Floats:
    """What turns features into ones that are orthonormal under μ.

    Polynomials and the like are so nearly dependent that their products lose every digit.
    """
    weighted = np.sqrt(mass)[:, None] * x
    lengths = np.linalg.norm(weighted, axis=0)
    lengths[lengths == 0] = 1
    _, sizes, directions = np.linalg.svd(weighted / lengths, full_matrices=False)
    kept = sizes > _DEPENDENT * sizes[0]
    return np.asarray(directions[kept].T / sizes[kept] / lengths[:, None])


def _errors(problem: Problem, onwards: Matrix, width: int) -> tuple[Callable[[Any], Any], str]:
    """What takes an error in the values to minus the method's expected TD error, and its name."""
    agent, gamma, rows = problem.spec.agent, problem.spec.gamma, onwards.shape[0]
    is_affordable = rows * width <= _MOST_DENSE and evaluated_policy(problem) is not None

    def one_step(values: Any) -> Any:
        return values - gamma * (onwards @ values)

    def dense(values: Any) -> Any:
        return values if isinstance(values, np.ndarray) else values.toarray()

    if not (isinstance(agent, WithLookahead) and is_affordable):
        return one_step, "one-step TD"
    if agent.lambda_ and agent.traces == "accumulating":
        fading = sparse.eye_array(rows) - gamma * agent.lambda_ * (1 - 1e-13) * onwards
        traces = splu(fading.tocsc())
        return lambda values: traces.solve(dense(one_step(values))), f"TD({agent.lambda_:g})"
    if agent.n > 1 and agent.n * (onwards.nnz * width + 10_000) <= _MOST_WORK:

        def n_step(values: Any) -> Any:
            ahead = values = dense(values)
            for _ in range(agent.n):
                ahead = gamma * (onwards @ ahead)
            return values - ahead

        return n_step, f"{agent.n:,}-step TD"
    return one_step, "one-step TD"


def can_fit(problem: Problem) -> bool:
    features, world = features_of(problem.spec.agent), problem.world
    if not features:
        return False
    columns = world.shape[1] if problem.spec.agent.estimates_q else 1
    active, count = active_count(features, world), count_of(features, world)
    if not features.is_binary:
        rows, width = world.shape[0] * columns, count * columns
        return rows * width <= _MOST_DENSE and rows * width**2 <= 2 * _MOST_WORK
    solving = (count * columns) ** 3 / 10 if active > 1 else 0
    products = (
        len(world.outcomes.pair) * columns * active + world.shape[0] * (columns * active) ** 2
    )
    return max(solving / 20, products) <= _MOST_WORK


def fits_of(problem: Problem) -> Fits:
    """For a method that learns Q, the fit is of Q, under the policy that the truth is for."""
    world, features, truth = problem.world, features_in(problem), references(problem)[0]
    policy, pairs = evaluated_policy(problem), on_policy_distribution(problem)
    policy = optimal_policy(problem) if policy is None else policy
    x: Any = as_matrix(of_states(features, world), count := count_of(features, world))
    choices, mu = Choices.of(world), pairs.sum(axis=1) * np.isfinite(truth.v)
    averaging = choices.averaging(policy[world.allowed])
    if problem.spec.agent.estimates_q:
        x = sparse.kron(x, sparse.eye_array(world.shape[1]), "csr")[np.flatnonzero(world.allowed)]
        mass, exact = pairs[world.allowed], truth.solution.q[world.allowed]
        onwards = choices.moves @ averaging
    else:
        mass, exact, onwards = mu, truth.v, averaging @ choices.moves
    mass, exact = mass * np.isfinite(exact), np.nan_to_num(exact)
    turn = None if features.is_binary else _to_orthonormal(x.toarray(), mass)
    x = x if turn is None else x @ turn
    weighted = (sparse.diags_array(mass) @ x).T

    def fit(label: str, errors: Callable[[Any], Any]) -> Fit:
        flat = _solved(weighted @ errors(x), weighted @ errors(exact))
        weights = (flat if turn is None else turn @ flat).reshape(count, -1)
        v = averaging @ (x @ flat) if problem.spec.agent.estimates_q else x @ flat
        v = np.where(mu > 0, v, np.where(world.terminal, 0, np.nan))
        with np.errstate(all="ignore"):
            return Fit(label, weights, v, float(np.nansum(mu * (v - truth.v) ** 2) / mu.sum()))

    errors, method = _errors(problem, onwards, x.shape[1])
    whose = "" if evaluated_policy(problem) is not None else " for the optimal policy"
    return Fits(
        truth.v,
        pairs.sum(axis=1),
        fit("the best fit that the features allow", lambda values: values),
        fit(f"the fixed point of {method}{whose}", errors),
    )


def fit(spec: Any) -> Fits:
    """Return the best fit and the TD fixed point of a spec that has features.

    >>> agent = {"algorithm": "td", "features": {"kind": "aggregation", "groups": 10}}
    >>> round(fit({"env": "random-walk-1000", "agent": agent}).best.value_error ** 0.5, 3)
    0.054
    """
    problem = prepare_run(spec)
    if not isinstance(problem, Problem):
        raise SpecError("env", "This world has no model to fit to.", "Choose a finite world.")
    if not features_of(problem.spec.agent):
        raise SpecError("agent.features", "A table fits every value.", "Give the method features.")
    if not can_fit(problem):
        cause = "These features are too many to solve for."
        raise SpecError("agent.features", cause, "Use coarser ones, or a smaller world.")
    return fits_of(problem)
