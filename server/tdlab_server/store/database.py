"""The connection to SQLite. One thread does all the work, so a read sees every earlier write."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from filelock import FileLock, Timeout

from tdlab.catalog import spellings
from tdlab_server.store.schema import StoreUnavailable, connect

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
Owner = TypeVar("Owner", bound="Database")


def queued(
    method: Callable[Concatenate[Owner, Parameters], Result],
) -> Callable[Concatenate[Owner, Parameters], asyncio.Future[Result]]:
    """Queue a method, as one transaction, at the moment that it is called."""

    @wraps(method)
    def submit(
        owner: Owner, /, *arguments: Parameters.args, **named: Parameters.kwargs
    ) -> asyncio.Future[Result]:
        def transact() -> Result:
            with owner._scratch, owner._kept:
                return method(owner, *arguments, **named)

        # A caller that goes away must not cancel a write.
        return asyncio.shield(asyncio.wrap_future(owner._thread.submit(transact)))

    return submit


class Database:
    """Runs that are not kept go to a scratch database, which SQLite deletes when it closes."""

    def __init__(self, folder: Path) -> None:
        self._lock = FileLock(folder / "tdlab.lock", thread_local=False)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(timeout=0)
            self._kept = connect(folder / "tdlab.sqlite")
        except Timeout:
            raise StoreUnavailable(
                f"Another tdlab is using {folder}. Stop it, or use another --data-dir."
            ) from None
        except (OSError, sqlite3.OperationalError) as error:
            raise StoreUnavailable(
                f"Runs cannot be stored in {folder}: {getattr(error, 'strerror', None) or error}. "
                "Check that it can be written and has room, or use another --data-dir."
            ) from None
        except sqlite3.Error as error:
            raise StoreUnavailable(
                f"{folder / 'tdlab.sqlite'} is damaged: {error}. "
                "Put a backup in its place, or move it aside."
            ) from None
        self._kept.create_function("casefold", 1, str.casefold, deterministic=True)
        self._scratch = connect("")
        self._unkept: set[str] = set()
        self._thread = ThreadPoolExecutor(1)

    def close(self) -> None:
        self._thread.shutdown()
        self._kept.close()
        self._scratch.close()
        self._lock.release()

    def _home(self, run: str) -> sqlite3.Connection:
        return self._scratch if run in self._unkept else self._kept

    def _execute(self, run: str, sql: str, *values: Any) -> sqlite3.Cursor:
        """Run a statement whose first parameter is the run's id, wherever that run is."""
        return self._home(run).execute(sql, (run, *values))

    @staticmethod
    def _copy(rows: sqlite3.Cursor, home: sqlite3.Connection, table: str) -> None:
        slots = ", ".join("?" * len(rows.description))
        home.executemany(f"INSERT INTO {table} VALUES ({slots})", rows)

    def _page(
        self, table: str, columns: str, searched: str, before: int | None, limit: int, search: str
    ) -> tuple[list[Any], int | None]:
        """Return kept rows, newest first, and the `before` of the next page if there is one.

        Each word of `search` must be in the text `searched`, in any case or spelling.
        """
        words = [spellings(word) for word in search.casefold().split() if word != "="]
        sql = f"SELECT number, {columns} FROM {table} WHERE number < ?"
        for each in words:
            sql += f" AND ({' OR '.join([f'instr(casefold({searched}), ?)'] * len(each))})"
        values = before or 2**63 - 1, *(spelling for each in words for spelling in each), limit + 1
        rows = self._kept.execute(f"{sql} ORDER BY 1 DESC LIMIT ?", values).fetchall()
        return [row[1:] for row in rows[:limit]], rows[limit - 1][0] if len(rows) > limit else None

    def _keep(self, key: str, table: str, columns: str, owner: str, others: list[str]) -> None:
        """Move a row, and those that it owns in `others`, to the lasting database."""
        if key not in self._unkept:
            return
        rows = self._execute(key, f"SELECT {columns} FROM {table} WHERE id = ?")
        self._copy(rows, self._kept, f"{table} ({columns})")
        for other in others:
            self._copy(
                self._execute(key, f"SELECT * FROM {other} WHERE {owner} = ?"), self._kept, other
            )
        self._kept.commit()
        self._execute(key, f"DELETE FROM {table} WHERE id = ?")
        self._unkept.remove(key)
