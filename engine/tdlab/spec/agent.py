"""What every algorithm declares."""

from typing import ClassVar

from tdlab.spec.base import Model


class Agent(Model):
    title: ClassVar[str]
    summary: ClassVar[str]
    group: ClassVar[str]
    error_name: ClassVar[str] = "TD error"
    # The steps a second at which its learning is best watched; None is flat out.
    watch_speed: ClassVar[float | None] = 10
    estimates_q: ClassVar[bool] = True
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

    def formulas(self) -> tuple[str, str]:
        """Return the rule, and the rule with slots for the numbers of the latest update.

        Both are TeX with three macros: `\\updated{}` and `\\source{}` colour a term like its cell
        in the world, and `\\slot{name}` stands for a number. A narrow page breaks the line
        wherever TeX could, so braces go round what must stay together.
        """
        raise NotImplementedError
