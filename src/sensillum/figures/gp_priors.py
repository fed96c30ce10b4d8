"""Real movement beside samples from each prior, and how well each fits."""

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from sensillum.figures.decoding_panels import PRIORS
from sensillum.figures.style import BLACK, PALE, letter, new_figure, split

STYLES = {"ou": "--", "matern32": "-.", "matern52": ":", "smooth": "-"}


def draw(movement: xr.Dataset) -> Figure:
    figure = new_figure(4.2)
    left, right = split(figure, columns=[1.2, 1])
    paths = left.subplots(1 + len(PRIORS), 1, sharex=True, sharey=True)
    paths[0].plot(movement["time"], movement["path"], color=BLACK, lw=0.8)
    letter(paths[0], "A  The movement, and samples of fitted priors")
    paths[0].set_ylabel(movement.attrs["evidence"].capitalize())
    for axes, (prior, (name, colour)) in zip(paths[1:], PRIORS.items(), strict=True):
        axes.plot(movement["time"], movement["drawn"].sel(prior=prior), color=colour, lw=0.8)
        axes.set_ylabel(f"{name}\nsample")
    paths[-1].set_xlabel("Time (s)")
    left.supylabel("Position (standard deviations)", size=7)

    curves, likelihood = right.subplots(2, 1, height_ratios=[1.8, 1])
    curves.axvspan(0, movement["fitted_up_to"].item(), color=PALE, alpha=0.5, lw=0)
    curves.plot(movement["lag"], movement["autocorrelation"], color=BLACK, lw=2.2, label="Measured")
    for prior, (name, colour) in PRIORS.items():
        fit = movement.sel(prior=prior)
        curves.plot(
            fit["lag"],
            fit["fitted"],
            STYLES[prior],
            color=colour,
            label=f"{name} ({fit['misfit'].item():.3f})",
        )
    curves.set(xlabel="Lag (s)", ylabel="Autocorrelation", xlim=(0, None))
    curves.legend(title="Prior (misfit)", loc="upper right", borderaxespad=0)
    letter(curves, "B  Covariances")

    gain = (movement["log_likelihood"] - movement["log_likelihood"].sel(prior="ou")).sel(
        prior=list(PRIORS)[1:]
    )
    rows, looks = np.arange(len(gain)), list(PRIORS.values())[1:]
    likelihood.barh(rows, gain.mean("block"), 0.7, color=[colour for _, colour in looks])
    likelihood.plot(gain, rows, "o", color=BLACK, ms=1.8, mew=0)
    likelihood.set_yticks(rows, [name for name, _ in looks])
    likelihood.set(xlabel="Gain over OU (nat per sample)", ylim=(2.6, -0.6))
    letter(likelihood, "C  Held-out likelihood")
    return figure
