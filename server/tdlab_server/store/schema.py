"""The tables, as the steps that lead from an empty database to the present version."""

import json
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tdlab.arrays import Arrays
from tdlab.encoding import encode, written
from tdlab.moment import NO_ACTION, Moment
from tdlab.worlds.pictures import SimulatedPicture
from tdlab_server.store.records import pack, unpack

_OF_RUN = "run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE"


class StoreUnavailable(Exception):
    """The data directory cannot be used. The message says why and what to do."""


def _execute(database: sqlite3.Connection, statements: str) -> None:
    """Unlike `executescript`, this stays within the transaction."""
    for statement in statements.split(";"):
        database.execute(statement)


def _create(database: sqlite3.Connection) -> None:
    _execute(
        database,
        f"""
        CREATE TABLE runs (
            number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,
            created TEXT NOT NULL, name TEXT, request TEXT NOT NULL, spec TEXT NOT NULL,
            replay_version INTEGER NOT NULL, status TEXT NOT NULL, message TEXT, speed REAL,
            device TEXT NOT NULL
        );
        CREATE TABLE scenes ({_OF_RUN} PRIMARY KEY, scene BLOB);
        CREATE TABLE parts (
            {_OF_RUN}, first_seed INTEGER NOT NULL, seeds INTEGER NOT NULL, steps INTEGER NOT NULL,
            episodes INTEGER NOT NULL, longest INTEGER NOT NULL, ending TEXT, snapshot BLOB,
            PRIMARY KEY (run, first_seed)
        );
        CREATE TABLE chunks (
            {_OF_RUN}, first_seed INTEGER NOT NULL, first_row INTEGER NOT NULL,
            episodes BLOB NOT NULL, PRIMARY KEY (run, first_seed, first_row)
        )""",
    )


def _add_timelines(database: sqlite3.Connection) -> None:
    _execute(
        database,
        f"""
        ALTER TABLE runs ADD parent TEXT;
        ALTER TABLE runs ADD forked_at INTEGER;
        ALTER TABLE parts ADD clock INTEGER NOT NULL DEFAULT 0;
        UPDATE runs SET spec = json_set(spec, '$.interventions', json('[]'));
        CREATE TABLE marks (
            {_OF_RUN}, is_frame INTEGER NOT NULL, clock INTEGER NOT NULL, steps INTEGER NOT NULL,
            episodes INTEGER NOT NULL, longest INTEGER NOT NULL, size INTEGER NOT NULL,
            snapshot BLOB NOT NULL, PRIMARY KEY (run, is_frame, clock)
        )""",
    )
    for run, text in database.execute("SELECT id, spec FROM runs").fetchall():
        spec = json.loads(text)
        sql = "SELECT scene FROM scenes WHERE run = ?"
        for (scene,) in database.execute(sql, (run,)).fetchall():
            newer = encode(_scene_with_settings(json.loads(scene), spec))
            database.execute("UPDATE scenes SET scene = ? WHERE run = ?", (newer, run))
        place, key = "WHERE run = ? AND first_seed = ?", (run, spec["seed"])
        for (blob,) in database.execute(f"SELECT snapshot FROM parts {place}", key).fetchall():
            if blob:
                arrays = _moment_with_latest(unpack(blob), spec)
                values = pack(arrays), Moment(arrays).clock
                database.execute(f"UPDATE parts SET snapshot = ?, clock = ? {place}", values + key)


def _scene_with_settings(scene: dict[str, Any], spec: dict[str, Any]) -> dict[str, Any]:
    del scene["gamma"]
    if scene["picture"]["kind"] == "grid":
        scene["picture"] |= {"bonuses": {}, "portals": [], "dead_end": "end"}
    scene["method"] |= {"improving": None, "pseudocode": [], "evaluates": "policy" in spec["agent"]}
    scene["method"]["in_view"] = [*(n for n in ("alpha", "epsilon") if n in spec["agent"]), "gamma"]
    return scene | {
        "choices": [],
        "unit": "episode",
        "settings": spec,
        "grid": None,
        "changes": [],
        "crowd": 0,
    }


def _moment_with_latest(arrays: Arrays, spec: dict[str, Any]) -> Arrays:
    def record(name: str, index: int = 0) -> dict[str, Any]:
        return dict(zip(arrays[name].dtype.names or (), arrays[name][index].item(), strict=True))

    moment, explores = Moment(arrays), "epsilon" in spec["agent"]
    if "latest" in arrays:
        latest = moment.latest
    else:
        move, update = record("move") | record("reasons", (moment.step - 1) % 2), record("update")
        move |= {} if explores else {"draw": None, "epsilon": None}
        update |= {"reward": move["reward"], "next_state": move["next_state"]}
        update |= {"next_action": None} if update["next_action"] == NO_ACTION else {}
        latest = {"state": record("position")["state"], "episode": moment.episode}
        latest |= {
            "move": move if moment.step else None,
            "update": update if update["step"] else None,
        }
    if latest["move"]:
        latest["move"]["by"] = "epsilon" if explores else "policy"
    if latest["update"]:
        latest["update"] |= {"discount": spec["gamma"], "trace": 1, "half": None}
    return arrays | {"latest": written(latest)}


def _add_sweeps(database: sqlite3.Connection) -> None:
    of_sweep = "sweep TEXT NOT NULL REFERENCES sweeps (id) ON DELETE CASCADE"
    _execute(
        database,
        f"""
        CREATE TABLE sweeps (
            number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,
            created TEXT NOT NULL, name TEXT, request TEXT NOT NULL, outline TEXT NOT NULL,
            replay_version INTEGER NOT NULL, status TEXT NOT NULL, message TEXT
        );
        CREATE TABLE plans ({of_sweep} PRIMARY KEY, cases BLOB NOT NULL);
        CREATE TABLE pieces (
            {of_sweep}, case_number INTEGER NOT NULL, first_seed INTEGER NOT NULL,
            seeds INTEGER NOT NULL, steps INTEGER NOT NULL, episodes INTEGER NOT NULL,
            names TEXT NOT NULL, head BLOB NOT NULL, PRIMARY KEY (sweep, case_number, first_seed)
        );
        CREATE TABLE piece_columns (
            {of_sweep}, case_number INTEGER NOT NULL, first_seed INTEGER NOT NULL,
            name TEXT NOT NULL, dtype TEXT NOT NULL, data BLOB NOT NULL,
            PRIMARY KEY (sweep, case_number, name, first_seed)
        )""",
    )


def _add_shares(database: sqlite3.Connection) -> None:
    database.execute(
        """CREATE TABLE shares (
            id TEXT PRIMARY KEY, token TEXT NOT NULL UNIQUE, created TEXT NOT NULL,
            kind TEXT NOT NULL, title TEXT, targets TEXT NOT NULL, spec TEXT NOT NULL,
            allows_heavy INTEGER NOT NULL
        )"""
    )
    for run, text in database.execute("SELECT run, scene FROM scenes").fetchall():
        if (scene := json.loads(text))["picture"]["kind"] == "simulated":
            scene["picture"] = SimulatedPicture(**scene["picture"])
            database.execute("UPDATE scenes SET scene = ? WHERE run = ?", (encode(scene), run))


_MIGRATIONS: tuple[Callable[[sqlite3.Connection], None], ...] = (
    _create,
    _add_timelines,
    _add_sweeps,
    _add_shares,
)
SCHEMA_VERSION = len(_MIGRATIONS)


def connect(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, check_same_thread=False)
    try:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > SCHEMA_VERSION:
            raise StoreUnavailable(
                f"{path} was written by a newer tdlab. Upgrade tdlab, or use another --data-dir."
            )
        if not version:
            database.executescript("PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL")
        with database:
            database.execute("BEGIN")
            for migrate in _MIGRATIONS[version:]:
                migrate(database)
            database.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;"
            "PRAGMA secure_delete = OFF;"
            "UPDATE runs SET status = 'paused' WHERE status IN ('queued', 'running');"
        )
    except BaseException:
        database.close()
        raise
    return database
