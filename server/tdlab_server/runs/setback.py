"""A run whose store or worker has failed goes back to its checkpoints, and says why."""

import asyncio
from typing import TYPE_CHECKING

from tdlab.live.control import Play
from tdlab_server.refusals import STORE_RETRY_SECONDS, waiting_for_store

if TYPE_CHECKING:
    from tdlab_server.runs.run import Run

_WORKER_DIED = "A worker process died. This run went on from its last checkpoint."


class Setback:
    def __init__(self, run: "Run") -> None:
        self.message: str | None = None
        # What the store is known to have.
        self.stored_scene: bytes | None = None
        self._run = run
        self._retry: asyncio.TimerHandle | None = None

    def store_failed(self, error: BaseException) -> None:
        """The status stays, and a run that was going on tries again until there is room."""
        run = self._run
        if run.is_over:
            return
        run.leave_workers()
        for part in run.parts:
            part.forget_unstored()
        self.message, self.stored_scene = waiting_for_store(error), None
        self._retry = asyncio.get_running_loop().call_later(STORE_RETRY_SECONDS, self._try_again)
        run.notify()

    def worker_died(self) -> None:
        self.message = _WORKER_DIED
        self._run.notify()

    def note_stored(self) -> None:
        """New steps have reached the store."""
        if self.message not in (None, _WORKER_DIED):
            self.message = None
            self._run.notify()

    def note_command(self) -> None:
        if self.message == _WORKER_DIED:
            self.message = None

    def cancel(self) -> None:
        if self._retry:
            self._retry.cancel()

    def _try_again(self) -> None:
        if self._run.record.status == "running":
            self._run.play(Play())
