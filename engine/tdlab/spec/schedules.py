"""Numbers that change as a run goes on, written as they are on a blackboard."""

import re
from contextlib import suppress
from typing import Annotated, NamedTuple

from pydantic import PlainValidator, WithJsonSchema

from tdlab import limits
from tdlab.errors import SpecError, quote

_NUMBER = r"((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?)"
_POWER = re.compile(rf"{_NUMBER}/n(?:\^{_NUMBER})?")
_HARMONIC = re.compile(rf"{_NUMBER}/\((?:{_NUMBER}\+n|n\+{_NUMBER})(-1)?\)")
_RAMP = re.compile(rf"{_NUMBER}to{_NUMBER}over(\d+)(episode|step)s?")
_LONGEST = 80
_FORMS = (
    'Write a number such as 0.1, or a schedule: "1/n", "1/n^0.7", "10/(10+n-1)" '
    'or "1 to 0.1 over 500 episodes".'
)


class Schedule(NamedTuple):
    """`start / (offset + n) ** power`, or a straight line from `start` to `end`."""

    start: float
    offset: float = 0.0
    power: float = 0.0
    end: float = 0.0
    ramp_episodes: int = 0
    ramp_steps: int = 0

    @property
    def first(self) -> float:
        return float(self.start / (self.offset + 1) ** self.power)

    @property
    def limit(self) -> float:
        """The value that it settles at."""
        if self.ramp_episodes or self.ramp_steps:
            return self.end
        return 0.0 if self.power else self.start


def value_at(schedule: Schedule, n: int, episode: int, step: int) -> float:
    """`episode` and `step` count those that are over. The kernel compiles this function too."""
    if schedule.power == 1:
        return schedule.start / (schedule.offset + n)
    if schedule.power:
        return float(schedule.start * float(n) ** -schedule.power)
    if schedule.ramp_episodes:
        progress = episode / schedule.ramp_episodes
    elif schedule.ramp_steps:
        progress = step / schedule.ramp_steps
    else:
        return schedule.start
    if progress >= 1:
        return schedule.end
    return schedule.start + (schedule.end - schedule.start) * progress


def parse_schedule(written: float | str) -> Schedule:
    if not isinstance(written, str):
        return Schedule(float(written))
    text = "".join(written[:_LONGEST].lower().split()).replace("−", "-").replace("**", "^")
    if match := _POWER.fullmatch(text):
        return Schedule(float(match[1]), power=float(match[2] or 1))
    if match := _HARMONIC.fullmatch(text):
        offset = float(match[2] or match[3]) - bool(match[4])
        if offset > -1:
            return Schedule(float(match[1]), offset, power=1.0)
    if (match := _RAMP.fullmatch(text)) and 0 < int(match[3]) < 2**63:
        length = int(match[3])
        episodes, steps = (length, 0) if match[4] == "episode" else (0, length)
        return Schedule(float(match[1]), 0.0, 0.0, float(match[2]), episodes, steps)
    raise SpecError("", f"{quote(written)} is neither a number nor a schedule.", _FORMS)


def _rate(given: object, most: float = 1) -> float | str:
    rate: float | str = str(given)
    with suppress(ValueError, ZeroDivisionError):
        top, slash, bottom = str(given).partition("/")
        rate = float(top) / float(bottom if slash else 1)
    schedule = parse_schedule(rate)
    if not (0 <= schedule.first <= most and schedule.limit <= most):
        raise SpecError("", f"{quote(given)} does not stay between 0 and {most:,.0f}.", _FORMS)
    return rate


def _step_size(given: object) -> float | str:
    rate = _rate(given)
    if parse_schedule(rate).first == 0:
        raise SpecError("", "With a step size of 0 nothing is learned.", "Use a number above 0.")
    return rate


_SCHEMA = WithJsonSchema(
    {"anyOf": [{"type": "number", "minimum": 0, "maximum": 1}, {"type": "string"}]}
)
Rate = Annotated[float | str, PlainValidator(lambda given: _rate(given)), _SCHEMA]
StepSize = Annotated[float | str, PlainValidator(_step_size), _SCHEMA]
Temperature = Annotated[
    float | str,
    PlainValidator(lambda given: _rate(given, limits.REWARD)),
    WithJsonSchema({"anyOf": [{"type": "number", "minimum": 0}, {"type": "string"}]}),
]
