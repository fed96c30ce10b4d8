"""All decoders against chance, with the two tasks kept apart."""

import textwrap

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sensillum.figures.discrimination_panels import (
    DECODER_LINES,
    DECODER_NAMES,
    absent,
    error_label,
    size_axis,
)
from sensillum.figures.style import BLACK, PALE, letter, new_figure

TASKS = {
    "same/different": ("A  Same or different?", "C"),
    "classification": ("B  Which stimulus?", "D"),
}


def draw(sweep: xr.Dataset, summary: xr.Dataset, controls: xr.Dataset) -> Figure:
    figure = new_figure(5.6)
    grid = figure.subplots(2, 2, width_ratios=[1.35, 1], height_ratios=[1.25, 1])
    for (curves, pairs), (task, (title, second)) in zip(grid.T, TASKS.items(), strict=True):
        decoders = sweep["decoder"].values[sweep["task"].values == task].tolist()
        if not decoders:
            absent(curves, task.capitalize())
            pairs.set_axis_off()
            continue
        scoring = sweep["scoring"].sel(decoder=decoders[0]).item()
        chance = controls.sel(decoder=decoders, scoring=scoring)
        means = summary["mean_error"].isel(duration=-1).sel(decoder=decoders)
        errors = sweep["error"].isel(duration=-1, population_size=-1).sel(decoder=decoders)
        letter(curves, title)
        _curves(curves, means, chance)
        letter(pairs, f"{second}  Each pair, all {errors['population_size'].item()} neurons")
        _pairs(pairs, errors, means.isel(population_size=-1), chance.isel(population_size=-1))
        top = max(errors.max().item(), chance["chance_high"].max().item(), means.max().item(), 0.5)
        for axes in (curves, pairs):
            axes.set(ylabel=error_label(sweep, decoders[0]), ylim=(-0.015, min(top + 0.03, 1.01)))
    return figure


def _curves(axes: Axes, means: xr.DataArray, chance: xr.Dataset) -> None:
    sizes = means["population_size"]
    for decoder in means["decoder"].values:
        colour, style = DECODER_LINES[decoder]
        marker = "o" if len(sizes) == 1 else ""
        axes.plot(
            sizes,
            means.sel(decoder=decoder),
            color=colour,
            ls=style,
            marker=marker,
            label=DECODER_NAMES[decoder],
        )
    low, high = chance["chance_low"].min("decoder"), chance["chance_high"].max("decoder")
    axes.fill_between(sizes, low, high, color=PALE, label="Chance (shuffled labels)")
    size_axis(axes, sizes)
    columns = 2 if len(means) > 2 else 1
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=columns, columnspacing=1)


def _pairs(axes: Axes, errors: xr.DataArray, means: xr.DataArray, chance: xr.Dataset) -> None:
    positions = np.arange(len(errors))
    low, high = chance["chance_low"], chance["chance_high"]
    axes.bar(positions, high - low, 0.8, bottom=low, color=PALE)
    count = errors.sizes["pair"]
    spread = np.linspace(-0.25, 0.25, count) if count > 1 else np.zeros(1)
    for position, decoder in enumerate(errors["decoder"].values):
        axes.plot(
            position + spread, errors.sel(decoder=decoder), "o", color=DECODER_LINES[decoder][0],
            ms=2.8 if count < 50 else 1.5, mew=0, alpha=0.7,
        )  # fmt: skip
    axes.hlines(means, positions - 0.36, positions + 0.36, BLACK)
    axes.set_xticks(
        positions,
        [
            textwrap.fill(DECODER_NAMES[name], 10 if len(errors) > 2 else 16)
            for name in errors["decoder"].values
        ],
    )
