"""Recording a run, which both kinds of worker do."""

from collections.abc import Callable
from contextlib import suppress

import orjson

from tdlab.arrays import Arrays
from tdlab.encoding import encode
from tdlab.errors import SpecError
from tdlab.live.recording import Footage, Recorder, Reel
from tdlab.spec.patches import Fields

Weights = dict[str, Arrays]

_FILM_BYTES = 300_000


def _shortened(film: bytes) -> bytes:
    shots = orjson.loads(film)["shots"]
    kept = shots[: max(1, len(shots) * _FILM_BYTES // len(film))]
    return film if len(kept) == len(shots) else encode({"shots": kept, "ended": False})


def record(
    film_of: Callable[[Fields, Weights, int], bytes],
    map_of: Callable[[Fields, Weights, int, int], bytes],
    spec: Fields,
    last: int,
    kept: list[Arrays],
    scene: bytes,
    is_replayable: bool,
    room: int,
    opening: int,
) -> tuple[Reel, bytes | None]:
    """Return the reel, and a greedy episode of the last weights if there can be one."""
    footage, film = Footage(spec, last, kept, opening), None
    reel = Recorder(footage, scene, map_of if is_replayable else None).record(room)
    if is_replayable and reel.weights:
        with suppress(SpecError):
            settings = footage.script.settings(footage.script.phase_at(last))
            film = _shortened(film_of(settings, reel.weights, 0))
    return reel._replace(weights={}), film
