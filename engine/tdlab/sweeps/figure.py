"""Draws a sweep with matplotlib, which only this module imports."""

import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tdlab.arrays import Floats
from tdlab.errors import SpecError
from tdlab.sweeps.curves import Look
from tdlab.sweeps.labels import value_text
from tdlab.sweeps.plan import Axis
from tdlab.sweeps.reports import caption_of
from tdlab.sweeps.scores import SPANS, Span
from tdlab.sweeps.series import RETURNS
from tdlab.sweeps.statistics import band_text

if TYPE_CHECKING:
    from tdlab.sweeps.result import SweepResult

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7f7f7f", "#000000"]
_POINTS = 1000
_MOST_TICKS = 12
_OUTLIER_SHARE = 0.03


def _plain(text: str) -> str:
    """Matplotlib reads dollars as mathematics, and leaves a leading underscore out of a legend."""
    return "\u200b" * text.startswith("_") + text.replace("$", r"\$")


def _title(axis: Axis) -> str:
    return f"{axis.label} {axis.symbol}".strip()


def _lines(
    plot: Axes, lines: list[dict[str, Any]], is_ordered: bool, optima: dict[float, str]
) -> None:
    shades = colormaps["viridis"](np.linspace(0, 0.9, len(lines)))
    for index, line in enumerate(lines):
        colour = shades[index] if is_ordered or len(lines) > len(_COLOURS) else _COLOURS[index]
        plot.plot(line["x"], line["y"], color=colour, linewidth=1.5, label=_plain(line["label"]))
        plot.fill_between(
            line["x"], line["low"], line["high"], color=colour, alpha=0.2, linewidth=0
        )
    for optimum, name in optima.items():
        label = f"{name} {optimum:.3g}"
        plot.axhline(optimum, color="black", linestyle="--", linewidth=1, label=label)
    plot.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    plot.spines[["top", "right"]].set_visible(False)


def _trim(plot: Axes, returns: Floats, optima: list[float]) -> None:
    """A few dreadful first episodes run off the chart rather than flatten the rest."""
    if np.isfinite(returns).sum() > 1 / _OUTLIER_SHARE:
        bottom, top = np.nanquantile(returns, _OUTLIER_SHARE), np.nanmax(returns)
        if plot.get_ylim()[0] < bottom - 2 * (top - bottom) < bottom:
            plot.set_ylim(bottom - (top - bottom) / 2, max([top, *optima]) + (top - bottom) / 10)


def _curves(plot: Axes, result: "SweepResult", series: str, look: Look) -> str:
    curves = result.whole_curves(series, look)
    lines: list[dict[str, Any]] = [
        curve.window(points=_POINTS) | {"label": case.label}
        for case, curve in zip(result.plan.cases, curves, strict=True)
    ]
    known = [each for each in result.samples if series in RETURNS and each.optimum_label]
    _lines(plot, lines, False, {round(each.optimum, 9): each.optimum_label for each in known})
    plot.set_xlabel(look.by)
    if series in RETURNS:
        _trim(plot, np.concatenate([line["y"] for line in lines]), [each.optimum for each in known])
    return caption_of(curves, [series], look, max(line["width"] for line in lines))


def _study(plot: Axes, result: "SweepResult", scores: dict[str, Any]) -> None:
    first, *others = result.plan.axes
    is_numeric = all(type(value) in (int, float) for value in first.values)
    x = first.values if is_numeric else [_plain(value_text(value)) for value in first.values]
    lines = []
    for variant, *places in np.ndindex(len(result.variants), *(len(a.values) for a in others)):
        values = [
            f"{a.symbol or a.label} = {value_text(a.values[at])}"
            for a, at in zip(others, places, strict=True)
        ]
        named = [result.variants[variant]] * (len(result.variants) > 1 or not others)
        line = {name: each[(variant, slice(None), *places)] for name, each in scores.items()}
        lines.append(line | {"x": x, "label": ", ".join(named + values)})
    _lines(plot, lines, bool(others) and len(result.variants) == 1, {})
    plot.set_xlabel(_title(first))


def _heat_maps(figure: Figure, result: "SweepResult", values: Any, title: str, log: bool) -> None:
    if len(result.plan.axes) != 2:
        raise SpecError("heat", "A heat map takes two axes.", "Leave it out, or sweep two axes.")
    finite = values[np.isfinite(values) & (values > 0 if log else True)]
    if log and not finite.size:
        raise SpecError("log", "No score is above 0, so none has a logarithm.", "Leave it out.")
    scale: dict[str, Any] = {"vmin": finite.min(), "vmax": finite.max()} if finite.size else {}
    plots = figure.subplots(1, len(result.variants), sharey=True, squeeze=False)[0]
    for plot, name, grid in zip(plots, result.variants, values, strict=True):
        image = plot.imshow(
            grid.T, origin="lower", aspect="auto", norm="log" if log else None, **scale
        )
        plot.set_title(_plain(name))
        for side, axis in zip((plot.xaxis, plot.yaxis), result.plan.axes, strict=True):
            ticks = range(0, len(axis.values), -(-len(axis.values) // _MOST_TICKS))
            side.set_ticks(list(ticks), [_plain(value_text(axis.values[at])) for at in ticks])
            side.set_label_text(_title(axis))
    figure.colorbar(image, ax=plots, label=title)


def draw(
    result: "SweepResult", series: str, span: Span, heat: bool, log: bool, look: Look
) -> Figure:
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    if result.plan.axes or heat:
        rows = [row[span] for row in result.table(series, look.centre, look.by)]
        shape = len(result.variants), *map(len, result.axes.values())
        scores = {
            name: np.array([row[key] for row in rows], float).reshape(shape)
            for name, key in (("y", "value"), ("low", "low"), ("high", "high"))
        }
        over = SPANS[span].replace("episode", look.by)
        caption = f"{look.centre.capitalize()} over the seeds of each one's mean over {over}."
    if heat:
        _heat_maps(figure, result, scores["y"], result.series[series], log)
    else:
        plot = figure.subplots()
        if result.plan.axes:
            _study(plot, result, scores)
            caption += f" Shaded: {band_text(look.centre, 'interval')}."
        else:
            caption = _curves(plot, result, series, look)
        plot.set(ylabel=result.series[series], yscale="log" if log else "linear")
    figure.supxlabel(textwrap.fill(caption, 120), fontsize="small", color="#555555")
    return figure
