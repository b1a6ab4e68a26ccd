"""A lesson's images travel inside it, so that they need no token, no route and no other host."""

import base64
from pathlib import Path
from urllib.parse import unquote

from tdlab.errors import SpecError, quote

_KINDS = {
    ".png": "png",
    ".jpg": "jpeg",
    ".jpeg": "jpeg",
    ".gif": "gif",
    ".webp": "webp",
    ".svg": "svg+xml",
}
_MOST_BYTES = 2_000_000


def data_url(folder: Path, name: str, field: str) -> str:
    path = (folder / unquote(name).replace("\\", "/").replace("\0", "")).resolve()
    if not (path.is_relative_to(folder.resolve()) and path.is_file()):
        cause = f"There is no image {quote(name)} in the lesson's folder."
        raise SpecError(field, cause, "Save it there, and give its name from there.")
    if (kind := _KINDS.get(path.suffix.lower())) is None:
        raise SpecError(field, f"{quote(name)} is not an image.", f"Use {', '.join(_KINDS)}.")
    if (size := path.stat().st_size) > _MOST_BYTES:
        cause = f"{quote(name)} has {size:,} bytes."
        raise SpecError(field, cause, f"Use an image of at most {_MOST_BYTES:,}.")
    return f"data:image/{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
