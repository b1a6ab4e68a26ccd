"""DQN behind the same small interface as the tabular learners. Its seeds are one batch."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

import numpy as np
import torch
from torch import Tensor

from tdlab import limits
from tdlab.arrays import Arrays, Flags, Floats, Records
from tdlab.deep.describe import describe, value_tables
from tdlab.deep.devices import describe_device, device_for
from tdlab.deep.export import exported
from tdlab.deep.ledger import Ledger
from tdlab.deep.trainer import Trainer
from tdlab.episodes import join
from tdlab.moment import Ending, Moment
from tdlab.problem import AnyProblem

# A larger buffer is left out of snapshots, and fills again after a restore.
LARGEST_SAVED_BUFFER = 64 * 2**20
_SLICE_SECONDS = 0.025
# Bounds the random numbers and terms that one block holds.
_BLOCK_SAMPLES = 2**20
_BLOCK_STEPS = 256
_MANY_WEIGHTS = 1_000_000


@contextmanager
def _small_work(is_small: bool) -> Iterator[None]:
    """Threads only slow a small network, and Adam's moments sink into very slow denormals."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1 if is_small else threads)
    torch.set_flush_denormal(True)
    try:
        with torch.inference_mode():
            yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)


def _to_host(tensors: dict[str, Tensor]) -> Arrays:
    return {name: tensor.to("cpu", copy=True).numpy() for name, tensor in tensors.items()}


class DqnLearner:
    has_settled = False

    def __init__(self, problem: AnyProblem) -> None:
        spec, device = problem.spec, device_for(problem)
        self.device = describe_device(device)
        self.trainer = trainer = Trainer(problem, spec.seed_range, device)
        episodes = spec.episodes or limits.EPISODES // spec.seeds
        self._ledger = Ledger(spec.seed_range, spec.gamma, trainer.agent.clip_rewards, episodes)
        self._problem = problem
        self._block = max(1, min(_BLOCK_STEPS, _BLOCK_SAMPLES // trainer.picks.numel()))
        self._is_small = len(trainer.actor.online.flat) < _MANY_WEIGHTS
        # What finished seeds ended with: their values and, for the first, all that is shown.
        self._last_values: dict[int, Floats] = {}
        self._last_look: Arrays = {}
        self.slice_steps, self.is_racing = 1, False

    @property
    def steps(self) -> int:
        return int(self._ledger.accounts["step"].sum())

    @property
    def clock(self) -> int:
        return self.trainer.clock

    @property
    def episode(self) -> int:
        return int(self._ledger.accounts["episode"][0])

    @property
    def seed(self) -> int:
        return self._problem.spec.seed

    @property
    def diverged(self) -> Flags:
        return self._ledger.accounts["diverged"].astype(bool)

    @property
    def ending(self) -> Ending | None:
        spec, accounts = self._problem.spec, self._ledger.accounts
        if self._ledger.open.any() and self.clock < (spec.steps or math.inf):
            return None
        if self.diverged.any():
            return "diverged"
        return "stopped" if accounts["step"].min() < (spec.steps or 0) else "finished"

    def advance(self, steps: int, episodes: int | None = None) -> Arrays:
        """Take at most `steps` steps in every seed, and finish at most `episodes` in the first."""
        ledger, began, first = self._ledger, time.perf_counter(), self.clock
        stop = min(first + steps, self._problem.spec.steps or first + steps)
        last_episode = self.episode + episodes if episodes else math.inf
        chunks = [ledger.post(np.empty((0, 0, 0), np.float32), np.empty((0, 0)))]
        with _small_work(self._is_small):
            while self.clock < stop and self.episode < last_episode and ledger.open.any():
                # An episode takes a step at least, so no seed can overrun within this many.
                left = ledger.episodes - ledger.accounts["episode"][ledger.open].max()
                count = min(stop - self.clock, self._block, left, last_episode - self.episode)
                with self._finished_seeds_held():
                    chunks.append(ledger.post(*self.trainer.run(int(count))))
        if self.clock > first:
            affordable = _SLICE_SECONDS * (self.clock - first) / (time.perf_counter() - began)
            self.slice_steps = max(1, min(int(affordable), 2 * self.slice_steps))
        return join(chunks)

    @contextmanager
    def _finished_seeds_held(self) -> Iterator[None]:
        """A finished seed stays in the batch, but must keep the weights that it ended with."""
        updater, finished = self.trainer.updater, np.flatnonzero(~self._ledger.open).tolist()
        tensors = [*updater.online.tensors, *updater.target.tensors, updater.mean, updater.spread]
        held = [(tensor, tensor[finished]) for tensor in tensors if finished]
        yield
        for tensor, values in held:
            tensor[finished] = values
        newly = np.setdiff1d(np.flatnonzero(~self._ledger.open), finished).tolist()
        if newly:
            tables = self._value_tables()
            self._last_values |= {seed: tables[seed] for seed in newly}
            if newly[0] == 0:
                self._last_look = self._look(pictures=True)

    def _value_tables(self) -> Floats:
        trainer = self.trainer
        tables = value_tables(trainer, self._problem, trainer.updater.online, len(trainer.picks))
        for seed, table in self._last_values.items():
            tables[seed] = table
        return tables

    def _look(self, pictures: bool) -> Arrays:
        return describe(self.trainer, self._problem, self._ledger.accounts[:1], pictures)

    def describe(self) -> Moment:
        with _small_work(self._is_small):
            return Moment(self._last_look or self._look(not self.is_racing or bool(self.ending)))

    def _replay(self) -> dict[str, Tensor]:
        trainer = self.trainer
        return {"buffer": trainer.buffer[: trainer.filled], **trainer.actor.stage.history()}

    def take_over(self, other: Self) -> None:
        self.restore(other.snapshot(whole=True))

    def adapt(self) -> None:
        with _small_work(self._is_small):
            self.trainer.actor.stage.adapt()

    def force(self, choice: int) -> None:
        raise NotImplementedError("A script offers DQN no choices.")

    def keep_diary(self, diary: Records, start: int) -> None:
        raise NotImplementedError("A network learns from minibatches, and not move by move.")

    def snapshot(self, whole: bool = False) -> Arrays:
        """It holds the arrays of a `Moment`, and every seed's results, too."""
        trainer, replay = self.trainer, self._replay()
        fits = whole or sum(tensor.nbytes for tensor in replay.values()) <= LARGEST_SAVED_BUFFER
        with _small_work(self._is_small):
            results = {f"all/{name}": value for name, value in exported(trainer).items()}
            results["all_values"] = self._value_tables()
        look = self.describe().arrays
        return (
            look
            | {"shown": np.array(list(look))}
            | results
            | _to_host(trainer.tensors() | (replay if fits else {}))
            | trainer.actor.stage.snapshot()
            | {
                "accounts": self._ledger.accounts.copy(),
                "all_steps": self._ledger.accounts["step"].copy(),
            }
            | {"clocks": np.array([trainer.clock, trainer.origin if fits else trainer.clock])}
        )

    def restore(self, snapshot: Arrays) -> None:
        trainer = self.trainer
        trainer.clock, trainer.origin = snapshot["clocks"].tolist()
        self._ledger.accounts[:] = snapshot["accounts"]
        finished = np.flatnonzero(~self._ledger.open).tolist()
        self._last_values = {seed: snapshot["all_values"][seed] for seed in finished}
        shown = snapshot["shown"].tolist() if 0 in finished else []
        self._last_look = {name: snapshot[name] for name in shown}
        for name, tensor in (trainer.tensors() | self._replay()).items():
            if name in snapshot:
                tensor.copy_(torch.tensor(snapshot[name]))
        trainer.actor.stage.restore(snapshot)
