"""The commands that a run takes."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Discriminator, Field, Tag

from tdlab import limits
from tdlab.errors import SpecError, quote, suggest
from tdlab.spec.base import Model
from tdlab.spec.requests import Budget

Speed = Annotated[
    Annotated[float, Field(ge=0), Tag("<number>")] | Annotated[Literal["max"], Tag("<max>")],
    Discriminator(lambda given: "<max>" if given == "max" else "<number>"),
]


class Play(Model):
    action: Literal["play"] = "play"
    speed: Speed | None = Field(
        default=None,
        description='Steps a second, or "max" for flat out; 0 pauses. Left out, it stays.',
    )


class Pause(Model):
    action: Literal["pause"] = "pause"


class Stop(Model):
    action: Literal["stop"] = "stop"


class Step(Model):
    """Move the first seed on, and pause."""

    action: Literal["step"] = "step"
    count: int = Field(default=1, ge=1, le=limits.STEPS)
    unit: Literal["step", "episode"] = "step"


class Set(Model):
    """Lengthen the run, even after it has finished."""

    action: Literal["set"] = "set"
    changes: Budget


_ACTIONS = ("play", "pause", "stop", "step", "set")


def _check_action(given: Any) -> Any:
    action = given.get("action") if isinstance(given, Mapping) else None
    if action not in _ACTIONS:
        cause = f"There is no action {quote(action)}." if action else "This field is required."
        raise SpecError("action", cause, suggest(action, _ACTIONS))
    return given


Command = Annotated[
    Annotated[Play, Tag("<play>")]
    | Annotated[Pause, Tag("<pause>")]
    | Annotated[Stop, Tag("<stop>")]
    | Annotated[Step, Tag("<step>")]
    | Annotated[Set, Tag("<set>")],
    Discriminator(lambda given: f"<{given['action']}>"),
    BeforeValidator(_check_action),
]
