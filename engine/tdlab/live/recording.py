"""Records a run's first seed as a reel of moments, which a page can play with no engine."""

import math
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import orjson

from tdlab.arrays import Arrays
from tdlab.encoding import encode
from tdlab.learner import Learner
from tdlab.live.frames import MOMENT_PARTS, FrameParts
from tdlab.live.patches import Patcher
from tdlab.live.policies import policies_in
from tdlab.live.scene import encode_scene
from tdlab.moment import Moment
from tdlab.problem import Problem
from tdlab.script import Script
from tdlab.spec.agents import ALGORITHMS
from tdlab.spec.patches import Fields

MOST_MOMENTS = 20_000
# The numbers in all of a reel's moments, which is a few seconds of encoding.
_MOST_NUMBERS = 20_000_000
_HEAD_START = 0.15
# With fewer moments nothing seems to move, so a large world may take this many times the room.
_FEW_MOMENTS = 50
_SPARE_ROOM = 10
# So many steps in a row are kept of a long run, where the file opens, to step through.
_CLOSE_UP = 200
_MAPS = 24
_MOST_OUTCOMES = 5000

ValueMapper = Callable[[Fields, dict[str, Arrays], int, int], bytes]


class Reel(NamedTuple):
    # Deflated lines of JSON, each a patch of the moment before.
    data: bytes
    moments: int
    # Those of the last moment, by role.
    weights: dict[str, Arrays]


class Footage:
    """The moments that there are to choose from: all up to `last`, or else those `kept`."""

    def __init__(self, spec: Fields, last: int, kept: Sequence[Arrays], opening: int) -> None:
        self.spec, self.script, self._kept = spec, Script(spec), kept
        self.count, self._opening = len(kept) or last + 1, opening

    def places(self, stride: int, close_up: int) -> list[int]:
        """The last is always among them."""
        near = range(self._opening, min(self._opening + close_up + 1, self.count))
        return sorted(
            {*range(0, self.count, stride), self.count - 1, *([] if self._kept else near)}
        )

    def at(self, places: list[int]) -> Iterator[Moment]:
        if self._kept:
            yield from (Moment(self._kept[place]) for place in places)
            return
        learner = Learner(self.script, range(self.spec["seed"], self.spec["seed"] + 1))
        for step in places:
            learner.run_to(step)
            yield learner.describe()


class Recorder:
    def __init__(self, footage: Footage, scene: bytes, map_of: ValueMapper | None) -> None:
        """Without `map_of`, the run is another version's, and only its stored `scene` is sure."""
        self._footage, self._scene, self._map_of = footage, scene, map_of
        self._reports_q = ALGORITHMS[footage.spec["agent"]["algorithm"]].reports_q
        shown = orjson.loads(scene)
        self._columns, self._axes = shown["columns"], shown["picture"].get("first_axes")

    def record(self, room: int) -> Reel:
        """Keep as many moments as fit in about `room` bytes, evenly spaced."""
        footage = self._footage
        size = sum(array.size for array in next(footage.at([0])).arrays.values())
        stride = math.ceil(footage.count / max(2, min(MOST_MOMENTS, _MOST_NUMBERS // size)))
        widest = max(stride, footage.count // _FEW_MOMENTS)
        close_up = min(_CLOSE_UP, _MOST_NUMBERS // size // 10)
        while True:
            allowed = room * (_SPARE_ROOM if stride >= widest else 1)
            is_last_try = stride >= footage.count
            reel = self._attempt(
                footage.places(stride, close_up), math.inf if is_last_try else allowed
            )
            if isinstance(reel, Reel):
                return reel
            wider = max(stride, math.floor(stride / reel)) + 1
            stride = min(wider, widest) if stride < widest else wider

    def _attempt(self, places: list[int], room: float) -> Reel | float:
        """Unless all the moments fit, return the share of them that would."""
        script, count = self._footage.script, len(places)
        patcher, deflater, data = Patcher(), zlib.compressobj(), bytearray()
        phase, map_due = None, 0.0
        for place, moment in zip(places, self._footage.at(places), strict=True):
            share = (place + 1) / self._footage.count
            parts = FrameParts(moment, self._reports_q)
            texts = {name: parts.text(name) for name in MOMENT_PARTS}
            if phase != (phase := script.phase_at(moment.step)):
                texts |= self._of_phase(phase)
            if share >= map_due and self._map_of and self._axes and (weights := moment.roles()):
                map_due = min(1, share + 1 / _MAPS)
                texts["map"] = self._map_of(script.settings(phase), weights, *self._axes)
            data += deflater.compress(encode(patcher.advance(texts)) + b"\n")
            # The first moments change the most, so they are given more than their share.
            if len(data) > room * min(1, _HEAD_START + share):
                return max(share, 1 / count) * room / len(data)
        return Reel(bytes(data + deflater.flush()), count, moment.roles())

    def _of_phase(self, phase: int) -> dict[str, bytes]:
        if not self._map_of:
            return {"scene": self._scene, "outcomes": b"[]"}
        script = self._footage.script
        problem, outcomes, policies = script.problem(phase), [], []
        if isinstance(problem, Problem) and len(problem.world.outcomes.pair) <= _MOST_OUTCOMES:
            outcomes = [problem.world.outcomes_of(s) for s in range(problem.world.shape[0])]
            policies = policies_in(problem, range(len(outcomes)))
        scene = encode_scene(script, phase, problem, self._columns)
        return {"scene": scene, "outcomes": encode(outcomes), "policies": encode(policies)}
