"""Chooses where a run goes, and refuses one that cannot fit there."""

import math

import psutil
import torch

from tdlab.deep.actor import agent_of, layers_of
from tdlab.deep.network import parameter_count
from tdlab.errors import SpecError
from tdlab.problem import AnyProblem, Problem
from tdlab.worlds.simulator import STACK

# The weights, their target copy, the gradient, Adam's two moments, and a snapshot of four.
_WEIGHT_COPIES = 9
# A minibatch's activations are held for the backward pass, and again as gradients and for S′.
_ACTIVATION_COPIES = 4


def available() -> list[str]:
    return ["cpu", *(["cuda"] if torch.cuda.is_available() else [])]


def describe_device(device: torch.device) -> str:
    return f"cuda ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else "cpu"


def weight_bytes(problem: AnyProblem) -> int:
    """What a snapshot holds of the weights: three networks, Adam's moments and the export."""
    return 6 * 4 * problem.spec.seeds * parameter_count(layers_of(problem))


def bytes_needed(problem: AnyProblem) -> int:
    agent, layers, frames = agent_of(problem), layers_of(problem), 0
    inputs = layers[0].shape[1]
    width = 1 if isinstance(problem, Problem) else inputs
    if not isinstance(problem, Problem) and problem.world.picture.has_frames:
        kept = problem.world.frames_kept(agent.capacity, problem.spec.max_episode_steps)
        pixels = math.prod(problem.world.shape)
        # The first convolution's output is at most about four times its input.
        width, frames, inputs = STACK, kept * pixels, 5 * STACK * pixels
    activations = agent.minibatch * (inputs + sum(agent.hidden))
    numbers = _WEIGHT_COPIES * parameter_count(layers) + _ACTIVATION_COPIES * activations
    return problem.spec.seeds * (4 * (numbers + agent.capacity * (2 * width + 4)) + frames)


def device_for(problem: AnyProblem) -> torch.device:
    asked = agent_of(problem).device
    name = available()[-1] if asked == "auto" else asked
    if name not in available():
        why = "finds no CUDA device" if torch.version.cuda else "is a build without CUDA"
        cause = f"The installed torch, {torch.__version__}, {why}."
        fix = "Use auto or cpu, or install a CUDA build of torch on a computer with an NVIDIA GPU."
        raise SpecError("agent.device", cause, fix)
    torch.cuda.empty_cache()  # Or what earlier runs left in it would count as used.
    free = torch.cuda.mem_get_info()[0] if name == "cuda" else psutil.virtual_memory().available
    if (needed := bytes_needed(problem)) > free:
        cause = f"It needs about {needed / 1e9:,.1f} GB, and the {name} has {free / 1e9:,.1f} free."
        fix = "Use a smaller buffer_size, smaller hidden layers or fewer seeds."
        raise SpecError("agent", cause, fix)
    return torch.device(name)
