"""What the figures of classification share."""

import textwrap
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure
from matplotlib.transforms import ScaledTranslation
from matplotlib.typing import ColorType

from sensillum._utils.errors import InputError
from sensillum.classification.options import ALPHA
from sensillum.plot.choices import chosen
from sensillum.plot.style import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    SKY,
    VERMILION,
    new_figure,
    short,
    text_size,
)

TIME = "Centre of the bin (s)"
ACCURACY = "Balanced accuracy"
COLOURS = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, BLACK)
MOST_TICKS = 16
# The share of a panel's height that a row of marks takes.
ROW = 0.04


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def groups(result: xr.Dataset) -> dict[str, xr.Dataset]:
    """Return each compared group by name, or the whole result under no name."""
    if (column := result.attrs.get("compare")) is None:
        return {"": result}
    return {str(level): result.sel({column: level}) for level in result[column].values}


def one_group(result: xr.Dataset, group: str | None) -> xr.Dataset:
    """Return the compared group of this name, or the first."""
    each = groups(result)
    if group is not None and "" in each:
        raise InputError("The result compares no groups. Leave out group.")
    return each[chosen("group", group, each)]


def require_answer(result: xr.Dataset) -> None:
    if "refusal" in result.attrs:
        raise InputError(f"Not classified. {result.attrs['refusal']}")


def titled(title: str, *details: str) -> str:
    """Put the details on a second line, unless they are brief."""
    detail = ", ".join(short(one, 14) for one in details if one)
    return (", " if len(title + detail) < 20 else "\n").join(filter(None, [title, detail]))


def at_peak(result: xr.Dataset) -> str:
    return f"{float(result['peak_time']):g} s"


def not_asked(result: xr.Dataset) -> Figure:
    """Stand in for a figure of a question that the data could not answer."""
    figure = new_figure(1.0)
    message = textwrap.fill(f"Not classified. {result.attrs['refusal']}", 120)
    figure.text(0.5, 0.55, message, ha="center", va="center")
    return figure


def course(axes: Axes, result: xr.Dataset, name: str, shade: ColorType, label: str = "") -> None:
    """Draw a variable over time, with its interval. A single bin gets a point and a bar."""
    time, low, high = result["time"], result[f"{name}_low"], result[f"{name}_high"]
    if len(time) > 1:
        axes.fill_between(time, low, high, color=shade, alpha=0.2, linewidth=0)
        axes.plot(time, result[name], color=shade, label=short(label, 30))
        axes.margins(x=0.03)
    else:
        axes.vlines(time, low, high, color=shade, alpha=0.6)
        axes.plot(time, result[name], "o", color=shade, label=short(label, 30))
        axes.set_xticks(time.values)
    axes.set_xlabel(TIME)


def passing_bins(axes: Axes, p: xr.DataArray, shade: ColorType, row: int) -> None:
    """Mark the bins that pass along the top of a panel."""
    passed = p["time"].values[p.values <= ALPHA]
    height = np.full(len(passed), 1 - ROW * (row + 1))
    axes.plot(passed, height, "s", ms=2, color=shade, transform=axes.get_xaxis_transform())


def leave_room(axes: Axes, low: float, high: float, *, above: int, below: int = 0) -> None:
    """Show from `low` to `high`, clear of these numbers of rows of marks."""
    top, bottom = min(ROW * (above + 1), 0.4), min(ROW * (below + 0.5), 0.4) * bool(below)
    span = (high - low) / (1 - top - bottom)
    axes.set_ylim(low - bottom * span, high + top * span)


def reference(axes: Axes, level: float) -> None:
    axes.axhline(level, color=GREY, linewidth=0.6, linestyle=":")


def size_axis(axes: Axes, sizes: xr.DataArray) -> None:
    powers = sizes.values[:: 2 if len(sizes) > 8 else 1]
    most = sizes.values[-1]
    shown = [*powers[powers < most / (2.5 if len(sizes) > 8 else 1.5)], most]
    axes.set(xscale="log", xlabel="Neurons")
    axes.set_xticks(shown, [str(size) for size in shown])
    axes.minorticks_off()


def name_ticks(axis: Axis, names: xr.DataArray) -> None:
    every = -(-len(names) // MOST_TICKS)
    labels = [short(name, 12) for name in names.values[::every]]
    slanted = isinstance(axis, XAxis) and sum(map(len, labels)) > 20
    places = range(0, len(names), every) if any(labels) else []
    axis.set_ticks(places, labels[: len(places)], rotation=90 if slanted else 0)
    if len(labels) > 10:
        axis.set_tick_params(labelsize=text_size(5.5))


def table(
    axes: Axes, values: xr.DataArray, label: str, high: float | None = None, low: float = 0
) -> QuadMesh:
    """Draw a square matrix with named rows and columns, and its colour bar."""
    rows, columns = (values[dim] for dim in values.dims)
    mesh = axes.pcolormesh(range(len(columns)), range(len(rows)), values, vmin=low, vmax=high)
    axes.grid(False)
    axes.set_aspect("equal")
    axes.invert_yaxis()
    name_ticks(axes.xaxis, columns)
    name_ticks(axes.yaxis, rows)
    colour_bar(axes, mesh, label)
    return mesh


def colour_bar(axes: Axes, mesh: QuadMesh, label: str) -> None:
    axes.figure.colorbar(mesh, cax=axes.inset_axes((1.04, 0, 0.05, 1)), label=label)


def legend(axes: Axes, **placing: Any) -> None:
    if axes.get_legend_handles_labels()[0]:
        axes.legend(fontsize=text_size(6), handlelength=1.4, columnspacing=1, **placing)


def legend_below(axes: Axes) -> None:
    """Put the legend under the axis's label, since curves over time may fill any corner."""
    lowered = ScaledTranslation(0, -text_size(23) / 72, axes.figure.dpi_scale_trans)
    transform = axes.transAxes + lowered
    legend(axes, loc="upper center", bbox_to_anchor=(0.5, 0), bbox_transform=transform, ncols=2)


def legend_above(axes: Axes) -> None:
    """Put the legend where a main panel has no title."""
    legend(axes, loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0, ncols=2)
