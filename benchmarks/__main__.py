"""Prints a table of measurements, and fails if one misses its target."""

import sys

from benchmarks.classroom import classroom
from benchmarks.dqn import dqn_learning, dqn_speed
from benchmarks.engine import learning, solving
from benchmarks.exports import exports
from benchmarks.features import features
from benchmarks.lesson_claims import lesson_claims
from benchmarks.lessons import lessons
from benchmarks.methods import methods
from benchmarks.page import page
from benchmarks.serving import serving
from benchmarks.sweeps import sweeps
from benchmarks.timeline import timeline

GROUPS = {
    "learning": learning,
    "methods": methods,
    "features": features,
    "solving": solving,
    "serving": serving,
    "timeline": timeline,
    "sweeps": sweeps,
    "page": page,
    "classroom": classroom,
    "exports": exports,
    "lessons": lessons,
    "dqn": dqn_speed,
    "dqn-learning": dqn_learning,
    "lesson-claims": lesson_claims,
}


def main() -> None:
    names = sys.argv[1:] or list(GROUPS)
    if not set(names) <= set(GROUPS):
        sys.exit(f"The groups are {', '.join(GROUPS)}.")
    print("| What | Measured | Target |\n| --- | --- | --- |")
    missed = False
    for name in names:
        for row in GROUPS[name]():
            print(row, flush=True)
            missed |= row.missed
    sys.exit(missed)


if __name__ == "__main__":
    main()
