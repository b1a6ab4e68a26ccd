"""A Q-network for each seed, all evaluated by the same few operations."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from tdlab.deep.noise import WEIGHTS, Noise

# Filters, kernel size and stride. The first are those of Mnih et al. (2015).
_NATURE = ((32, 8, 4), (64, 4, 2), (64, 3, 1))
_SMALL = ((16, 3, 1),)
_SMALLEST_NATURE_IMAGE = 36


class Layer(NamedTuple):
    # Its index in the equivalent `torch.nn.Sequential`, and its weight's shape there.
    position: int
    shape: tuple[int, ...]
    # Zero for a linear layer.
    stride: int


def layers_for(inputs: tuple[int, ...], hidden: Sequence[int], actions: int) -> list[Layer]:
    """Convolutions if the input is an image, then linear layers, with a ReLU after each."""
    layers: list[Layer] = []
    if len(inputs) == 3:
        for filters, size, stride in (
            _NATURE if min(inputs[1:]) >= _SMALLEST_NATURE_IMAGE else _SMALL
        ):
            layers.append(Layer(2 * len(layers), (filters, inputs[0], size, size), stride))
            inputs = (filters, *((side - size) // stride + 1 for side in inputs[1:]))
    flatten, width = bool(layers), math.prod(inputs)
    for units in (*hidden, actions):
        layers.append(Layer(2 * len(layers) + flatten, (units, width), 0))
        width = units
    return layers


def parameter_count(layers: list[Layer]) -> int:
    return sum(math.prod(layer.shape) + layer.shape[0] for layer in layers)


class Networks:
    """The weights of all seeds in one flat tensor, so that Adam and a sync are one operation."""

    def __init__(self, layers: list[Layer], seeds: int, device: torch.device) -> None:
        self.layers = layers
        self.flat = torch.zeros(seeds * parameter_count(layers), device=device)
        shapes = [shape for layer in layers for shape in (layer.shape, (layer.shape[0], 1))]
        pieces = torch.split(self.flat, [seeds * math.prod(shape) for shape in shapes])
        # Each layer's weight and then its bias, by seed.
        self.tensors = [p.view(seeds, *shape) for p, shape in zip(pieces, shapes, strict=True)]

    def initialise(self, noise: Noise) -> None:
        """Uniform within ±1/√fan-in, as `torch.nn` does."""
        for index, tensor in enumerate(self.tensors):
            bound = math.prod(self.layers[index // 2].shape[1:]) ** -0.5
            draws = noise.uniform(WEIGHTS - index, range(1), tensor[0].numel())
            tensor.copy_(((2 * draws - 1) * bound).view(tensor.shape))

    def __call__(self, inputs: Tensor, tensors: list[Tensor] | None = None) -> Tensor:
        """Map inputs by seed and example to values by seed, action and example."""
        tensors = tensors or self.tensors
        seeds, examples = inputs.shape[:2]
        # Seeds become groups of channels; for linear layers, examples go last, which is faster.
        x = inputs.transpose(0, 1).flatten(1, 2) if self.layers[0].stride else inputs.mT
        for index, layer in enumerate(self.layers):
            weight, bias = tensors[2 * index : 2 * index + 2]
            if layer.stride:
                x = functional.conv2d(
                    x, weight.flatten(0, 1), bias.flatten(), layer.stride, groups=seeds
                )
            else:
                x = x.reshape(examples, seeds, -1).permute(1, 2, 0) if x.ndim == 4 else x
                x = torch.baddbmm(bias, weight, x)
            x = x.relu() if layer is not self.layers[-1] else x
        return x

    @property
    def names(self) -> list[str]:
        return [f"{layer.position}.{kind}" for layer in self.layers for kind in ("weight", "bias")]
