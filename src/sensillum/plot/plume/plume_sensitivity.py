"""χ as memory, training size and detection floor vary."""

import numpy as np
import xarray as xr
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from sensillum.plot.plume.panels import (
    CHI,
    chi_axis,
    family_legend,
    family_line,
    length,
    main_families,
)
from sensillum.plot.style import PALE, letter, new_figure, with_units

LABELS = {
    "memory": "Memory (frames)",
    "training_windows": "Training windows",
    "floor": "Detection floor",
}


def draw(sensitivity: xr.Dataset) -> Figure:
    planes = sensitivity.sizes["z"]
    figure = new_figure(0.6 + 2 * planes)
    grid = figure.subplots(planes, len(LABELS), sharey=True, squeeze=False)
    for number, ((plane, column), axes) in enumerate(np.ndenumerate(grid)):
        here, name = sensitivity.isel(z=plane), list(LABELS)[column]
        values = here[name]
        axes.axvline(values.attrs["chosen"], color=PALE, lw=5)
        for family in here["family"].values:
            best = here.sel(family=family)
            family_line(axes, family, values, best[f"chi_by_{name}"], best[f"chi_error_by_{name}"])
        axes.set(
            xscale="log", xlabel=with_units(LABELS[name], values), ylabel="" if column else CHI
        )
        axes.set_xlim(values.min().item() / 1.4, values.max().item() * 1.4)
        rounded = [float(f"{value:.2g}") if name == "floor" else value for value in values.values]
        axes.set_xticks(values, [f"{value:g}" for value in rounded])
        axes.xaxis.set_minor_locator(NullLocator())
        letter(axes, chr(ord("A") + number) + f"  Height {length(here['z'])}" * (planes > 1))
    for axes in grid.flat:
        chi_axis(axes)
    family_legend(figure, main_families(sensitivity))
    return figure
