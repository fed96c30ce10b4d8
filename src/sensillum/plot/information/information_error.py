"""Discrimination error against each bound on information."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase

from sensillum.plot.style import BLACK, BLUE, ORANGE, letter, new_figure, split

DECODERS = {
    "unweighted": ("Unweighted", BLACK, "o"),
    "kl_neuron": ("Realistic (KL per neuron)", ORANGE, "s"),
    "kl": ("Optimised (KL per neuron and time)", BLUE, "^"),
}
# What was varied, and the position of the signal-to-noise ratio. The middle one is common to both.
CONDITIONS = {
    "Double noise": ("noise", 0),
    "Half signal": ("signal", 0),
    "Baseline": ("noise", 1),
    "Half noise": ("noise", 2),
    "Double signal": ("signal", 2),
}
ERROR = "Same/different error"


def draw(study: xr.Dataset) -> Figure:
    """Draw the simulated population's ``study.nc``."""
    figure = new_figure(6.8)
    for part, panel, bound in zip(
        split(figure, rows=[1, 1]), "AB", study["bound"].values, strict=True
    ):
        letter(part, f"{panel}  Against the {bound} bound")
        _conditions(part, study.sel(bound=bound))
    keys = figure.axes[0].get_legend_handles_labels()
    figure.legend(*keys, loc="outside upper center", ncols=len(DECODERS))
    return figure


def main_panel(axes: Axes, study: xr.Dataset, *, bound: str = "lower") -> None:
    """It shows the baseline without noise correlation, against the "lower" or "upper" `bound`."""
    _curves(axes, study.sel(bound=bound, varied="noise").isel(level=1, correlation=0))
    axes.set(xlabel=f"{bound.capitalize()} bound (bit/s)", ylabel=f"{ERROR} (held out)")
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), fontsize="small")


def _conditions(figure: FigureBase, study: xr.Dataset) -> None:
    grid = figure.subplots(study.sizes["correlation"], len(CONDITIONS), sharey="col")
    for panels, (name, (varied, level)) in zip(grid.T, CONDITIONS.items(), strict=True):
        here = study.sel(varied=varied).isel(level=level)
        for row, axes in enumerate(panels):
            _curves(axes, here.isel(correlation=row))
            axes.locator_params(nbins=4)
        panels[0].set_title(f"{name}\nsignal/noise {here['level'].item():g}")
        panels[-1].set_xlabel("Information (bit/s)")
    for axes, correlation in zip(grid[:, 0], study["correlation"].values, strict=True):
        axes.set_ylabel(f"Correlation {correlation:g}\n{ERROR}")


def _curves(axes: Axes, runs: xr.Dataset) -> None:
    means = (
        runs[["information", "error", "intercept"]]
        .assign(rate=1 / runs["information_scale"])
        .mean("run")
    )
    bits = np.linspace(means["information"].min().item(), means["information"].max().item())
    for decoder, (name, colour, marker) in DECODERS.items():
        curve = means.sel(decoder=decoder)
        fitted = curve["intercept"].item() * np.exp(-bits * curve["rate"].item())
        axes.plot(bits, fitted, color=colour, lw=0.7)
        axes.plot(curve["information"], curve["error"], marker, color=colour, mew=0, label=name)
