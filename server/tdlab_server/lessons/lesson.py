"""A lesson, once it has been read."""

from dataclasses import dataclass

from tdlab.catalog import SETTINGS
from tdlab.errors import quote
from tdlab_server.lessons.messages import LessonCard, LessonInfo, LessonStep, StepSlider, StepView
from tdlab_server.lessons.views import CompareView, RunView
from tdlab_server.refusals import NotFound


def _sliders_of(view: RunView | CompareView) -> list[StepSlider]:
    # What is stored or recorded exists only at the listed values.
    is_quick = not (view.slow or view.is_deep)
    return [
        StepSlider(
            **SETTINGS[name].model_dump(include={"name", "label", "symbol", "help"}),
            values=values,
            first=view.first_settings[name],
            is_free=is_quick and all(type(value) in (int, float) for value in values),
            is_whole=SETTINGS[name].kind == "integer",
        )
        for name, values in view.sliders.items()
    ]


def describe_view(view: RunView | CompareView) -> StepView:
    names = view.names if isinstance(view, RunView) else []
    return StepView(
        kind=view.kind,
        options=view.options(),
        sliders=_sliders_of(view),
        names=names,
        is_slow=view.slow,
    )


@dataclass(frozen=True)
class Step:
    info: LessonStep
    view: RunView | CompareView | None
    # What its stored results are called.
    name: str


@dataclass(frozen=True)
class Lesson:
    card: LessonCard
    steps: list[Step]

    @property
    def id(self) -> str:
        return self.card.id

    def info(self) -> LessonInfo:
        return LessonInfo(id=self.id, title=self.card.title, steps=[s.info for s in self.steps])

    def step(self, number: int) -> Step:
        """Steps count from 1."""
        if not 1 <= number <= len(self.steps):
            cause = f"The lesson {quote(self.card.title)} has no step {number:,}."
            raise NotFound("step", cause, f"Use 1 to {len(self.steps)}.")
        return self.steps[number - 1]
