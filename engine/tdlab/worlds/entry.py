"""What the catalogue knows of a world."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tdlab.spec.base import Model
from tdlab.worlds.defaults import Defaults
from tdlab.worlds.simulator import Simulator
from tdlab.worlds.world import World


@dataclass(frozen=True)
class Entry:
    title: str
    summary: str
    group: str
    build: Callable[[Any], World | Simulator]
    options: Model
    defaults: Defaults
    is_finite: bool = True
    # Whether its states differ in their actions, which a network cannot cope with.
    has_gaps: bool = False
