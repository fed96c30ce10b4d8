"""Predicted against true distance, for each family's best features."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sensillum.plot.choices import chosen
from sensillum.plot.plume.panels import (
    FAMILY_LOOKS,
    features_name,
    few_planes,
    length,
    main_families,
    nothing_learnt,
    plane_at,
)
from sensillum.plot.style import GREY, new_figure, with_units


def draw(skill: xr.Dataset) -> Figure:
    skill = few_planes(skill.sel(region="all"), 4)
    families = main_families(skill)
    figure = new_figure(0.6 + 7.2 / len(families) * skill.sizes["z"])
    grid = figure.subplots(skill.sizes["z"], len(families), sharex=True, sharey=True, squeeze=False)
    for (plane, column), axes in np.ndenumerate(grid):
        here = skill.isel(z=plane).sel(family=families[column])
        _scatter(axes, here, _reach(skill))
        axes.set_title(_score(here))
        if skill.sizes["z"] > 1:
            axes.set_ylabel(f"Height {length(here['z'])}\n{axes.get_ylabel()}")
        axes.label_outer()
    return figure


def main_panel(axes: Axes, skill: xr.Dataset, *, family: str = "all", plane: int = 0) -> None:
    """It shows the best of one `family`, on the `plane` at this position.

    Families are "intensity", "timing", "mixed pair", "all" and, with your features, "own".
    """
    skill = skill.sel(region="all")
    here = plane_at(skill, plane).sel(family=chosen("family", family, main_families(skill)))
    _scatter(axes, here, _reach(skill))
    axes.text(0.97, 0.03, _score(here), ha="right", transform=axes.transAxes)


def _reach(skill: xr.Dataset) -> float:
    return float(np.nan_to_num(skill["true_distance"].max().item(), nan=1) * 1.05)


def _score(best: xr.Dataset) -> str:
    if best["best_chi"].isnull():
        return ""
    return f"{features_name(best['best'].item())}\nχ = {best['best_chi'].item():.2f}"


def _scatter(axes: Axes, best: xr.Dataset, reach: float) -> None:
    axes.plot([0, reach], [0, reach], color=GREY, ls=":", lw=0.8)
    axes.plot(
        best["true_distance"],
        best["predicted_distance"],
        ".",
        color=FAMILY_LOOKS[best["family"].item()][1],
        ms=1.6,
        mew=0,
        alpha=0.4,
        rasterized=True,
    )
    if best["best_chi"].isnull():
        nothing_learnt(axes)
    axes.set(
        xlabel=with_units("True distance", best["true_distance"]),
        ylabel=with_units("Predicted distance", best["true_distance"]),
        xlim=(0, reach),
        ylim=(0, reach),
        aspect="equal",
    )
    axes.locator_params(nbins=5, steps=[1, 2, 5, 10])
