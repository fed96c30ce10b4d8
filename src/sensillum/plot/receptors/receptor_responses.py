"""Both classes of receptor, near the source and far from it."""

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from sensillum.plot.plume.panels import length
from sensillum.plot.style import BLACK, BLUE, VERMILION, letter, new_figure, with_units

COLOURS = {"intensity": VERMILION, "adapting": BLUE}


def draw(trials: xr.Dataset) -> Figure:
    shown = np.unique(np.linspace(0, trials.sizes["distance"] - 1, 3).round().astype(int))
    figure = new_figure(4.2)
    grid = figure.subplots(3, len(shown), sharex=True, height_ratios=[1, 1, 1.3])
    repeats, half = trials.sizes["trial"] // trials.sizes["distance"], trials.sizes["neuron"] // 2
    for (odour, rates, raster), place, panel in zip(grid.T, shown, "ABC", strict=False):
        here = trials.isel(distance=place)
        odour.plot(here["time"], here["odour"], color=BLACK, lw=0.8)
        letter(odour, f"{panel}  {length(here['distance'], 3)} downwind")
        for number, (kind, colour) in enumerate(COLOURS.items()):
            rates.plot(
                here["time"],
                here["receptor_rate"].sel(kind=kind),
                color=colour,
                lw=0.9,
                label=f"{kind.capitalize()} receptors",
            )
            own = (trials["spike_trial"] == place * repeats) & (
                trials["spike_neuron"] // half == number
            )
            raster.plot(
                trials["spike_time"][own],
                trials["spike_neuron"][own] + 1,
                "|",
                color=colour,
                ms=2,
                mew=0.4,
            )
        rates.set_ylim(0, 205)
        raster.set(xlabel="Time (s)", xlim=(0, trials["stop"][0].item()), ylim=(2 * half + 1, 0))
    for axes, label in zip(
        grid[:, 0],
        (with_units("Concentration\n", trials["odour"]), "Rate (Hz)", "Receptor"),
        strict=True,
    ):
        axes.set_ylabel(label)
    figure.legend(*grid[1, 0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure
