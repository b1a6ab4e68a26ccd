"""Prints a table of measurements, and fails if one misses its target."""

import sys
from collections.abc import Callable, Iterator

from benchmarks.classroom import classroom
from benchmarks.dqn import dqn_learning, dqn_speed
from benchmarks.engine import learning, solving
from benchmarks.exports import exports
from benchmarks.features import features
from benchmarks.interfaces import interfaces, questions
from benchmarks.lesson_claims import lesson_claims
from benchmarks.lessons import lessons
from benchmarks.limits import limits
from benchmarks.methods import methods
from benchmarks.page import page
from benchmarks.report import Cells, Row
from benchmarks.serving import serving
from benchmarks.soak import soak
from benchmarks.sweeps import sweeps
from benchmarks.timeline import timeline

GROUPS: dict[str, Callable[[], Iterator[Row] | Iterator[Cells]]] = {
    "interfaces": interfaces,
    "questions": questions,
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
    "limits": limits,
    "soak": soak,
    "dqn": dqn_speed,
    "dqn-learning": dqn_learning,
    "lesson-claims": lesson_claims,
}


def main() -> None:
    names = sys.argv[1:] or list(GROUPS)
    if not set(names) <= set(GROUPS):
        sys.exit(f"The groups are {', '.join(GROUPS)}.")
    missed, heading = False, None
    for name in names:
        for row in GROUPS[name]():
            if row.heading != heading:
                heading = row.heading
                print(f"\n| {' | '.join(heading)} |\n{'| --- ' * len(heading)}|")
            print(row, flush=True)
            missed |= row.missed
    sys.exit(missed)


if __name__ == "__main__":
    main()
