"""The ranking of features on each plane, for downwind and crosswind distance."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sensillum.plot.plume.panels import (
    direction,
    family_legend,
    few_planes,
    length,
    plane_at,
    ranked_families,
    ranking,
    ranking_height,
)
from sensillum.plot.style import letter, new_figure


def draw(skill: xr.Dataset) -> Figure:
    skill = few_planes(skill.sel(region="all"), 4)
    several = skill.sizes["z"] > 1
    targets = {"chi": direction(skill)}
    if skill["chi_crosswind"].notnull().any():
        targets["chi_crosswind"] = "Crosswind"
    shape = (len(targets), skill.sizes["z"]) if several else (1, len(targets))
    figure = new_figure((0.6 + 2.5 * shape[0]) * ranking_height(skill))
    grid = figure.subplots(*shape, sharey=True, squeeze=False)
    for number, ((target, plane), axes) in enumerate(
        np.ndenumerate(grid.reshape(len(targets), -1))
    ):
        here, name = skill.isel(z=plane), list(targets)[target]
        ranking(axes, here[name], here[f"{name}_error"])
        height = f"\nheight {length(here['z'])}" if several else " distance"
        letter(axes, f"{chr(ord('A') + number)}  {targets[name]}{height}")
    family_legend(figure, ranked_families(skill))
    return figure


def main_panel(axes: Axes, skill: xr.Dataset, *, plane: int = 0) -> None:
    """It ranks the features for downwind distance, on the `plane` at this position."""
    here = plane_at(skill.sel(region="all"), plane)
    ranking(axes, here["chi"], here["chi_error"])
