"""Names, colours and panels that the decoding figures share."""

from collections.abc import Sequence

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import FigureBase
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from sensillum.plot.style import BLACK, BLUE, GREEN, GREY, ORANGE, PURPLE, SKY, VERMILION

PRIORS = {
    "ou": ("OU", VERMILION),
    "matern32": ("Matérn 3/2", ORANGE),
    "matern52": ("Matérn 5/2", GREEN),
    "smooth": ("Smooth", BLUE),
}
DECODERS = {
    "exact": ("Exact", BLUE),
    "sliding_window": ("Sliding window", ORANGE),
    "wrong_prior": ("Wrong prior", SKY),
    "tied": ("Independent, tied", GREY),
    "independent": ("Independent", VERMILION),
    "tracking": ("Tracking recoder", GREEN),
    "whitening": ("Whitening recoder", PURPLE),
}
KL = "KL from exact (nat)"


def band(
    axes: Axes, edges: xr.DataArray, colour: str, stimulus: xr.DataArray | None = None
) -> None:
    """Draw a posterior's mean and 95% interval against time."""
    low, mean, high = edges
    axes.fill_between(edges["time"], low, high, color=colour, alpha=0.25, lw=0)
    axes.plot(edges["time"], mean, color=colour, lw=0.8)
    if stimulus is not None:
        axes.plot(edges["time"], stimulus, color=BLACK, lw=0.7)
    axes.set(xlim=edges["time"].values[[0, -1]], xlabel="Time (s)", ylabel="Stimulus")


def raster(axes: Axes, example: xr.Dataset, colour: str = GREY) -> None:
    axes.plot(
        example["spike_time"], example["spike_value"], "|", color=colour, ms=3, mew=0.7, zorder=3
    )


def band_legend(figure: FigureBase, *, spikes: bool = False) -> None:
    handles = [
        Line2D([], [], color=BLACK, lw=0.7),
        Patch(color=BLUE, alpha=0.35, lw=0),
        Line2D([], [], color=GREY, marker="|", ls=""),
    ]
    names = [
        "Stimulus",
        "Posterior mean and 95% interval",
        "Spike, at its neuron's preferred value",
    ]
    figure.legend(handles[: 2 + spikes], names[: 2 + spikes], loc="outside upper center", ncols=3)


def bars(axes: Axes, values: xr.DataArray, looks: Sequence[tuple[str, str]], label: str) -> None:
    """Draw values (run, kind) as the mean of each kind, with a dot for each run."""
    rows = np.arange(len(looks))
    axes.barh(rows, values.mean("run"), 0.7, color=[colour for _, colour in looks])
    axes.plot(values.transpose(..., "run"), rows, "o", color=BLACK, ms=1.5, mew=0)
    axes.set_yticks(rows, [name for name, _ in looks])
    axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel=label)
