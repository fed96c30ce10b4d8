"""What scoring on the training trials adds, on true labels and on shuffled ones."""

from string import ascii_uppercase

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sensillum._utils.errors import InputError, counted
from sensillum.discrimination.decoders import classifies
from sensillum.discrimination.options import CHANCE
from sensillum.plot.discrimination.panels import (
    DECODER_NAMES,
    SCORING_NAMES,
    absent,
    chosen_decoder,
    error_floor,
    size_axis,
)
from sensillum.plot.style import BLACK, BLUE, GREY, PALE, VERMILION, letter, new_figure

COLOURS = {"held_out": BLUE, "in_sample": VERMILION}
STYLES = {"true": "-", "shuffled": "--"}
COLUMNS = 3


def draw(controls: xr.Dataset) -> Figure:
    """Draw what `sensillum.discrimination.controls` returns."""
    present = [name for name in controls["decoder"].values.tolist() if not classifies(name)]
    rows = len(present) // COLUMNS + 1
    figure = new_figure(0.3 + 2.2 * rows)
    panels = (figure.add_subplot(rows, COLUMNS, place + 1) for place in range(len(present) + 1))
    for decoder, name, axes in zip(present, ascii_uppercase, panels, strict=False):
        letter(axes, f"{name}  {DECODER_NAMES[decoder]}")
        _curves(axes, controls["error"].sel(decoder=decoder))
        _scale(axes, controls["error"].sel(decoder=present))
    if not present:
        absent(next(panels), "Distances")
        return figure
    _gaps(next(panels), controls["optimism"].sel(decoder=present).isel(population_size=-1))
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    return figure


def main_panel(axes: Axes, controls: xr.Dataset, *, decoder: str | None = None) -> None:
    """It shows one distance `decoder`'s error in and out of sample, on true and shuffled labels."""
    distances = [name for name in controls["decoder"].values.tolist() if not classifies(name)]
    if not distances:
        raise InputError("Only distances are scored in sample, and the result has none.")
    errors = controls["error"].sel(decoder=chosen_decoder(controls.sel(decoder=distances), decoder))
    _curves(axes, errors)
    _scale(axes, errors)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), fontsize="small")


def _scale(axes: Axes, errors: xr.DataArray) -> None:
    low, top = error_floor(errors.min().item()), max(CHANCE, errors.max().item())
    axes.set_ylim(low - 0.02 * (top - low), top + 0.04 * (top - low))


def _curves(axes: Axes, errors: xr.DataArray) -> None:
    sizes = errors["population_size"]
    axes.axhline(CHANCE, color=PALE, lw=0.8)
    for labels, style in STYLES.items():
        for scoring, colour in COLOURS.items():
            error = errors.sel(labels=labels, scoring=scoring)
            name = f"{labels.capitalize()} labels, {SCORING_NAMES[scoring]}"
            marker = "o" if len(sizes) == 1 else ""
            axes.plot(sizes, error, color=colour, ls=style, marker=marker, label=name)
    size_axis(axes, sizes)
    axes.set_ylabel("Same/different error")


def _gaps(axes: Axes, optimism: xr.DataArray) -> None:
    positions = np.arange(optimism.sizes["decoder"])
    neurons = counted(optimism["population_size"].item(), "neuron")
    letter(axes, f"{ascii_uppercase[len(positions)]}  With {neurons}")
    for offset, labels, fill in ((-0.19, "true", GREY), (0.19, "shuffled", "white")):
        gap = optimism.sel(labels=labels)
        axes.bar(
            positions + offset, gap, 0.36, color=fill, ec=BLACK, lw=0.6, label=labels.capitalize()
        )
    axes.axhline(0, color=BLACK, lw=0.6)
    axes.set_xticks(positions, list(ascii_uppercase[: len(positions)]))
    axes.set(xlabel="Decoder, by panel", ylabel="Held-out minus in-sample error")
    axes.margins(y=0.25)
    axes.legend(loc="upper left", ncols=2, handlelength=1, columnspacing=1, borderaxespad=0.2)
