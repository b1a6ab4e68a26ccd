"""The widgets. Each frames the player, and carries its messages."""

import threading
import time
from collections.abc import Sequence
from typing import Any

import anywidget
import traitlets
from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data

from tdlab.encoding import encode
from tdlab.live.handed import Handed
from tdlab_server.bundle import STATIC, player_html

_FRAME_GAP = 0.1


class View(anywidget.AnyWidget):
    _esm = (STATIC / "widget.js").read_text(encoding="utf-8")
    player = traitlets.Unicode().tag(sync=True)
    height = traitlets.Int().tag(sync=True)
    # These are JSON. The last two are what a learner of the user's own has handed over.
    opening = traitlets.Unicode().tag(sync=True)
    scene = traitlets.Unicode().tag(sync=True)
    frame = traitlets.Unicode().tag(sync=True)

    def __init__(self, subject: dict[str, Any], query: dict[str, str], height: int) -> None:
        opening = encode({"subject": subject, "query": query}).decode()
        super().__init__(player=player_html(), opening=opening, height=height)
        self._shown_by: int | None = None
        self.on_msg(self._hear)

    def _hear(self, widget: object, letter: dict[str, Any], buffers: object) -> None:
        from tdlab_server.notebook.engine import engine  # A handed learner needs no server.

        engine().post(letter, self.send)

    def _ipython_display_(self) -> None:
        """A cell shows it once, although `show` displays it and may also be the cell's value."""
        cell = getattr(get_ipython(), "execution_count", None)
        if cell != self._shown_by:
            self._shown_by = cell
            data, metadata = self._repr_mimebundle_() or ({}, {})
            publish_display_data(data, metadata)  # type: ignore[no-untyped-call]

    def __repr__(self) -> str:
        return "<tdlab view>"


class LearnerView(View):
    def __init__(self, handed: Handed, query: dict[str, str], height: int) -> None:
        super().__init__({}, query, height)
        self._handed, self._lock = handed, threading.Lock()
        self._due, self._timer = 0.0, threading.Timer(0, self._flush)
        scene = handed.scene()
        run = {"id": "handed", "spec": scene["settings"] | {"episodes": None}, "controls": []}
        self.scene = encode({"run": run | {"name": None}, "scene": scene}).decode()
        self._flush()

    def update(
        self, q: Any = None, *, v: Any = None, returns: Sequence[float] | None = None
    ) -> None:
        """Hand over a Q-table or state values, and the returns of all episodes so far.

        Call it as often as you like: the view draws ten times a second, and misses no return.
        """
        with self._lock:
            self._handed.take(q, v, returns)
            if not self._timer.is_alive() or self._timer.finished.is_set():
                self._timer = threading.Timer(max(0, self._due - time.monotonic()), self._flush)
                self._timer.start()

    def _flush(self) -> None:
        with self._lock:
            self._timer.cancel()
            self._due = time.monotonic() + _FRAME_GAP
            self.frame = self._handed.frame().decode()
