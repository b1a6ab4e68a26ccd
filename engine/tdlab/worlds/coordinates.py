"""Places each state of a finite world in space, for methods that are to generalise."""

import numpy as np

from tdlab.arrays import Floats, Ints
from tdlab.worlds.pictures import ChainPicture, GridPicture, TaxiPicture
from tdlab.worlds.world import World


def lattice(world: World) -> tuple[int, ...]:
    """Rows and columns on a grid, with rider and goal for Taxi. Empty if there is no geometry."""
    picture = world.picture
    if isinstance(picture, GridPicture):
        return picture.shape
    if isinstance(picture, TaxiPicture):
        return picture.size, picture.size, len(picture.stands) + 1, len(picture.stands)
    return (world.shape[0] - 2,) if isinstance(picture, ChainPicture) else ()


def _places(world: World) -> tuple[Ints, Ints]:
    """A chain's ends lie just outside it. Without geometry, a state's place is its number."""
    sizes, states = lattice(world) or (world.shape[0],), np.arange(world.shape[0])
    if isinstance(world.picture, ChainPicture):
        return states[:, None] - 1, np.array(sizes)
    return np.stack(np.unravel_index(states, sizes), axis=1), np.array(sizes)


def coordinates(world: World) -> Floats:
    """By state and dimension, from −1 at the first state to 1 at the last."""
    places, sizes = _places(world)
    return np.asarray(2 * places / np.maximum(sizes - 1, 1) - 1.0)


def cell_centres(world: World) -> Floats:
    """By state and dimension, where the cells fill the space from 0 to 1."""
    places, sizes = _places(world)
    return np.asarray((places + 0.5) / sizes)
