"""The links that the owner has given out."""

import asyncio
import json
import secrets
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from tdlab.errors import quote
from tdlab.spec.patches import Fields
from tdlab_server.access.policy import host_name, is_loopback
from tdlab_server.refusals import NotFound
from tdlab_server.sharing.broadcast import Broadcast
from tdlab_server.sharing.messages import Shared, ShareInfo
from tdlab_server.store.records import ShareKind, ShareRecord
from tdlab_server.store.store import Store

_PAGES = {"class": "class", "homework": ""}


class Share:
    def __init__(self, record: ShareRecord) -> None:
        self.record, self.targets = record, record.targets.split()
        self.revoked = asyncio.Event()
        # By the guest's key.
        self.sockets: Counter[str] = Counter()
        self.broadcast = Broadcast()

    def shows(self, held: str) -> bool:
        return held in self.targets or held == self.broadcast.run_id

    def teaches(self, lesson: str) -> bool:
        is_its_own = self.record.kind == "lesson" and self.targets[0].startswith(f"{lesson}/")
        return is_its_own or self.record.kind in _PAGES

    @contextmanager
    def attended(self, key: str) -> Iterator[None]:
        self.sockets[key] += 1
        try:
            yield
        finally:
            self.sockets[key] -= 1
            if not self.sockets[key]:
                del self.sockets[key]

    def for_guests(self) -> Shared:
        record = self.record
        return Shared(
            kind=record.kind,
            title=record.title,
            targets=self.targets,
            spec=json.loads(record.spec),
            allows_heavy=record.allows_heavy,
        )

    def info(self, base_url: str) -> ShareInfo:
        record, keyless = self.record, self.sockets[""]
        return ShareInfo(
            **vars(self.for_guests()),
            id=record.id,
            created=record.created,
            token=record.token,
            url=f"{base_url}{_PAGES.get(record.kind, 'embed')}#share={record.token}",
            is_local=is_loopback(host_name(base_url)),
            showing=self.broadcast.run_id,
            heads=len(self.sockets) + max(0, keyless - 1),
        )


class Shares:
    def __init__(self, store: Store, records: list[ShareRecord]) -> None:
        self._store = store
        self._by_token = {record.token: Share(record) for record in records}

    def __iter__(self) -> Iterator[Share]:
        return iter(list(self._by_token.values()))

    def by_token(self, token: str) -> Share | None:
        return self._by_token.get(token)

    def get(self, share_id: str) -> Share:
        for share in self:
            if share.record.id == share_id:
                return share
        raise NotFound("id", f"There is no share {quote(share_id)}.", "/api/shares lists them.")

    async def create(
        self,
        kind: ShareKind,
        title: str | None,
        targets: list[str],
        spec: Fields | None,
        allows_heavy: bool,
    ) -> Share:
        record = ShareRecord(
            id=secrets.token_hex(8),
            token=secrets.token_urlsafe(16),
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            kind=kind,
            title=title,
            targets=" ".join(targets),
            spec=json.dumps(spec),
            allows_heavy=allows_heavy,
        )
        await self._store.save_share(record)
        self._by_token[record.token] = Share(record)
        return self._by_token[record.token]

    async def change(self, share: Share, record: ShareRecord) -> None:
        await self._store.save_share(record)
        share.record = record

    async def revoke(self, share: Share) -> None:
        await self._store.delete_share(share.record.id)
        self._by_token.pop(share.record.token, None)
        share.revoked.set()

    async def revoke_those_of(self, target: str) -> None:
        for share in self:
            if target in share.targets:
                await self.revoke(share)
