"""The exact posterior under each prior, and what simpler decoders make of the same spikes."""

import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sensillum.plot.decoding.panels import DECODERS, PRIORS, band, band_legend, raster
from sensillum.plot.style import letter, new_figure

SHOWN = ("exact", "wrong_prior", "sliding_window")


def draw(study: xr.Dataset) -> Figure:
    figure = new_figure(5.2)
    grid = figure.subplots(len(SHOWN), 2, sharex=True, sharey="col")
    for column, prior in enumerate(("ou", "smooth")):
        here = _start(study.sel(prior=prior))
        raster(grid[0, column], here.sel(code="independent"))
        for row, decoder in enumerate(SHOWN):
            axes, (name, colour) = grid[row, column], DECODERS[decoder]
            band(axes, here["band"].sel(decoder=decoder), colour, here["stimulus"])
            error = here["score"].sel(decoder=decoder, measure="rmse").mean().item()
            letter(axes, f"{'ABCDEF'[2 * row + column]}  {name}")
            axes.set_title(f"{PRIORS[prior][0]} stimulus, error {error:.3f}", loc="right")
            if row < len(SHOWN) - 1:
                axes.set_xlabel("")
    band_legend(figure, spikes=True)
    return figure


def _start(example: xr.Dataset) -> xr.Dataset:
    """Keep the first quarter, in which single spikes and their effects can be told apart."""
    example = example.isel(time=slice(example.sizes["time"] // 4 + 1))
    early = example["spike_time"] <= example["time"][-1].item()
    return example.assign(spike_value=example["spike_value"].where(early))


def main_panel(
    axes: Axes, study: xr.Dataset, *, prior: str = "smooth", decoder: str = "exact"
) -> None:
    """It shows the spikes, and one `decoder`'s posterior for a stimulus from this `prior`."""
    here = study.sel(prior=prior)
    raster(axes, here.sel(code="independent"))
    band(axes, here["band"].sel(decoder=decoder), DECODERS[decoder][1], here["stimulus"])
