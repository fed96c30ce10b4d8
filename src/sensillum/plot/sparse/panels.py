"""What the sparse-coding figures share."""

import numpy as np
import xarray as xr
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator

from sensillum._utils.arrays import Floats
from sensillum.plot.style import BLUE, GREEN, GREY, VERMILION, text_size

CODE_COLOURS = {"sparse": VERMILION, "dense": BLUE, "lasso": GREEN}
CODE_MARKERS = {"sparse": "o", "dense": "s", "lasso": "^"}
TYPICAL_SIZE = (8, 128)


def typical(study: xr.Dataset) -> xr.Dataset:
    """Return the size nearest N = 8 and M = 128."""
    distance = sum(
        np.abs(np.log(study[axis] / size))
        for axis, size in zip(("dimensions", "neurons"), TYPICAL_SIZE, strict=True)
    )
    return study.isel(
        xr.DataArray(distance).where(study["span"].notnull().any("repeat")).argmin(...)
    )


def size_name(size: xr.Dataset) -> str:
    return f"N = {size['dimensions'].item()}, M = {size['neurons'].item()}"


def code_colours(result: xr.Dataset | xr.DataArray) -> dict[str, str]:
    return {code: CODE_COLOURS[code] for code in result["code"].values}


def code_name(result: xr.Dataset, code: str) -> str:
    return f"Lasso, penalty {result['penalty'].item():g}" if code == "lasso" else code.capitalize()


def say(axes: Axes, text: str) -> None:
    """Say why a panel is empty."""
    axes.text(0.5, 0.5, text, ha="center", va="center", color=GREY, transform=axes.transAxes)


def shades(values: xr.DataArray) -> Floats:
    return colormaps["viridis"](np.linspace(0, 0.88, len(values)))


def count_axis(axes: Axes, values: xr.DataArray) -> None:
    axes.set(xscale="log", xlabel="Neurons, M" if values.name == "neurons" else "Dimensions, N")
    axes.set_xticks(values, [str(value) for value in values.values])
    axes.xaxis.set_minor_locator(NullLocator())


def against_dimensions(axes: Axes, values: xr.DataArray, style: str = "-") -> None:
    """Draw each code's mean over the repeats. With one N, the codes stand side by side."""
    colours = code_colours(values)
    if values.sizes["dimensions"] == 1:
        for place, (code, colour) in enumerate(colours.items()):
            mean = values.sel(code=code).mean().item()
            axes.plot([place - 0.35, place + 0.35], [mean, mean], color=colour, ls=style, lw=1.5)
        axes.set_xticks(range(len(colours)), [code.capitalize() for code in colours])
        axes.set_xlim(-0.5, len(colours) - 0.5)
        return
    for code, colour in colours.items():
        fill = colour if style == "-" else "white"
        axes.plot(
            values["dimensions"],
            values.sel(code=code).mean("repeat"),
            color=colour,
            ls=style,
            marker=CODE_MARKERS[code],
            mfc=fill,
            lw=0.9,
        )
    count_axis(axes, values["dimensions"])


def code_legend(figure: Figure, result: xr.Dataset) -> None:
    handles = [
        Line2D([], [], color=colour, marker=CODE_MARKERS[code])
        for code, colour in code_colours(result).items()
    ]
    names = [code_name(result, code) for code in result["code"].values]
    figure.legend(handles, names, loc="outside upper center", ncols=len(names))


def style_legend(axes: Axes, styles: dict[str, str]) -> None:
    handles = [Line2D([], [], color=GREY, ls=style) for style in styles.values()]
    if axes.get_xscale() == "linear":
        # Codes that stand side by side leave no room.
        axes.set_xlim(right=1.9 * axes.get_xlim()[1])
        axes.tick_params("x", labelsize=text_size(6))
    axes.legend(handles, list(styles), labelspacing=0.2)


def mean_and_error(values: xr.DataArray) -> tuple[xr.DataArray, xr.DataArray]:
    """Return the mean over repeats and its standard error, which needs two of them."""
    mean, count = values.mean("repeat"), values.count("repeat")
    return mean, (
        ((values - mean) ** 2).sum("repeat") / (count * (count - 1)).where(count > 1)
    ) ** 0.5
