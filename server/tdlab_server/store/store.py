"""Keeps runs, their checkpoints and their episodes."""

import sqlite3
from dataclasses import astuple, fields, replace

from tdlab.arrays import Arrays
from tdlab.episodes import count, join
from tdlab_server.store.database import queued
from tdlab_server.store.records import PartRecord, RunRecord, StoredRun, pack, unpack
from tdlab_server.store.shares import ShareStore
from tdlab_server.store.sweeps import SweepStore
from tdlab_server.store.timeline import Timeline

_RUN_COLUMNS, _PART_COLUMNS = (
    ", ".join(field.name for field in fields(record)) for record in (RunRecord, PartRecord)
)

_SEARCHED = "coalesce(name, '') || ' ' || status || ' ' || request"


def _slots(record: RunRecord | PartRecord) -> str:
    return ", ".join("?" * len(fields(record)))


class Store(Timeline, SweepStore, ShareStore):
    def _add(self, run: RunRecord, parts: list[PartRecord], kept: bool) -> None:
        if not kept:
            self._unkept.add(run.id)
        sql = f"INSERT INTO runs ({_RUN_COLUMNS}) VALUES ({_slots(run)})"
        self._execute(run.id, sql, *astuple(run)[1:])
        for part in parts:
            self._write_part(run.id, part, None)

    @queued
    def add(self, run: RunRecord, parts: list[PartRecord], kept: bool) -> list[PartRecord]:
        """Return the parts as stored. A fork's first one has what it can use of its parent's."""
        self._add(run, parts, kept)
        mark = run.parent and run.forked_at and self._mark(run.parent, "clock", run.forked_at)
        if not (run.parent and mark):
            return parts
        live = replace(
            parts[0],
            steps=mark.steps,
            episodes=mark.episodes,
            longest=mark.longest,
            clock=mark.clock,
        )
        self._write_part(run.id, live, pack(mark.snapshot))
        sql = "SELECT ?2, first_seed, first_row, episodes FROM chunks WHERE run = ?1"
        sql += " AND first_seed = ?3 AND first_row < ?4"
        rows = self._execute(run.parent, sql, run.id, live.first_seed, live.episodes)
        self._copy(rows, self._home(run.id), "chunks")
        sql = "SELECT ?2, is_frame, clock, steps, episodes, longest, size, snapshot FROM marks"
        rows = self._execute(
            run.parent, f"{sql} WHERE run = ?1 AND clock <= ?3", run.id, run.forked_at
        )
        self._copy(rows, self._home(run.id), "marks")
        return [live, *parts[1:]]

    def _write_part(self, run: str, part: PartRecord, snapshot: memoryview | None) -> None:
        sql = f"INSERT OR REPLACE INTO parts (run, snapshot, {_PART_COLUMNS})"
        self._execute(run, f"{sql} VALUES (?, ?, {_slots(part)})", snapshot, *astuple(part))

    def _update(self, run: RunRecord) -> None:
        sql = "UPDATE runs SET status = ?2, message = ?3, speed = ?4, device = ?5"
        values = run.status, run.message, run.speed, run.device
        self._execute(run.id, f"{sql} WHERE id = ?1", *values)

    @queued
    def update(self, run: RunRecord) -> None:
        self._update(run)

    @queued
    def rename(self, run: str, name: str) -> None:
        self._execute(run, "UPDATE runs SET name = ?2 WHERE id = ?1", name)

    @queued
    def amend(self, run: RunRecord, live: PartRecord, redone: list[PartRecord]) -> None:
        """Record a new spec. The first part goes on, unless it is among those that start again."""
        self._update(run)
        sql = "UPDATE runs SET request = ?2, spec = ?3 WHERE id = ?1"
        self._execute(run.id, sql, run.request, run.spec)
        sql = "UPDATE parts SET ending = NULL WHERE run = ? AND first_seed = ?"
        self._execute(run.id, sql, live.first_seed)
        # Frames may have been kept past the last checkpoint, before a crash.
        self._execute(run.id, "DELETE FROM marks WHERE run = ? AND clock > ?", live.clock or -1)
        for part in redone:
            self._write_part(run.id, part, None)
            sql = "DELETE FROM chunks WHERE run = ? AND first_seed = ?"
            self._execute(run.id, sql, part.first_seed)

    @queued
    def keep(self, run: str) -> None:
        self._keep(run, "runs", _RUN_COLUMNS, "run", ["scenes", "parts", "chunks", "marks"])

    @queued
    def delete(self, run: str) -> None:
        self._execute(run, "DELETE FROM runs WHERE id = ?")
        self._unkept.discard(run)

    def _with_parts(self, run: RunRecord) -> StoredRun:
        sql = f"SELECT {_PART_COLUMNS} FROM parts WHERE run = ? ORDER BY first_seed"
        return run, [PartRecord(*row) for row in self._execute(run.id, sql)]

    @queued
    def find(self, run: str) -> StoredRun | None:
        row = self._execute(run, f"SELECT {_RUN_COLUMNS} FROM runs WHERE id = ?").fetchone()
        return self._with_parts(RunRecord(*row)) if row else None

    @queued
    def page(
        self, before: int | None, limit: int, search: str
    ) -> tuple[list[StoredRun], int | None]:
        rows, following = self._page("runs", _RUN_COLUMNS, _SEARCHED, before, limit, search)
        return [self._with_parts(RunRecord(*row)) for row in rows], following

    @queued
    def save_scene(self, run: str, scene: bytes) -> None:
        self._execute(run, "INSERT OR REPLACE INTO scenes VALUES (?, ?)", scene)

    @queued
    def scene(self, run: str) -> bytes | None:
        row = self._execute(run, "SELECT scene FROM scenes WHERE run = ?").fetchone()
        return row[0] if row else None

    @queued
    def checkpoint(
        self, run: str, part: PartRecord, snapshot: Arrays, new: list[Arrays], is_mark: bool
    ) -> None:
        """Save a snapshot with the episodes that led up to it, so that they never disagree."""
        episodes = join(new)
        first_row = part.episodes - count(episodes)
        sql = "SELECT episodes FROM parts WHERE run = ? AND first_seed = ?"
        if self._execute(run, sql, part.first_seed).fetchone() != (first_row,):
            raise sqlite3.IntegrityError("an earlier checkpoint is missing")
        blob = pack(snapshot)
        self._write_part(run, part, blob)
        if is_mark:
            self._add_mark(run, part, blob, is_frame=False)
        if count(episodes):
            sql = "INSERT INTO chunks VALUES (?, ?, ?, ?)"
            self._execute(run, sql, part.first_seed, first_row, pack(episodes))

    @queued
    def snapshot(self, run: str, first_seed: int) -> Arrays | None:
        sql = "SELECT snapshot FROM parts WHERE run = ? AND first_seed = ?"
        row = self._execute(run, sql, first_seed).fetchone()
        return unpack(row[0]) if row and row[0] else None

    @queued
    def chunk(self, run: str, first_seed: int, row: int) -> tuple[int, Arrays] | None:
        """Return the chunk that holds a part's `row`, and the row at which that chunk starts."""
        sql = (
            "SELECT first_row, episodes FROM chunks WHERE run = ? AND first_seed = ? "
            "AND first_row <= ? ORDER BY first_row DESC LIMIT 1"
        )
        found = self._execute(run, sql, first_seed, row).fetchone()
        return (found[0], unpack(found[1])) if found else None
