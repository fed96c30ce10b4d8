"""A plume's last frame and time mean, with its cone: on each plane, a slice, or at sensors."""

import numpy as np
import xarray as xr
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colorizer import Colorizer, ColorizingArtist
from matplotlib.figure import Figure

from sensillum.plot.choices import chosen, position
from sensillum.plot.plume.panels import few_planes, length, odour_scale
from sensillum.plot.style import GREY, SKY, letter, new_figure, short, with_units

TITLES = {"snapshot": "Last frame", "time_mean": "Time mean"}


def draw(field: xr.Dataset) -> Figure:
    fixed, _, _ = _view(field)
    if fixed == "z":
        field = few_planes(field)
    rows = field.sizes[fixed]
    row_height = 2.9 * np.clip(_flatness(field), 0.22, 0.6 if rows > 2 else 1.2)
    figure = new_figure(0.7 + rows * (row_height + 0.3))
    grid = figure.subplots(rows, 2, sharex=True, sharey=True, squeeze=False)
    colours = _colours(field)
    for (row, column), axes in np.ndenumerate(grid):
        name, place = list(TITLES)[column], field[fixed][row]
        _picture(axes, field, row, name, colours)
        stated = rows > 1 or fixed != "z" or place
        where = f", {_axis_name(field, fixed)} = {length(place)}" if stated else ""
        letter(axes, f"{chr(ord('A') + 2 * row + column)}  {TITLES[name]}{where}")
        axes.label_outer()
    figure.colorbar(
        ColorizingArtist(colours),
        ax=grid,
        label=_quantity(field),
        pad=0.02,
        aspect=12 * rows**0.7,
        extend="min",
    )
    return figure


def main_panel(axes: Axes, field: xr.Dataset, *, panel: str = "time_mean", plane: int = 0) -> None:
    """It shows the `panel` "time_mean" or "snapshot", on the `plane` at this position."""
    row, colours = position("plane", plane, field[_view(field)[0]]), _colours(field)
    _picture(axes, field, row, chosen("panel", panel, TITLES), colours)
    side = "top" if _flatness(field) < 0.6 else "right"
    axes.figure.colorbar(
        ColorizingArtist(colours), ax=axes, location=side, label=_quantity(field), extend="min"
    )


def _picture(axes: Axes, field: xr.Dataset, row: int, name: str, colours: Colorizer) -> None:
    fixed, across, up = _view(field)
    here = field.isel({fixed: row})
    cone = here["cone"].sel(floor_factor=1) if name == "time_mean" and "cone" in here else None
    paint = _sensors if "sensor" in field.dims else _image
    paint(axes, here[across], here[up], here[name].clip(min=colours.vmin), cone, colours)
    if "source" in here:
        place = [here["source"].values["xyz".index(axis)] for axis in (across, up)]
        axes.plot(*place, "*", color="white", mec="black", mew=0.5, ms=7)
    windward = across == "x" and field.attrs["wind"] != "none"
    label = "Along the wind, " * windward + _axis_name(field, across)
    axes.set_xlabel(with_units(label, field[across]))
    axes.set_ylabel(with_units(_axis_name(field, up), field[up]))
    axes.set_aspect("equal" if 0.15 < _flatness(field) < 1.2 else "auto")
    axes.grid(False)


def _colours(field: xr.Dataset) -> Colorizer:
    both = xr.concat([field[name] for name in TITLES], "kind")
    scale = odour_scale(both, field["floor"].item() if "floor" in field else None)
    return Colorizer(colormaps["magma_r"].with_extremes(bad=GREY), scale)


def _quantity(field: xr.Dataset) -> str:
    label = with_units(short(field.attrs["quantity"] or "concentration", 30), field["snapshot"])
    return label[0].upper() + label[1:]


def _axis_name(field: xr.Dataset, axis: str) -> str:
    return str(field.attrs["axes"]).split()["xyz".index(axis)]


def _flatness(field: xr.Dataset) -> float:
    width, height = (float(field[axis].max() - field[axis].min()) for axis in _view(field)[1:])
    return height / (width or 1)


def _view(field: xr.Dataset) -> tuple[str, str, str]:
    """Return the axis that a panel holds fixed, and those that run across it and up."""
    if field.sizes["z"] > 1 and field.sizes.get("y") == 1:
        return "y", "x", "z"
    if field.sizes["z"] > 1 and field.sizes.get("x") == 1:
        return "x", "y", "z"
    return "z", "x", "y"


def _image(
    axes: Axes,
    across: xr.DataArray,
    up: xr.DataArray,
    values: xr.DataArray,
    cone: xr.DataArray | None,
    colours: Colorizer,
) -> None:
    axes.pcolormesh(across, up, values, colorizer=colours, rasterized=True)
    if cone is not None and cone.any() and min(cone.shape) > 1:
        # A rim of zeros closes the outline where the cone reaches the picture's edge.
        rim = [np.pad(along.to_numpy(), 1, "edge") for along in (across, up)]
        axes.contour(*rim, np.pad(cone.to_numpy(), 1), [0.5], colors=SKY, linewidths=1)


def _sensors(
    axes: Axes,
    across: xr.DataArray,
    up: xr.DataArray,
    values: xr.DataArray,
    cone: xr.DataArray | None,
    colours: Colorizer,
) -> None:
    size = float(np.clip(4000 / len(values), 3, 40))
    inside = np.zeros(len(values), bool) if cone is None else cone.to_numpy()
    for among, edge, width in ((~inside, GREY, 0.3), (inside, SKY, 0.03 * size)):
        shown = among & values.notnull().to_numpy()
        places = across[shown], up[shown]
        axes.scatter(*places, size, values[shown], colorizer=colours, ec=edge, lw=width)
    axes.margins(0.06, 0.2)
