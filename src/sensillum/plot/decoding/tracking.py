"""Rate maps, the posterior against the true path, and each decoder's errors."""

import re
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase

from sensillum.plot.style import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    SKY,
    VERMILION,
    letter,
    new_figure,
    short,
    split,
    text_size,
    with_units,
)

LOOKS = {
    "grid_filter": ("Grid filter", BLUE),
    "smooth_prior": ("Smooth prior", SKY),
    "random_walk": ("Random walk", SKY),
    "without_prior": ("No prior", SKY),
    "without_spikes": ("No spikes", GREY),
    "gaussian_tuning": ("Gaussian tuning", GREY),
    "memoryless": ("Memoryless", GREY),
    "grid_smoother": ("Smoother (not causal)", GREEN),
}
_UNIT_IN_NAME = re.compile(r"[\s_(\[]+(m|cm|mm|px|rad|deg)[)\]]?$", re.IGNORECASE)
CHANCE: dict[str, Any] = {"marker": "|", "ls": "", "color": VERMILION, "mew": 1.2}
SHOWN_SECONDS = 100
SHOWN_MAPS = 16


def draw(scores: xr.Dataset) -> Figure:
    flat = scores.sizes["coordinate"] == 1
    figure = new_figure(6.3 if flat else 7.5)
    maps, path, errors = split(figure, rows=[1.9, 1.9 if flat else 3, 2.3])
    (_maps_on_a_line if flat else _maps_on_a_plane)(maps, scores)
    _path(path, scores)
    _errors(errors, scores)
    return figure


def _name(scores: xr.Dataset, axis: int) -> str:
    name = _UNIT_IN_NAME.sub("", scores["coordinate"].values[axis])
    return with_units(short(name), scores["position"])


def _maps_on_a_line(figure: FigureBase, scores: xr.Dataset) -> None:
    axes, maps = figure.subplots(), scores["rate_map"]
    ordered = (maps / maps.max("place_1")).isel(
        unit=maps.fillna(0).argmax("place_1").values.argsort()
    )
    image = axes.pcolormesh(
        scores["place_1"],
        1 + np.arange(len(maps)),
        ordered,
        cmap="cividis",
        vmin=0,
        vmax=1,
        rasterized=True,
    )
    axes.set(xlabel=_name(scores, 0), ylabel="Unit, by peak")
    axes.locator_params("y", integer=True)
    figure.colorbar(image, ax=axes, label="Rate over its peak", pad=0.015, aspect=12)
    letter(axes, "A  Rate maps, from the training time")


def _maps_on_a_plane(figure: FigureBase, scores: xr.Dataset) -> None:
    peaks = scores["rate_map"].max(["place_1", "place_2"]).values
    letter(
        figure,
        f"A  Rate maps of the {min(SHOWN_MAPS, len(peaks))} units with the highest peaks, from "
        "the training time",
    )
    panels = figure.subplots(2, SHOWN_MAPS // 2).ravel()
    for axes in panels:
        axes.set_axis_off()
    for axes, unit in zip(panels, np.argsort(-peaks), strict=False):
        axes.imshow(scores["rate_map"][unit].T, "cividis", vmin=0, origin="lower")
        axes.set_title(
            f"{short(scores['unit'].values[unit], 8)}: {peaks[unit]:.0f} Hz",
            size=text_size(6),
            pad=2,
        )


def _path(figure: FigureBase, scores: xr.Dataset) -> None:
    span = slice(scores["shown_time"][0].item(), scores["shown_time"][0].item() + SHOWN_SECONDS)
    shown = scores.sel(time=span, shown_time=span)
    panels = figure.subplots(scores.sizes["coordinate"], 1, sharex=True, squeeze=False)[:, 0]
    places = [f"place_{axis + 1}" for axis in range(len(panels))]
    marginals = [shown["posterior"].sum(set(places) - {place}).T for place in places]
    # The panels share one colour bar.
    highest = max(np.quantile(marginal, 0.99) for marginal in marginals)
    for axis, (axes, place, marginal) in enumerate(zip(panels, places, marginals, strict=True)):
        image = axes.pcolormesh(
            shown["shown_time"],
            shown[place],
            marginal,
            cmap="Blues",
            vmin=0,
            vmax=highest,
            rasterized=True,
        )
        axes.plot(
            shown["time"],
            shown["position"][:, axis],
            ".",
            color=VERMILION,
            ms=2,
            mew=0,
            label="True position",
        )
        axes.set(ylabel=_name(scores, axis))
    panels[-1].set_xlabel("Time (s)")
    figure.colorbar(
        image,
        ax=panels,
        label="Probability per place",
        pad=0.015,
        aspect=12 * len(panels),
        extend="max",
    )
    letter(panels[0], "B  The grid filter's posterior, at the start of a test")
    panels[0].legend(loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0, markerscale=4)


def main_panel(axes: Axes, scores: xr.Dataset) -> None:
    """It shows each decoder's mean error, with dots for blocks of time and ticks for chance."""
    scores = _in_order(scores)
    names, colours = zip(*(LOOKS[name] for name in scores["decoder"].values), strict=True)
    rows = np.arange(len(names))
    axes.barh(rows, scores["mean_error"], 0.7, color=colours)
    axes.plot(scores["block_error"].T, rows, "o", color=BLACK, ms=1.8, mew=0)
    axes.plot(scores["chance_error"], rows, ms=8, label="Chance", **CHANCE)
    axes.set_yticks(rows, names)
    axes.set(xlabel=with_units("Mean error", scores["mean_error"]), ylim=(len(rows) - 0.4, -0.6))


def _in_order(scores: xr.Dataset) -> xr.Dataset:
    return scores.sel(decoder=[name for name in LOOKS if name in scores["decoder"]])


def _errors(figure: FigureBase, scores: xr.Dataset) -> None:
    means, apart, regions = figure.subplots(1, 3, sharey=True)
    scores = _in_order(scores)
    colours = [LOOKS[name][1] for name in scores["decoder"].values]
    rows, label = np.arange(len(colours)), with_units("Mean error", scores["mean_error"])
    below: dict[str, Any] = {
        "loc": "upper center",
        "bbox_to_anchor": (0.5, -0.24),
        "ncols": 3,
        "columnspacing": 0.8,
        "handletextpad": 0.3,
    }

    main_panel(means, scores)
    means.legend(**below)
    letter(means, "C  Held-out errors")

    for behaviour, offset, colour in (("running", -0.19, BLACK), ("resting", 0.19, ORANGE)):
        own = scores.sel(behaviour=behaviour)
        if share := own["time_share"].item():
            name = f"{behaviour.capitalize()}, {share:.0%}"
            apart.barh(rows + offset, own["behaviour_error"], 0.36, color=colour, label=name)
            apart.plot(own["behaviour_chance_error"], rows + offset, ms=4, **CHANCE)
    apart.set(xlabel=label)
    apart.legend(**below)
    letter(apart, "D  By behaviour")

    regions.barh(rows, scores["region_share"], 0.7, color=colours, label="Visited area")
    regions.plot(scores["coverage"], rows, "D", color=BLACK, ms=2.8, label="Test time")
    regions.axvline(0.95, color=BLACK, ls=":", lw=0.8)
    regions.set(xlabel="Share inside the region", xlim=(0, 1.02))
    regions.legend(**below)
    letter(regions, "E  95% regions")
