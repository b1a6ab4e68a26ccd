"""A lesson's images travel inside it, so that they need no token, no route and no other host."""

import base64
from pathlib import Path
from urllib.parse import unquote

from tdlab import limits
from tdlab.errors import SpecError, quote

_KINDS = {
    ".png": "png",
    ".jpg": "jpeg",
    ".jpeg": "jpeg",
    ".gif": "gif",
    ".webp": "webp",
    ".svg": "svg+xml",
}


def _stamp(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


class Images:
    """Those that one lesson takes from its folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._stamps: dict[Path, int | None] = {}

    @property
    def have_changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())

    def data_url(self, name: str, field: str) -> str:
        path = (self._folder / unquote(name).replace("\\", "/").replace("\0", "")).resolve()
        if not (path.is_relative_to(self._folder) and path.is_file()):
            cause = f"There is no image {quote(name)} in the lesson's folder."
            raise SpecError(field, cause, "Save it there, and give its name from there.")
        if (kind := _KINDS.get(path.suffix.lower())) is None:
            raise SpecError(field, f"{quote(name)} is not an image.", f"Use {', '.join(_KINDS)}.")
        if (size := path.stat().st_size) > limits.IMAGE_BYTES:
            cause = f"{quote(name)} has {size:,} bytes."
            raise SpecError(field, cause, f"Use an image of at most {limits.IMAGE_BYTES:,}.")
        self._stamps[path] = _stamp(path)
        return f"data:image/{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
