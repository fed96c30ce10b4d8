"""Intervals, tests, the confusion matrix and the time constant, at the whole population."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase

from sensillum.discrimination.decoders import DECODERS, classifies
from sensillum.discrimination.options import ALPHA, CHANCE
from sensillum.plot.discrimination.panels import (
    DECODER_LINES,
    DECODER_NAMES,
    absent,
    chosen_decoder,
    label_rows,
)
from sensillum.plot.style import BLACK, GREY, PALE, letter, new_figure, short, split, text_size

MOST_WRITTEN_COUNTS = 10


def draw(
    statistics: xr.Dataset,
    taus: xr.Dataset | None = None,
    tests: xr.Dataset | None = None,
    confusion: xr.Dataset | None = None,
) -> Figure:
    """Draw what `sensillum.discrimination.intervals` returns.

    `taus`, `tests` and `confusion` each add panels, and come from `tau_sweep`, `permutation_test`
    and `confusion`. The workflow's ``statistics.nc`` already holds the last two.
    """
    parts = [part for part in (statistics, tests, confusion) if part is not None]
    statistics = xr.merge(parts, compat="override", join="exact")
    heights = [1.45, 1.45] if taus is None else [1.45, 1.45, 0.9]
    figure = new_figure(7.8 / 3.5 * sum(heights))
    top, middle, *bottom = split(figure, rows=heights)

    present = statistics["decoder"].values.tolist()
    shown = [name for name in ("kl", "centroid") if name in present] or present[:1]
    ordered, tested = _by_error(statistics, shown[0]), "p_holm" in statistics
    panels = top.subplots(1, len(shown) + tested, sharey=True, squeeze=False)[0]
    for axes, panel, decoder in zip(panels, "AB", shown, strict=False):
        _errors(axes, ordered, decoder)
        letter(axes, f"{panel}  {DECODER_NAMES[decoder]}")
    _name_pairs(panels[0], ordered)
    if tested:
        _tests(panels[-1], ordered["p_holm"])
        letter(panels[-1], "C  Do they differ?")

    confused = "confusion" in statistics
    panels = middle.subplots(1, 1 + confused, squeeze=False)[0]
    _differences(panels[0], statistics["mean_difference"])
    letter(panels[0], "D  Between decoders")
    if confused:
        _confusion(panels[1], statistics)
        correct = statistics["balanced_accuracy"].item()
        letter(panels[1], f"E  All stimuli: {correct:.0%} correct")
    if taus is not None:
        _taus(bottom[0], taus)
    return figure


def main_panel(axes: Axes, statistics: xr.Dataset, *, decoder: str | None = None) -> None:
    """It shows each stimulus pair's error under one `decoder`, with its 95% interval."""
    decoder = chosen_decoder(statistics, decoder)
    ordered = _by_error(statistics, decoder)
    _errors(axes, ordered, decoder)
    _name_pairs(axes, ordered)


def _by_error(statistics: xr.Dataset, decoder: str) -> xr.Dataset:
    errors = statistics["error"].sel(limit="estimate", decoder=decoder)
    return statistics.isel(pair=np.argsort(errors.values, kind="stable"))


def _errors(axes: Axes, ordered: xr.Dataset, decoder: str) -> None:
    _intervals(axes, ordered["error"].sel(decoder=decoder), DECODER_LINES[decoder][0], CHANCE)
    axes.set(xlabel=_task(decoder), xlim=(-0.02, None))


def _name_pairs(axes: Axes, ordered: xr.Dataset) -> None:
    names = [
        f"{short(a, 12)} – {short(b, 12)}"
        for a, b in zip(ordered["stimulus_a"].values, ordered["stimulus_b"].values, strict=True)
    ]
    label_rows(axes.yaxis, np.arange(len(names)), names, 28, 30)


def _tests(axes: Axes, p: xr.DataArray) -> None:
    axes.plot(p, np.arange(len(p)), "o", color=BLACK, ms=1 if len(p) > 60 else 2.5)
    axes.axvline(ALPHA, color=GREY, ls=":", lw=0.8)
    least = min(p.min().item() / 2, 5e-3)
    axes.set(xscale="log", xlabel="p, after Holm's correction", xlim=(least, 1.3))


def _differences(axes: Axes, gaps: xr.DataArray) -> None:
    _intervals(axes, gaps, BLACK, 0)
    compared = (contrast.split(" - ") for contrast in gaps["contrast"].values)
    names = [f"{DECODER_NAMES[first]}\n− {DECODER_NAMES[second]}" for first, second in compared]
    axes.set_yticks(range(len(names)), names, size=text_size(5.5), linespacing=1.1)
    axes.set_xlabel("Difference in error, mean of pairs")
    if not names:
        absent(axes, "Two of one task")


def _task(decoder: str) -> str:
    return f"{DECODERS[decoder].task.capitalize()} error"


def _intervals(axes: Axes, limits: xr.DataArray, colour: str, reference: float) -> None:
    estimate, low, high = limits.values
    rows, thin = np.arange(len(estimate)), len(estimate) > 60
    axes.hlines(rows, low, high, colour, lw=0.3 if thin else 0.9)
    axes.plot(estimate, rows, "o", color=colour, ms=1 if thin else 2.8)
    axes.axvline(reference, color=GREY, ls=":", lw=0.8)
    axes.set_ylim(max(len(rows), 1) - 0.3, -0.7)


def _confusion(axes: Axes, statistics: xr.Dataset) -> None:
    counts, names = statistics["confusion"].values, statistics["stimulus"].values
    shares = counts / counts.sum(axis=1, keepdims=True)
    image = axes.imshow(shares, "Blues", vmin=0, vmax=1)
    for (row, column), count in np.ndenumerate(counts) if len(names) <= MOST_WRITTEN_COUNTS else ():
        axes.text(
            column,
            row,
            str(count),
            ha="center",
            va="center",
            size=text_size(6),
            color="white" if shares[row, column] > 0.5 else BLACK,
        )
    for axis in (axes.xaxis, axes.yaxis):
        label_rows(axis, np.arange(len(names)), names)
    axes.tick_params("x", rotation=90)
    axes.set(xlabel="Predicted", ylabel="Stimulus")
    axes.figure.colorbar(image, ax=axes, label="Share of held-out trials", pad=0.03)


def _taus(figure: FigureBase, taus: xr.Dataset) -> None:
    distances, classes = figure.subplots(1, 2)
    for decoder in taus["decoder"].values:
        axes, (colour, style) = (
            classes if classifies(decoder) else distances,
            DECODER_LINES[decoder],
        )
        axes.plot(
            1e3 * taus["tau"],
            taus["error"].sel(decoder=decoder),
            color=colour,
            ls=style,
            marker="o",
            label=DECODER_NAMES[decoder],
        )
        axes.set(xscale="log", xlabel="Time constant τ (ms)", ylabel=_task(decoder))
    for axes, title in (
        (distances, "F  Other time constants"),
        (classes, "G  The same, classifying"),
    ):
        axes.axvline(1e3 * taus.attrs["chosen_tau"], color=PALE, lw=5, zorder=0)
        axes.set_xticks(1e3 * taus["tau"], [f"{1e3 * tau:g}" for tau in taus["tau"].values])
        axes.minorticks_off()
        axes.margins(y=0.1)
        axes.set_ylim(bottom=max(axes.get_ylim()[0], -0.05 * axes.get_ylim()[1]))
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.35), borderaxespad=0, ncols=2)
        remark = " (subsample)" if taus.attrs["subsample"] else ""
        letter(axes, title + remark)
