"""Names, colours and panels that the plume figures share."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import FigureBase
from matplotlib.lines import Line2D

from sensillum._utils.arrays import Floats
from sensillum.plot.choices import position
from sensillum.plot.style import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    PALE,
    PURPLE,
    VERMILION,
    short,
    text_size,
    with_units,
)
from sensillum.plume.options import FAMILIES, FEATURE_SETS, MAIN_FAMILIES, OWN
from sensillum.plume.orientation import CALM

FAMILY_LOOKS = {
    "intensity": ("Intensity", VERMILION, "o"),
    "timing": ("Timing", BLUE, "s"),
    "mixed pair": ("Intensity + timing", GREEN, "^"),
    "unmixed pair": ("Two of a kind", GREY, "v"),
    "all": ("All five", BLACK, "D"),
    OWN: ("Your own", PURPLE, "P"),
}
CHI = "Error χ"
MOST_PLANES = 6
BAR_ROOM = 0.3


def few_planes(result: xr.Dataset, most: int = MOST_PLANES) -> xr.Dataset:
    """Keep as many planes as a page can show, spread from the lowest to the highest."""
    return result.isel(z=np.unique(np.linspace(0, result.sizes["z"] - 1, most).round().astype(int)))


def main_families(result: xr.Dataset) -> tuple[str, ...]:
    return (*MAIN_FAMILIES, OWN) if OWN in result["family"] else MAIN_FAMILIES


def ranked_families(skill: xr.Dataset) -> tuple[str, ...]:
    return tuple(family for family in FAMILY_LOOKS if family in skill["family"])


def ranking_height(skill: xr.Dataset) -> float:
    """Return how many times its usual height a ranking needs, for any features of the user's."""
    return 1 + 0.8 * (skill.sizes["features"] / len(FEATURE_SETS) - 1)


def direction(result: xr.Dataset) -> str:
    return "Radial" if result.attrs.get("wind") == CALM else "Downwind"


def length(value: xr.DataArray, digits: int = 6) -> str:
    """Write one length, with any unit."""
    units: str = value.attrs.get("units", "1")
    return f"{value.item():.{digits}g}" + f" {short(units, 8)}" * (units != "1")


def plane_at(result: xr.Dataset, plane: int) -> xr.Dataset:
    return result.isel(z=position("plane", plane, result["z"]))


def height_colours(result: xr.Dataset) -> Floats:
    return np.asarray(colormaps["viridis"](np.linspace(0, 0.85, result.sizes["z"])))


def height_key(result: xr.Dataset) -> dict[str, Any]:
    """Return the arguments of a legend that names each plane's colour."""
    return {
        "handles": [Line2D([], [], color=colour) for colour in height_colours(result)],
        "labels": [f"{height:g}" for height in result["z"].values],
        "title": with_units("Height", result["z"]),
    }


def features_name(name: str) -> str:
    return "all five" if name == "all" else short(name.replace("+", " + "), 26)


def odour_scale(values: xr.DataArray, lowest: float | None = None) -> Normalize:
    """Use a logarithmic scale, unless the field is far from being a concentration."""
    top, bottom = values.max().item(), values.min().item()
    if not top > 0 or bottom < -0.3 * top or bottom > 0.05 * top:
        return Normalize(bottom, top)
    return LogNorm(min(lowest or top * 1e-4, top / 10), top, clip=True)


def family_line(
    axes: Axes, family: str, places: xr.DataArray, chi: xr.DataArray, error: xr.DataArray
) -> None:
    _, colour, marker = FAMILY_LOOKS[family]
    axes.errorbar(places, chi, error, color=colour, marker=marker, ms=3.5, lw=1, elinewidth=0.7)


def family_legend(figure: FigureBase, families: tuple[str, ...]) -> None:
    looks = [FAMILY_LOOKS[family] for family in families]
    handles = [
        Line2D([], [], color=colour, marker=marker, ms=3.5, lw=1) for _, colour, marker in looks
    ]
    figure.legend(
        handles, [name for name, *_ in looks], loc="outside upper center", ncols=len(looks)
    )


def chi_axis(axes: Axes) -> None:
    axes.axhline(1, color=GREY, ls=":", lw=0.8)
    # A short record's longest bars run off the panel, or they would flatten all else.
    panels = axes.get_shared_y_axes().get_siblings(axes)
    values = [np.asarray(line.get_ydata(), float) for panel in panels for line in panel.lines]
    axes.set_ylim(0, min(axes.get_ylim()[1], np.nanmax(np.concatenate(values)) + BAR_ROOM))


def ranking(axes: Axes, chi: xr.DataArray, error: xr.DataArray) -> None:
    """Draw χ for every set of features, one row each, grouped by family."""
    members = {
        **FAMILIES,
        OWN: [name for name in chi["features"].values if name not in FEATURE_SETS],
    }
    rows: list[str] = []
    for family, (_, colour, marker) in FAMILY_LOOKS.items():
        if names := list(members[family]):
            values, reach = (each.sel(features=names).to_numpy() for each in (chi, error))
            places = len(rows) + np.arange(len(names))
            axes.errorbar(values, places, None, reach, marker, color=colour, ms=3.5, lw=0.8)
            rows += names
    axes.set_yticks(range(len(rows)), [features_name(name) for name in rows], size=text_size(6.5))
    axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel=CHI)
    axes.set_xlim(
        0, np.clip(axes.get_xlim()[1], 1.08, chi.fillna(1).clip(min=1).max().item() + BAR_ROOM)
    )
    axes.axvline(1, color=GREY, ls=":", lw=0.8)
    axes.grid(axis="y", color=PALE)
    if chi.isnull().all():
        nothing_learnt(axes)


def power_law(axes: Axes, curve: xr.DataArray, exponent: float, label: str) -> None:
    """Draw a guide of this slope that touches a curve from above."""
    places = curve[curve.dims[0]]
    guide = places**exponent * (curve / places**exponent).max()
    axes.legend(axes.plot(places, guide, ":", color=GREY), [label], loc="lower left")


def nothing_learnt(axes: Axes) -> None:
    _say(axes, "Nothing to\nlearn from")


def unmeasured(axes: Axes) -> None:
    axes.set(xticks=[], yticks=[])
    _say(axes, "The record\ncannot show this")


def _say(axes: Axes, text: str) -> None:
    axes.text(
        0.5,
        0.5,
        text,
        ha="center",
        va="center",
        color=GREY,
        transform=axes.transAxes,
    )
