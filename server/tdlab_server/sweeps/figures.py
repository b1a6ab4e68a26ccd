"""Curves, results and files from the cases of a sweep or an overlay."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Hashable
from contextlib import suppress
from functools import partial
from typing import Any, Protocol, TypeVar

from cachetools import TTLCache

from tdlab.errors import SpecError
from tdlab.sweeps import reports
from tdlab.sweeps.curves import Curve, Look, columns_for, curve_of
from tdlab.sweeps.plan import Plan
from tdlab.sweeps.sample import Sample
from tdlab.sweeps.scores import columns_to_score
from tdlab.sweeps.series import SPLIT_TITLES, TITLES, check_series

Made = TypeVar("Made")

_CACHE_BYTES = 512 * 2**20
_CACHE_SECONDS = 120
_SMALLEST_ENTRY = 4096


class Cases(Protocol):
    id: str
    plan: Plan

    def standing(self) -> dict[str, Any]:
        """Its status, progress and message."""

    async def rest(self, seconds: float) -> None: ...
    async def columns(self) -> list[str]: ...
    def stamp(self, case: int) -> Hashable: ...
    async def sample(self, case: int, names: Collection[str]) -> Sample: ...


def _size(entry: tuple[Hashable, Any]) -> int:
    made = entry[1]
    return _SMALLEST_ENTRY + (made[0].nbytes if isinstance(made, tuple) else 0)


# Whole curves are kept for a while, so that a zoom only has to bucket them.
_made: TTLCache[Hashable, tuple[Hashable, Any]] = TTLCache(
    _CACHE_BYTES, _CACHE_SECONDS, getsizeof=_size
)


def forget_stale() -> None:
    _made.expire()


async def _from_sample(
    cases: Cases, case: int, purpose: Hashable, names: list[str], make: Callable[[Sample], Made]
) -> Made:
    key, stamp = (cases.id, case, purpose), cases.stamp(case)
    entry = _made.get(key)
    if not entry or entry[0] != stamp:
        entry = stamp, await asyncio.to_thread(make, await cases.sample(case, names))
    with suppress(ValueError):  # It is larger than the whole cache.
        _made[key] = entry
    made: Made = entry[1]
    return made


def check_case(cases: Cases, number: int, field: str = "case") -> None:
    if number >= (count := len(cases.plan.cases)):
        raise SpecError(field, f"There is no case {number:,}.", f"Use 0 to {count - 1:,}.")


async def _report(cases: Cases) -> dict[str, Any]:
    """The status comes first, so that no report calls itself finished while a piece is missing."""
    standing = cases.standing()
    offered = {name: TITLES[name] for name in reports.scored_series([await cases.columns()])}
    return standing | {"offered": offered | (SPLIT_TITLES if cases.plan.split_error else {})}


async def curves(
    cases: Cases, numbers: list[int], names: list[str], look: Look, window: tuple[float, float, int]
) -> dict[str, Any]:
    """In the shape of `messages.CurveReport`."""
    for name in names:
        check_series(name, TITLES | (SPLIT_TITLES if cases.plan.split_error else {}))
    if look.by == "step" and SPLIT_TITLES.keys() & names:
        raise SpecError("by", "The error is split only by episode.", "Leave this out.")
    report, wholes = await _report(cases), []
    drawn: list[dict[str, Any]] = []

    def make(number: int, name: str, sample: Sample) -> tuple[Curve, dict[str, Any]]:
        entry = reports.entry_of(number, cases.plan.cases[number], sample, name)
        return curve_of(sample, name, look), entry

    for number in numbers:
        check_case(cases, number, "cases")
        for name in names:
            wanted = columns_for(name, look)
            curve, entry = await _from_sample(
                cases, number, (name, look), wanted, partial(make, number, name)
            )
            wholes.append(curve)
            labelled = {
                "series": name,
                "is_cut": curve.is_cut,
                "label": cases.plan.cases[number].label,
            }
            drawn.append(entry | labelled | await asyncio.to_thread(curve.window, *window))
    width = max(each["width"] for each in drawn)
    return report | {"curves": drawn, "caption": reports.caption_of(wholes, names, look, width)}


async def results(cases: Cases, name: str, look: Look) -> dict[str, Any]:
    """In the shape of `messages.ResultReport`."""
    check_series(name, TITLES)
    report, wanted = await _report(cases), columns_to_score(name, look.by)

    async def result(number: int) -> dict[str, Any]:
        case = cases.plan.cases[number]
        make = partial(reports.result_of, number, case, name=name, look=look)
        return await _from_sample(
            cases, number, ("score", name, look.centre, look.by), wanted, make
        ) | {"label": case.label}

    return report | {"results": [await result(number) for number in range(len(cases.plan.cases))]}


def curves_csv(report: dict[str, Any], look: Look) -> bytes:
    header = ["case", "label", "series", "seeds", look.by, look.centre, *reports.CURVE_COLUMNS[2:]]
    rows = [
        [curve["case"], curve["label"], curve["series"], curve["seeds"], *point]
        for curve in report["curves"]
        for point in zip(*(curve[name].tolist() for name in reports.CURVE_COLUMNS), strict=True)
    ]
    return reports.csv_text([header, *rows])


async def results_csv(cases: Cases) -> AsyncIterator[bytes]:
    names = reports.scored_series([await cases.columns()])
    yield reports.csv_text([reports.results_header(cases.plan, names)])
    for number in range(len(cases.plan.cases)):
        sample = await cases.sample(number, names)
        rows = await asyncio.to_thread(reports.results_rows, cases.plan, number, sample, names)
        yield await asyncio.to_thread(reports.csv_text, rows)


async def episodes_csv(cases: Cases, only: int | None) -> AsyncIterator[bytes]:
    names = await cases.columns()
    yield reports.episodes_header(names)
    for number in range(len(cases.plan.cases)) if only is None else [only]:
        rows = reports.episodes_rows(number, await cases.sample(number, names), names)
        while text := await asyncio.to_thread(next, rows, b""):
            yield text
