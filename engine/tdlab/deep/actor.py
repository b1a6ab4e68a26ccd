"""The half of DQN that acts: a stage, the networks, and the choice of action."""

import numpy as np
import torch
from torch import Tensor

from tdlab.deep.cartpole import CartPole
from tdlab.deep.finite import Finite
from tdlab.deep.hosted import Filmed, Hosted
from tdlab.deep.network import Layer, Networks, layers_for
from tdlab.deep.noise import STARTS, WORLD, Noise
from tdlab.deep.stage import Setting, Stage
from tdlab.problem import AnyProblem, Problem
from tdlab.spec.dqn import Dqn
from tdlab.worlds.coordinates import coordinates
from tdlab.worlds.simulator import STACK


def agent_of(problem: AnyProblem) -> Dqn:
    assert isinstance(problem.spec.agent, Dqn)
    return problem.spec.agent


def layers_of(problem: AnyProblem) -> list[Layer]:
    agent = agent_of(problem)
    if isinstance(problem, Problem):
        is_one_hot = agent.encoding == "one-hot"
        inputs = (problem.world.shape[0],) if is_one_hot else coordinates(problem.world).shape[1:]
    else:
        first, *rest = problem.world.shape
        inputs = (STACK * first, *rest) if rest else (first,)
    return layers_for(inputs, agent.hidden, len(problem.world.action_names))


def _stage(problem: AnyProblem, setting: Setting) -> Stage:
    if isinstance(problem, Problem):
        return Finite(setting, problem.world, agent_of(problem).encoding)
    if problem.world.picture.drawing == "cart-pole":
        return CartPole(setting)
    if problem.world.picture.has_frames:
        return Filmed(setting, problem.world)
    return Hosted(setting, problem.world, width=problem.world.shape[0])


class Actor:
    def __init__(self, problem: AnyProblem, setting: Setting, standardises: bool = True) -> None:
        self.stage = stage = _stage(problem, setting)
        self.noise = Noise(setting.seeds, setting.device)
        self.online = Networks(layers_of(problem), len(setting.seeds), setting.device)
        # The action to take instead of the greedy one, or −1.
        self.forced = stage.zeros() - 1
        self.best = stage.zeros()
        self._zero = stage.constant(0)
        # Networks learn badly from inputs as unlike as a position of 1 and a speed of 0.01.
        self.input_map: tuple[Tensor, Tensor] | None = None
        if standardises and not isinstance(problem, Problem) and problem.world.standardised:
            low, high = np.array([(d.low, d.high) for d in problem.world.picture.dimensions]).T
            self.input_map = (
                stage.constant((low + high) / (low - high)),
                stage.constant(2 / (high - low)),
            )

    def inputs(self, observations: Tensor) -> Tensor:
        if self.input_map is None:
            return self.stage.inputs(observations)
        shift, scale = self.input_map
        return shift.addcmul(observations, scale)

    def luck(self, steps: range, purpose: int = WORLD) -> Tensor:
        """The world's random numbers, by step."""
        shape = self.stage.luck.shape
        if not self.stage.draws:
            return self.stage.luck.expand(len(steps), *shape)
        return self.noise.uniform(purpose, steps, shape[1] * shape[2]).view(-1, *shape)

    def start(self) -> None:
        self.stage.luck.copy_(self.luck(range(1), STARTS)[0])
        self.stage.start()

    def choose(self) -> None:
        best, greedy = self.online(self.inputs(self.stage.observation)).max(dim=1)
        self.best.copy_(best)
        torch.where(self.forced < self._zero, greedy, self.forced, out=self.stage.moves.action)
