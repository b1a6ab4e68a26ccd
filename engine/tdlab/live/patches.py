"""Writes a moment as its difference from the one before, for recordings and for a class.

In a patch, an object holds patches for those keys or indices, and a list's new `length`. A list
holds the one value that takes the old one's place. Anything else stands for itself.
"""

from collections.abc import Mapping
from typing import Any

import orjson


def _whole(value: Any) -> Any:
    return [value] if isinstance(value, dict | list) else value


def patch_of(old: Any, new: Any) -> Any:
    """`old` and `new` are JSON values that differ."""
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        return {key: patch_of(old[key], value) for key, value in new.items() if old[key] != value}
    if not (isinstance(old, list) and isinstance(new, list)):
        return _whole(new)
    changed = [at for at, (was, now) in enumerate(zip(old, new, strict=False)) if was != now]
    if 2 * (len(changed) + max(0, len(new) - len(old))) > len(new):
        return _whole(new)
    patch: dict[int | str, Any] = {at: patch_of(old[at], new[at]) for at in changed}
    patch |= {at: _whole(new[at]) for at in range(len(old), len(new))}
    return patch | ({"length": len(new)} if len(new) < len(old) else {})


class Patcher:
    """Follows the named parts of a moment. The first patch applies to an empty object."""

    def __init__(self) -> None:
        self._texts: dict[str, bytes] = {}
        self.parts: dict[str, Any] = {}

    def advance(self, texts: Mapping[str, bytes]) -> dict[str, Any]:
        """Take parts as JSON, and return the patch. A part that is left out stays as it was."""
        patch = {}
        for name, text in texts.items():
            if text != self._texts.get(name):
                value = orjson.loads(text)
                patch[name] = patch_of(self.parts.get(name), value)
                self._texts[name], self.parts[name] = text, value
        return patch

    def whole(self) -> dict[str, Any]:
        """A patch that leads to the present from anywhere."""
        return {name: _whole(value) for name, value in self.parts.items()}
