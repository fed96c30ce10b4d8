"""χ of each plane's model on every plane."""

import numpy as np
import xarray as xr
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sensillum.plot.plume.panels import CHI
from sensillum.plot.style import BLACK, GREY, PALE, new_figure, short, text_size

MOST_NUMBERED = 14
# Guessing, at 1, lies in the middle of the scale.
WORST = 2


def draw(transfer: xr.Dataset) -> Figure:
    """Draw what `sensillum.plume.transfer_distance` returns."""
    figure = new_figure(min(2.4 + 0.35 * transfer.sizes["trained_on"], 6.5))
    main_panel(figure.subplots(), transfer)
    return figure


def main_panel(axes: Axes, transfer: xr.Dataset) -> None:
    """It is the whole matrix."""
    chi, count = transfer["chi"].to_numpy(), transfer.sizes["trained_on"]
    colours = colormaps["RdBu_r"].with_extremes(bad=PALE)
    image = axes.imshow(chi, colours, vmin=0, vmax=WORST)
    if count <= MOST_NUMBERED:
        for (row, column), value in np.ndenumerate(chi):
            axes.text(
                column,
                row,
                _cell(value, bool(transfer["same_scales"][row, column])),
                ha="center",
                va="center",
                size=text_size(6.5),
                color="white" if abs(value - 1) > 0.6 else BLACK,
                weight="bold" if row == column else "normal",
            )
    labels = _labels(transfer["trained_on"].values.tolist())
    places = range(0, count, -(-count // (2 * MOST_NUMBERED)))
    shown = [labels[place] for place in places]
    axes.set_xticks(
        places, shown, rotation=30, ha="right", rotation_mode="anchor", size=text_size(6.5)
    )
    axes.set_yticks(places, shown, size=text_size(6.5))
    axes.set(xlabel="Tested on", ylabel="Trained on")
    if not transfer["same_scales"].all():
        axes.set_title(
            "† The plumes differ in frame step or units", color=GREY, size=text_size(6.5)
        )
    elif count == 1:
        axes.set_title("There is no second plane or plume", color=GREY, size=text_size(6.5))
    axes.grid(False)
    beside = axes.inset_axes((1.04, 0, 0.05, 1))
    axes.figure.colorbar(image, cax=beside, label=CHI, extend="max", ticks=[0, 1, WORST])


def _cell(chi: float, same_scales: bool) -> str:
    if np.isnan(chi):
        return ""
    return (f"{chi:.2f}" if chi < 10 else f"{chi:.3g}") + ("" if same_scales else "†")


def _labels(names: list[str]) -> list[str]:
    """Name each plane by its height, and by its plume unless there is only one."""
    parts = [name.partition(", height ") for name in names]
    if len(names) > 1 and len({plume for plume, _, _ in parts}) == 1:
        return [f"Height {height}" for _, _, height in parts]
    return [short(plume) + joint + height for plume, joint, height in parts]
