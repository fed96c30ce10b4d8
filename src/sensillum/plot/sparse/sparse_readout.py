"""Recorded neurons' variability, and how much of it reaches a readout, beside the two codes."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sensillum.plot.choices import chosen
from sensillum.plot.sparse.panels import CODE_MARKERS, code_colours, say
from sensillum.plot.style import BLACK, GREY, letter, new_figure, short, split

# Each measure's title, its axis, that axis's scale, and the value of no effect.
PANELS = {
    "readout_ratio": ("A  Readout's noise", "Variance / shuffled", "log", 1),
    "readout_r2": ("B  Its signal", "Held-out R²", "linear", 0),
    "fano_factor": ("C  Single neurons", "Mean Fano factor", "log", 1),
    "noise_correlation": ("D  Pairs", "Mean noise correlation", "linear", 0),
}
MOST_NAMED = 40


def draw(readout: xr.Dataset, models: xr.Dataset) -> Figure:
    sessions = readout["session"].values
    height = 0.9 + 0.16 * (min(len(sessions), MOST_NAMED) + 2)
    figure = new_figure(height + 2)
    upper, lower = split(figure, rows=[height, 1.8])
    panels = upper.subplots(1, len(PANELS), sharey=True)
    for axes, (measure, (title, *_)) in zip(panels, PANELS.items(), strict=True):
        main_panel(axes, readout, models, measure=measure)
        letter(axes, title)
    _correlations(lower.subplots(), readout, models)
    return figure


def main_panel(
    axes: Axes, readout: xr.Dataset, models: xr.Dataset, *, measure: str = "readout_ratio"
) -> None:
    """It shows each session beside the two codes, in one `measure`.

    That is "readout_ratio", "readout_r2", "fano_factor" or "noise_correlation".
    """
    _, label, scale, neutral = PANELS[chosen("measure", measure, PANELS)]
    sessions = readout["session"].values
    axes.axvline(neutral, color=GREY, ls=":", lw=0.8)
    if measure in readout:
        _sessions(axes, readout, measure)
    elif len(sessions):
        say(axes, "Needs counts")
    for row, (code, colour) in enumerate(code_colours(models).items(), len(sessions)):
        values = models[measure].sel(code=code)
        rows = np.full(len(values), row)
        axes.plot(values, rows, CODE_MARKERS[code], color=colour, mew=0, alpha=0.6)
    names = [short(name, 28) if len(sessions) <= MOST_NAMED else "" for name in sessions]
    names += [f"Simulated {code} code" for code in models["code"].values]
    axes.set_yticks(range(len(names)), names)
    axes.set(xscale=scale, xlabel=label, ylim=(len(names) - 0.4, -0.6))


def _sessions(axes: Axes, readout: xr.Dataset, measure: str) -> None:
    estimate, low, high = (
        readout[measure].sel(statistic=name).to_numpy() for name in ("estimate", "low", "high")
    )
    rows = np.arange(len(estimate))
    informative = readout["readout_r2"].sel(statistic="low").to_numpy() > 0
    axes.hlines(rows, low, high, color=BLACK, lw=0.8)
    for among, fill in ((informative, BLACK), (~informative, "white")):
        axes.plot(estimate[among], rows[among], "o", color=BLACK, mfc=fill, mew=0.7)


def _correlations(axes: Axes, readout: xr.Dataset, models: xr.Dataset) -> None:
    centres = models["correlation"]
    for code, colour in code_colours(models).items():
        shares = models["correlation_share"].sel(code=code).mean("repeat")
        axes.plot(centres, shares, color=colour, label=f"Simulated {code} code")
    for number, shares in enumerate(readout.get("correlation_share", [])):
        axes.plot(centres, shares, color=BLACK, lw=0.6, label=None if number else "Each session")
    axes.set(xlabel="Noise correlation", ylabel="Share of pairs", xlim=(-1, 1))
    axes.legend()
    letter(axes, "E  All pairs")
