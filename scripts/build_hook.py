"""Builds the frontend into the package. An sdist carries it built, so it needs no Node."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class FrontendHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        frontend = Path(self.root, "frontend")
        built = Path(self.root, "server/tdlab_server/static/index.html").exists()
        if built and (version == "editable" or not frontend.exists()):
            return
        npm = shutil.which("npm")
        if not npm:
            raise RuntimeError(
                "Building tdlab from its source needs Node.js 20.19 or later, and npm was not "
                "found. Install Node from nodejs.org, or install a tdlab wheel, which needs none."
            )
        if not (frontend / "node_modules").exists():
            subprocess.run([npm, "ci"], cwd=frontend, check=True)
        subprocess.run([npm, "run", "build"], cwd=frontend, check=True)
