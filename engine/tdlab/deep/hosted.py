"""Gymnasium environments, stepped on the host."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from tdlab.arrays import Arrays
from tdlab.deep.stage import Setting, Stage
from tdlab.worlds.hosts import Episode, SimulatorHost
from tdlab.worlds.simulator import STACK, Simulator


class Copy(SimulatorHost):
    """One environment. Each episode is seeded afresh, so its actions are enough to restore it."""

    def __init__(self, simulator: Simulator, seed: int, lane: int) -> None:
        super().__init__(simulator)
        self._entropy = seed, lane
        self.episode, self.episode_seed = -1, 0
        self.actions: list[int] = []

    def begin(self, episode: int) -> Any:
        sequence = np.random.SeedSequence([*self._entropy, episode])
        self.episode, self.episode_seed = episode, int(sequence.generate_state(1)[0])
        self.actions = []
        return self.reset(self.episode_seed)

    def step(self, action: int) -> tuple[Any, float, bool, bool]:
        self.actions.append(action)
        return super().step(action)


class Hosted(Stage):
    on_device = False

    def __init__(self, setting: Setting, simulator: Simulator, width: int) -> None:
        super().__init__(setting, width)
        self._simulator = simulator
        self.copies = [
            Copy(simulator, seed, lane) for seed in setting.seeds for lane in range(setting.lanes)
        ]
        self._understudy: Episode | None = None
        self._present = np.zeros((len(self.copies), width), np.float32)

    def _observe(self, index: int, seen: NDArray[Any], is_first: bool) -> NDArray[Any]:
        return seen

    def _publish(self) -> None:
        self.observation.copy_(torch.from_numpy(self._present).view_as(self.observation))

    def start(self) -> None:
        for index, copy in enumerate(self.copies):
            self._present[index] = self._observe(index, copy.begin(0), is_first=True)
        self._publish()

    def step(self) -> None:
        width = self._present.shape[1]
        rows = np.empty((len(self.copies), 2 * width + 4), np.float32)
        rows[:, :width] = self._present
        for index, action in enumerate(self.moves.action.flatten().tolist()):
            copy = self.copies[index]
            seen, reward, terminated, truncated = copy.step(int(action))
            truncated = (
                truncated or len(copy.actions) >= self.setting.time_limit
            ) and not terminated
            # The move keeps the real last observation, not the first one of the next episode.
            rows[index, width:-4] = self._present[index] = self._observe(
                index, seen, is_first=False
            )
            rows[index, -4:] = action, reward, terminated, truncated
            if terminated or truncated:
                first = copy.begin(copy.episode + 1)
                self._present[index] = self._observe(index, first, is_first=True)
        self.rows.copy_(torch.from_numpy(rows).view_as(self.rows))
        self._publish()

    def understudy(self) -> Any:
        """Return an environment that renders, in the state of the first one, if the page needs it.

        The first one itself is never rendered, in case drawing it were to change it.
        """
        if self._simulator.picture.drawing != "image":
            return None
        self._understudy = self._understudy or Episode(SimulatorHost(self._simulator, renders=True))
        lead = self.copies[0]
        self._understudy.follow(lead.episode_seed, lead.actions)
        return self._understudy.host.env

    def understudy_after(self, action: int) -> Any:
        """Take the understudy one step further, to the end that the first one has left behind."""
        if self._understudy:
            self._understudy.step(action)
        return self._understudy and self._understudy.host.env

    def snapshot(self) -> Arrays:
        return {
            "hosted_episodes": np.array(
                [(copy.episode, len(copy.actions)) for copy in self.copies]
            ),
            "hosted_actions": np.array([a for copy in self.copies for a in copy.actions], np.int32),
        }

    def restore(self, snapshot: Arrays) -> None:
        actions = iter(snapshot["hosted_actions"].tolist())
        for copy, (episode, length) in zip(self.copies, snapshot["hosted_episodes"], strict=True):
            copy.begin(int(episode))
            for _ in range(length):
                copy.step(next(actions))
        self._present[:] = snapshot["observation"].reshape(self._present.shape)


class Filmed(Hosted):
    """An observation is the numbers of the last four frames, so each frame is stored once."""

    def __init__(self, setting: Setting, simulator: Simulator) -> None:
        super().__init__(setting, simulator, width=STACK)
        kept = simulator.frames_kept(setting.history, setting.time_limit)
        self._sizes = [kept, *[2 * STACK] * (setting.lanes - 1)]
        self._cursors = np.zeros(len(self.copies), np.int64)
        shape = len(setting.seeds), sum(self._sizes), *simulator.shape
        self._frames = torch.zeros(shape, dtype=torch.uint8, device=setting.device)
        self._seeds = self.constant(range(len(setting.seeds)), torch.int64).view(-1, 1, 1)

    def _observe(self, index: int, seen: NDArray[Any], is_first: bool) -> NDArray[Any]:
        seed, lane = divmod(index, self.setting.lanes)
        number = sum(self._sizes[:lane]) + self._cursors[index] % self._sizes[lane]
        self._cursors[index] += 1
        self._frames[seed, number] = torch.tensor(np.atleast_3d(seen)).permute(2, 0, 1)
        return np.full(STACK, number) if is_first else np.append(self._present[index, 1:], number)

    def frames(self, observations: Tensor) -> Tensor:
        """By seed, example, frame, channel, row and column. It may be the first seeds only."""
        return self._frames[self._seeds[: len(observations)], observations.long()]

    def inputs(self, observations: Tensor) -> Tensor:
        return self.frames(observations).flatten(2, 3) / 255

    def history(self) -> dict[str, Tensor]:
        return {"frames": self._frames}

    def snapshot(self) -> Arrays:
        stacks = self.frames(self.observation).cpu().numpy()
        return super().snapshot() | {"frame_cursors": self._cursors.copy(), "stacks": stacks}

    def restore(self, snapshot: Arrays) -> None:
        super().restore(snapshot)
        self._cursors[:] = snapshot["frame_cursors"]
        stacks = torch.tensor(snapshot["stacks"], device=self.setting.device)
        self._frames[self._seeds, self.observation.long()] = stacks
