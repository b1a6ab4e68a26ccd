"""Keeps sweeps. Each column of a piece is a row, so that a curve reads only what it draws."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import astuple, fields
from typing import Any

import numpy as np
import orjson

from tdlab.arrays import Arrays
from tdlab.encoding import encode
from tdlab.sweeps.sample import Sample
from tdlab_server.store.database import Database, queued
from tdlab_server.store.records import PieceRecord, StoredSweep, SweepRecord

_SWEEP_COLUMNS, _PIECE_COLUMNS = (
    ", ".join(field.name for field in fields(record)) for record in (SweepRecord, PieceRecord)
)
_SEARCHED = (
    "coalesce(name, '') || ' ' || status || ' ' || request || json_extract(outline, '$.variants')"
)


def _head_of(sample: Sample) -> bytes:
    """As JSON, which for hundreds of small pieces is far quicker than NumPy's own format."""
    names = "lengths", "diverged", "optimum", "optimum_label", "steps", "tally_every"
    return encode({name: getattr(sample, name) for name in names} | {"shape": sample.tally.shape})


def _sample_of(first_seed: int, head: dict[str, Any], columns: Arrays) -> Sample:
    return Sample(
        seeds=first_seed + np.arange(len(head["lengths"])),
        lengths=np.array(head["lengths"]),
        diverged=np.array(head["diverged"]),
        tally=columns.pop("tally").reshape(head["shape"]),
        columns=columns,
        optimum=np.nan if head["optimum"] is None else head["optimum"],
        **{name: head[name] for name in ("optimum_label", "steps", "tally_every")},
    )


class SweepStore(Database):
    @queued
    def add_sweep(self, sweep: SweepRecord, cases: bytes, kept: bool) -> None:
        if not kept:
            self._unkept.add(sweep.id)
        sql = f"INSERT INTO sweeps ({_SWEEP_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        self._execute(sweep.id, sql, *astuple(sweep)[1:])
        self._execute(sweep.id, "INSERT INTO plans VALUES (?, ?)", cases)

    @queued
    def update_sweep(self, sweep: SweepRecord) -> None:
        sql = "UPDATE sweeps SET status = ?2, message = ?3 WHERE id = ?1"
        self._execute(sweep.id, sql, sweep.status, sweep.message)

    @queued
    def rename_sweep(self, sweep: str, name: str) -> None:
        self._execute(sweep, "UPDATE sweeps SET name = ?2 WHERE id = ?1", name)

    @queued
    def keep_sweep(self, sweep: str) -> None:
        self._keep(sweep, "sweeps", _SWEEP_COLUMNS, "sweep", ["plans", "pieces", "piece_columns"])

    @queued
    def delete_sweep(self, sweep: str) -> None:
        self._execute(sweep, "DELETE FROM sweeps WHERE id = ?")
        self._unkept.discard(sweep)

    def _pieces(self, sweep: str) -> list[PieceRecord]:
        rows = self._execute(sweep, f"SELECT {_PIECE_COLUMNS} FROM pieces WHERE sweep = ?")
        return [PieceRecord(*row) for row in rows]

    @queued
    def pieces(self, sweep: str) -> list[PieceRecord]:
        return self._pieces(sweep)

    @queued
    def find_sweep(self, sweep: str) -> tuple[StoredSweep, bytes] | None:
        """The sweep with its pieces, and its cases."""
        sql = f"SELECT {_SWEEP_COLUMNS}, cases FROM sweeps JOIN plans ON sweep = id WHERE id = ?"
        row = self._execute(sweep, sql).fetchone()
        return ((SweepRecord(*row[:-1]), self._pieces(sweep)), row[-1]) if row else None

    @queued
    def sweep_page(
        self, before: int | None, limit: int, search: str
    ) -> tuple[list[StoredSweep], int | None]:
        rows, following = self._page("sweeps", _SWEEP_COLUMNS, _SEARCHED, before, limit, search)
        return [(SweepRecord(*row), self._pieces(row[0])) for row in rows], following

    @queued
    def running_sweeps(self) -> list[str]:
        rows = self._kept.execute("SELECT id FROM sweeps WHERE status = 'running' ORDER BY number")
        return [sweep for (sweep,) in rows]

    @queued
    def add_pieces(self, sweep: str, pieces: list[tuple[PieceRecord, Sample]]) -> None:
        for piece, sample in pieces:
            sql = "INSERT INTO pieces VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
            self._execute(sweep, sql, *astuple(piece), _head_of(sample))
            for name, column in (sample.columns | {"tally": sample.tally.ravel()}).items():
                values = name, column.dtype.str, np.ascontiguousarray(column).data
                sql = "INSERT INTO piece_columns VALUES (?, ?, ?, ?, ?, ?)"
                self._execute(sweep, sql, piece.case_number, piece.first_seed, *values)

    @queued
    def samples(self, sweep: str, case: int, names: Collection[str]) -> list[Sample]:
        """A case's pieces, with those of the columns `names` that it has."""
        place = "WHERE sweep = ? AND case_number = ?"
        heads = self._execute(sweep, f"SELECT first_seed, head FROM pieces {place}", case)
        found: dict[int, Arrays] = defaultdict(dict)
        sql = f"SELECT first_seed, dtype, data FROM piece_columns {place} AND name = ?"
        for name in (*names, "tally"):
            for first, dtype, data in self._execute(sweep, sql, case, name):
                found[first][name] = np.frombuffer(data, dtype)
        return [_sample_of(first, orjson.loads(head), found[first]) for first, head in heads]
