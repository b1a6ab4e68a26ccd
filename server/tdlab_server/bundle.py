"""The built frontend."""

import base64
import zlib
from pathlib import Path

from tdlab.encoding import encode

STATIC = Path(__file__).parent / "static"


def packed(value: object) -> str:
    """Deflated JSON in base 64, which holds no markup, whatever a title or a label says."""
    return base64.b64encode(zlib.compress(encode(value))).decode()


def player_html(recording: str = "", site: str = "") -> str:
    """The page as one file. With neither of these, it talks to the window that frames it."""
    html = (STATIC / "player.html").read_text(encoding="utf-8")
    return html.replace("<!--recording-->", recording, 1).replace("<!--site-->", site, 1)
