"""Error against population size under each weighting, for every stimulus pair."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure, FigureBase
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from sensillum._utils.arrays import Floats
from sensillum.discrimination.decoders import classifies
from sensillum.discrimination.options import CHANCE, RELIABLE_ERROR
from sensillum.plot.discrimination.panels import (
    DECODER_NAMES,
    absent,
    chosen_decoder,
    error_label,
    size_axis,
)
from sensillum.plot.style import BLACK, GREY, letter, new_figure, short, split

PANELS = ("unweighted", "unweighted", "kl_neuron", "area_neuron", "kl", "area")
MOST_NAMED_STIMULI = 24
# Its edges show where many pairs would hide its shade.
BAND: dict[str, Any] = {"facecolor": (BLACK, 0.18), "edgecolor": BLACK, "linewidth": 0.4}


def draw(
    summary: xr.Dataset, sweep: xr.Dataset | None = None, statistics: xr.Dataset | None = None
) -> Figure:
    """Draw what `sensillum.discrimination.summarise` returns, for the longest duration.

    The `sweep` itself adds each stimulus pair. `statistics`, from `intervals`, add 95% intervals.
    """
    figure = new_figure(6.0)
    curves, key = (figure, None) if sweep is None else split(figure, columns=[5, 2.2])
    grid = curves.subplots(3, 2, sharex=True, sharey=True)
    for axes, decoder, name in zip(grid.flat, PANELS, "ABCDEF", strict=True):
        if decoder not in summary["decoder"]:
            absent(axes, DECODER_NAMES[decoder])
            continue
        letter(axes, f"{name}  {DECODER_NAMES[decoder]}")
        main_panel(axes, summary, sweep, statistics, decoder=decoder)
        axes.label_outer()
    entries = _entries(sweep, any(_banded(summary, statistics, name) for name in PANELS))
    if key is None or sweep is None:
        figure.legend(handles=entries, loc="outside upper center", ncols=len(entries))
    else:
        _key(key, sweep, entries)
    return figure


def main_panel(
    axes: Axes,
    summary: xr.Dataset,
    sweep: xr.Dataset | None = None,
    statistics: xr.Dataset | None = None,
    *,
    decoder: str | None = None,
) -> None:
    """It shows one `decoder`'s error against the number of neurons."""
    decoder = chosen_decoder(summary, decoder)
    own = summary.sel(decoder=decoder).isel(duration=-1)
    sizes, errors = own["population_size"], summary["mean_error"]
    size_axis(axes, sizes)
    if sweep is not None:
        errors = sweep["error"]
        _pairs(axes, errors.sel(decoder=decoder).isel(duration=-1), _colours(sweep))
    axes.plot(sizes, own["mean_error"], color=BLACK, lw=1.8, marker="o" if len(sizes) == 1 else "")
    axes.axhline(RELIABLE_ERROR, color=GREY, ls="--", lw=0.8)
    text = _needed(axes, own)
    if statistics is not None and _banded(summary, statistics, decoder):
        text += _interval(axes, statistics.sel(decoder=decoder))
    axes.text(1, 0.99, text, transform=axes.transAxes, ha="right", va="top")
    # Panels may share this axis, so it leaves room for the text above every decoder's data.
    highest = [CHANCE, errors.isel(duration=-1).max().item()]
    if statistics is not None:
        same_task = [
            name for name in statistics["decoder"].values if classifies(name) == classifies(decoder)
        ]
        highest += statistics["curve"].sel(decoder=same_task).fillna(0).values.ravel().tolist()
    axes.set(ylabel=error_label(summary, decoder), ylim=(-0.01, 1.15 * max(highest)))


def _banded(summary: xr.Dataset, statistics: xr.Dataset | None, decoder: str) -> bool:
    """Intervals are always held out, so they say nothing of in-sample curves."""
    return (
        statistics is not None
        and all(decoder in result["decoder"] for result in (summary, statistics))
        and summary["scoring"].sel(decoder=decoder).item() == "held_out"
    )


def _colours(sweep: xr.Dataset) -> Floats:
    """No palette has 21 distinct colours, let alone 210, so colour follows a pair's difficulty."""
    errors = sweep["error"].isel(decoder=0, duration=-1).mean("population_size")
    rank = errors.values.argsort().argsort()
    return np.asarray(colormaps["viridis"](0.05 + 0.85 * (rank + 0.5) / len(rank)))


def _pairs(axes: Axes, errors: xr.DataArray, colours: Floats) -> None:
    sizes = errors["population_size"].values
    lines = [np.column_stack([sizes, error]) for error in errors.values]
    axes.add_collection(
        LineCollection(
            lines, colors=colours, linewidths=0.6 if len(lines) < 50 else 0.25, zorder=0.9
        )
    )
    if len(sizes) == 1:
        axes.scatter(np.repeat(sizes, len(lines)), errors.values, 5, colours)


def _needed(axes: Axes, summary: xr.Dataset) -> str:
    """Mark the neurons needed, and return them in words."""
    sizes, needed = summary["population_size"].values, summary["neurons_needed"].item()
    if np.isnan(needed):
        return f"{RELIABLE_ERROR} not reached by {sizes[-1]} neurons"
    axes.plot([needed, needed], [-1, RELIABLE_ERROR], color=GREY, ls="--", lw=0.8)
    axes.plot(needed, RELIABLE_ERROR, "o", color="white", mec=BLACK, ms=4.5)
    return f"Neurons needed: {f'≤ {sizes[0]}' if needed == sizes[0] else f'{needed:.1f}'}"


def _interval(axes: Axes, statistics: xr.Dataset) -> str:
    """Shade the mean curve's interval, and return that of the neurons needed in words."""
    sizes, (_, lower, upper) = statistics["population_size"].values, statistics["curve"].values
    axes.fill_between(sizes, lower, upper, **BAND)
    _, low, high = statistics["neurons_needed"].values
    if not np.isfinite(low):
        return ""
    most = f"{high:.1f}" if np.isfinite(high) else f"over {sizes[-1]}"
    return f"\n95% interval: {low:.1f} to {most}"


def _entries(sweep: xr.Dataset | None, banded: bool) -> list[Artist]:
    mean = "Mean over stimulus pairs"
    if sweep is not None:
        mean = f"Mean of {pairs} pairs" if (pairs := sweep.sizes["pair"]) > 1 else "The one pair"
    entries: list[Artist] = [Line2D([], [], color=BLACK, lw=1.8, label=mean)]
    if banded:
        entries.append(Patch(label="Its 95% interval", **BAND))
    entries.append(Line2D([], [], color=GREY, ls="--", lw=0.8, label=f"Error of {RELIABLE_ERROR}"))
    return entries


def _key(figure: FigureBase, sweep: xr.Dataset, entries: list[Artist]) -> None:
    """Show each pair's colour in a triangle of stimuli, which stays legible where a list cannot."""
    firsts, seconds = sweep["stimulus_a"].values.tolist(), sweep["stimulus_b"].values.tolist()
    columns, rows = list(dict.fromkeys(firsts)), list(dict.fromkeys(seconds))
    cells = np.zeros((len(rows), len(columns), 4))
    for first, second, colour in zip(firsts, seconds, _colours(sweep), strict=True):
        cells[rows.index(second), columns.index(first)] = colour
    lines, axes, spare = figure.subplots(3, 1, height_ratios=[0.6, 2, 1])
    axes.imshow(cells, interpolation="nearest")
    axes.set(title="Colour of each pair\n(darker is easier)", xticks=[], yticks=[], anchor="N")
    if len(rows) < MOST_NAMED_STIMULI:
        size = 6.5 if len(rows) <= 12 else 4.5
        axes.set_yticks(range(len(rows)), [short(name, 14) for name in rows], size=size)
        axes.set_xticks(
            range(len(columns)), [short(name, 14) for name in columns], size=size, rotation=90
        )
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    lines.legend(handles=entries, loc="upper right")
    lines.set_axis_off()
    spare.set_axis_off()
