"""Reinforcement learning that you can check against the exact answer."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tdlab.errors import SpecError

if TYPE_CHECKING:
    from tdlab.experiments.run import Result, run
    from tdlab.planning.fits import Fits, fit
    from tdlab.planning.solution import Solution, solve
    from tdlab.sweeps.local import sweep
    from tdlab.sweeps.result import SweepResult
    from tdlab_server.notebook.show import show

__all__ = [
    "Fits",
    "Result",
    "Solution",
    "SpecError",
    "SweepResult",
    "fit",
    "run",
    "show",
    "solve",
    "sweep",
]

# Loaded on first use, so that reading a spec does not wait for Numba and SciPy.
_HOMES = {
    "run": "tdlab.experiments.run",
    "Result": "tdlab.experiments.run",
    "sweep": "tdlab.sweeps.local",
    "SweepResult": "tdlab.sweeps.result",
    "show": "tdlab_server.notebook.show",
    "fit": "tdlab.planning.fits",
    "Fits": "tdlab.planning.fits",
    "solve": "tdlab.planning.solution",
    "Solution": "tdlab.planning.solution",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tdlab' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
