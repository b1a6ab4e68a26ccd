"""The built frontend."""

from pathlib import Path

STATIC = Path(__file__).parent / "static"


def player_html(recording: str = "") -> str:
    """The page as one file. Without a recording, it talks to the window that frames it."""
    html = (STATIC / "player.html").read_text(encoding="utf-8")
    return html.replace("<!--recording-->", recording, 1)
