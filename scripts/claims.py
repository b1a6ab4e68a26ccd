"""Runs a step of one of our lessons over many seeds, to check what its text says."""

import html
import re
from functools import cache
from typing import Any

import numpy as np

import tdlab
from tdlab.arrays import Floats
from tdlab.learner import Learner, new_learner
from tdlab.script import prepare_run
from tdlab.spec.patches import Fields
from tdlab.sweeps.patching import patched
from tdlab_server.lessons.library import Library, Shelf
from tdlab_server.lessons.stage import view_of


@cache
def our_shelf() -> Shelf:
    return Library().shelf()


def our_steps() -> list[str]:
    lessons = our_shelf().lessons.values()
    return [f"{each.id}/{n}" for each in lessons for n in range(1, len(each.steps) + 1)]


class Subject:
    """A step such as `td/2`. Keywords move its sliders, and `patch` changes anything else."""

    def __init__(self, name: str, first_seed: int = 0) -> None:
        lesson, _, number = name.partition("/")
        self.step, self._first_seed = our_shelf().lesson(lesson).step(int(number)), first_seed
        self.view = view_of(self.step)

    def says(self, *phrases: str) -> None:
        """So that a text cannot change without its check being looked at."""
        info = self.step.info
        text = html.unescape(re.sub(r"<.*?>", "", f"{info.text} {info.question} {info.answer}"))
        for phrase in phrases:
            if phrase not in text.replace("’", "'"):
                raise AssertionError(f"{self.step.name} no longer says {phrase!r}.")

    def request(self, which: int = 0, patch: Fields | None = None, **settings: Any) -> Fields:
        request = self.view.requests(self.view.first_settings | settings)[which]
        changes = {"seed": self._first_seed} | (patch or {})
        if "base" in request:
            return request | {"base": patched(request["base"], changes)}
        return patched(request, changes)

    def run(
        self, seeds: int = 1, which: int = 0, patch: Fields | None = None, **settings: Any
    ) -> tdlab.Result:
        return tdlab.run(self.request(which, {"seeds": seeds} | (patch or {}), **settings))

    def learner(self, seed: int = 0, which: int = 0, **settings: Any) -> Learner:
        request = self.request(which, {"seed": self._first_seed + seed}, **settings)
        return new_learner(prepare_run(request))

    def sweep(self, patch: Fields | None = None, **settings: Any) -> tdlab.SweepResult:
        return tdlab.sweep(self.request(0, patch, **settings), workers=1)

    def means(self, series: str, patch: Fields | None = None, **settings: Any) -> Floats:
        """Over the seeds, by variant and episode."""
        means: Floats = np.mean(self.sweep(patch, **settings).values(series), axis=-2)
        return means
