"""Episodes travel in chunks: named columns of equal length, one row an episode."""

from collections.abc import Iterable, Sequence

import numpy as np
import orjson

from tdlab.arrays import Arrays, Floats

_WHOLE_COLUMNS = {"seed": np.int64, "terminated": np.bool_} | dict.fromkeys(
    ("episode", "steps", "syncs"), np.int32
)


def chunk_of(names: Sequence[str], log: Floats) -> Arrays:
    """Name the rows of a kernel's log."""
    return {
        name: row.astype(_WHOLE_COLUMNS.get(name, np.float64))
        for name, row in zip(names, log, strict=True)
    }


def count(chunk: Arrays) -> int:
    return len(chunk["episode"])


def join(chunks: Sequence[Arrays]) -> Arrays:
    return {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}


def take(chunk: Arrays, rows: slice | np.typing.NDArray[np.bool_]) -> Arrays:
    return {name: column[rows] for name, column in chunk.items()}


def csv_header(columns: Iterable[str]) -> bytes:
    return ",".join(columns).encode() + b"\n"


def csv_rows(chunk: Arrays) -> bytes:
    """Write numbers so that they read back exactly. One that is not finite is left empty."""
    if not count(chunk):
        return b""
    # JSON rows of numbers are CSV but for their brackets, and orjson is many times faster.
    columns = [(column * 1).tolist() for column in chunk.values()]
    rows = orjson.dumps(list(zip(*columns, strict=True)))
    return rows[2:-2].replace(b"],[", b"\n").replace(b"null", b"") + b"\n"
