"""What a step shows, as its `run` or `compare` block gives it."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, PlainValidator, WithJsonSchema, model_validator

from tdlab import limits
from tdlab.catalog import SETTINGS
from tdlab.errors import SpecError, quote, suggest
from tdlab.script import prepare_run
from tdlab.spec.base import Model
from tdlab.spec.patches import Fields
from tdlab.spec.sweeps import SweepSpec
from tdlab.sweeps.curves import Look
from tdlab.sweeps.labels import flat, value_text
from tdlab.sweeps.patching import agent_of, axis_patch, patched
from tdlab.sweeps.plan import plan_sweep
from tdlab.sweeps.scores import Span
from tdlab.sweeps.series import COMBINED, TITLES

Layer = Literal[
    "Q",
    "Q₁ Q₂",
    "V",
    "Policy",
    "True",
    "Error",
    "TD error",
    "Visits",
    "Target",
    "Replay",
    "Features",
    "Footprint",
]
Aspect = Literal["Over time", "Backups", "Targets", "Return", "Chances", "Step sizes"]
Control = Literal[
    "play", "step", "timeline", "speed", "restart", "layers", "drive", "edit", "guess", "code"
]

_TRANSPORT: list[Control] = ["play", "step", "timeline", "speed", "restart"]
_CHARTS = [*TITLES, "policy_changes", "epsilon"]
# These make what is run. Every other field is an option of the page, as in an embed's address.
_OF_THE_REQUEST = {"spec", "sliders", "slow", "name", "beside", "fork"}


def _number_or(word: str, wanted: str, least: float, is_whole: bool) -> PlainValidator:
    def check(given: Any) -> object:
        is_number = type(given) in ((int,) if is_whole else (int, float))
        if given == word or (is_number and least <= given <= limits.STEPS):
            return given
        raise SpecError("", f"{quote(given)} is not allowed here.", f"Write {wanted}, or {word}.")

    return PlainValidator(check)


Position = Annotated[
    int | str,
    _number_or("end", "a step's number", 0, is_whole=True),
    WithJsonSchema({"anyOf": [{"type": "integer", "minimum": 0}, {"const": "end"}]}),
]


def _text(given: object) -> object:
    """YAML reads the layer True as a switch, and a state such as 3 as a number."""
    return str(given) if isinstance(given, int) else given


class View(Model):
    kind: ClassVar[Literal["run", "compare"]]
    mistaken_names = {
        name: f"{name!r}, which goes inside 'spec'"
        for name in ("env", "agent", "gamma", "episodes", "seeds", "base", "variants", "axes")
    }

    spec: Fields
    sliders: dict[str, Annotated[list[Any], Field(min_length=2)]] = {}
    slow: bool = False
    controls: list[Control] = _TRANSPORT
    layer: Layer | None = None
    step: Position = 0
    speed: Annotated[float | str, _number_or("max", "steps a second", 0.1, False)] | None = None
    autoplay: bool = False

    @classmethod
    def read(cls, given: object) -> Self:
        names = ("layer", "state")
        if isinstance(given, dict):
            given = given | {name: _text(given[name]) for name in names if name in given}
        return cls.parse(given)

    @model_validator(mode="after")
    def _check_sliders(self) -> Self:
        for name, values in self.sliders.items():
            field = f"sliders.{name}"
            if name not in SETTINGS:
                raise SpecError(
                    field, f"There is no setting {quote(name)}.", suggest(name, SETTINGS)
                )
            if (first := self.first_settings[name]) not in values:
                cause = f"The spec has {quote(first)}, which the slider does not list."
                raise SpecError(field, cause, "Add it to the list.")
        if (count := math.prod(map(len, self.sliders.values()))) > limits.SLIDER_POSITIONS:
            cause = f"Together they have {count:,} positions, and each has to be recorded."
            raise SpecError("sliders", cause, f"List at most {limits.SLIDER_POSITIONS}.")
        return self

    @property
    def shared_spec(self) -> Fields:
        """The part that the sliders change."""
        return self.spec

    @property
    def _patches(self) -> list[Fields]:
        """Those that make its other runs, or its variants."""
        raise NotImplementedError

    @property
    def is_deep(self) -> bool:
        """Whether any of its runs or variants is DQN."""
        specs = [self.shared_spec, *self._patches]
        return any(agent_of(spec).get("algorithm") == "dqn" for spec in specs)

    @property
    def first_settings(self) -> Fields:
        given = flat(self.shared_spec)
        return {name: given.get(name, values[0]) for name, values in self.sliders.items()}

    def listed_settings(self) -> Iterator[Fields]:
        for values in product(*self.sliders.values()):
            yield dict(zip(self.sliders, values, strict=True))

    def with_settings(self, request: Fields, settings: Fields) -> Fields:
        for name, value in settings.items():
            request = patched(request, axis_patch(name, value, self.shared_spec.get("env")))
        return request

    def requests(self, settings: Fields) -> list[Fields]:
        """What is run with the sliders at `settings`."""
        raise NotImplementedError

    def check_request(self, request: Fields) -> None:
        raise NotImplementedError

    def check(self) -> None:
        """Raise a `SpecError` unless it can be run at each listed value of each slider."""
        first = self.first_settings
        moved = [first | {name: v} for name, values in self.sliders.items() for v in values]
        for settings in (first, *(each for each in moved if each != first)):
            for request in self.requests(settings):
                try:
                    self.check_request(request)
                except SpecError as error:
                    name = next((n for n in settings if settings[n] != first[n]), None)
                    if name or (name := error.field.rpartition(".")[2]) in settings:
                        raise SpecError(f"sliders.{name}", error.cause, error.fix) from None
                    raise error if error.field == "state" else error.inside("spec") from None

    def options(self) -> dict[str, str]:
        given = self.model_dump(exclude=_OF_THE_REQUEST, exclude_none=True, warnings=False)
        return {
            name: ",".join(value) if isinstance(value, list) else value_text(value)
            for name, value in given.items()
        }


class RunView(View):
    kind = "run"

    panels: list[Literal["world", "equation", "curves", "state"]] = Field(
        ["world", "equation"], min_length=1
    )
    charts: list[str] | None = None
    state: str | None = None
    aspect: Aspect | None = None
    guess: Literal["action", "value"] | None = None
    name: str | None = Field(None, max_length=200)
    # A patch of the spec, with a `name`, for a second run that goes step for step beside it.
    beside: Fields | None = None
    # The step from which the sliders hold, in a copy that stands beside the original.
    fork: int | None = Field(None, ge=0, le=limits.STEPS)

    @model_validator(mode="after")
    def _check_panels(self) -> Self:
        if "state" in self.panels and self.state is None:
            raise SpecError("panels", "No state is named.", "Add one, as in state: (3,2).")
        if {"state", "curves"} <= set(self.panels):
            raise SpecError("panels", "The state takes the place of the curves.", "Name only one.")
        for name in self.charts or ():
            if name not in _CHARTS:
                raise SpecError(
                    "charts", f"There is no chart {quote(name)}.", suggest(name, _CHARTS)
                )
        return self

    @property
    def _patches(self) -> list[Fields]:
        return [self.beside or {}]

    @property
    def names(self) -> list[str]:
        """Those of its runs, if there are two."""
        if self.beside is None and self.fork is None:
            return []
        usual = ("This run", "The other") if self.fork is None else ("Fork", "Original")
        return [self.name or usual[0], str((self.beside or {}).get("name") or usual[1])]

    def requests(self, settings: Fields) -> list[Fields]:
        patch = {name: value for name, value in (self.beside or {}).items() if name != "name"}
        if self.fork is None:
            own = self.with_settings(self.spec, settings)
            return [own, patched(own, patch)] if self.names else [own]
        first = self.first_settings
        changes = self.with_settings({}, {n: v for n, v in settings.items() if v != first[n]})
        earlier = self.spec.get("interventions", [])
        change = {"interventions": [*earlier, {"step": self.fork, "changes": changes}]}
        original = self.with_settings(self.spec, first)
        return [original | change if changes else original, patched(original, patch)]

    def check_request(self, request: Fields) -> None:
        states = prepare_run(request).world.state_names
        if self.state is not None and self.state not in states:
            cause = f"This world has no state {quote(self.state)}."
            raise SpecError("state", cause, suggest(self.state, states))

    def options(self) -> dict[str, str]:
        # A restart would leave the other run behind, and a slow step has Run again.
        restarts = not (self.names or self.slow)
        controls = [each for each in self.controls if each != "restart" or restarts]
        # On the page, a state takes the place of the curves.
        panels = ["curves" if each == "state" else each for each in self.panels]
        own = {"controls": ",".join(controls), "panels": ",".join(panels)}
        return super().options() | own | ({"step": "end"} if self.slow else {})


class CompareView(View, Look):
    kind = "compare"

    panels: list[Literal["figure", "table"]] = Field(["figure"], min_length=1)
    tab: Literal["Curves", "Study", "Worlds"] | None = None
    series: str = "return"
    span: Span = "all"
    log: bool = False
    heat: bool = False
    sums: bool = False
    low: float | None = None
    high: float | None = None

    @model_validator(mode="after")
    def _check_look(self) -> Self:
        try:
            SweepSpec.parse(self.spec)
        except SpecError as error:
            raise error.inside("spec") from None
        if self.series not in (known := TITLES | COMBINED):
            cause = f"There is no series {quote(self.series)}."
            raise SpecError("series", cause, suggest(self.series, known))
        if self.tab == "Study" and not self.spec.get("axes"):
            raise SpecError("tab", "A study needs something to vary.", "Give the spec axes.")
        if (self.low is None) != (self.high is None):
            raise SpecError("low", "Only one end of the axis is given.", "Give low and high.")
        return self

    @property
    def shared_spec(self) -> Fields:
        base: Fields = self.spec["base"]
        return base

    @property
    def _patches(self) -> list[Fields]:
        return self.spec.get("variants") or []

    def requests(self, settings: Fields) -> list[Fields]:
        split = {"split_error": True} if self.series == "split" else {}
        return [self.spec | split | {"base": self.with_settings(self.shared_spec, settings)}]

    def check_request(self, request: Fields) -> None:
        plan_sweep(request)

    def options(self) -> dict[str, str]:
        return {"tab": "Study" if self.spec.get("axes") else "Curves"} | super().options()


VIEWS: dict[str, type[RunView | CompareView]] = {"run": RunView, "compare": CompareView}
