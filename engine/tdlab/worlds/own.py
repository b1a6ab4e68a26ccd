"""Makes a simulator of a Gymnasium environment that the catalogue lacks."""

import copy
from typing import Any

import numpy as np

from tdlab.errors import SpecError, quote
from tdlab.worlds.pictures import Dimension, SimulatedPicture
from tdlab.worlds.simulator import Simulator, from_registry

_UNBOUNDED_RANGE = 3.0
_MOST_CHANNELS = 4


def own_simulator(source: Any) -> Simulator:
    """Wrap an id, an environment or a function that makes one. Only the operator may name these."""
    import gymnasium
    from gymnasium import spaces

    def bare(renders: bool) -> Any:
        if isinstance(source, str):
            return from_registry(source, renders)
        return copy.deepcopy(source) if isinstance(source, gymnasium.Env) else source()

    try:
        env = bare(False)
    except Exception as error:
        cause = f"{quote(source)} cannot be made: {type(error).__name__}: {str(error).rstrip('.')}."
        raise SpecError("env", cause, "Check that gymnasium.make can make it.") from error
    with env:
        space, metadata = env.observation_space, env.metadata
        if not isinstance(env.action_space, spaces.Discrete):
            cause = f"Its actions are {env.action_space}, and tdlab needs a Discrete space."
            raise SpecError("env", cause, "Wrap it so that its actions are discrete.")
        actions = [str(env.action_space.start + action) for action in range(env.action_space.n)]
    can_render = "rgb_array" in metadata.get("render_modes", ())
    image = _image_shape(space)
    if not (image or space.is_np_flattenable):
        cause = f"Its observations are {space}, which has no fixed size."
        raise SpecError("env", cause, "Wrap it so that they are numbers or an image.")

    def make(renders: bool) -> Any:
        env = bare(renders and can_render)
        if not image:
            return gymnasium.wrappers.FlattenObservation(env)
        if space.shape != image:
            return env
        return gymnasium.wrappers.TransformObservation(
            env, lambda seen: np.moveaxis(seen, 0, -1), None
        )

    if image:
        shape, dimensions = image, []
    else:
        flat: Any = spaces.flatten_space(space)
        shape, dimensions = (
            flat.shape,
            list(map(_dimension, range(flat.shape[0]), flat.low, flat.high)),
        )
    pace = metadata.get("render_fps") or 30
    picture = SimulatedPicture(
        drawing="image", dimensions=dimensions, pace=pace, has_frames=bool(image)
    )
    registered = gymnasium.spec(source.split(":")[-1]) if isinstance(source, str) else env.spec
    limit = registered.max_episode_steps if registered else None
    n_states = int(space.n) if isinstance(space, spaces.Discrete) else 0
    return Simulator(make, shape, actions, picture, time_limit=limit, n_states=n_states)


def _image_shape(space: Any) -> tuple[int, ...] | None:
    """Channels, rows and columns, if these are bytes with up to four channels, last or first."""
    if space.dtype != np.uint8 or len(space.shape or ()) not in (2, 3):
        return None
    rows, columns, channels = (*space.shape, 1)[:3]
    shape = (channels, rows, columns) if channels <= _MOST_CHANNELS else space.shape
    return shape if shape[0] <= _MOST_CHANNELS and min(shape[1:]) > _MOST_CHANNELS else None


def _dimension(index: int, low: float, high: float) -> Dimension:
    if not 0 < float(high) - float(low) < 1e6:
        low, high = -_UNBOUNDED_RANGE, _UNBOUNDED_RANGE
    rest = float(np.clip(0, low, high))
    return Dimension(name=f"observation {index}", low=float(low), high=float(high), rest=rest)
