"""A plume's decay, width, distribution, and whiff and blank durations, beside known laws."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sensillum.plot.choices import chosen
from sensillum.plot.plume.panels import (
    direction,
    few_planes,
    height_colours,
    height_key,
    power_law,
    unmeasured,
)
from sensillum.plot.style import BLACK, GREY, letter, new_figure, with_units

ALONG_THE_RIDGE = {
    "peak": ("A  Decay", "Largest mean"),
    "width": ("B  Width", "Width at half maximum"),
    "intensity": ("C  Fluctuations", "Standard deviation / mean"),
}


def draw(statistics: xr.Dataset) -> Figure:
    figure = new_figure(4.6)
    top, (distribution, *durations) = figure.subplots(2, 3)
    shown = few_planes(statistics)
    for axes, (name, (title, _)) in zip(top, ALONG_THE_RIDGE.items(), strict=True):
        _along_the_ridge(axes, shown, name)
        letter(axes, title)
    _distribution(distribution, statistics.sel(z=statistics["source_plane"]))
    for axes, kind, name in zip(durations, shown["kind"].values, "EF", strict=True):
        _durations(axes, shown, kind)
        letter(axes, f"{name}  {kind.capitalize()}s")
    if shown.sizes["z"] > 1:
        figure.legend(**height_key(shown), loc="outside upper center", ncols=shown.sizes["z"])
    return figure


def main_panel(axes: Axes, statistics: xr.Dataset, *, measure: str = "peak") -> None:
    """It shows one `measure`.

    That is "peak", "width" or "intensity" against distance, or durations: "whiff" or "blank".
    """
    shown = few_planes(statistics)
    if (
        chosen("measure", measure, [*ALONG_THE_RIDGE, *shown["kind"].values.tolist()])
        in ALONG_THE_RIDGE
    ):
        _along_the_ridge(axes, shown, measure)
    else:
        _durations(axes, shown, measure)
    if shown.sizes["z"] > 1:
        if slope := axes.get_legend():
            axes.add_artist(slope)
        axes.legend(**height_key(shown), loc="center left", bbox_to_anchor=(1, 0.5))


def _along_the_ridge(axes: Axes, shown: xr.Dataset, name: str) -> None:
    axes.set_prop_cycle(color=height_colours(shown))
    marker = "o" if shown.sizes["distance"] < 20 else ""
    axes.plot(shown["distance"], shown[name].T, lw=1, marker=marker, ms=2)
    axes.set_xlabel(with_units(f"{direction(shown)} distance", shown["distance"]))
    axes.set_ylabel(with_units(ALONG_THE_RIDGE[name][1], shown[name]))
    if shown[name].isnull().all():
        unmeasured(axes)
    elif name == "peak":
        axes.set(xscale="log", yscale="log")
    else:
        axes.set(xlim=(0, None), ylim=(0, None))


def _distribution(axes: Axes, plane: xr.Dataset) -> None:
    letter(axes, "D  Distribution, source's plane")
    axes.set(xlabel="Concentration / mean", ylabel="Share of time above it")
    shares, levels = plane["exceedance"].where(plane["exceedance"] > 0), plane["level"]
    if shares.isnull().all():
        unmeasured(axes)
        return
    for share, style in zip(shares, ("-", "--", "-."), strict=False):
        axes.loglog(levels, share, style, color=BLACK, lw=1, label=f"{share['station']:.2g}")
    axes.plot(levels, np.exp(-levels), ":", color=GREY, label="Exponential")
    axes.set_ylim(min(shares.min().item(), 0.01), 1.3)
    axes.legend(title=with_units("Distance", plane["station"]), loc="lower left")


def _durations(axes: Axes, shown: xr.Dataset, kind: str) -> None:
    density = shown["density"].sel(kind=kind)
    axes.set_prop_cycle(color=height_colours(shown))
    duration = with_units(f"{kind.capitalize()} duration", density["duration"])
    axes.set(xlabel=duration, ylabel="Probability density")
    if density.notnull().any("z").sum() < 3:
        unmeasured(axes)
        return
    axes.loglog(density["duration"], density.T, "o-", lw=0.8, ms=1.8)
    power_law(axes, density.max("z").dropna("duration"), -3 / 2, "Slope −3/2")
