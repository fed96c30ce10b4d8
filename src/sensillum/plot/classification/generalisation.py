"""Whether a code learnt at one time, or under one condition, holds at others."""

import itertools
from collections.abc import Callable
from string import ascii_uppercase

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from numpy.typing import NDArray

from sensillum._utils.arrays import Floats
from sensillum._utils.errors import InputError
from sensillum.classification.options import ALPHA
from sensillum.plot.choices import chosen
from sensillum.plot.classification import panels
from sensillum.plot.style import GREY, letter, new_figure, short, text_size

MOST_GROUPS = 4
MOST_WRITTEN_LEVELS = 5

Panel = Callable[[Axes, xr.Dataset, float], None]


def draw(accuracy: xr.Dataset) -> Figure:
    """Draw what `classify` returns with `across` or `across_time`, for each group."""
    if "refusal" in accuracy.attrs:
        return panels.not_asked(accuracy)
    columns = list(_available(accuracy).values())
    shown = list(panels.groups(accuracy).items())[:MOST_GROUPS]
    rows = len(shown) if len(columns) > 1 else 1
    side_by_side = len(shown) * len(columns) // rows
    figure = new_figure(0.2 + (2.6 if "transfer" in accuracy or side_by_side <= 2 else 2.1) * rows)
    grid = figure.subplots(rows, side_by_side, squeeze=False).reshape(len(shown), -1)
    letters = iter(ascii_uppercase)
    for row, (name, group) in zip(grid, shown, strict=True):
        for axes, (panel, title) in zip(row, columns, strict=True):
            when = panels.at_peak(accuracy) if panel is _across_levels else ""
            letter(axes, panels.titled(f"{next(letters)}  {title}", name, when))
            panel(axes, group, _highest(accuracy))
            panels.legend_below(axes)
    return figure


def main_panel(
    axes: Axes, accuracy: xr.Dataset, *, panel: str | None = None, group: str | None = None
) -> None:
    """It shows one `group`, in the `panel` "time", "levels" or "levels over time"."""
    panels.require_answer(accuracy)
    available = _available(accuracy)
    drawing, _ = available[chosen("panel", panel, available)]
    drawing(axes, panels.one_group(accuracy, group), _highest(accuracy))
    panels.legend_above(axes)


def _available(result: xr.Dataset) -> dict[str, tuple[Panel, str]]:
    shown: dict[str, tuple[Panel, str]] = {}
    if "generalisation" in result:
        shown["time"] = _across_time, "Across time"
    if "transfer" in result:
        shown["levels"] = _across_levels, f"Across {short(result.attrs['across'], 14)}"
        shown["levels over time"] = _levels_over_time, "Over time"
    if not shown:
        raise InputError("The result tests no generalisation. Classify with across or across_time.")
    return shown


def _highest(result: xr.Dataset) -> float:
    return max(
        float(result[name].max()) for name in ("generalisation", "transfer") if name in result
    )


def _across_time(axes: Axes, result: xr.Dataset, highest: float) -> None:
    time, passed = result["time"].values, result["generalisation_p"].values <= ALPHA
    half = np.diff(time).min() / 2 if len(time) > 1 else (result.attrs["bin"] or 1) / 2
    edges = np.r_[time[0] - half, (time[1:] + time[:-1]) / 2, time[-1] + half]
    mesh = axes.pcolormesh(
        edges, edges, result["generalisation"], vmin=0, vmax=highest, rasterized=True
    )
    if passed.any():
        _outline(axes, edges, passed)
    axes.grid(False)
    axes.set(xlabel="Tested at (s)", ylabel="Trained at (s)", aspect="equal")
    axes.locator_params(nbins=5, steps=[1, 2, 5, 10])
    panels.colour_bar(axes, mesh, panels.ACCURACY)


def _outline(axes: Axes, edges: Floats, passed: NDArray[np.bool_]) -> None:
    """Enclose the cells that pass, in a line that shows on any colour and at the panel's rim."""
    padded = np.pad(passed, 1)
    row, upright = np.nonzero(padded[1:-1, 1:] != padded[1:-1, :-1])
    level, column = np.nonzero(padded[1:, 1:-1] != padded[:-1, 1:-1])
    x = edges[np.c_[[upright, upright], [column, column + 1]]]
    y = edges[np.c_[[row, row + 1], [level, level]]]
    axes.plot(
        *(np.insert(ends, 2, np.nan, axis=0).T.ravel() for ends in (x, y)),
        color="white",
        linewidth=0.8,
        solid_capstyle="projecting",
        path_effects=[withStroke(linewidth=1.8, foreground="black")],
        clip_on=False,
        zorder=3,
    )


def _across_levels(axes: Axes, result: xr.Dataset, highest: float) -> None:
    result = result.sel(time=result["peak_time"])
    values, passed = result["transfer"].values, result["transfer_p"].values <= ALPHA
    panels.table(axes, result["transfer"], panels.ACCURACY, highest)
    axes.set(xlabel="Tested on", ylabel="Trained on")
    for row, column in np.ndindex(values.shape):
        text = f"{values[row, column]:.2f}" if len(values) <= MOST_WRITTEN_LEVELS else ""
        text += "*" if passed[row, column] else ""
        ink = "black" if values[row, column] > 0.6 * highest else "white"
        axes.text(column, row, text, color=ink, ha="center", va="center", size=text_size(6))


def _levels_over_time(axes: Axes, result: xr.Dataset, highest: float) -> None:
    levels, marker = range(result.sizes["train_level"]), "o" if result.sizes["time"] == 1 else ""
    for train, test in itertools.product(levels, levels):
        style = "-" if train == test else "--"
        named = train == test and len(levels) <= len(panels.COLOURS)
        axes.plot(
            result["time"],
            result["transfer"][train, test],
            marker + style,
            color=panels.colour(train),
            fillstyle="full" if train == test else "none",
            linewidth=1.1 if train == test else 0.7,
            label=short(result["train_level"].values[train], 12) if named else "",
        )
    axes.plot([], [], "--", color=GREY, linewidth=0.7, label="tested on another")
    panels.reference(axes, float(result["chance"]))
    axes.set(xlabel=panels.TIME, ylabel=panels.ACCURACY, ylim=(0, 1.08 * highest), box_aspect=1)
