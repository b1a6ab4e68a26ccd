"""A first seed's past: marks to replay from, and for a network frames to look at."""

from typing import Literal, NamedTuple

import numpy as np

from tdlab import limits
from tdlab.arrays import Arrays
from tdlab_server.store.database import Database, queued
from tdlab_server.store.records import PartRecord, pack, unpack

# A mark is found by its steps, or by its finished episodes.
Place = Literal["clock", "longest"]
_MARK_COLUMNS = "steps, episodes, longest, clock"


class Mark(NamedTuple):
    steps: int
    episodes: int
    longest: int
    clock: int
    snapshot: Arrays


class Timeline(Database):
    def _add_mark(self, run: str, part: PartRecord, blob: memoryview, is_frame: bool) -> None:
        size = max(len(blob), limits.TIMELINE_BYTES // limits.MARKS)
        sql = "INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        self._execute(
            run, sql, is_frame, part.clock, part.steps, part.episodes, part.longest, size, blob
        )
        self._thin(run, is_frame)

    def _thin(self, run: str, is_frame: bool) -> None:
        """While they take too much room, drop the mark whose neighbours are closest."""
        place = "FROM marks WHERE run = ? AND is_frame = ?"
        rows = self._execute(run, f"SELECT clock, size {place} ORDER BY clock", is_frame).fetchall()
        room = limits.FRAME_BYTES if is_frame else limits.TIMELINE_BYTES
        while rows and sum(size for _, size in rows) > room:
            clocks = np.array([clock for clock, _ in rows])
            index = 1 + int(np.argmin(clocks[2:] - clocks[:-2])) if len(rows) > 2 else 0
            self._execute(run, f"DELETE {place} AND clock = ?", is_frame, rows.pop(index)[0])

    @queued
    def keep_frame(self, run: str, place: PartRecord, arrays: Arrays) -> None:
        self._add_mark(run, place, pack(arrays), is_frame=True)

    def _mark(self, run: str, key: str, last: int) -> Mark | None:
        """The latest checkpoint serves as a mark too. It is that of the run's first part."""
        sql = (
            f"SELECT {_MARK_COLUMNS}, 'marks', rowid FROM marks "
            f"WHERE run = ?1 AND NOT is_frame AND {key} <= ?2 "
            f"UNION ALL SELECT {_MARK_COLUMNS}, 'parts', rowid FROM parts "
            f"WHERE run = ?1 AND {key} <= ?2 AND length(snapshot) "
            "AND first_seed = (SELECT min(first_seed) FROM parts WHERE run = ?1) "
            "ORDER BY 4 DESC LIMIT 1"
        )
        if not (found := self._execute(run, sql, last).fetchone()):
            return None
        steps, episodes, longest, clock, table, row = found
        sql = f"SELECT snapshot FROM {table} WHERE run = ? AND rowid = ?"
        return Mark(
            steps, episodes, longest, clock, unpack(self._execute(run, sql, row).fetchone()[0])
        )

    @queued
    def mark(self, run: str, key: Place, last: int) -> Arrays | None:
        """The latest snapshot that has at most `last` steps, or finished episodes."""
        found = self._mark(run, key, last)
        return found.snapshot if found else None

    @queued
    def frame(self, run: str, key: Place, at: int, later: bool) -> Arrays | None:
        """The kept frame at a step or episode, or else the nearest later or earlier one."""
        side, order = (">=", "ASC") if later else ("<=", "DESC")
        sql = f"SELECT snapshot FROM marks WHERE run = ? AND is_frame AND {key} {side} ?"
        found = self._execute(run, f"{sql} ORDER BY clock {order} LIMIT 1", at).fetchone()
        return unpack(found[0]) if found else None

    @queued
    def marks_among(self, run: str, spacing: int, frames: bool) -> list[Arrays]:
        """The last mark up to each multiple of `spacing` steps."""
        place = "FROM marks WHERE run = ?1 AND is_frame = ?2"
        chosen = f"SELECT max(clock) {place} GROUP BY (clock + ?3 - 1) / ?3"
        sql = f"SELECT snapshot {place} AND clock IN ({chosen}) ORDER BY clock"
        return [unpack(blob) for (blob,) in self._execute(run, sql, frames, spacing)]
