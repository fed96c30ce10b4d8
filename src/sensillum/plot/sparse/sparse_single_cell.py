"""A neuron's gain against N and M, with the laws; or each neuron of a given dictionary."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sensillum.plot.sparse.neuron_panels import each_neuron
from sensillum.plot.sparse.panels import CODE_COLOURS, count_axis, mean_and_error, say, shades
from sensillum.plot.style import BLACK, letter, new_figure
from sensillum.sparse.contrasts import at_reference
from sensillum.sparse.options import CODES

GAIN = "Gain (neuron's SD / input's SD)"


def draw(study: xr.Dataset, exponents: xr.Dataset) -> Figure:
    study, exponents = at_reference(study), at_reference(exponents)
    if "neuron_gain" in study:
        return each_neuron(study)
    figure = new_figure(4.8)
    grid = figure.subplots(2, 3)
    for (by_neurons, by_dimensions, fits), code, panels in zip(
        grid, CODES, ("ABC", "DEF"), strict=True
    ):
        for axes, panel, axis, other in (
            (by_neurons, panels[0], "neurons", "dimensions"),
            (by_dimensions, panels[1], "dimensions", "neurons"),
        ):
            _family(axes, study, code, axis, other)
            letter(axes, f"{panel}  {code.capitalize()}")
        _exponents(fits, exponents["exponent"].sel(code=code), code)
        letter(fits, f"{panels[2]}  Exponent of M")
    for axes, title in zip(grid[0], "NM", strict=False):
        axes.legend(
            title=title,
            loc="center left",
            bbox_to_anchor=(1, 0.5),
            handlelength=0.6,
            borderaxespad=0.4,
            frameon=True,
            handletextpad=0.4,
        )
    return figure


def main_panel(axes: Axes, study: xr.Dataset, *, code: str = "sparse") -> None:
    """It shows the "sparse" or "dense" `code`'s gain against M, for random dictionaries."""
    _family(axes, at_reference(study), code, "neurons", "dimensions")
    axes.legend(title="N", loc="center left", bbox_to_anchor=(1, 0.5), frameon=True)


def _family(axes: Axes, study: xr.Dataset, code: str, axis: str, other: str) -> None:
    measured = study["gain"].sel(code=code).mean("repeat")
    law = (
        study["dimensions"] / study["neurons"]
        if code == "dense"
        else study["small_noise_gain"].sel(code=code).mean("repeat")
    ).where(study["span"].notnull().any("repeat"))
    for value, colour in zip(measured[other].values, shades(measured[other]), strict=True):
        axes.plot(
            measured[axis],
            law.sel({other: value}),
            color=colour,
            lw=0.8,
            marker="_" if measured.sizes[axis] == 1 else "",
        )
        axes.plot(measured[axis], measured.sel({other: value}), "o", color=colour, label=str(value))
    if measured.isnull().all():
        say(axes, "No neuron is active\nin every trial")
    count_axis(axes, measured[axis])
    axes.set(yscale="log", ylabel=GAIN)


def _exponents(axes: Axes, fitted: xr.DataArray, code: str) -> None:
    sizes, colour = fitted["dimensions"], CODE_COLOURS[code]
    count_axis(axes, sizes)
    axes.set_ylabel("Fitted exponent")
    if fitted.isnull().all():
        say(axes, "Needs several M")
        return
    if code == "sparse":
        fine = np.geomspace(sizes.min().item(), sizes.max().item())
        axes.plot(fine, 1 / (fine - 1), color=BLACK, lw=0.8, label="1 / (N − 1)")
    axes.axhline(
        0.5 if code == "sparse" else -1,
        color=BLACK,
        ls=":",
        lw=0.8,
        label="Of √(M / N)" if code == "sparse" else "Of N / M",
    )
    for measure, fill, name in (
        ("small_noise_gain", "white", "Small noise"),
        ("gain", colour, "Measured"),
    ):
        axes.errorbar(
            sizes,
            *mean_and_error(fitted.sel(measure=measure)),
            color=colour,
            marker="o",
            mfc=fill,
            ls="",
            lw=0.7,
            label=name,
        )
    axes.legend(labelspacing=0.2, handlelength=1.3, borderaxespad=0)
