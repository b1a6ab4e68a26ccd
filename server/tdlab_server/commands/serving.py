"""Runs the app under uvicorn, and stops it quietly."""

import asyncio
import gc
import logging
import socket
from types import FrameType

import uvicorn
from fastapi import FastAPI

from tdlab import limits


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """A second Ctrl-C would skip the saving of runs, which takes seconds at most."""
        self.should_exit = True


def _is_news(record: logging.LogRecord) -> bool:
    """Requests that are still waiting when the server stops are cancelled, as they should be."""
    error = record.exc_info and record.exc_info[1]
    return not (isinstance(error, asyncio.CancelledError) or "graceful" in str(record.msg))


def serve_until_stopped(app: FastAPI, listener: socket.socket) -> None:
    config = uvicorn.Config(
        app,
        log_level="warning",
        proxy_headers=False,
        timeout_graceful_shutdown=1,
        ws="websockets-sansio",
        ws_max_size=limits.SOCKET_MESSAGE,
        # Deflate would compress every frame again for each viewer.
        ws_per_message_deflate=False,
    )
    logging.getLogger("uvicorn.error").addFilter(_is_news)
    # Otherwise each full collection walks all that was imported, and stalls every viewer.
    gc.freeze()
    # A thousand sockets make a full collection slow, so it should be rare.
    gc.set_threshold(20_000, 10, 100)
    _Server(config).run([listener])
