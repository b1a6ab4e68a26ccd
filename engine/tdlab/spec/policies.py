"""The forms in which a fixed policy may be written."""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from tdlab.errors import SpecError, quote, suggest

PolicyTable = list[str | int | list[float | None] | None]


def _check_form(given: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    if isinstance(given, np.ndarray):
        # A solution marks the states in which nothing is chosen with NaN.
        given = np.where(given == given, given.astype(object), np.array(None)).tolist()
    try:
        return validate(given)
    except ValidationError:
        names = suggest(given, ["random", "optimal"])
        fix = f"{names} Or list an action, or the actions' probabilities, for each state."
        raise SpecError("", f"{quote(given)} is not a policy.", fix) from None


Policy = Annotated[Literal["random", "optimal"] | PolicyTable, WrapValidator(_check_form)]
