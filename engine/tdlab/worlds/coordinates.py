"""Places each state of a finite world in space, for networks that are to generalise."""

import numpy as np

from tdlab.arrays import Floats
from tdlab.worlds.pictures import GridPicture, TaxiPicture
from tdlab.worlds.world import World


def coordinates(world: World) -> Floats:
    """Row and column on a grid, with rider and goal for Taxi, each scaled from −1 to 1."""
    picture, n_states = world.picture, world.shape[0]
    sizes: tuple[int, ...] = (n_states,)
    if isinstance(picture, GridPicture):
        sizes = len(picture.rows), len(picture.rows[0])
    elif isinstance(picture, TaxiPicture):
        sizes = picture.size, picture.size, len(picture.stands) + 1, len(picture.stands)
    places = np.stack(np.unravel_index(np.arange(n_states), sizes), axis=1)
    return np.asarray(2 * places / np.maximum(np.array(sizes) - 1, 1) - 1.0)
