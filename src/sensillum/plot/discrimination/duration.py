"""Error as more of the response is used."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sensillum.discrimination.options import CHANCE, TYPICAL_POPULATION
from sensillum.plot.discrimination.panels import (
    DECODER_NAMES,
    chosen_decoder,
    error_floor,
    error_label,
)
from sensillum.plot.style import BLUE, VERMILION, letter, new_figure

DURATION = "Duration from the window's start (s)"
MOST_TICKS = 10


def draw(summary: xr.Dataset) -> Figure:
    """Draw what `sensillum.discrimination.summarise` returns."""
    decoder = chosen_decoder(summary)
    figure = new_figure(3.0)
    surface, curves = figure.subplots(1, 2, width_ratios=[1.1, 1])
    letter(surface, f"A  {DECODER_NAMES[decoder]}, mean of pairs")
    main_panel(surface, summary, decoder=decoder)
    letter(curves, "B  Error and slope")
    _curves(curves, summary.sel(decoder=decoder))
    return figure


def main_panel(axes: Axes, summary: xr.Dataset, *, decoder: str | None = None) -> None:
    """It maps one `decoder`'s error over population size and duration."""
    decoder = chosen_decoder(summary, decoder)
    label = error_label(summary, decoder).replace("\n", " ")
    _surface(axes, summary["mean_error"].sel(decoder=decoder), label)


def _surface(axes: Axes, errors: xr.DataArray, label: str) -> None:
    low, top = error_floor(errors.min().item()), max(CHANCE, errors.max().item())
    image = axes.imshow(
        errors,
        "cividis",
        vmin=low,
        vmax=top,
        origin="lower",
        aspect="auto",
        interpolation="nearest",
    )
    for axis, values, most in (
        (axes.xaxis, errors["duration"].values, MOST_TICKS // 2),
        (axes.yaxis, errors["population_size"].values, 2 * MOST_TICKS),
    ):
        ticks = np.arange(len(values))[:: -int(np.ceil(len(values) / most))]
        axis.set_ticks(ticks, [f"{value:.4g}" for value in values[ticks]])
    axes.grid(False)
    axes.set(xlabel=DURATION, ylabel="Neurons in the population")
    axes.figure.colorbar(image, ax=axes, label=label, pad=0.02)


def _curves(axes: Axes, summary: xr.Dataset) -> None:
    error = summary["mean_error"].sel(population_size=TYPICAL_POPULATION, method="nearest")
    slopes = axes.twinx()
    slopes.spines["right"].set_visible(True)
    for target, values, colour, style, label in (
        (axes, error, BLUE, "o-", f"Error with {error['population_size'].item()} neurons (●)"),
        (slopes, summary["slope"], VERMILION, "s--", "Slope of the error curve, per neuron (■)"),
    ):
        target.plot(summary["duration"], values, style, color=colour, clip_on=False)
        target.set_ylabel(label, color=colour)
        target.tick_params("y", colors=colour)
    low, top = error_floor(error.min().item()), max(CHANCE, error.max().item())
    axes.set(xlabel=DURATION, xlim=(0, None), ylim=(low, top + 0.06 * (top - low)))
    slopes.set_ylim(bottom=min(0, summary["slope"].min().item()))
