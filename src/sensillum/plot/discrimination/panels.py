"""Names, colours and panels that the discrimination figures share."""

from collections.abc import Sequence

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import FigureBase
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator
from numpy.typing import ArrayLike

from sensillum._utils.arrays import Labels
from sensillum.discrimination.decoders import DECODERS
from sensillum.plot.choices import chosen
from sensillum.plot.style import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    SKY,
    VERMILION,
    short,
    text_size,
    with_units,
)

STIMULUS_COLOURS = (VERMILION, BLUE)
STIMULUS_MARKERS = ("o", "^")

DECODER_NAMES = {name: decoder.label for name, decoder in DECODERS.items()} | {
    "van_rossum": "van Rossum",
    "victor_purpura": "Victor-Purpura",
}
# A decoder with no look of its own is drawn in dotted green.
DECODER_LINES = dict.fromkeys(DECODER_NAMES, (GREEN, ":")) | {
    "unweighted": (BLACK, "-"),
    "kl_neuron": (ORANGE, "--"),
    "kl": (VERMILION, "-"),
    "area_neuron": (SKY, "--"),
    "area": (BLUE, "-"),
    "van_rossum": (GREY, "-."),
    "victor_purpura": (PURPLE, ":"),
    "som": (GREEN, "-"),
    "centroid": (BLACK, "--"),
}
SCORING_NAMES = {"held_out": "held out", "in_sample": "in sample"}


def chosen_decoder(result: xr.Dataset, decoder: str | None = None) -> str:
    """Return the decoder asked for or, by default, KL per neuron and time or else the first."""
    present: list[str] = result["decoder"].values.tolist()
    return "kl" if decoder is None and "kl" in present else chosen("decoder", decoder, present)


def error_floor(lowest: float) -> float:
    """Return the tenth at which a scale of errors starts. From 0, errors near chance look alike."""
    return float(np.clip(np.floor(10 * np.nan_to_num(lowest)) / 10, 0, 0.4))


def error_label(result: xr.Dataset, decoder: str) -> str:
    """Name the error that a decoder makes, with its task and scoring."""
    task, scoring = (str(result[name].sel(decoder=decoder).item()) for name in ("task", "scoring"))
    return f"{task.capitalize()} error\n({SCORING_NAMES[scoring]})"


def size_axis(axes: Axes, sizes: xr.DataArray) -> None:
    """Set up the axis of population sizes, logarithmic where they span a wide range."""
    first, last = int(sizes[0]), int(sizes[-1])
    if last > 16:
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
        factor = 2 if last <= 256 else 4
        powers = (factor**power for power in range(20))
        inner = [tick for tick in powers if first * 1.4 < tick < last / (0.8 * factor)]
        ticks = [first, *inner, last]
    else:
        ticks = list(range(last, first - 1, -1 if last <= 10 else -3))
    axes.set_xticks(ticks, [str(tick) for tick in ticks])
    axes.set_xlabel("Neurons in the population")


def label_rows(
    axis: Axis, places: ArrayLike, names: Sequence[str] | Labels, most: int = 22, width: int = 14
) -> None:
    """Label ticks with users' names, or with an even selection of them if there are too many."""
    step = max(-(-len(names) // most), 1)
    axis.set_ticks(
        np.asarray(places)[::step],
        [short(name, width) for name in names[::step]],
        size=text_size(6.5 if len(names) < 12 else 5.5),
    )


def absent(axes: Axes, what: str) -> None:
    axes.set_axis_off()
    axes.text(
        0.5,
        0.5,
        f"{what}\nnot among the decoders",
        ha="center",
        va="center",
        color=GREY,
        transform=axes.transAxes,
    )


def stimulus_legend(figure: FigureBase, example: xr.Dataset) -> None:
    handles = [
        Line2D([], [], color=colour, marker=marker)
        for colour, marker in zip(STIMULUS_COLOURS, STIMULUS_MARKERS, strict=True)
    ]
    names = [short(name, 30) for name in example["stimulus"].values]
    figure.legend(handles, names, loc="upper right", ncols=2, borderaxespad=0)


def rate_label(result: xr.Dataset, values: xr.DataArray, when: str = "") -> str:
    name = "Activity" if result.attrs.get("kind") == "continuous" else "Rate"
    return with_units(name + when, values)


def trains_to_rates(figure: FigureBase, example: xr.Dataset, *, mark_samples: bool) -> None:
    """Draw three neurons' spike trains above the rates that they become."""
    grid = figure.subplots(2, 3, sharex=True, height_ratios=[2, 3])
    rows, kind = example.sizes["row"], example.attrs.get("kind", "spikes")
    for axis, (raster, rates) in enumerate(grid.T):
        here = example.isel(axis=axis)
        for stimulus, colour in enumerate(STIMULUS_COLOURS):
            mine = (example["spike_axis"] == axis) & (example["spike_stimulus"] == stimulus)
            row = example["spike_row"][mine] + stimulus * (rows + 1)
            raster.vlines(example["spike_time"][mine], row - 0.45, row + 0.45, colour, lw=0.5)
            rates.plot(
                example["time"], here["trace"].isel(stimulus=stimulus), colour, lw=0.5, alpha=0.7
            )
        if kind != "spikes":
            raster.text(
                0.5, 0.5, "No spike times", ha="center", color=GREY, transform=raster.transAxes
            )
        raster.set(ylim=(2 * rows + 0.7, -0.7), yticks=[], xlim=example.attrs["window"])
        raster.set_title(f"Neuron {short(here['axis_neuron'].item())}")
        raster.spines[["left", "bottom"]].set_visible(False)
        raster.tick_params(bottom=False)
        rates.set(xlabel="Time after onset (s)", ylim=(None if kind == "continuous" else 0, None))
        if mark_samples:
            rates.axvline(here["axis_time"].item(), color=BLACK, ls=":", lw=0.8)
            top = rates.get_xaxis_transform()
            rates.text(
                here["axis_time"].item(),
                1.02,
                here["axis"].item(),
                transform=top,
                ha="center",
                weight="bold",
            )
    grid[0, 0].set_ylabel("Trials")
    grid[1, 0].set_ylabel(rate_label(example, example["trace"]))
    stimulus_legend(figure, example)
