"""Keeps share links, so that slides and QR codes outlive the server."""

from dataclasses import astuple, fields

from tdlab_server.store.database import Database, queued
from tdlab_server.store.records import ShareRecord

_COLUMNS = [field.name for field in fields(ShareRecord)]


class ShareStore(Database):
    @queued
    def save_share(self, share: ShareRecord) -> None:
        slots = ", ".join("?" * len(_COLUMNS))
        sql = f"INSERT OR REPLACE INTO shares ({', '.join(_COLUMNS)}) VALUES ({slots})"
        self._kept.execute(sql, astuple(share))

    @queued
    def delete_share(self, share: str) -> None:
        self._kept.execute("DELETE FROM shares WHERE id = ?", (share,))

    @queued
    def shares(self) -> list[ShareRecord]:
        rows = self._kept.execute(f"SELECT {', '.join(_COLUMNS)} FROM shares ORDER BY created")
        return [ShareRecord(*row) for row in rows]
