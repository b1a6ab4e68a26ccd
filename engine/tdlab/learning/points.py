"""What the kernel does for a continuous world, whose states are a few rows that hold points.

With a table, or in a finite world, each of these does nothing.
"""

import numpy as np

from tdlab.arrays import Floats
from tdlab.jit import inlined
from tdlab.learning.encoding import encode
from tdlab.learning.records import GREEDY_ROW, RECALLED_ROW, Linear, Transition
from tdlab.learning.sampling import EVALUATION, Streams, index, uniform


def row_after(row: int) -> int:
    """Rows 1 to 3 take turns, so that S and S′ outlast the start of the next episode."""
    return GREEDY_ROW if row == GREEDY_ROW else 1 if row >= 3 else row + 1


_row_after = inlined(row_after)


@inlined
def _drive(points: Floats, row: int, action: int, to: int) -> bool:
    """Gymnasium's MountainCar-v0. Returns whether the car has reached the flag."""
    position, speed = points[row, 0], points[row, 1]
    speed += (np.int64(action) - 1) * 0.001 + np.cos(3 * position) * -0.0025
    speed = min(max(speed, -0.07), 0.07)
    position = min(max(position + speed, -1.2), 0.6)
    if position == -1.2 and speed < 0:
        speed = 0.0
    points[to, 0], points[to, 1] = position, speed
    return bool(position >= 0.5 and speed >= 0)


@inlined
def see(linear: Linear | None, row: int) -> None:
    if linear is not None and len(linear.points):
        encode(linear.basis, linear.points, row, linear.active)


@inlined
def first_row(linear: Linear | None, drawn: int, last: int, streams: Streams, stream: int) -> int:
    """Where an episode starts. The point of any world but the car is put there from outside."""
    if linear is None or not len(linear.points):
        return drawn
    row = index(GREEDY_ROW if stream == EVALUATION else _row_after(last))
    if linear.is_car:
        linear.points[row, 0], linear.points[row, 1] = -0.6 + 0.2 * uniform(streams, stream), 0.0
    see(linear, row)
    return row


@inlined
def arrive(linear: Linear | None, move: Transition) -> Transition:
    if linear is None or not len(linear.points):
        return move
    state, action, reward, to, terminated = move
    if linear.is_car:
        reward, terminated = -1.0, _drive(linear.points, state, action, to)
    see(linear, to)
    return Transition(state, action, reward, to, terminated)


@inlined
def pass_by(linear: Linear | None, move: Transition, step: int, diary: Floats, entry: int) -> None:
    if linear is not None and len(linear.points):
        points, dimensions = linear.points, linear.points.shape[1]
        for each in range(dimensions):
            linear.passed[index(step & (len(linear.passed) - 1)), each] = points[move.state, each]
        if 0 <= entry < len(diary):
            for each in range(dimensions):
                diary[entry, each] = points[move.state, each]
                diary[entry, dimensions + each] = points[move.next_state, each]


@inlined
def recall(linear: Linear | None, state: int, step: int) -> int:
    """The state of the move that was made after `step` steps. Its row has been used again."""
    if linear is None or not len(linear.points):
        return state
    for each in range(linear.points.shape[1]):
        linear.points[RECALLED_ROW, each] = linear.passed[step & (len(linear.passed) - 1), each]
    see(linear, index(RECALLED_ROW))
    return index(RECALLED_ROW)


@inlined
def show_present(linear: Linear | None, row: int) -> None:
    if linear is not None and len(linear.points):
        for each in range(linear.points.shape[1]):
            linear.points[0, each] = linear.points[row, each]
        see(linear, index(0))
