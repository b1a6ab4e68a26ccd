"""A finite world: the outcomes of each state and action, in flat arrays."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from tdlab.arrays import Flags, Floats, Ints
from tdlab.errors import SpecError
from tdlab.spec.grid import Grid
from tdlab.worlds.pictures import Outcome, Picture

# By state, then action: (probability, next state, reward, terminated), as in Gymnasium's `P`.
# A fifth number is the standard deviation of the reward.
Table = Mapping[int, Mapping[int, Sequence[Sequence[float]]]]


class Outcomes(NamedTuple):
    """One row an outcome, sorted by `pair`, which is state × number of actions + action."""

    pair: Ints
    probability: Floats
    next_state: Ints
    reward: Floats
    terminated: Flags


class Host(Protocol):
    def reset(self, seed: int) -> Any:
        """Return the first state, or observation."""

    def step(self, action: int) -> tuple[Any, float, bool, bool]:
        """Return the next one, the reward, and whether the episode terminated or was cut off."""


@dataclass(frozen=True, eq=False)
class World:
    """An action with no outcomes does not exist. Walls have none; terminals loop at no reward."""

    outcomes: Outcomes
    start: Floats
    terminal: Flags
    state_names: list[str]
    action_names: list[str]
    picture: Picture
    # By outcome, the standard deviation of its reward. None if no reward is noisy.
    noise: Floats | None = None
    # What it was drawn as, if it can be edited.
    grid: Grid | None = None
    # Makes the environment that deals the real moves. The outcomes then serve the truth.
    host: Callable[[], "Host"] | None = None

    def __post_init__(self) -> None:
        # Kernels check no bounds, so whatever they index by is checked here.
        pair, probability, next_state, _, terminated = self.outcomes
        totals = np.bincount(pair, probability, self.allowed.size)
        wrong = self.allowed.ravel() & ~np.isclose(totals, 1, rtol=0, atol=1e-9)
        wrong[pair[probability < 0]] = True
        for state, action in np.argwhere(wrong.reshape(self.shape)):
            place = f"{self.action_names[action]} in {self.state_names[state]}"
            cause = f"The chances of the outcomes of {place} are not a distribution."
            raise SpecError("env", cause, "Make them positive, with a sum of 1.")
        occupied = np.concatenate([next_state[~terminated], np.flatnonzero(self.start)])
        in_range = next_state.min() >= 0 and next_state.max() < self.shape[0]
        if not (in_range and self.occupiable[occupied].all()):
            cause = "The agent can get to a state in which it has no action."
            raise SpecError("env", cause, "Give that state an action, or end the episode there.")

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.state_names), len(self.action_names)

    @cached_property
    def allowed(self) -> Flags:
        """Which actions exist, by state and action."""
        allowed = np.zeros(self.shape, dtype=bool)
        allowed.ravel()[self.outcomes.pair] = True
        return allowed

    @cached_property
    def occupiable(self) -> Flags:
        """Which states have an action. The others, such as walls, have no value."""
        return np.bincount(self.outcomes.pair // self.shape[1], minlength=self.shape[0]) > 0

    @cached_property
    def playable(self) -> Flags:
        """The states in which an agent can stand and act."""
        return self.occupiable & ~self.terminal

    @property
    def has_gaps(self) -> bool:
        """Whether some state lacks an action that another has."""
        return not self.allowed[self.occupiable].all()

    @cached_property
    def uniform_policy(self) -> Floats:
        return share_equally(self.allowed)

    @cached_property
    def starting_anywhere(self) -> "World":
        return replace(self, start=self.playable / self.playable.sum())

    def outcomes_of(self, state: int) -> list[Outcome]:
        """For people to read, so outcomes that look alike are added up."""
        actions, chances = self.shape[1], defaultdict[tuple[Any, ...], float](float)
        rows = slice(*np.searchsorted(self.outcomes.pair, [state * actions, (state + 1) * actions]))
        columns = [column[rows].tolist() for column in self.outcomes]
        noises = [0.0] * len(columns[0]) if self.noise is None else self.noise[rows].tolist()
        for pair, chance, *rest in zip(*columns, noises, strict=True):
            chances[pair % actions, *rest] += chance
        names = "action", "next_state", "reward", "terminated", "noise"
        return [
            Outcome(state=state, probability=chance, **dict(zip(names, key, strict=True)))
            for key, chance in chances.items()
        ]


def share_equally(chosen: Flags) -> Floats:
    """Give the chosen actions of each state equal probabilities."""
    shares: Floats = chosen / np.maximum(chosen.sum(axis=1, keepdims=True), 1)
    return shares


def world_from_table(
    table: Table, start: Floats, state_names: list[str], action_names: list[str], picture: Picture
) -> World:
    """Compile a table. Outcomes that share a next state stay apart: their rewards may differ."""
    rows = [
        (state, action, *outcome, 0.0)[:7]
        for state, actions in table.items()
        for action, outcomes in actions.items()
        for outcome in outcomes
        if outcome[0] != 0
    ]
    # Tables disagree on what follows the end, so a terminal is a state that only ends episodes.
    ends = {row[3] for row in rows if row[5]} - {row[3] for row in rows if not row[5]}
    terminals = ends - set(np.flatnonzero(start).tolist())
    rows = [row for row in rows if row[0] not in terminals]
    rows += [(s, a, 1.0, s, 0.0, True, 0.0) for s in terminals for a in range(len(action_names))]
    rows.sort(key=lambda row: row[:2])
    state, action, probability, next_state, reward, terminated, noise = np.array(rows, float).T
    outcomes = Outcomes(
        (state * len(action_names) + action).astype(np.int64),
        probability.copy(),
        next_state.astype(np.int64),
        reward.copy(),
        terminated.astype(bool),
    )
    terminal = np.isin(np.arange(len(state_names)), list(terminals))
    spread = noise.copy() if noise.any() else None
    return World(outcomes, start, terminal, state_names, action_names, picture, spread)
