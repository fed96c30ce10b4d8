"""Real movement beside samples from each prior, and how well each fits."""

import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sensillum.plot.decoding.panels import PRIORS, bars
from sensillum.plot.style import BLACK, PALE, letter, new_figure, split, text_size

STYLES = {"ou": "--", "matern32": "-.", "matern52": ":", "smooth": "-"}


def draw(movement: xr.Dataset) -> Figure:
    figure = new_figure(5.4)
    left, right = split(figure, columns=[1.2, 1])
    paths = left.subplots(1 + len(PRIORS), 1, sharex=True, sharey=True)
    paths[0].plot(movement["time"], movement["path"], color=BLACK, lw=0.8)
    letter(paths[0], "A  The movement, and samples of fitted priors")
    paths[0].set_ylabel(movement.attrs["evidence"].capitalize())
    for axes, (prior, (name, colour)) in zip(paths[1:], PRIORS.items(), strict=True):
        axes.plot(movement["time"], movement["drawn"].sel(prior=prior), color=colour, lw=0.8)
        axes.set_ylabel(f"{name}\nsample")
    paths[-1].set_xlabel("Time (s)")
    left.supylabel("Position (standard deviations)", size=text_size(7))

    curves, misfit, likelihood = right.subplots(3, 1, height_ratios=[2.4, 1.2, 1])
    _autocorrelations(curves, movement)
    curves.legend(loc="upper center", bbox_to_anchor=(0.5, -0.24), ncols=3, columnspacing=1)
    letter(curves, "B  Autocorrelations")

    relative = movement["relative_misfit"].sel(prior=list(PRIORS))
    names, colours = zip(*PRIORS.values(), strict=True)
    mean = relative.mean("tenth")
    error = relative.std("tenth", ddof=1) / relative.sizes["tenth"] ** 0.5
    misfit.barh(names, mean, 0.7, xerr=error, color=colours, error_kw={"lw": 0.8})
    misfit.set(xlabel="Misfit over the autocorrelation's fall", xlim=(0, None), ylim=(3.6, -0.6))
    misfit.locator_params(axis="x", nbins=4)
    letter(misfit, "C  How well each fits")

    gain = movement["log_likelihood"] - movement["log_likelihood"].sel(prior="ou")
    bars(
        likelihood,
        gain.sel(prior=list(PRIORS)[1:]).rename(block="run"),
        list(PRIORS.values())[1:],
        "Gain over OU (nat per sample)",
    )
    letter(likelihood, "D  Held-out likelihood")
    return figure


def main_panel(axes: Axes, movement: xr.Dataset) -> None:
    """It shows the movement's autocorrelation, and each prior fitted over the shaded lags."""
    _autocorrelations(axes, movement)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def _autocorrelations(axes: Axes, movement: xr.Dataset) -> None:
    axes.axvspan(0, movement["fitted_up_to"].item(), color=PALE, alpha=0.5, lw=0)
    axes.plot(movement["lag"], movement["autocorrelation"], color=BLACK, lw=2.2, label="Measured")
    for prior, (name, colour) in PRIORS.items():
        fit = movement.sel(prior=prior)
        axes.plot(fit["lag"], fit["fitted"], STYLES[prior], color=colour, label=name)
    axes.set(xlabel="Lag (s)", ylabel="Autocorrelation", xlim=(0, None))
