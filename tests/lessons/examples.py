"""The lesson of the manual."""

import re
from pathlib import Path

_MANUAL = (Path(__file__).parents[2] / "docs/lessons.md").read_text(encoding="utf-8")
CLIFF = re.search(r"````markdown\n(.*?)````", _MANUAL, re.S)[1]
NETWORKS = """# Networks
## Kept
```compare
spec: {base: {env: maze-4x3, agent: {algorithm: dqn}, steps: 300, seeds: 2}}
slow: true
```
## Live
```run
spec: {env: maze-4x3, agent: {algorithm: dqn}, steps: 50}
```
"""


def folder_of(path, **files):
    path.mkdir(exist_ok=True)
    for name, text in files.items():
        suffix = "yaml" if name == "playlists" else "md"
        (path / f"{name}.{suffix}").write_bytes(text if isinstance(text, bytes) else text.encode())
    return path
