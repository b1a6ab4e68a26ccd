"""The two sums of the Robbins–Monro conditions."""

import numpy as np

from tdlab.live.moment_shapes import StepSizeSums
from tdlab.spec.schedules import parse_schedule, value_at

_UPDATES = 10_000


def partial_sums(alpha: float | str) -> StepSizeSums:
    """At counts that are even on a log scale. A ramp takes an episode, or a step, an update."""
    schedule = parse_schedule(alpha)
    sizes = np.array([value_at(schedule, n + 1, n, n) for n in range(_UPDATES)])
    counts = np.unique(np.geomspace(1, _UPDATES, 81).round().astype(int))
    sums, squares = (terms.cumsum()[counts - 1].tolist() for terms in (sizes, sizes**2))
    return StepSizeSums(n=counts.tolist(), sum=sums, squares=squares)
