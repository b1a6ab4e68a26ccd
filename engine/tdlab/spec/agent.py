"""What every algorithm declares."""

from typing import Any, ClassVar, Literal, NamedTuple

from tdlab.spec.base import Model

# The things that a step can do. The page lights the lines of those that the latest one did.
Stage = Literal["start", "choose", "move", "update", "trace", "plan", "improve"]


class Line(NamedTuple):
    text: str
    depth: int = 0
    stage: Stage | None = None


class Agent(Model):
    title: ClassVar[str]
    summary: ClassVar[str]
    group: ClassVar[str]
    error_name: ClassVar[str] = "TD error"
    # The steps a second at which its learning is best watched; None is flat out.
    watch_speed: ClassVar[float | None] = 10
    # Whether its table has a column for each action, and whether it reports Q at all.
    estimates_q: ClassVar[bool] = True
    reports_q: ClassVar[bool] = True
    # Settings that turn it into a method with a name of its own, by that name.
    variants: ClassVar[dict[str, dict[str, Any]]] = {}
    mistaken_names = {
        "learning_rate": "'alpha'",
        "lr": "'alpha'",
        "step_size": "'alpha'",
        "name": "'algorithm'",
        **{
            name: f"{name!r}, which goes beside 'agent' and not inside it"
            for name in ("gamma", "episodes", "steps", "seed", "seeds", "max_episode_steps")
        },
    }

    algorithm: str

    @property
    def variant(self) -> str:
        """Its name with these settings."""
        given, fields = self.model_dump(exclude={"features"}), self.fields()
        for title, settings in self.variants.items():
            if all(given[name] != fields[name].default for name in settings):
                return title
        return self.title

    @property
    def looks_further(self) -> bool:
        """Whether it uses n steps or traces."""
        return bool(getattr(self, "lambda_", 0) or getattr(self, "n", 1) > 1)

    def in_view(self) -> list[str]:
        """The settings that matter most with the present ones."""
        return [*self.marked("in-view"), *self.variants.get(self.variant, ())]

    def pseudocode(self) -> list[Line]:
        raise NotImplementedError

    def formulas(self) -> tuple[str, str]:
        """Return the rule, and the rule with slots for the numbers of the latest update.

        Both are TeX with three macros: `\\updated{}` and `\\source{}` colour a term like its cell
        in the world, and `\\slot{name}` stands for a number. A narrow page breaks the line
        wherever TeX could, so braces go round what must stay together.
        """
        raise NotImplementedError
