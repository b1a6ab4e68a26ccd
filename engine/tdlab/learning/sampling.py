"""Random numbers for kernels. Each seed owns its streams; NumPy's global state is never used."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdlab.arrays import Floats, Ints
from tdlab.jit import inlined, kernel

Streams = NDArray[np.uint64]
Indices = NDArray[np.uint32]

# The world's luck does not depend on how often the agent draws.
WORLD, AGENT, PLANNING, EVALUATION = range(4)
N_STREAMS = 4

_INCREMENT = np.uint64(0x9E3779B97F4A7C15)


@inlined
def index(number: int) -> int:
    """Mark a number as not negative, which spares each use of it a check for wrapping round."""
    return np.uint32(number)  # type: ignore[return-value]


@inlined
def _scramble(bits: np.uint64) -> np.uint64:
    """The output function of SplitMix64 (Steele, Lea and Flood, 2014)."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def seed_streams(streams: Streams, seed: int) -> None:
    for stream in range(len(streams)):
        streams[stream] = _scramble(_scramble(np.uint64(seed) + _INCREMENT) + np.uint64(stream))


@inlined
def uniform(streams: Streams, stream: int) -> float:
    """Draw from [0, 1)."""
    streams[stream] += _INCREMENT
    return float(np.int64(_scramble(streams[stream]) >> np.uint64(11))) * 2.0**-53


@inlined
def normal(streams: Streams, stream: int) -> float:
    """Draw from the standard normal distribution, by Box and Muller's transform."""
    radius = np.sqrt(-2 * np.log(1 - uniform(streams, stream)))
    return float(radius * np.cos(2 * np.pi * uniform(streams, stream)))


class Lottery(NamedTuple):
    """Many discrete distributions, each drawn from in constant time by Walker's alias method.

    Distribution d owns `size[d]` tickets, from `first[d]` on.
    """

    first: Indices
    size: Indices
    prize: Indices
    # Empty if every distribution is uniform, which spares a large world two misses of the cache.
    keep: Floats
    alias: Indices


@inlined
def draw(lottery: Lottery, distribution: int, streams: Streams, stream: int) -> int:
    """Return the winning ticket."""
    first: int = lottery.first[distribution]
    count = np.int64(lottery.size[distribution])
    if count == 1:
        return first
    spot = uniform(streams, stream) * count
    picked = index(first + int(spot))
    if not len(lottery.keep):
        return picked
    alias: int = lottery.alias[picked]
    return picked if spot - int(spot) < lottery.keep[picked] else alias


@kernel
def _pair_tickets(first: Indices, keep: Floats, alias: Indices, waiting: Ints) -> None:
    """Top up each ticket that has less than its share from one that has more (Vose, 1991)."""
    for distribution in range(len(first) - 1):
        start, stop = int(first[distribution]), int(first[distribution + 1])
        # Poor tickets stack up from the front of `waiting`, rich ones from the back.
        poor, rich = np.int64(start), np.int64(stop)
        for ticket in range(start, stop):
            if keep[ticket] < 1:
                waiting[poor] = ticket
                poor += 1
            else:
                rich -= 1
                waiting[rich] = ticket
        while poor > start and rich < stop:
            taker, giver = waiting[poor - 1], waiting[rich]
            alias[taker] = giver
            keep[giver] -= 1 - keep[taker]
            if keep[giver] < 1:
                waiting[poor - 1] = giver
                rich += 1
            else:
                poor -= 1


def make_lottery(owner: Ints, prize: Ints, probability: Floats, distributions: int) -> Lottery:
    """`owner`, which is sorted, names the distribution of each prize."""
    first = np.searchsorted(owner, np.arange(distributions + 1)).astype(np.uint32)
    keep = probability * np.diff(first)[owner]
    alias = np.arange(len(owner), dtype=np.uint32)
    if (keep == 1).all():
        keep, alias = keep[:0].copy(), alias[:0].copy()
    else:
        _pair_tickets(first, keep, alias, np.empty(len(owner), dtype=np.int64))
    return Lottery(first[:-1], np.diff(first), prize.astype(np.uint32), keep, alias)


def row_lottery(probabilities: Floats) -> Lottery:
    """One distribution for each row, over the columns."""
    rows, columns = np.nonzero(probabilities)
    return make_lottery(rows, columns, probabilities[rows, columns], len(probabilities))
