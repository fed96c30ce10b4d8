"""Original and recoded spikes under the smooth prior, and where recoding stops working."""

import xarray as xr
from matplotlib.figure import Figure, FigureBase

from sensillum.plot.decoding.panels import DECODERS, KL, band, bars, raster
from sensillum.plot.style import GREY, letter, new_figure, split

TITLES = {"independent": "Original", "tracking": "Tracking", "whitening": "Whitening"}
MARKERS = {"independent": "o", "tracking": "s", "whitening": "^"}


def draw(study: xr.Dataset) -> Figure:
    figure = new_figure(7.0)
    codes, limits = split(figure, rows=[2.5, 1])
    grid = codes.subplots(3, 3)
    smooth = study.sel(prior="smooth")
    for column, (code, title) in enumerate(TITLES.items()):
        spikes, posterior, correlations = grid[:, column]
        here, colour = smooth.sel(code=code, decoder=code), DECODERS[code][1]
        raster(spikes, here, colour)
        spikes.set(
            xlabel="Time (s)",
            ylabel="Amplitude" if code == "whitening" else "Preferred value",
            xlim=here["time"].values[[0, -1]],
        )
        letter(spikes, f"{'ABC'[column]}  {title}, {here['spike_rate'].mean().item():.0f} spikes/s")
        band(posterior, here["band"], colour, here["stimulus"])
        posterior.sharey(grid[1, 0])
        letter(
            posterior,
            f"{'DEF'[column]}  KL {here['score'].sel(measure='kl').mean().item():.3f} nat",
        )
        pairs = here["ratio"].values.reshape(-1, here.sizes["delay"])
        correlations.plot(1e3 * here["delay"], pairs.T, color=colour, lw=0.4, alpha=0.6)
        correlations.axhline(1, color=GREY, ls=":", lw=0.8)
        correlations.set(
            xlabel="Lag (ms)",
            ylabel="Coincidences\nover chance",
            ylim=(0, 1.05 * smooth["ratio"].max().item()),
        )
        letter(
            correlations,
            f"{'GHI'[column]}  Correlation index {here['correlation_index'].mean().item():.2f}",
        )
    _limits(limits, study)
    return figure


def _limits(figure: FigureBase, study: xr.Dataset) -> None:
    rough, starved, lossy = figure.subplots(1, 3)
    looks = [(title, DECODERS[code][1]) for code, title in TITLES.items()]
    bars(rough, study["score"].sel(prior="ou", measure="kl", decoder=list(TITLES)), looks, KL)
    rough.locator_params("x", nbins=4)
    letter(rough, "J  Under the OU prior")
    for code, (title, colour) in zip(TITLES, looks, strict=True):
        look = {"color": colour, "marker": MARKERS[code], "label": title}
        starved.plot(study["rate"], study["kl_by_rate"].sel(code=code), **look)
        lossy.plot(
            100 * study["lost_share"],
            study["kl_after_loss"].sel(prior="smooth", code=code).mean("run"),
            **look,
        )
    starved.set(xscale="log", xlabel="Population rate (Hz)", ylabel=KL, ylim=(0, None))
    letter(starved, "K  A quicker stimulus")
    lossy.set(yscale="log", xlabel="Spikes lost (%)", ylabel=KL)
    letter(lossy, "L  Lost spikes")
    starved.legend(loc="lower left", borderaxespad=0.1, labelspacing=0.2)
