"""Keeps a sweep's finished parts in a folder, so that a process that is stopped loses none."""

import hashlib
import shutil
from pathlib import Path

import numpy as np
import orjson

from tdlab.moment import REPLAY_VERSION
from tdlab.sweeps.plan import Plan
from tdlab.sweeps.sample import Sample

_COLUMN = "column/"


class Parts:
    """Each plan has a folder of its own inside `root`, so another's parts are never taken."""

    def __init__(self, root: Path, plan: Plan) -> None:
        identity = [REPLAY_VERSION, plan.split_error, [case.spec for case in plan.cases]]
        digest = hashlib.sha256(orjson.dumps(identity, option=orjson.OPT_SORT_KEYS)).hexdigest()
        self._folder = root / f"sweep-{digest[:20]}"
        self._folder.mkdir(parents=True, exist_ok=True)

    def load(self) -> list[tuple[int, Sample]]:
        found = []
        for path in self._folder.glob("*.npz"):
            with np.load(path) as file:
                head = {name: file[name] for name in file if not name.startswith(_COLUMN)}
                columns = {
                    name.removeprefix(_COLUMN): file[name] for name in file if name not in head
                }
            found.append((int(path.name.partition("-")[0]), Sample.restored(head, columns)))
        return found

    def save(self, case: int, sample: Sample) -> None:
        path = self._folder / f"{case}-{sample.seeds[0]}.npz"
        columns = {_COLUMN + name: column for name, column in sample.columns.items()}
        # A part appears whole or not at all.
        with path.with_suffix(".part").open("wb") as file:
            np.savez(file, allow_pickle=False, **sample.head, **columns)
        path.with_suffix(".part").replace(path)

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
