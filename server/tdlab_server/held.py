"""What runs and sweeps share: being waited for, and being let go of when nobody visits."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tdlab_server.access.callers import Guest

ENDED = ("finished", "stopped", "diverged", "failed")
KEPT_IDLE_SECONDS = 60
UNKEPT_IDLE_SECONDS = 600


class Changing:
    def __init__(self) -> None:
        self.version = 0
        self.changed = asyncio.Event()

    def notify(self) -> None:
        self.version += 1
        self.changed.set()
        self.changed = asyncio.Event()

    async def until(self, condition: Callable[[], object], seconds: float | None = None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    await self.changed.wait()


class Held(Changing):
    id: str

    def __init__(self, kept: bool) -> None:
        super().__init__()
        self.kept = kept
        # Those whose own it is, and what it counts for in their quota.
        self.guests: set[Guest] = set()
        self.weight = 0
        self.last_visit = time.monotonic()
        self._visitors = 0

    @property
    def is_visited(self) -> bool:
        return self._visitors > 0

    @contextmanager
    def visited(self) -> Iterator[None]:
        """Hold it in memory."""
        self._visitors += 1
        try:
            yield
        finally:
            self._visitors -= 1
            self.last_visit = time.monotonic()

    def is_idle(self, now: float) -> bool:
        patience = KEPT_IDLE_SECONDS if self.kept else UNKEPT_IDLE_SECONDS
        return not self._visitors and now - self.last_visit > patience
