"""The forms in which a fixed policy, or a table of starting values, may be written."""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from tdlab import limits
from tdlab.errors import SpecError, quote, suggest

Reward = Annotated[float, Field(ge=-limits.REWARD, le=limits.REWARD)]
PolicyTable = list[str | int | list[float | None] | None]


def listed(given: Any) -> Any:
    if isinstance(given, np.ndarray):
        # Solutions and results mark what does not exist with NaN.
        return np.where(given == given, given.astype(object), np.array(None)).tolist()
    return given


def _check_form(given: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return validate(listed(given))
    except ValidationError:
        names = suggest(given, ["random", "optimal"])
        fix = f"{names} Or list an action, or the actions' probabilities, for each state."
        raise SpecError("", f"{quote(given)} is not a policy.", fix) from None


Policy = Annotated[Literal["random", "optimal"] | PolicyTable, WrapValidator(_check_form)]


def _check_values(given: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return validate(listed(given))
    except ValidationError:
        fix = f"Give a number within ±{limits.REWARD:,.0f}, or a list with an entry for each state."
        raise SpecError("", f"{quote(given)} cannot be the starting values.", fix) from None


InitialValues = Annotated[
    Reward | list[Reward | list[Reward | None] | None], WrapValidator(_check_values)
]
