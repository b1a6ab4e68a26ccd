"""The commands that a run takes."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, model_validator

from tdlab import limits
from tdlab.errors import SpecError, quote, suggest
from tdlab.spec.base import Model, Unchecked
from tdlab.spec.requests import Choice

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
    """Change settings or the world from now on, or lengthen the run. In the past, it forks."""

    action: Literal["set"] = "set"
    changes: Unchecked = Field(description="A merge patch of the spec.")


class Seek(Model):
    """Show the first seed as it was after a step, or at the end of an episode, and pause."""

    action: Literal["seek"] = "seek"
    step: int | None = Field(default=None, ge=0, le=limits.STEPS)
    episode: int | None = Field(default=None, ge=1, le=limits.EPISODES)

    @model_validator(mode="after")
    def _check_one_place(self) -> Self:
        if (self.step is None) == (self.episode is None):
            raise SpecError("step", "It needs a step or an episode.", "Give exactly one of them.")
        return self


class Act(Model):
    """Make the first seed's next move by hand, and pause. In the past, it forks."""

    action: Literal["act"] = "act"
    choice: Choice = Field(description="An action's name or number, or a planner's kind of sweep.")


ACTIONS = ("play", "pause", "stop", "step", "seek", "set", "act")


def _check_action(given: Any) -> Any:
    action = given.get("action") if isinstance(given, Mapping) else None
    if action not in ACTIONS:
        cause = f"There is no action {quote(action)}." if action else "This field is required."
        raise SpecError("action", cause, suggest(action, ACTIONS))
    return given


Command = Annotated[
    Annotated[Play, Tag("<play>")]
    | Annotated[Pause, Tag("<pause>")]
    | Annotated[Stop, Tag("<stop>")]
    | Annotated[Step, Tag("<step>")]
    | Annotated[Set, Tag("<set>")]
    | Annotated[Seek, Tag("<seek>")]
    | Annotated[Act, Tag("<act>")],
    Discriminator(lambda given: f"<{given['action']}>"),
    BeforeValidator(_check_action),
]
