"""A decision problem as sparse matrices, and the graph questions that can be asked of it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from tdlab.arrays import Flags, Floats, Ints
from tdlab.worlds.world import World

Matrix = sparse.csr_array


def matrix(values: Floats, rows: Ints, columns: Ints, shape: tuple[int, int]) -> Matrix:
    """Entries that share a place are added."""
    return sparse.csr_array((values, (rows, columns)), shape=shape)


@dataclass(frozen=True)
class Choices:
    """One row for each thing that can be chosen, sorted by `owner`, the state that offers it.

    A choice is an action or a mixture of actions, so a fixed policy is simply a problem with
    one choice a state. `moves` holds the chances of going on to each state; what is missing
    from 1 is the chance that the episode ends.
    """

    owner: Ints
    moves: Matrix
    reward: Floats
    may_end: Flags

    @classmethod
    def of(cls, world: World) -> "Choices":
        """One choice for each action that exists, in the order of `world.allowed`."""
        pair, probability, next_state, reward, terminated = world.outcomes
        row = (np.cumsum(world.allowed) - 1)[pair]
        owner, goes_on = np.nonzero(world.allowed)[0], ~terminated
        shape = len(owner), world.shape[0]
        moves = matrix(probability[goes_on], row[goes_on], next_state[goes_on], shape)
        may_end = np.bincount(row, terminated) > 0
        return cls(owner, moves, np.bincount(row, probability * reward).astype(float), may_end)

    @property
    def n_states(self) -> int:
        return self.moves.shape[1]

    @cached_property
    def edges(self) -> tuple[Ints, Ints]:
        """Each (choice, next state) that is possible."""
        choice = np.repeat(np.arange(len(self.owner)), np.diff(self.moves.indptr))
        return choice, self.moves.indices.astype(np.int64)

    def select(self, rows: Ints) -> "Choices":
        return Choices(self.owner[rows], self.moves[rows], self.reward[rows], self.may_end[rows])

    def where(self, kept: Flags) -> "Choices":
        return self.select(np.flatnonzero(kept))

    def _mixed(self, weights: Matrix, owner: Ints) -> "Choices":
        weights.eliminate_zeros()
        may_end = weights @ self.may_end.astype(float) > 0
        return Choices(owner, weights @ self.moves, weights @ self.reward, may_end)

    def averaging(self, probability: Floats) -> Matrix:
        rows = np.arange(len(self.owner))
        return matrix(probability, self.owner, rows, (self.n_states, len(rows)))

    def following(self, probability: Floats) -> "Choices":
        """The problem in which each state's only choice is to draw from `probability`."""
        return self._mixed(self.averaging(probability), np.arange(self.n_states))

    def exploring(self, epsilon: float) -> "Choices":
        """The problem in which a uniformly random choice replaces ours with chance ε."""
        uniform = self.averaging(1 / np.bincount(self.owner)[self.owner])[self.owner]
        own = sparse.eye_array(len(self.owner), format="csr")
        return self._mixed((1 - epsilon) * own + epsilon * uniform, self.owner)

    def with_exits(self, states: Flags) -> "Choices":
        """Let these states, and any that have no choice, end the episode at no reward."""
        extra = np.flatnonzero(states | ~self.any_by_state(np.ones(len(self.owner), dtype=bool)))
        nowhere = sparse.csr_array((len(extra), self.n_states))
        joined = Choices(
            np.concatenate([self.owner, extra]),
            sparse.vstack([self.moves, nowhere], format="csr"),
            np.concatenate([self.reward, np.zeros(len(extra))]),
            np.concatenate([self.may_end, np.ones(len(extra), dtype=bool)]),
        )
        return joined.select(np.argsort(joined.owner, kind="stable"))

    def merged(self, leader: Ints) -> "Choices":
        """Hand each state's choices and arrivals to its leader. Leaves the rows unsorted."""
        states = np.arange(self.n_states)
        redirect = matrix(np.ones(len(states)), states, leader, (len(states), len(states)))
        return replace(self, owner=leader[self.owner], moves=self.moves @ redirect)

    def any_by_state(self, flags: Flags) -> Flags:
        return np.bincount(self.owner[flags], minlength=self.n_states) > 0

    def any_by_choice(self, edge_flags: Flags) -> Flags:
        return np.bincount(self.edges[0][edge_flags], minlength=len(self.owner)) > 0

    def avoiding(self, states: Flags) -> "Choices":
        """Drop the choices that these states offer, and those that may lead to them."""
        return self.where(~states[self.owner] & ~self.any_by_choice(states[self.edges[1]]))

    @cached_property
    def graph(self) -> Matrix:
        choice, next_state = self.edges
        shape = self.n_states, self.n_states
        return matrix(np.ones(len(choice)), self.owner[choice], next_state, shape)

    def distance_to(self, states: Flags) -> Floats:
        """The fewest moves from each state to one of `states`, with luck; infinite if none."""
        return _distance(self.graph.T.tocsr(), states)

    def reachable_from(self, states: Flags) -> Flags:
        return np.isfinite(_distance(self.graph, states))

    @cached_property
    def distance_to_end(self) -> Floats:
        return self.distance_to(self.any_by_state(self.may_end))

    def nears_end(self) -> Flags:
        """Which choices may end the episode, or lead to a state that is nearer to its end."""
        choice, next_state = self.edges
        nearer = self.distance_to_end[next_state] < self.distance_to_end[self.owner[choice]]
        return self.may_end | self.any_by_choice(nearer)


def _distance(graph: Matrix, sources: Flags) -> Floats:
    if not sources.any():
        return np.full(len(sources), np.inf)
    return csgraph.dijkstra(graph, indices=np.flatnonzero(sources), unweighted=True, min_only=True)
