"""Catch: the smallest game that has to be learned from pixels."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

SIDE = 10
Image = NDArray[np.uint8]


class Catch(gymnasium.Env[Image, np.int64]):
    """A ball falls straight or at a slant, bouncing off the walls. One frame cannot tell which.

    The paddle is three pixels wide. A catch pays 1 and a miss −1.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 6}

    def __init__(self, render_mode: str | None = None) -> None:
        self.render_mode = render_mode
        self.observation_space = gymnasium.spaces.Box(0, 255, (SIDE, SIDE), np.uint8)
        self.action_space = gymnasium.spaces.Discrete(3)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Image, dict[str, Any]]:
        super().reset(seed=seed)
        self._row, self._paddle = 0, SIDE // 2
        self._column, self._slant = self.np_random.integers([0, -1], [SIDE, 2]).tolist()
        return self._screen(), {}

    def step(self, action: np.int64) -> tuple[Image, float, bool, bool, dict[str, Any]]:
        self._paddle = min(max(self._paddle + int(action) - 1, 1), SIDE - 2)
        if not 0 <= self._column + self._slant < SIDE:
            self._slant = -self._slant
        self._row, self._column = self._row + 1, self._column + self._slant
        landed = self._row == SIDE - 1
        reward = (1.0 if abs(self._column - self._paddle) <= 1 else -1.0) if landed else 0.0
        return self._screen(), reward, landed, False, {}

    def _screen(self) -> Image:
        screen = np.zeros((SIDE, SIDE), np.uint8)
        screen[-1, self._paddle - 1 : self._paddle + 2] = 160
        screen[self._row, self._column] = 255
        return screen

    def render(self) -> Any:
        colours = np.zeros((256, 3), np.uint8)
        colours[[0, 160, 255]] = (17, 24, 39), (96, 165, 250), (251, 191, 36)
        return colours[self._screen()]
