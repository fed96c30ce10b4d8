"""The weights of past spikes: how they change, how they factor, and how far back they matter."""

import numpy as np
import xarray as xr
from matplotlib import colormaps
from matplotlib.figure import Figure

from sensillum.plot.decoding.panels import KL, PRIORS
from sensillum.plot.style import BLACK, GREY, letter, new_figure


def draw(study: xr.Dataset) -> Figure:
    figure = new_figure(5.1)
    (*weights,), (product, locality) = figure.subplots(2, 2)
    shades = colormaps["viridis"](np.linspace(0, 0.85, study.sizes["wait"]))
    for axes, prior, panel in zip(weights, ("ou", "smooth"), "AB", strict=True):
        here, (name, colour) = study.sel(prior=prior), PRIORS[prior]
        axes.axhline(0, color=GREY, lw=0.5)
        for weight, shade in zip(here["weight"], shades, strict=True):
            axes.plot(
                1e3 * here["weighted_time"],
                weight,
                "o-",
                color=shade,
                ms=2.2,
                lw=0.8,
                label=f"{1e3 * weight['wait'].item():g} ms",
            )
        axes.set(
            xlabel="Spike time, from the last spike (ms)", ylabel="Weight in the posterior mean"
        )
        letter(axes, f"{panel}  {name} prior, as silence goes on")
        product.plot(
            here["weight"][0],
            here["duplet_weight"],
            "o" if prior == "ou" else "^",
            color=colour,
            ms=3.5,
            mew=0,
            label=name,
        )
        cost = here["kl_of_summary"]
        locality.errorbar(
            1e3 * cost["age"],
            cost.mean("run"),
            cost.std("run"),
            color=colour,
            marker="o" if prior == "ou" else "^",
            label=name,
        )
    figure.legend(
        *weights[0].get_legend_handles_labels(),
        title="Silence since the last spike",
        loc="outside upper center",
        ncols=len(shades),
    )
    product.axline((0, 0), slope=1, color=BLACK, ls=":", lw=0.8)
    product.set(xlabel="Exact weight", ylabel="Product over duplets")
    letter(product, "C  The duplet product")
    locality.set(xscale="log", xlabel="Age beyond which spikes are summarised (ms)", ylabel=KL)
    letter(locality, "D  Non-locality")
    for axes in (product, locality):
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0, ncols=2)
    return figure
