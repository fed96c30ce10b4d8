"""A first look at a recording, and the controls for drift."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from sensillum._utils.arrays import Floats
from sensillum.discrimination.options import ALPHA, CHANCE
from sensillum.plot.choices import chosen
from sensillum.plot.discrimination.panels import label_rows, rate_label
from sensillum.plot.style import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    SKY,
    VERMILION,
    letter,
    new_figure,
    short,
)

PALETTE = (VERMILION, BLUE, GREEN, ORANGE, PURPLE, SKY, BLACK, GREY)
MOST_DIVIDED = 30


def draw(overview: xr.Dataset) -> Figure:
    """Draw what `sensillum.discrimination.overview` returns."""
    figure = new_figure(7.0)
    (raster, means), (courses, order), (controls, checks) = figure.subplots(
        3, 2, height_ratios=[1.5, 1, 1]
    )
    for axes, drawing, title in (
        (raster, _raster, f"A  Neuron {short(overview.attrs['shown_neuron'])}"),
        (means, _means, "B  Mean rates"),
        (courses, _courses, "C  Mean of all neurons"),
        (order, _trials, "D  Trial by trial"),
        (controls, _controls, "E  Controls for drift"),
        (checks, _checks, "F  Data checks"),
    ):
        drawing(axes, overview)
        letter(axes, title)
    if (stimuli := overview.sizes["stimulus"]) <= len(PALETTE):
        figure.legend(**_key(overview), loc="outside upper center", ncols=4 if stimuli > 5 else 5)
    return figure


def main_panel(axes: Axes, overview: xr.Dataset, *, panel: str = "raster") -> None:
    """It shows the `panel` "raster", "rates", "time", "trials" or "drift": A to E in turn."""
    drawings = {
        "raster": _raster,
        "rates": _means,
        "time": _courses,
        "trials": _trials,
        "drift": _controls,
    }
    drawings[chosen("panel", panel, drawings)](axes, overview)
    if panel in ("time", "trials") and overview.sizes["stimulus"] <= len(PALETTE):
        axes.legend(**_key(overview), loc="center left", bbox_to_anchor=(1, 0.5))


def _colours(overview: xr.Dataset) -> Floats:
    if (stimuli := overview.sizes["stimulus"]) <= len(PALETTE):
        return to_rgba_array(PALETTE[:stimuli])
    return np.asarray(colormaps["viridis"](np.linspace(0, 0.9, stimuli)))


def _key(overview: xr.Dataset) -> dict[str, Any]:
    return {
        "handles": [Line2D([], [], color=colour) for colour in _colours(overview)],
        "labels": [short(name, 16) for name in overview["stimulus"].values],
    }


def _means(axes: Axes, overview: xr.Dataset) -> None:
    rates, names = overview["mean_rate"], overview["stimulus"].values
    # On a linear scale, a few fast neurons would leave all others dark.
    scale = None if overview.attrs.get("kind") == "continuous" else PowerNorm(0.5, vmin=0)
    image = axes.imshow(
        rates,
        "cividis",
        scale,
        aspect="auto",
        interpolation="nearest",
        extent=(0.5, rates.shape[1] + 0.5, len(names) - 0.5, -0.5),
    )
    label_rows(axes.yaxis, np.arange(len(names)), names)
    axes.grid(False)
    axes.set(xlabel="Neuron, in order of label", ylabel="Stimulus")
    axes.locator_params("x", integer=True)
    label = rate_label(overview, rates, " in the window")
    axes.figure.colorbar(image, ax=axes, label=label, pad=0.02)


def _courses(axes: Axes, overview: xr.Dataset) -> None:
    for course, colour in zip(overview["time_course"].values, _colours(overview), strict=True):
        axes.plot(overview["time"].values, course, color=colour, lw=0.8)
    axes.set(xlabel="Time after onset (s)", ylabel=rate_label(overview, overview["time_course"]))


def _trials(axes: Axes, overview: xr.Dataset) -> None:
    known = overview["trial_order"].notnull().all().item()
    acquired = overview["trial_order"].values.argsort().argsort()
    for stimulus, colour in enumerate(_colours(overview)):
        own = overview["trial_stimulus"].values == stimulus
        axes.plot(
            1 + (acquired[own] if known else np.arange(own.sum())),
            overview["trial_rate"].values[own],
            ".",
            color=colour,
            ms=3,
            mew=0,
            ls="" if known else "-",
            lw=0.4,
        )
    axes.set(
        xlabel="Trial, as acquired" if known else "Trial, within its stimulus",
        ylabel=rate_label(overview, overview["trial_rate"]),
    )
    axes.locator_params("x", integer=True)


def _raster(axes: Axes, overview: xr.Dataset) -> None:
    stimulus = overview["trial_stimulus"].values
    row = stimulus.argsort(kind="stable").argsort()
    if "shown_rate" in overview:
        shown = overview["shown_rate"]
        mesh = axes.pcolormesh(
            overview["time"],
            np.arange(len(row)),
            shown[row.argsort()],
            cmap="Greys",
            rasterized=True,
        )
        axes.figure.colorbar(mesh, ax=axes, label=rate_label(overview, shown), pad=0.02)
    else:
        trials = overview["spike_trial"].values
        for number, colour in enumerate(_colours(overview)):
            own = stimulus[trials] == number
            # One broken line is drawn far sooner than a segment for each spike.
            times = np.repeat(overview["spike_time"].values[own], 3)
            ends = np.add.outer(row[trials[own]], [-0.5, 0.5, np.nan]).ravel()
            axes.plot(times, ends, color=colour, lw=0.5, solid_capstyle="butt", rasterized=True)
    counts = np.bincount(stimulus)
    for boundary in counts.cumsum()[:-1] if len(counts) <= MOST_DIVIDED else ():
        axes.axhline(boundary - 0.5, color=GREY, lw=0.3)
    axes.grid(False)
    label_rows(axes.yaxis, counts.cumsum() - (counts + 1) / 2, overview["stimulus"].values)
    start, end = overview.attrs["window"]
    axes.axvline(0, color=BLACK, lw=0.5)
    axes.set(
        xlabel="Time after onset (s)",
        ylabel="Trials, by stimulus",
        ylim=(len(row), -1),
        xlim=(start if "shown_rate" in overview else min(overview.attrs["earliest"], start), end),
    )


def _controls(axes: Axes, overview: xr.Dataset) -> None:
    groups = {
        "Stimuli,\nin the window": "response",
        "Stimuli,\nbefore onset": "before",
        "Early against\nlate trials": "drift",
    }
    for place, name in enumerate(groups.values()):
        errors = overview[f"{name}_error"].values
        suspect = overview[f"{name}_p"].values <= ALPHA if place else np.zeros(len(errors), bool)
        across = place + (np.linspace(-0.25, 0.25, len(errors)) if len(errors) > 1 else np.zeros(1))
        axes.plot(across[~suspect], errors[~suspect], "o", color=GREY, ms=2.5, mew=0)
        axes.plot(across[suspect], errors[suspect], "X", color=VERMILION, ms=4.5, mew=0)
        if np.isnan(errors).all():
            axes.text(place, 0.25, "Too few\ndata", ha="center", color=GREY)
    axes.axhline(CHANCE, color=BLACK, ls=":", lw=0.8)
    axes.set_xticks(range(len(groups)), list(groups))
    axes.set(
        ylabel="Classification error", xlim=(-0.5, 2.5), ylim=(-0.02, max(0.6, axes.get_ylim()[1]))
    )


def _checks(axes: Axes, overview: xr.Dataset) -> None:
    counts, rates = np.bincount(overview["trial_stimulus"]), overview["mean_rate"].mean("stimulus")
    kind = overview.attrs.get("kind", "spikes")
    extent = f"{rates.min().item():.2g} to {rates.max().item():.3g}"
    rows = {
        "Trials of a stimulus": " to ".join(map(str, sorted({counts.min(), counts.max()}))),
        **(
            {"Neurons' means": extent}
            if kind == "continuous"
            else {"Neurons' rates": f"{extent} Hz"}
        ),
        "Silent neurons": f"{overview['silent_neurons'].item()} of {overview.sizes['neuron']}",
        "Silent trials": f"{overview['silent_trials'].item()} of {overview.sizes['trial']}",
        "Repeated spike times": f"{overview['repeated_spikes'].item()}"
        if kind == "spikes"
        else "no spike times",
        "Order of stimuli": overview.attrs["design"],
    }
    if blocked := (overview["pair_design"] == "blocked").sum().item():
        rows["Pairs that are blocked"] = f"{blocked} of {overview.sizes['pair']}"
    for line, (name, value) in enumerate(rows.items()):
        for x, text in ((0, name), (0.58, value)):
            axes.text(x, 0.92 - 0.14 * line, text, transform=axes.transAxes, va="center")
    axes.set_axis_off()
