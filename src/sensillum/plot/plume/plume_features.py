"""One window with its whiffs and blanks, and each feature against distance."""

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
    length,
    nothing_learnt,
)
from sensillum.plot.style import BLACK, ORANGE, VERMILION, letter, new_figure, split, with_units

LABELS = {
    "average": "Concentration in whiffs",
    "slope": "Rise at onset, per frame",
    "blank": "Blank duration (frames)",
    "whiff": "Whiff duration (frames)",
    "intermittency": "Share of time in whiffs",
}


def draw(profiles: xr.Dataset) -> Figure:
    profiles = few_planes(profiles)
    figure = new_figure(5.6)
    top, bottom = split(figure, rows=[1, 2.1])
    _trace(top.subplots(), profiles)
    *panels, key = bottom.subplots(2, 3).flat
    for axes, feature, name in zip(panels, LABELS, "BCDEF", strict=True):
        _profile(axes, profiles, feature)
        letter(axes, f"{name}  {feature.capitalize()}")
    if profiles.sizes["z"] > 1:
        key.legend(**height_key(profiles), loc="center")
    key.set_axis_off()
    return figure


def main_panel(axes: Axes, profiles: xr.Dataset, *, feature: str = "average") -> None:
    """It shows one `feature` against distance.

    That is "average", "slope", "blank", "whiff" or "intermittency".
    """
    profiles = few_planes(profiles)
    _profile(axes, profiles, chosen("feature", feature, LABELS))
    if profiles.sizes["z"] > 1:
        axes.legend(**height_key(profiles), loc="center left", bbox_to_anchor=(1, 0.5))


def _profile(axes: Axes, profiles: xr.Dataset, feature: str) -> None:
    values, label = profiles["feature_value"].sel(feature=feature), LABELS[feature]
    for plane, colour in zip(values, height_colours(profiles), strict=True):
        low, median, high = plane.transpose("quartile", ...)
        axes.fill_between(plane["distance"], low, high, color=colour, alpha=0.15, lw=0)
        axes.plot(
            plane["distance"], median, "o-", color=colour, ms=2, label=f"{plane['z'].item():g}"
        )
    if feature in ("average", "slope"):
        label = with_units(f"{label}\n", profiles["trace"]).strip()
        if (values > 0).any():
            axes.set_yscale("log", nonpositive="mask")
    distance = with_units(f"{direction(profiles)} distance", profiles["distance"])
    axes.set(xlabel=distance, ylabel=label)


def _trace(axes: Axes, profiles: xr.Dataset) -> None:
    trace, level = profiles["trace"].values, profiles["trace_threshold"].item()
    if np.isnan(level):
        nothing_learnt(axes)
        return
    frames, whiff = np.arange(len(trace)), trace > level
    onsets = frames[1:][whiff[1:] & ~whiff[:-1]]
    edges = np.arange(len(trace) + 1) - 0.5
    axes.stairs(
        whiff,
        edges,
        fill=True,
        color=ORANGE,
        alpha=0.25,
        lw=0,
        transform=axes.get_xaxis_transform(),
        label="Whiffs, between blanks",
    )
    axes.plot(frames, trace, color=BLACK, lw=0.9)
    axes.axhline(level, color=BLACK, ls="--", lw=0.7, label="Threshold")
    for number, onset in enumerate(onsets):
        rise = slice(onset - 1, onset + 1)
        axes.plot(
            frames[rise],
            trace[rise],
            color=VERMILION,
            lw=2,
            label=None if number else "Onset slope",
        )
    letter(axes, f"A  A typical window, {length(profiles['trace_distance'], 3)} from the source")
    axes.set(
        xlabel="Time (frames)",
        ylabel=with_units("Concentration\n", profiles["trace"]).strip(),
        xlim=edges[[0, -1]],
    )
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, borderaxespad=0, columnspacing=1)
