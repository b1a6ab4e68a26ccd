"""Describes a run's features, and what they can make of the truth."""

from typing import Any

from tdlab.learning.features import of_states
from tdlab.planning.distribution import on_policy_distribution
from tdlab.planning.fits import can_fit, fits_of
from tdlab.problem import AnyProblem, Problem
from tdlab.spec.features import Matrix, OneHot, features_of
from tdlab.worlds.features import description

_MOST_TERMS = 50
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _sum(features: list[int], amounts: list[float]) -> str:
    terms = [
        f"{amount:+.3g}".removesuffix("1" * (abs(amount) == 1))
        + f"w{feature + 1}".translate(_SUBSCRIPTS)
        for feature, amount in zip(features, amounts, strict=True)
        if amount
    ]
    return "".join(terms).removeprefix("+").replace("-", "−") or "0"


def feature_info(problem: AnyProblem) -> dict[str, Any] | None:
    """In the shape of `scene_shapes.FeatureInfo`."""
    if not (features := features_of(problem.spec.agent)):
        return None
    title = description(features, problem.world)
    info: dict[str, Any] = {"title": title, "sums": [], "distribution": [], "fits": []}
    if not isinstance(problem, Problem):
        return info
    info["distribution"] = on_policy_distribution(problem).sum(axis=1).astype("f4")
    active = of_states(features, problem.world)
    if isinstance(features, Matrix) and active.amounts.size <= _MOST_TERMS:
        info["sums"] = list(map(_sum, active.features.tolist(), active.amounts.tolist()))
    if can_fit(problem) and not isinstance(features, OneHot):
        fits = fits_of(problem)
        info["fits"] = [
            {"symbol": symbol, "label": fit.label, "v": fit.v, "value_error": fit.value_error}
            for symbol, fit in {"best fit": fits.best, "TD fixed point": fits.fixed_point}.items()
        ]
    return info
