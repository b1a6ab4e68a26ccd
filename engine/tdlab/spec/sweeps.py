"""Many runs that differ in a few settings."""

import math
from typing import Annotated, Any

from pydantic import ConfigDict, Field

from tdlab import limits
from tdlab.spec.base import SHALLOW, Model, Unchecked


class SweepSpec(Model):
    """Each variant is run with each combination of the axes' values. A comparison has no axes."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "base": {"env": "cliff-walking", "agent": {"alpha": 0.5}, "seeds": 100},
                    "variants": [
                        {"agent": {"algorithm": "sarsa"}},
                        {"agent": {"algorithm": "q-learning"}},
                    ],
                }
            ]
        }
    )
    mistaken_names = {
        name: f"{name!r}, which goes inside 'base'"
        for name in ("env", "agent", "gamma", "episodes", "steps", "seed", "seeds")
    }

    base: Unchecked = Field(description="A run's spec, or as much of one as is shared.")
    variants: list[Unchecked] = Field(
        default=[],
        max_length=limits.VARIANTS,
        description="Merge patches of the base. Each may also have a `name`.",
    )
    axes: Annotated[dict[str, Annotated[list[Any], Field(min_length=1)]], SHALLOW] = Field(
        default={},
        max_length=limits.AXES,
        description='The values of each setting that is varied, as {"alpha": [0.1, 0.5]}.',
    )
    split_error: bool = Field(
        default=False, description="Also record what splits the error into bias² and variance."
    )

    @property
    def count(self) -> int:
        """Of its cases."""
        return max(1, len(self.variants)) * math.prod(map(len, self.axes.values()))
