"""Random numbers as a pure function of seed, purpose and count, made on the device.

There is no generator state, so chunk sizes, snapshots and other seeds cannot change a draw.
"""

import torch
from torch import Tensor

WEIGHTS, STARTS, WORLD, EXPLORING, SAMPLING = range(5)


def _signed(constant: int) -> int:
    return constant - 2**64


_INCREMENT = _signed(0x9E3779B97F4A7C15)


def _scramble(bits: Tensor) -> Tensor:
    """SplitMix64's output function. Torch shifts in the sign bit, which the masks take out."""
    for shift, factor in ((30, _signed(0xBF58476D1CE4E5B9)), (27, _signed(0x94D049BB133111EB))):
        bits = (bits >> shift).bitwise_and_(2 ** (64 - shift) - 1).bitwise_xor_(bits).mul_(factor)
    return bits


class Noise:
    def __init__(self, seeds: range, device: torch.device) -> None:
        self._keys = _scramble(torch.tensor(seeds, device=device) + _INCREMENT)

    def uniform(self, purpose: int, steps: range, count: int) -> Tensor:
        """Draws from [0, 1), by step, seed and `count`. They have 24 bits, as float32 holds."""
        device = self._keys.device
        counter = torch.arange(steps.start * count, steps.stop * count, device=device) * _INCREMENT
        bits = _scramble(counter.view(-1, 1, count) + _scramble(self._keys + purpose)[:, None])
        return (bits >> 40).bitwise_and_(2**24 - 1) * 2.0**-24
