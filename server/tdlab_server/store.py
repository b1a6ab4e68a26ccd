"""Keeps runs in SQLite. One thread does all of it, in order, so a read sees every earlier write."""

import asyncio
import io
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
from filelock import FileLock, Timeout

from tdlab.arrays import Arrays
from tdlab.experiments.episodes import count, join
from tdlab.live.messages import Status
from tdlab.moment import Ending

SCHEMA_VERSION = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE runs (
    number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, created TEXT NOT NULL,
    name TEXT, request TEXT NOT NULL, spec TEXT NOT NULL, replay_version INTEGER NOT NULL,
    status TEXT NOT NULL, message TEXT, speed REAL, device TEXT NOT NULL
);
CREATE TABLE scenes (run TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE, scene BLOB);
CREATE TABLE parts (
    run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE, first_seed INTEGER NOT NULL,
    seeds INTEGER NOT NULL, steps INTEGER NOT NULL, episodes INTEGER NOT NULL,
    longest INTEGER NOT NULL, ending TEXT, snapshot BLOB,
    PRIMARY KEY (run, first_seed)
);
CREATE TABLE chunks (
    run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE, first_seed INTEGER NOT NULL,
    first_row INTEGER NOT NULL, episodes BLOB NOT NULL,
    PRIMARY KEY (run, first_seed, first_row)
);
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""


class StoreUnavailable(Exception):
    """The data directory cannot be used. The message says why and what to do."""


@dataclass(frozen=True)
class RunRecord:
    id: str
    created: str
    name: str | None
    # Both are JSON.
    request: str
    spec: str
    replay_version: int
    status: Status
    message: str | None
    speed: float | None
    device: str


@dataclass(frozen=True)
class PartRecord:
    """How far a range of seeds has come."""

    first_seed: int
    seeds: int
    steps: int = 0
    episodes: int = 0
    # The most episodes that any one of its seeds has finished.
    longest: int = 0
    ending: Ending | None = None


StoredRun = tuple[RunRecord, list[PartRecord]]
_RUN_COLUMNS, _PART_COLUMNS = (
    ", ".join(field.name for field in fields(record)) for record in (RunRecord, PartRecord)
)


def pack(arrays: Arrays) -> memoryview:
    """The names and then each array, in NumPy's .npy format. Nothing is pickled."""
    packed = io.BytesIO()
    for array in (np.array(list(arrays)), *arrays.values()):
        np.save(packed, array, allow_pickle=False)
    return packed.getbuffer()


def unpack(blob: bytes) -> Arrays:
    packed = io.BytesIO(blob)
    return {name: np.load(packed) for name in np.load(packed).tolist()}


def _connect(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, check_same_thread=False)
    try:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > SCHEMA_VERSION:
            raise StoreUnavailable(
                f"{path} was written by a newer tdlab. Upgrade tdlab, or use another --data-dir."
            )
        if not version:
            database.executescript("PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL;" + _SCHEMA)
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;"
            "PRAGMA secure_delete = OFF;"
            "UPDATE runs SET status = 'paused' WHERE status IN ('queued', 'running');"
        )
    except BaseException:
        database.close()
        raise
    return database


Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


def _queued(
    method: Callable[Concatenate["Store", Parameters], Result],
) -> Callable[Concatenate["Store", Parameters], asyncio.Future[Result]]:
    """Queue a method, as one transaction, at the moment that it is called."""

    @wraps(method)
    def submit(
        store: "Store", /, *arguments: Parameters.args, **named: Parameters.kwargs
    ) -> asyncio.Future[Result]:
        def transact() -> Result:
            with store._scratch, store._kept:
                return method(store, *arguments, **named)

        # A caller that goes away must not cancel a write.
        return asyncio.shield(asyncio.wrap_future(store._thread.submit(transact)))

    return submit


class Store:
    """Runs that are not kept go to a scratch database, which SQLite deletes when it closes."""

    def __init__(self, folder: Path) -> None:
        self._lock = FileLock(folder / "tdlab.lock", thread_local=False)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(timeout=0)
            self._kept = _connect(folder / "tdlab.sqlite")
        except Timeout:
            raise StoreUnavailable(
                f"Another tdlab is using {folder}. Stop it, or use another --data-dir."
            ) from None
        except (OSError, sqlite3.Error) as error:
            raise StoreUnavailable(
                f"Runs cannot be stored in {folder}: {error}. Use another --data-dir."
            ) from None
        self._scratch = _connect("")
        self._unkept: set[str] = set()
        self._thread = ThreadPoolExecutor(1)

    def close(self) -> None:
        self._thread.shutdown()
        self._kept.close()
        self._scratch.close()
        self._lock.release()

    def _execute(self, run: str, sql: str, *values: Any) -> sqlite3.Cursor:
        """Run a statement whose first parameter is the run's id, wherever that run is."""
        return (self._scratch if run in self._unkept else self._kept).execute(sql, (run, *values))

    @_queued
    def add(self, run: RunRecord, parts: list[PartRecord], kept: bool) -> None:
        if not kept:
            self._unkept.add(run.id)
        sql = f"INSERT INTO runs ({_RUN_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        self._execute(run.id, sql, *astuple(run)[1:])
        for part in parts:
            self._write_part(run.id, part, None)

    def _write_part(self, run: str, part: PartRecord, snapshot: memoryview | None) -> None:
        sql = "INSERT OR REPLACE INTO parts VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        self._execute(run, sql, *astuple(part), snapshot)

    def _update(self, run: RunRecord) -> None:
        sql = "UPDATE runs SET name = ?2, spec = ?3, status = ?4, message = ?5, speed = ?6"
        sql += ", device = ?7"
        values = run.name, run.spec, run.status, run.message, run.speed, run.device
        self._execute(run.id, f"{sql} WHERE id = ?1", *values)

    @_queued
    def update(self, run: RunRecord) -> None:
        self._update(run)

    @_queued
    def lengthen(self, run: RunRecord) -> None:
        """Record a larger budget."""
        self._update(run)
        self._execute(run.id, "UPDATE parts SET ending = NULL WHERE run = ?")

    @_queued
    def keep(self, run: str) -> None:
        """Move a run from the scratch database to the lasting one."""
        if run not in self._unkept:
            return
        for table, columns, key in (
            ("runs", f"NULL, {_RUN_COLUMNS}", "id"),
            *((table, "*", "run") for table in ("scenes", "parts", "chunks")),
        ):
            rows = self._execute(run, f"SELECT {columns} FROM {table} WHERE {key} = ?")
            slots = ", ".join("?" * len(rows.description))
            self._kept.executemany(f"INSERT INTO {table} VALUES ({slots})", rows)
        self._kept.commit()
        self._execute(run, "DELETE FROM runs WHERE id = ?")
        self._unkept.remove(run)

    @_queued
    def delete(self, run: str) -> None:
        self._execute(run, "DELETE FROM runs WHERE id = ?")
        self._unkept.discard(run)

    def _with_parts(self, run: RunRecord) -> StoredRun:
        sql = f"SELECT {_PART_COLUMNS} FROM parts WHERE run = ? ORDER BY first_seed"
        return run, [PartRecord(*row) for row in self._execute(run.id, sql)]

    @_queued
    def find(self, run: str) -> StoredRun | None:
        row = self._execute(run, f"SELECT {_RUN_COLUMNS} FROM runs WHERE id = ?").fetchone()
        return self._with_parts(RunRecord(*row)) if row else None

    @_queued
    def page(self, before: int | None, limit: int) -> tuple[list[StoredRun], int | None]:
        """Return kept runs, newest first, and the `before` of the next page if there is one."""
        sql = f"SELECT number, {_RUN_COLUMNS} FROM runs WHERE number < ? ORDER BY 1 DESC LIMIT ?"
        rows = self._kept.execute(sql, (before or 2**63 - 1, limit + 1)).fetchall()
        runs = [self._with_parts(RunRecord(*row[1:])) for row in rows[:limit]]
        return runs, rows[limit - 1][0] if len(rows) > limit else None

    @_queued
    def save_scene(self, run: str, scene: bytes) -> None:
        self._execute(run, "INSERT OR REPLACE INTO scenes VALUES (?, ?)", scene)

    @_queued
    def scene(self, run: str) -> bytes | None:
        row = self._execute(run, "SELECT scene FROM scenes WHERE run = ?").fetchone()
        return row[0] if row else None

    @_queued
    def checkpoint(self, run: str, part: PartRecord, snapshot: Arrays, new: list[Arrays]) -> None:
        """Save a snapshot with the episodes that led up to it, so that they never disagree."""
        episodes = join(new)
        first_row = part.episodes - count(episodes)
        sql = "SELECT episodes FROM parts WHERE run = ? AND first_seed = ?"
        if self._execute(run, sql, part.first_seed).fetchone() != (first_row,):
            raise sqlite3.IntegrityError("an earlier checkpoint is missing")
        self._write_part(run, part, pack(snapshot))
        if count(episodes):
            sql = "INSERT INTO chunks VALUES (?, ?, ?, ?)"
            self._execute(run, sql, part.first_seed, first_row, pack(episodes))

    @_queued
    def snapshot(self, run: str, first_seed: int) -> Arrays | None:
        sql = "SELECT snapshot FROM parts WHERE run = ? AND first_seed = ?"
        row = self._execute(run, sql, first_seed).fetchone()
        return unpack(row[0]) if row and row[0] else None

    @_queued
    def chunk(self, run: str, first_seed: int, row: int) -> tuple[int, Arrays] | None:
        """Return the chunk that holds a part's `row`, and the row at which that chunk starts."""
        sql = (
            "SELECT first_row, episodes FROM chunks WHERE run = ? AND first_seed = ? "
            "AND first_row <= ? ORDER BY first_row DESC LIMIT 1"
        )
        found = self._execute(run, sql, first_seed, row).fetchone()
        return (found[0], unpack(found[1])) if found else None
