"""Sweeps that several tests run."""

import csv
import io

SARSA, Q_LEARNING = ({"agent": {"algorithm": name}} for name in ("sarsa", "q-learning"))


def cliff(**base):
    shared = {"env": "cliff-walking", "agent": {"alpha": 0.5}, "episodes": 40, "seeds": 12}
    return {"base": shared | base, "variants": [SARSA, Q_LEARNING]}


def walk(**base):
    shared = {"env": "random-walk-5", "agent": {"algorithm": "td"}, "episodes": 20, "seeds": 8}
    return {"base": shared | base, "axes": {"alpha": [0.1, 0.3, 0.5], "agent.n": [1, 2]}}


def long_sweep():
    """Some seconds of work, in many tasks."""
    base = {"env": "Taxi-v4", "agent": {"algorithm": "dyna-q"}, "episodes": 1000, "seeds": 96}
    return {"base": base, "axes": {"planning_steps": [10, 20]}}


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def csv_of(result):
    return b"".join(result.csv()).decode()
