"""Numba decorators whose cache is safe to share between processes and versions."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from filelock import FileLock
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

_numba: Any = numba
# Kernels allocate nothing, so they need no reference counting, which is costly in a hot loop.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False}


def source_digest(package: Path) -> str:
    """Hash the kernel sources. Numba itself misses a change to a callee in another file."""
    patterns = (
        "jit.py",
        "moment.py",
        "spec/schedules.py",
        "learning/*.py",
        "planning/*.py",
        "deep/ledger.py",
    )
    sources = [path for pattern in patterns for path in package.glob(pattern)]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()[:16]


def _writable_cache() -> Path | None:
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("tdlab", appauthor=False))
    folder = root / f"kernels-{source_digest(Path(__file__).parent)}"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


CACHE = _writable_cache()


def _compile_lock() -> AbstractContextManager[object]:
    # Numba does not lock its cache, and two first compiles at once can corrupt it.
    return FileLock(CACHE / "compile.lock") if CACHE else nullcontext()


def inlined(function: Function) -> Function:
    """Compile a helper into each kernel that calls it."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, **_OPTIONS}
    return cast(Function, _numba.njit(function, forceinline=True, **options))


def _is_absent(argument: object) -> bool:
    """A kernel is compiled with and without what may be None: an argument, or its last field."""
    return (argument[-1] if isinstance(argument, tuple) else argument) is None


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    # Numba reads this setting while decorating; the host program's own value is put back.
    theirs, _numba.config.CACHE_DIR = _numba.config.CACHE_DIR, str(CACHE)
    try:
        compiled = _numba.njit(function, cache=bool(CACHE), no_cfunc_wrapper=True, **_OPTIONS)
    finally:
        _numba.config.CACHE_DIR = theirs

    ready: set[tuple[bool, ...]] = set()

    @wraps(function)
    def call(*arguments: Any) -> Any:
        if (form := tuple(map(_is_absent, arguments))) not in ready:
            # A disk that is full leaves the kernel compiled, but not cached.
            with suppress(OSError), _compile_lock():
                compiled.compile(tuple(map(_numba.typeof, arguments)))
            ready.add(form)
        return compiled(*arguments)

    cast(Any, call).compiled = compiled
    return cast(Function, call)


def without_type_checks(function: Function, *arguments: Any) -> Function:
    """Call a kernel, and return it for many more calls with arguments of exactly these types.

    Working the types out takes several times as long as one step.
    """
    function(*arguments)
    types = tuple(map(_numba.typeof, arguments))
    return cast(Function, cast(Any, function).compiled.get_overload(types))
