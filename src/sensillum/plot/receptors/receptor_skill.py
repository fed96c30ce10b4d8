"""How well receptors' spikes give distance, and how many tell two distances apart."""

import numpy as np
import xarray as xr
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sensillum.discrimination.options import RELIABLE_ERROR
from sensillum.plot.discrimination.panels import DECODER_NAMES, error_label, size_axis
from sensillum.plot.plume.panels import CHI, chi_axis, length
from sensillum.plot.style import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    VERMILION,
    letter,
    new_figure,
    split,
    text_size,
    with_units,
)

READERS = {
    "intensity": ("Intensity receptors", VERMILION, "o", "-"),
    "adapting": ("Adapting receptors", BLUE, "s", "-"),
    "mix": ("Equal mix", GREEN, "^", "-"),
    "noiseless": ("Five noiseless features", BLACK, "D", ":"),
}


def draw(skill: xr.Dataset, sweep: xr.Dataset) -> Figure:
    figure = new_figure(4.9)
    top, bottom = split(figure, rows=[1.1, 1])
    chosen, height = _chosen(skill), length(skill["z"][skill.attrs["lowest_plane"]])
    panels = top.subplots(1, 3, sharey=True)
    for axes, panel, axis in zip(panels, "ABC", chosen, strict=True):
        _readers(axes, skill, axis)
        held = f"{chosen['receptors']} receptors" if axis == "z" else f"Height {height}"
        letter(axes, f"{panel}  {held}")
    for axes in panels:
        chi_axis(axes)
    panels[0].set_ylabel(CHI)
    top.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)

    panels = bottom.subplots(1, 2)
    for axes, panel, decoder in zip(panels, "DE", ("centroid", "kl_neuron"), strict=True):
        _pairs(axes, sweep, decoder)
        letter(
            axes, f"{panel}  Two distances: {DECODER_NAMES[decoder].replace('Nearest', 'nearest')}"
        )
    panels[1].legend(
        title=with_units("Distances", skill["z"]),
        loc="center left",
        bbox_to_anchor=(1, 0.5),
        labelspacing=0.2,
        fontsize=text_size(6),
    )
    return figure


def main_panel(axes: Axes, skill: xr.Dataset) -> None:
    """It shows each reader's error against the number of receptors."""
    _readers(axes, skill, "receptors")
    chi_axis(axes)
    axes.set_ylabel(CHI)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), fontsize="small")


def _chosen(skill: xr.Dataset) -> dict[str, float]:
    return {
        "z": skill["z"].values[skill.attrs["lowest_plane"]],
        "receptors": skill.attrs["chosen_receptors"],
        "memory": skill.attrs["chosen_memory"],
    }


def _readers(axes: Axes, skill: xr.Dataset, axis: str) -> None:
    labels = {
        "z": with_units("Height", skill["z"]),
        "receptors": "Receptors in all",
        "memory": "Memory (frames)",
    }
    along = skill.sel({key: value for key, value in _chosen(skill).items() if key != axis})
    for reader, (name, colour, marker, style) in READERS.items():
        own = along.sel(reader=reader)
        axes.errorbar(
            own[axis],
            own["chi"],
            own["chi_error"],
            color=colour,
            marker=marker,
            ls=style,
            lw=1,
            elinewidth=0.7,
            label=name,
        )
    if axis != "z":
        axes.set_xscale("log")
        axes.set_xticks(along[axis], [str(value) for value in along[axis].values])
        axes.minorticks_off()
    axes.set_xlabel(labels[axis])


def _pairs(axes: Axes, sweep: xr.Dataset, decoder: str) -> None:
    errors = sweep["error"].sel(decoder=decoder).isel(duration=-1)
    ends = np.array([sweep["stimulus_a"].astype(float), sweep["stimulus_b"].astype(float)]).T
    order = np.argsort(-ends[:, 1] / ends[:, 0], kind="stable")
    for pair, colour in zip(
        order, colormaps["viridis"](np.linspace(0, 0.9, len(order))), strict=True
    ):
        axes.plot(
            errors["population_size"],
            errors[pair],
            color=colour,
            lw=0.9,
            label="{:.3g} and {:.3g}".format(*ends[pair]),
        )
    axes.axhline(RELIABLE_ERROR, color=GREY, ls="--", lw=0.8)
    size_axis(axes, errors["population_size"])
    axes.set(
        xlabel="Receptors, drawn from the mix",
        ylabel=error_label(sweep, decoder),
        ylim=(-0.01, max(0.55, errors.max().item())),
    )
