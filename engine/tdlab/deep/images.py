"""Pictures for the page, as data URLs."""

import base64
import io
from typing import Any

import numpy as np
from gymnasium.error import DependencyNotInstalled
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor

_LARGEST_SIDE = 420


def _data_url(image: Image.Image) -> str:
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=1)
    return f"data:image/png;base64,{base64.b64encode(png.getbuffer()).decode()}"


def rendered(env: Any) -> str | None:
    """None if the environment has no renderer, or its renderer lacks a package such as pygame."""
    try:
        pixels: NDArray[np.uint8] | None = env.render() if env.render_mode == "rgb_array" else None
    except DependencyNotInstalled:
        return None
    if pixels is None:
        return None
    image = Image.fromarray(pixels)
    image.thumbnail((_LARGEST_SIDE, _LARGEST_SIDE), Image.Resampling.BOX)
    return _data_url(image)


def thumbnails(frames: Tensor) -> list[str]:
    """Frames by channel, row and column, in grey."""
    return [_data_url(Image.fromarray(frame)) for frame in frames.amax(dim=1).cpu().numpy()]
