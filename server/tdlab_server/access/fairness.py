"""Keeps guests from slowing the owner: what is done for them goes in a lane of its own."""

import asyncio
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from typing import Any, TypeVar

from cachetools import TTLCache

from tdlab import limits
from tdlab_server.refusals import TooMany

Result = TypeVar("Result")

# It holds for all that follows from a guest's request, so no route can forget to pass it on.
serves_guest = ContextVar("serves_guest", default=False)

_BURST_SECONDS = 1.0


class Threads(ThreadPoolExecutor):
    """The event loop's default executor. All guests together have one thread."""

    def __init__(self) -> None:
        super().__init__()
        self._for_guests = ThreadPoolExecutor(1)

    def submit(self, work: Callable[..., Result], /, *given: Any, **named: Any) -> Future[Result]:
        submit = self._for_guests.submit if serves_guest.get() else super().submit
        return submit(work, *given, **named)


class Throttle:
    """Delays requests to a rate for each guest, and then to one for all of them."""

    def __init__(self) -> None:
        self._free_at: TTLCache[Hashable, float] = TTLCache(100_000, 2 * limits.GUEST_WAIT)

    async def wait(self, guest: Hashable) -> None:
        own = [(guest, limits.GUEST_REQUESTS)] if guest else []
        for key, rate in (*own, (None, limits.ALL_GUESTS_REQUESTS)):
            now = time.monotonic()
            turn = max(self._free_at.get(key, 0), now - _BURST_SECONDS)
            if turn > now + limits.GUEST_WAIT:
                raise TooMany("", "Too many requests are waiting.", "Try again in a moment.")
            self._free_at[key] = turn + 1 / rate
            if turn > now:
                await asyncio.sleep(turn - now)
