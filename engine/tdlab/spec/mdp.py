"""A world written out as its transitions."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from tdlab import limits
from tdlab.errors import SpecError, quote, suggest
from tdlab.spec.base import Model
from tdlab.spec.tables import Reward


def _fraction(given: Any) -> Any:
    """Thirds only add up to 1 as fractions, and slides have a true minus sign."""
    if not isinstance(given, str):
        return given
    with suppress(ValueError, ArithmeticError):
        top, bottom = given.split("/")
        return float(Fraction(int(top), int(bottom)))
    return given.replace("−", "-")


Name = Annotated[str, Field(min_length=1, max_length=40)]


class Transition(Model):
    model_config = ConfigDict(coerce_numbers_to_str=True)
    mistaken_names = {"state": "'from'", "next_state": "'to'", "p": "'probability'"}

    from_: Name = Field(alias="from")
    action: Name
    to: Name
    probability: Annotated[float, Field(ge=0, le=1), BeforeValidator(_fraction)] = 1.0
    reward: Annotated[Reward, BeforeValidator(_fraction)] = 0.0
    noise: float = Field(
        default=0.0, ge=0, le=limits.REWARD, description="The reward's standard deviation."
    )


class Mdp(Model):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    transitions: list[Transition] = Field(min_length=1)
    terminals: list[Name] = []
    start: list[Name] = Field(
        default=[], description="Equally likely. Left out, it is the first transition's state."
    )

    @model_validator(mode="before")
    @classmethod
    def _list_one_start(cls, given: Any) -> Any:
        is_single = isinstance(given, Mapping) and isinstance(given.get("start"), str | int)
        return {**given, "start": [given["start"]]} if is_single else given

    @property
    def states(self) -> list[str]:
        return list(dict.fromkeys([*(each.from_ for each in self.transitions), *self.terminals]))

    @property
    def actions(self) -> list[str]:
        return list(dict.fromkeys(each.action for each in self.transitions))

    @model_validator(mode="after")
    def _check_states(self) -> Self:
        for what, most in (("states", limits.MDP_STATES), ("actions", limits.ACTIONS)):
            if (found := len(getattr(self, what))) > most:
                raise SpecError(
                    "transitions", f"It has {found:,} {what}.", f"Use at most {most:,}."
                )
        states, terminals = dict.fromkeys(self.states), set(self.terminals)
        totals = defaultdict[tuple[str, str], float](float)
        for each in self.transitions:
            totals[each.from_, each.action] += each.probability
            place = f"{quote(each.action)} in {quote(each.from_)}"
            if each.from_ in terminals:
                cause = f"{place} is an action of a terminal."
                raise SpecError("transitions", cause, "Remove it, or the terminal.")
            if each.to not in states:
                cause = (
                    f"{place} leads to {quote(each.to)}, which has no action and is no terminal."
                )
                fix = f"Give it an action, or make it a terminal. {suggest(each.to, states)}"
                raise SpecError("transitions", cause, fix)
        for (state, action), total in totals.items():
            if abs(total - 1) > 1e-6:
                cause = (
                    f"The probabilities of {quote(action)} in {quote(state)} add up to {total:g}."
                )
                raise SpecError("transitions", cause, 'Make them add up to 1. "1/3" is allowed.')
        for name in self.start:
            if name not in states or name in terminals:
                fix = suggest(name, (state for state in states if state not in terminals))
                raise SpecError("start", f"An episode cannot start in {quote(name)}.", fix)
        return self
