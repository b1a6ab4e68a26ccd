"""Numba's cache, tried in fresh processes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import tdlab
from tdlab.jit import source_digest

SOLVE = "import tdlab; print(tdlab.solve('cliff-walking').v[36])"


def python(code, cache):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    return subprocess.Popen([sys.executable, "-c", code], env=environment, stdout=subprocess.PIPE)


def files_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*.nb?")}


def test_simultaneous_first_runs_share_one_cache_that_then_stays_as_it_is(tmp_path):
    code = (
        "import tdlab; print(tdlab.run({'env': 'maze-4x3', 'agent': {'algorithm': '%s'}}).status)"
    )
    for process in [python(code % "td", tmp_path), python(code % "td", tmp_path)]:
        assert process.communicate()[0].strip() == b"finished"
    cached = files_in(tmp_path)
    assert len([path for path in cached if path.suffix == ".nbc"]) == 3
    assert python(code % "sarsa", tmp_path).communicate()[0].strip() == b"finished"
    assert files_in(tmp_path) == cached


def test_it_runs_with_nowhere_to_cache(tmp_path):
    (tmp_path / "file").touch()
    assert python(SOLVE, tmp_path / "file" / "cache").communicate()[0].strip() == b"-13.0"


def test_a_change_to_any_file_of_kernel_code_changes_the_cache(tmp_path):
    package = shutil.copytree(Path(tdlab.__file__).parent, tmp_path / "tdlab")
    sources = [path for path in package.rglob("*.py") if b"tdlab.jit" in path.read_bytes()]
    digests = {source_digest(package)}
    for path in sources:
        path.write_bytes(path.read_bytes() + b"\n")
        digests.add(source_digest(package))
    assert len(digests) == len(sources) + 1 > 4


def test_the_engine_needs_no_web_framework_and_the_server_no_compiler(tmp_path):
    loaded = (
        "; import sys; print(sorted({'fastapi', 'starlette', 'numba', 'torch'} & set(sys.modules)))"
    )
    engine = python(
        "import tdlab.live.scene, tdlab.experiments.run, tdlab.live.player" + loaded, tmp_path
    )
    server = python("import tdlab_server.app, tdlab_server.cli" + loaded, tmp_path)
    assert engine.communicate()[0].strip() == b"['numba']"
    assert server.communicate()[0].strip() == b"['fastapi', 'starlette']"
