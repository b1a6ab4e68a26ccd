"""Where a worker process starts. It imports little, so that it watches its parent at once."""

import os
import queue
import signal
import sys
import threading
from contextlib import suppress
from ctypes import c_longlong
from multiprocessing.connection import Connection
from typing import Any

import psutil

from tdlab_server.workers.protocol import Kind


def work(pipe: Connection, busy_with: c_longlong, kind: Kind) -> None:
    # Ctrl-C reaches the whole process group, but the server needs us to save its runs first.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Environments that draw with pygame must not open a window or greet the terminal.
    os.environ.update(SDL_VIDEODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")
    # Learning gives way to the server and to a browser beside it, and guests' to the owner's.
    if sys.platform != "win32":
        os.nice(19 if kind.for_guests else 5)
    elif kind.for_guests:
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                inbox.put(pipe.recv())
        finally:
            # The pipe closes when the server ends, however it ends.
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()

    from tdlab_server.workers.loop import WorkerLoop

    # It may find the pipe closed before the thread above does.
    with suppress(ConnectionError):
        WorkerLoop(pipe, inbox, busy_with, kind).run()
