"""Weights in the form that users get: a plain `torch.nn.Sequential` from observations to Q."""

import torch

from tdlab.arrays import Arrays
from tdlab.deep.network import Layer, Networks
from tdlab.deep.trainer import Trainer


def exported(trainer: Trainer, seeds: slice = slice(None), role: str = "online") -> Arrays:
    """By name and seed. The scaling of inputs and of Pop-Art is folded into the end layers."""
    updater = trainer.updater
    networks: Networks = getattr(updater, role)
    tensors = [tensor[seeds] for tensor in networks.tensors]
    if trainer.actor.input_map:
        shift, scale = trainer.actor.input_map
        tensors[:2] = tensors[0] * scale, tensors[1] + tensors[0] @ shift[:, None]
    mean, spread = updater.mean[seeds, :, None], updater.spread[seeds, :, None]
    tensors[-2:] = tensors[-2] * spread, tensors[-1] * spread + mean
    return {
        name: (tensor[..., 0] if name.endswith("bias") else tensor).to("cpu", copy=True).numpy()
        for name, tensor in zip(networks.names, tensors, strict=True)
    }


def imported(layers: list[Layer], weights: Arrays) -> Networks:
    """The networks that exported weights describe, on the CPU."""
    networks = Networks(layers, len(weights["0.bias"]), torch.device("cpu"))
    for name, tensor in zip(networks.names, networks.tensors, strict=True):
        tensor.copy_(torch.tensor(weights[name]).view_as(tensor))
    return networks
