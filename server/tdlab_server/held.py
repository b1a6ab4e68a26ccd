"""What runs and sweeps share: being waited for, and being let go of when nobody visits."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

ENDED = ("finished", "stopped", "diverged", "failed")
KEPT_IDLE_SECONDS = 60
UNKEPT_IDLE_SECONDS = 600


class Held:
    def __init__(self, kept: bool) -> None:
        self.kept = kept
        self.version = 0
        self.last_visit = time.monotonic()
        self._visitors = 0
        self._changed = asyncio.Event()

    def notify(self) -> None:
        self.version += 1
        self._changed.set()
        self._changed = asyncio.Event()

    async def until(self, condition: Callable[[], object], seconds: float | None = None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    await self._changed.wait()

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
