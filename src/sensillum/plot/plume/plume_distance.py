"""The ranking of features near the source and far from it."""

import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sensillum.plot.choices import chosen
from sensillum.plot.plume.panels import (
    CHI,
    chi_axis,
    family_legend,
    family_line,
    length,
    main_families,
    ranked_families,
    ranking,
    ranking_height,
)
from sensillum.plot.style import letter, new_figure, with_units


def draw(skill: xr.Dataset) -> Figure:
    several = skill.sizes["z"] > 1
    figure = new_figure((5.2 if several else 3.1) * ranking_height(skill))
    grid = figure.subplots(
        1 + several, 2, sharey="row", squeeze=False, height_ratios=[1.4, 1][: 1 + several]
    )
    for column, (region, side) in enumerate({"near": "up to", "far": "beyond"}.items()):
        here = skill.sel(z=skill["source_plane"].item(), region=region)
        main_panel(grid[0, column], skill, region=region)
        height = f", height {length(here['z'])}" * several
        letter(
            grid[0, column],
            f"{'AB'[column]}  {region.capitalize()} ({side} {length(skill['near'], 3)}){height}",
        )
        if several:
            axes = grid[1, column]
            for family in main_families(skill):
                best = skill.sel(region=region, family=family)
                family_line(axes, family, skill["z"], best["best_chi"], best["best_chi_error"])
            letter(axes, f"{'CD'[column]}  {region.capitalize()}, best of each family")
            axes.set(xlabel=with_units("Height", skill["z"]), ylabel="" if column else CHI)
    for axes in grid[1:].flat:
        chi_axis(axes)
    family_legend(figure, ranked_families(skill))
    return figure


def main_panel(axes: Axes, skill: xr.Dataset, *, region: str = "near") -> None:
    """It ranks the features on the source's plane, in the `region` "near" or "far"."""
    region = chosen("region", region, ("near", "far"))
    here = skill.sel(z=skill["source_plane"].item(), region=region)
    ranking(axes, here["chi"], here["chi_error"])
