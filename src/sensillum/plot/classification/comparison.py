"""Differences between groups, and each replicate on its own."""

from collections.abc import Callable
from string import ascii_uppercase

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sensillum.plot.choices import chosen
from sensillum.plot.classification import panels
from sensillum.plot.style import GREY, letter, new_figure, short

MOST_PAIRS = 6

Panel = Callable[[Axes, xr.Dataset], None]


def draw(accuracy: xr.Dataset) -> Figure:
    """Draw what `classify` returns with `compare` or `replicate`."""
    if "refusal" in accuracy.attrs:
        return panels.not_asked(accuracy)
    shown = list(_available(accuracy).values())
    figure = new_figure(2.6)
    row = figure.subplots(
        1, len(shown), width_ratios=[1.6] * (len(shown) - 1) + [1], squeeze=False
    )[0]
    for axes, name, (panel, title) in zip(row, ascii_uppercase, shown, strict=False):
        letter(axes, f"{name}  {title}")
        panel(axes, accuracy)
        panels.legend_below(axes)
    return figure


def main_panel(axes: Axes, accuracy: xr.Dataset, *, panel: str | None = None) -> None:
    """It shows the `panel` "difference", "replicates" or "peak": by default the first there is."""
    panels.require_answer(accuracy)
    available = _available(accuracy)
    drawing, _ = available[chosen("panel", panel, available)]
    drawing(axes, accuracy)
    panels.legend_above(axes)


def _available(result: xr.Dataset) -> dict[str, tuple[Panel, str]]:
    shown: dict[str, tuple[Panel, str]] = {}
    if "difference" in result:
        shown["difference"] = _differences, "Difference at equal numbers"
    if unit := result.attrs.get("replicate"):
        shown["replicates"] = _replicates_over_time, f"Each {short(unit)}"
    return shown | {"peak": (_at_peak, f"At {panels.at_peak(result)}")}


def _differences(axes: Axes, result: xr.Dataset) -> None:
    pairs = result["pair"].values[:MOST_PAIRS]
    for number, pair in enumerate(pairs):
        # Counted from the palette's end, so that a pair is not taken for a group.
        shade = panels.colour(-1 - number)
        panels.course(axes, result.sel(pair=pair), "difference", shade, str(pair))
        panels.passing_bins(axes, result["difference_p"].sel(pair=pair), shade, number)
    panels.reference(axes, 0)
    axes.set_ylabel("Difference in accuracy")
    panels.leave_room(axes, *axes.get_ylim(), above=len(pairs))


def _replicates_over_time(axes: Axes, result: xr.Dataset) -> None:
    style = "o" if result.sizes["time"] == 1 else "-"
    for number, (name, group) in enumerate(panels.groups(result).items()):
        shade = panels.colour(number)
        axes.plot(
            group["time"], group["replicate_accuracy"].T, style, color=shade, lw=0.5, alpha=0.6
        )
        axes.plot(group["time"], group["accuracy"], style, color=shade, lw=1.6, label=short(name))
    panels.reference(axes, float(result["chance"]))
    axes.set(xlabel=panels.TIME, ylabel=panels.ACCURACY)


def _at_peak(axes: Axes, result: xr.Dataset) -> None:
    result = result.sel(time=result["peak_time"])
    groups = panels.groups(result)
    aside = 0.15 * ("replicate_accuracy" in result)
    if aside:
        each = np.atleast_2d(result["replicate_accuracy"])
        axes.plot(range(len(groups)), each, "o-", color=GREY, linewidth=0.5, markersize=2)
    for number, group in enumerate(groups.values()):
        place, shade = number + (aside if number else -aside), panels.colour(number)
        axes.vlines(place, group["accuracy_low"], group["accuracy_high"], color=shade)
        axes.plot(place, group["accuracy"], "o", color=shade, markersize=4)
    panels.name_ticks(axes.xaxis, xr.DataArray(list(groups)))
    panels.reference(axes, float(result["chance"]))
    axes.set(xlim=(-0.5, len(groups) - 0.5), ylabel=panels.ACCURACY)
