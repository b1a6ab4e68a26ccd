"""DQN's settings and equation."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from tdlab import limits
from tdlab.errors import SpecError
from tdlab.spec.agent import Agent, Line
from tdlab.spec.base import setting
from tdlab.spec.schedules import Rate, StepSize, parse_schedule

Width = Annotated[int, Field(ge=1, le=limits.HIDDEN_UNITS)]


def _count(label: str, help: str, least: int, most: int, usual: int) -> Any:
    return setting(label, help, default_factory=lambda: usual, ge=least, le=most)


def _switch(label: str, help: str, usual: bool, **extra: Any) -> Any:
    return setting(label, help, default_factory=lambda: usual, **extra)


class Dqn(Agent):
    title = "DQN"
    summary = "Q-learning with a neural network, experience replay and a target network."
    group = "Deep"
    watch_speed = None
    mistaken_names = {
        **Agent.mistaken_names,
        "learning_starts": "'warmup_steps'",
        "target_update_interval": "'target_interval'",
        "train_freq": "'train_every'",
        "net_arch": "'hidden'",
    }

    algorithm: Literal["dqn"]
    alpha: StepSize = setting(
        "step size",
        "The optimiser's learning rate: a number, or a schedule in which n counts steps.",
        symbol="α",
        live=True,
        default_factory=lambda: 1e-3,
    )
    epsilon: Rate = setting(
        "exploration",
        "The chance of a uniformly random action: a number, or a schedule in which n counts steps.",
        symbol="ε",
        slider=(0, 1, 0.01),
        in_view=True,
        live=True,
        default_factory=lambda: 0.1,
    )
    hold_steps: int = _count(
        "hold draws",
        "How many steps each draw against ε, and its random action, lasts. Above 1 it explores "
        "in straight runs, which finds distant goals.",
        1,
        10_000,
        1,
    )
    replay: bool = _switch(
        "replay",
        "Learn from a random minibatch of remembered moves. Off, each move is learned from once, "
        "as it is made.",
        True,
        in_view=True,
    )
    target_network: bool = _switch(
        "target network",
        "Make targets with a lagging copy of the weights. Off, they come from the weights "
        "being learned.",
        True,
        in_view=True,
    )
    buffer_size: int = _count(
        "buffer size", "How many moves replay remembers.", 1, limits.BUFFER, 50_000
    )
    batch_size: int = _count(
        "minibatch", "How many moves each update samples.", 1, limits.MINIBATCH, 64
    )
    warmup_steps: int = _count(
        "warm-up", "How many moves replay gathers before the first update.", 0, limits.BUFFER, 500
    )
    train_every: int = _count(
        "train every", "With replay, the steps between updates.", 1, 10_000, 1
    )
    target_interval: int = _count(
        "sync every",
        "The steps between copies of the weights to the target network.",
        1,
        limits.STEPS,
        200,
    )
    tau: float = setting(
        "slow update",
        "Above 0, the target network moves this share of the way to the weights after every "
        "step, instead of being copied.",
        symbol="τ",
        default_factory=float,
        ge=0,
        le=1,
    )
    double: bool = _switch(
        "double", "Let the online network pick the next action, and the target one value it.", False
    )
    loss: Literal["squared", "huber"] = setting(
        "loss",
        "Huber's loss grows only linearly beyond an error of 1.",
        default_factory=lambda: "squared",
    )
    clip_rewards: bool = _switch(
        "clip rewards", "Learn from rewards cut to between −1 and 1.", False
    )
    normalise_targets: bool = _switch(
        "Pop-Art", "Rescale the targets to their running mean and spread, preserving Q.", False
    )
    hidden: list[Width] = setting(
        "hidden layers",
        "The width of each fully connected ReLU layer, such as [64, 64].",
        default_factory=lambda: [64, 64],
        max_length=8,
    )
    optimiser: Literal["adam", "sgd"] = setting(
        "optimiser", "What follows the gradient.", default="adam"
    )
    encoding: Literal["one-hot", "coordinates"] = setting(
        "encoding", "How the network sees a state of a finite world.", default="one-hot"
    )
    device: Literal["auto", "cpu", "cuda"] = setting(
        "device", "Where it runs. auto takes CUDA when there is one.", default="auto"
    )

    @model_validator(mode="after")
    def _check_schedules(self) -> Self:
        for name in ("alpha", "epsilon"):
            if parse_schedule(getattr(self, name)).ramp_episodes:
                cause = "DQN's seeds move in step, so its schedules count steps and not episodes."
                raise SpecError(name, cause, 'Write it like "1 to 0.05 over 10000 steps".')
        return self

    @property
    def capacity(self) -> int:
        return self.buffer_size if self.replay else 1

    @property
    def minibatch(self) -> int:
        return self.batch_size if self.replay else 1

    def learns_after(self, moves: int) -> bool:
        """Whether an update follows when this many moves have been remembered."""
        return not self.replay or (moves >= self.warmup_steps and moves % self.train_every == 0)

    def pseudocode(self) -> list[Line]:
        sample = "draw a minibatch from the buffer" if self.replay else "learn from this move alone"
        sync = "move w⁻ towards w" if self.tau else f"every {self.target_interval:,} steps, w⁻ ← w"
        return [
            Line("w ← small random weights", 0, "start"),
            Line("for each step:"),
            Line("pick A, ε-greedy on Q(S, ·, w)", 1, "choose"),
            Line("take A; see R and S′", 1, "move"),
            *([Line("put the move in the buffer", 1, "move")] if self.replay else []),
            Line(sample, 1, "update"),
            Line("step w down the loss of δ", 1, "update"),
            *([Line(sync, 1)] if self.target_network else []),
        ]

    def formulas(self) -> tuple[str, str]:
        weights = "w^-" if self.target_network else "w"
        worth = rf"\max_a Q(S',a,{weights})"
        if self.double:
            worth = rf"Q(S',\operatorname{{argmax}}_a Q(S',a,w),{weights})"
        reward = r"\operatorname{clip}(R)" if self.clip_rewards else "R"
        rule = rf"\delta = {reward} + \gamma\,\source{{{worth}}} - \updated{{Q(S,A,w)}}"
        loss = r"\operatorname{Huber}(\delta)" if self.loss == "huber" else r"\delta^2"
        goal = rf"\text{{\small minimise {'the mean of ' if self.replay else ''}}}{loss}"
        target = r"\slot{reward} + \slot{gamma} \cdot \source{\slot{next_value}}"
        numbers = rf"{target} - \updated{{\slot{{old_term}}}}"
        change = r"Q\!: \updated{\slot{old}} \to \slot{new}"
        return (
            rf"{{{rule},}}\quad\allowbreak {{{goal}}}",
            rf"{{\slot{{delta}}\;\slot{{delta_sign}}\;{numbers},}}\quad\allowbreak {{{change}}}",
        )
