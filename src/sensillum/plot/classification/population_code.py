"""How a population carries the classes: its size, its neurons, its geometry and its noise."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sensillum._utils.errors import InputError
from sensillum.plot.classification import panels
from sensillum.plot.style import BLUE, GREY, letter, new_figure, short, split, text_size

NAMED_NEURONS = 3
MARKERS = "os^"


def draw(
    curve: xr.Dataset, importance: xr.Dataset, geometry: xr.Dataset, noise: xr.Dataset
) -> Figure:
    """Draw the last bin of `neuron_curve`, `neuron_importance`, `crossnobis` and the noise."""
    if "refusal" in curve.attrs:
        return panels.not_asked(curve)
    shown = list(panels.groups(geometry.isel(time=-1)).items())[:2]
    figure = new_figure(2.2 + 2.3 * len(shown))
    top, bottom = split(figure, rows=(2.2, 2.3 * len(shown)))
    sizes, neurons, shuffles = top.subplots(1, 3, width_ratios=[1.2, 1.2, 1])
    letter(sizes, "A  Number of neurons")
    _curve(sizes, curve.isel(time=-1))
    letter(neurons, "B  Neurons that matter")
    _importance(neurons, importance.isel(time=-1))
    letter(shuffles, "C  Noise correlations")
    _noise(shuffles, noise)

    row, letters = iter(bottom.subplots(len(shown), 2).flat), iter("DEFG")
    for name, group in shown:
        letter(axes := next(row), panels.titled(f"{next(letters)}  Distances", name))
        _distances(axes, group, geometry)
        letter(axes := next(row), panels.titled(f"{next(letters)}  Scaling", name))
        _embedding(axes, group)
    return figure


def main_panel(
    axes: Axes,
    curve: xr.Dataset | None = None,
    importance: xr.Dataset | None = None,
    geometry: xr.Dataset | None = None,
    noise: xr.Dataset | None = None,
    *,
    group: str | None = None,
) -> None:
    """It shows the one result that is given; of `geometry`, one `group`'s distances."""
    given = [result for result in (curve, importance, geometry, noise) if result is not None]
    if len(given) != 1:
        raise InputError("A panel shows one of curve, importance, geometry and noise. Give one.")
    panels.require_answer(given[0])
    if geometry is not None:
        _distances(axes, panels.one_group(geometry.isel(time=-1), group), geometry)
    elif group is not None:
        raise InputError("Only geometry is shown for one group. Leave out group.")
    elif curve is not None:
        _curve(axes, curve.isel(time=-1))
    elif importance is not None:
        _importance(axes, importance.isel(time=-1))
        panels.legend_above(axes)
    else:
        _noise(axes, given[0])


def _distances(axes: Axes, group: xr.Dataset, geometry: xr.Dataset) -> None:
    """Groups share a scale, which reaches below 0 where an unbiased distance does."""
    every = geometry["distance"].isel(time=-1)
    low, high = min(float(every.min()), 0), max(float(every.max()), 1e-9)
    panels.table(axes, group["distance"], "Crossnobis distance per neuron", high, low)


def _curve(axes: Axes, curve: xr.Dataset) -> None:
    for number, (name, group) in enumerate(panels.groups(curve).items()):
        size, mean, spread = group["population_size"], group["accuracy"], group["spread"]
        shade = panels.colour(number)
        axes.fill_between(size, mean - spread, mean + spread, color=shade, alpha=0.2, linewidth=0)
        axes.plot(size, mean, "o-", color=shade, label=short(name))
    panels.reference(axes, float(curve["chance"]))
    panels.size_axis(axes, curve["population_size"])
    axes.set_ylabel(panels.ACCURACY)
    axes.set_ylim(bottom=0)
    panels.legend(axes)


def _importance(axes: Axes, importance: xr.Dataset) -> None:
    column = importance.attrs.get("compare")
    alone, contribution = importance["alone"].values, importance["contribution"].values
    shades = np.full(len(alone), BLUE)
    if column in importance.coords:
        for number, level in enumerate(importance.attrs["groups"].splitlines()):
            shades[importance[column].values == level] = panels.colour(number)
            axes.plot([], [], ".", color=panels.colour(number), label=short(level))
    axes.scatter(
        alone, contribution, 5, shades, alpha=0.7, linewidths=0, rasterized=len(alone) > 2000
    )
    for rank, best in enumerate(np.argsort(-contribution)[:NAMED_NEURONS]):
        axes.annotate(
            short(importance["neuron"].values[best], 20),
            (alone[best], contribution[best]),
            (0.03, 0.96 - 0.08 * rank),
            textcoords="axes fraction",
            size=text_size(6),
            bbox={"color": "white", "alpha": 0.8, "pad": 0.5},
            va="center",
            arrowprops={"arrowstyle": "-", "color": GREY, "linewidth": 0.3, "relpos": (1, 0.5)},
        )
    panels.reference(axes, 0)
    axes.axvline(float(importance["chance"]), color=GREY, linewidth=0.6, linestyle=":")
    axes.set(xlabel="Accuracy alone", ylabel="Contribution (log-odds)")


def _noise(axes: Axes, noise: xr.Dataset) -> None:
    if "intact" not in noise:
        axes.text(0.5, 0.5, "No two neurons were\nrecorded together", ha="center", color=GREY)
        axes.set_axis_off()
        return
    groups = panels.groups(noise.isel(time=-1))
    for number, group in enumerate(groups.values()):
        shuffled = group["shuffled"].values
        places = number + np.linspace(-0.2, 0.2, len(shuffled))
        axes.plot(places, shuffled, ".", color=GREY, ms=2.5, label="" if number else "shuffled")
        label = "" if number else "as recorded"
        axes.hlines(group["intact"], number - 0.3, number + 0.3, panels.colour(number), label=label)
    panels.name_ticks(axes.xaxis, xr.DataArray(list(groups)))
    axes.set(xlim=(-0.6, len(groups) - 0.4), ylabel=panels.ACCURACY)
    axes.margins(y=0.35)
    panels.legend(axes)


def _embedding(axes: Axes, geometry: xr.Dataset) -> None:
    places, shares = geometry["embedding"].values, geometry["explained"].values
    x, y = places[:, 0], places[:, 1] if len(shares) > 1 else np.zeros(len(places))
    for number, name in enumerate(geometry["label"].values):
        marker = MARKERS[number // len(panels.COLOURS) % len(MARKERS)]
        shade = panels.colour(number)
        axes.plot(x[number], y[number], marker, color=shade, markersize=4, label=short(name, 12))
    if len(x) <= len(MARKERS) * len(panels.COLOURS):
        columns = -(-len(x) // 11)
        axes.legend(
            loc="center left",
            bbox_to_anchor=(1, 0.5),
            ncols=columns,
            fontsize=text_size(6),
            handlelength=0.6,
            columnspacing=1,
        )
    names = [f"Component {number} ({share:.0%})" for number, share in enumerate(shares, 1)]
    axes.set(xlabel=names[0], ylabel="".join(names[1:2]), box_aspect=1)
    axes.margins(0.18)
    axes.set_aspect("equal", adjustable="datalim")
