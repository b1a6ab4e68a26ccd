"""A live class. The phones and the lecturer's commands share the two cores with the server."""

import asyncio
import time
from bisect import bisect_left
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import asynccontextmanager
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import numpy as np
import psutil

from benchmarks.baseline import cliff_spec
from benchmarks.phones import Phone, until_all_have_heard
from benchmarks.report import Row
from scripts.server import Server

_STEPS, _STEPS_A_SECOND = 120, 10
_STALLED = 30


def _lecture(url: str) -> list[tuple[int, float, float]]:
    """Press Step ten times a second. Return each step, when it was asked for, and its wait."""
    presses, began = [], time.monotonic()
    with httpx.Client(trust_env=False) as http:
        for press in range(_STEPS):
            time.sleep(max(0, began + (press + 2) / _STEPS_A_SECOND - time.monotonic()))
            asked = time.monotonic()
            step = http.post(f"{url}/control", json={"action": "step"}).json()["step"]
            presses.append((step, asked, time.monotonic() - asked))
    return presses


class Hall:
    def __init__(self, server: Server, lecturer: ProcessPoolExecutor) -> None:
        self.server, self._lecturer = server, lecturer
        self.path = server.start(cliff_spec(steps=10**10), speed=0, keep=False)
        server.control(self.path, "step", count=2000)
        self.share = server.share("class")
        server.show(self.share, self.path)
        self.megabytes = 0.0

    @asynccontextmanager
    async def filled(
        self, count: int, use: Callable[[int, Phone], Coroutine[Any, Any, None]]
    ) -> AsyncIterator[list[Phone]]:
        phones = [Phone(self.server.url, f"{self.share['token']}.{n}") for n in range(count)]
        tasks = [asyncio.create_task(use(number, phone)) for number, phone in enumerate(phones)]
        await until_all_have_heard(phones, tasks)
        await asyncio.sleep(2)
        yield phones
        assert not any(task.done() for task in tasks), "A phone was cut off."
        server = psutil.Process(self.server.process.pid)
        used = sum(each.memory_info().rss for each in (server, *server.children()))
        self.megabytes = max(self.megabytes, used / 1e6)
        for phone, task in zip(phones, tasks, strict=True):
            assert phone.socket
            phone.socket.transport.abort()
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def lecture(self) -> list[tuple[int, float, float]]:
        lecture = self._lecturer.submit(_lecture, self.server.url + self.path)
        presses = await asyncio.wrap_future(lecture)
        await asyncio.sleep(1)
        return presses

    async def race(self, seconds: float) -> tuple[float, float]:
        began = time.monotonic()
        await asyncio.to_thread(self.server.control, self.path, "play", speed=20_000)
        await asyncio.sleep(seconds)
        await asyncio.to_thread(self.server.control, self.path, "pause")
        return began, time.monotonic()


def _step_row(presses: list[tuple[int, float, float]]) -> Row:
    worst = 1000 * max(wait for _, _, wait in presses)
    return Row(f"… the lecturer's step, worst of {_STEPS}", worst, " ms", at_most=100)


def _kilobytes(phones: list[Phone], began: float, ended: float) -> float:
    most = max(sum(size for _, _, size in phone.since(began, ended)) for phone in phones)
    return most / 1000 / (ended - began)


async def _followed(hall: Hall, phones: list[Phone], title: str, most: int) -> list[Row]:
    """A step that a phone skipped is as late as the next that it did see."""
    presses = await hall.lecture()
    began, ended, late = presses[0][1], presses[-1][1] + 1 / _STEPS_A_SECOND, []
    for phone in phones:
        times, steps, _ = zip(*phone.since(began, ended + 10), strict=True)
        late += [times[bisect_left(steps, step)] - asked for step, asked, _ in presses]
    frames = np.median([len(phone.since(began, ended)) for phone in phones]) / (ended - began)
    slowest = 1000 * float(np.percentile(late, 95))
    return [
        Row(f"{title}: from Step to the phone, 95% within", slowest, " ms", at_most=most),
        Row("… frames a second", float(frames), ""),
        Row("… to each", _kilobytes(phones, began, ended), " kB/s", at_most=25),
        _step_row(presses),
    ]


async def _followers(hall: Hall) -> list[Row]:
    async with hall.filled(300, lambda _, phone: phone.follow(False)) as phones:
        rows = await _followed(hall, phones, "300 followers", 100)
    # This must be over within 40 seconds, when the keepalive would drop those who have stalled.
    async with hall.filled(300, lambda number, phone: phone.follow(number < _STALLED)) as phones:
        stalled = [phone.socket.transport for phone in phones[:_STALLED] if phone.socket]
        for transport in stalled:
            transport.pause_reading()
        began, ended = await hall.race(14)
        rate = _kilobytes(phones[_STALLED:], began, ended)
        rows.append(Row("… to each, while the run races", rate, " kB/s", at_most=25))
        await asyncio.sleep(2)
        rows += await _followed(hall, phones[_STALLED:], "300, of whom 30 have stalled", 100)
        for transport in stalled:
            transport.resume_reading()
        await asyncio.sleep(2)
        sent = [len(phone.since(began, time.monotonic())) for phone in phones]
        assert max(sent[:_STALLED]) < min(sent[_STALLED:]) - _STEPS / 2, "No buffer was full."
        assert len({phone.seen[-1][1] for phone in phones}) == 1, "One never caught up."
    async with hall.filled(1000, lambda _, phone: phone.follow(False)) as phones:
        return rows + await _followed(hall, phones, "1,000 followers", 200)


async def _copies(hall: Hall) -> list[Row]:
    rows = []
    limits = httpx.Limits(max_connections=20)
    async with httpx.AsyncClient(
        base_url=hall.server.url, trust_env=False, timeout=120, limits=limits
    ) as http:
        began = time.monotonic()
        async with hall.filled(
            300, lambda _, phone: phone.play_a_copy(http, hall.path, 10)
        ) as all_:
            rows.append(Row("300 copies made at once", time.monotonic() - began - 2, " s"))
            presses = await hall.lecture()
            seen = [phone.since(presses[0][1], presses[-1][1]) for phone in all_]
            paces = [(each[-1][1] - each[0][1]) / (each[-1][0] - each[0][0]) for each in seen]
            frames = [(len(each) - 1) / (each[-1][0] - each[0][0]) for each in seen]
            rows += [
                Row("… at 10 steps a second: the slowest's", min(paces), " steps/s", at_least=9.5),
                Row("… its frames a second", min(frames), ""),
                _step_row(presses),
            ]
        racers = hall.filled(100, lambda _, phone: phone.play_a_copy(http, hall.path, 50_000))
        async with racers as all_:
            figure = {"base": cliff_spec(episodes=500, seeds=1000)}
            for number, phone in enumerate(all_):
                await phone.post(http, "/api/sweeps", figure | {"variants": [{"seed": number}]})
            row = _step_row(await hall.lecture())
    return [*rows, row._replace(what="The lecturer's step, while 100 guests race and sweep")]


def classroom() -> Iterator[Row]:
    with (
        TemporaryDirectory() as folder,
        Server(Path(folder), "--workers", "2") as server,
        ProcessPoolExecutor(1, get_context("spawn")) as lecturer,
    ):
        server.wait_for_workers(2)
        lecturer.submit(_kilobytes, [Phone("", "")], 0, 1).result()
        megabytes = 0.0
        for scene in (_followers, _copies):
            hall = Hall(server, lecturer)
            yield from asyncio.run(scene(hall))
            megabytes = max(megabytes, hall.megabytes)
        yield Row("The most memory of the server and its workers", megabytes, " MB", at_most=1000)
