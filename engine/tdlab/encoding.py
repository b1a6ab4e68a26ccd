"""The one JSON encoder. It writes NumPy arrays directly, and NaN and infinity as null."""

import numpy as np
import orjson
from numpy.typing import NDArray
from pydantic import BaseModel


def _plain(value: object) -> object:
    if isinstance(value, BaseModel):
        return value.model_dump()
    raise TypeError(f"{type(value).__name__} cannot be written as JSON.")


def encode(value: object) -> bytes:
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
    return orjson.dumps(value, default=_plain, option=options)


def rows(table: NDArray[np.floating]) -> orjson.Fragment:
    """A table by state and action, in which the row of a wall is a single null."""
    empty_row = encode([None] * table.shape[1])
    return orjson.Fragment(encode(table).replace(empty_row, b"null"))


def written(value: object) -> NDArray[np.uint8]:
    """JSON that can travel and be stored among arrays."""
    return np.frombuffer(encode(value), np.uint8)
