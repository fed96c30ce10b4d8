"""A signal beside its reconstruction, and each decoder's scores."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase

from sensillum.decoding.options import SIGNAL_DECODERS
from sensillum.plot.choices import position
from sensillum.plot.style import BLACK, BLUE, GREY, letter, new_figure, short, split, with_units

SHOWN_BINS = 300
SHOWN_DIMENSIONS = 3


def draw(scores: xr.Dataset) -> Figure:
    """Draw what `sensillum.decoding.reconstruct` returns."""
    rows = min(scores.sizes["dimension"], SHOWN_DIMENSIONS)
    figure = new_figure(2.6 + 1.1 * rows)
    paths, bars = split(figure, rows=[0.8 + 1.1 * rows, 1.7])
    _paths(paths, scores, rows)
    _scores(bars, scores)
    return figure


def main_panel(axes: Axes, scores: xr.Dataset, *, dimension: int = 0) -> None:
    """It shows the recommended decoder's estimate of the `dimension` at this position."""
    _path(axes, scores, position("dimension", dimension, scores["dimension"]))
    axes.set_xlabel("Time (s)")
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0, ncols=2)


def _paths(figure: FigureBase, scores: xr.Dataset, rows: int) -> None:
    panels = figure.subplots(rows, 1, sharex=True, squeeze=False)[:, 0]
    for axis, axes in enumerate(panels):
        _path(axes, scores, axis)
    panels[-1].set_xlabel("Time (s)")
    name = SIGNAL_DECODERS[scores.attrs["recommended"]]
    letter(panels[0], f"A  The {name}, at the start of the test")
    panels[0].legend(loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0, ncols=3)


def _path(axes: Axes, scores: xr.Dataset, axis: int) -> None:
    shown = scores.sel(decoder=scores.attrs["recommended"]).isel(time=slice(SHOWN_BINS))
    # Lines must not bridge the time between trials.
    ends = 1 + np.flatnonzero(np.diff(shown["time"]) > 1.5 * scores.attrs["bin"])
    time = np.insert(shown["time"].values.astype(float), ends, np.nan)
    true, estimate, width = (
        np.insert(shown[key].values[:, axis], ends, np.nan)
        for key in ("signal", "estimate", "half_width")
    )
    axes.plot(time, true, color=BLACK, lw=0.8, label="Signal")
    axes.plot(time, estimate, color=BLUE, label="Estimate")
    band = estimate - width, estimate + width
    axes.fill_between(time, *band, color=BLUE, alpha=0.2, lw=0, label="95% interval")
    label = short(scores["dimension"].values[axis], 14)
    if label.isdigit():
        label = "Signal" if scores.sizes["dimension"] == 1 else f"Column {label}"
    axes.set(ylabel=with_units(label, scores["signal"]))
    axes.margins(x=0)


def _scores(figure: FigureBase, scores: xr.Dataset) -> None:
    explained, coverage = figure.subplots(1, 2, sharey=True)
    names = scores["decoder"].values.tolist()
    rows = np.arange(len(names))
    colours = [BLUE if name == scores.attrs["recommended"] else GREY for name in names]
    explained.barh(rows, scores["r2"], 0.7, color=colours)
    explained.plot(scores["block_r2"].T, rows, "o", color=BLACK, ms=1.8, mew=0)
    explained.axvline(0, color=BLACK, lw=0.6)
    labels = [SIGNAL_DECODERS[name] for name in names]
    explained.set_yticks(rows, [label[0].upper() + label[1:] for label in labels])
    explained.set(xlabel="Held-out R²", xlim=(None, 1), ylim=(len(rows) - 0.4, -0.6))
    letter(explained, "B  Variance explained")
    bars = coverage.barh(rows, scores["coverage"], 0.7, color=colours)
    coverage.bar_label(bars, fmt="%.2f", label_type="center", color="white")
    coverage.axvline(0.95, color=BLACK, ls=":", lw=0.8)
    coverage.set(xlabel="Share of test time inside", xlim=(0, 1))
    letter(coverage, "C  95% intervals")
