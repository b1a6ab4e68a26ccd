"""Pictures for the page, as data URLs."""

import base64
import io
import logging
from collections.abc import Callable
from functools import cache
from typing import Any

from PIL import Image

_LARGEST_SIDE = 420


def _data_url(image: Image.Image) -> str:
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=1)
    return f"data:image/png;base64,{base64.b64encode(png.getbuffer()).decode()}"


@cache
def _warn_once(problem: str) -> None:
    logging.getLogger("tdlab").warning("An environment cannot be drawn: %s", problem)


def rendered(environment: Callable[[], Any]) -> str | None:
    """None if there is no picture. A broken renderer must not cost anyone their training."""
    try:
        env = environment()
        pixels = env.render() if env and env.render_mode == "rgb_array" else None
    except Exception as error:
        _warn_once(f"{type(error).__name__}: {error}")
        return None
    if pixels is None:
        return None
    image = Image.fromarray(pixels)
    image.thumbnail((_LARGEST_SIDE, _LARGEST_SIDE), Image.Resampling.BOX)
    return _data_url(image)


def thumbnails(frames: Any) -> list[str]:
    """A tensor of frames by channel, row and column, in grey."""
    return [_data_url(Image.fromarray(frame)) for frame in frames.amax(dim=1).cpu().numpy()]
