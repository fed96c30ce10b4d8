"""The neurons that matter most to the SOM and the KL decoder, beside their firing rates."""

from collections.abc import Sequence

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from sensillum._utils.arrays import Floats, Integers
from sensillum._utils.errors import InputError
from sensillum.discrimination.options import SMALL_POPULATION
from sensillum.plot.choices import chosen
from sensillum.plot.style import (
    BLACK,
    GREY,
    SKY,
    VERMILION,
    letter,
    new_figure,
    short,
    with_units,
)

STRONG_SCORE = 0.5
WEIGHT = "Weight, net of rate (z)"
PANELS = {"som": "Self-organising map", "kl_neuron": "KL per neuron"}


def draw(weights: xr.Dataset, example: xr.Dataset | None = None) -> Figure:
    """Draw what `sensillum.discrimination.neuron_importance` returns.

    The pair on the left is the first, or that of the `example` from `worked_example`.
    """
    stimuli = [weights[name].values[0] for name in ("stimulus_a", "stimulus_b")]
    if example is not None:
        stimuli = example["stimulus"].values.tolist()
    is_example = weights["stimulus_a"].isin(stimuli) & weights["stimulus_b"].isin(stimuli)
    if not is_example.any():
        raise InputError("The weights do not cover the example's stimuli.")
    scope = " against ".join(short(name, 14) for name in stimuli)
    columns = {scope: weights["importance"].isel(pair=is_example.values.argmax())}
    if (pairs := weights.sizes["pair"]) > 1:
        columns[f"mean of {pairs} pairs"] = weights["mean_importance"]

    figure = new_figure(5.2)
    grid = figure.subplots(
        3, len(columns), sharex="col", sharey="row", squeeze=False, height_ratios=[2, 2, 1]
    )
    for panels, letters, title in zip(grid.T, ("ABC", "DEF"), columns, strict=False):
        _column(panels, letters, title, columns[title], weights["mean_rate"])
    for axes in grid[:2, 0]:
        axes.set_ylabel(WEIGHT)
    grid[2, 0].set_ylabel(with_units("Rate", weights["mean_rate"]))
    figure.legend(
        [Patch(color=VERMILION)],
        [f"Strongly weighted (z > {STRONG_SCORE})"],
        loc="outside upper center",
    )
    return figure


def main_panel(axes: Axes, weights: xr.Dataset, *, decoder: str = "kl_neuron") -> None:
    """It ranks neurons over all pairs, by the `decoder` "kl_neuron" or "som"."""
    scores = weights["mean_importance"].sel(decoder=chosen("decoder", decoder, PANELS))
    shown = _best(scores)
    _bars(axes, scores.values[shown])
    _name_neurons(axes, weights["neuron"], shown, "weight")
    axes.set_ylabel(WEIGHT)


def _best(scores: xr.DataArray) -> Integers:
    return np.argsort(-scores.values, kind="stable")[:SMALL_POPULATION]


def _bars(axes: Axes, heights: Floats) -> None:
    axes.bar(range(len(heights)), heights, color=np.where(heights > STRONG_SCORE, VERMILION, GREY))
    axes.axhline(0, color=BLACK, lw=0.6)
    axes.axhline(STRONG_SCORE, color=VERMILION, ls=":", lw=0.8)


def _name_neurons(axes: Axes, neurons: xr.DataArray, shown: Integers, order: str) -> None:
    axes.set_xticks(
        range(len(shown)), [short(name, 14) for name in neurons.values[shown]], rotation=90
    )
    some = f": the best {len(shown)} of {len(neurons)}" if len(shown) < len(neurons) else ""
    axes.set_xlabel(f"Neuron{some}, by {order}")


def _column(
    panels: Sequence[Axes], letters: str, title: str, scores: xr.DataArray, rates: xr.DataArray
) -> None:
    shown = _best(scores.sel(decoder="kl_neuron"))
    for axes, panel, decoder in zip(panels, letters, PANELS, strict=False):
        _bars(axes, scores.sel(decoder=decoder).values[shown])
        letter(axes, f"{panel}  {PANELS[decoder]}: {title}")
    axes = panels[-1]
    axes.bar(range(len(shown)), rates.values[shown], color=SKY)
    _name_neurons(axes, rates["neuron"], shown, "KL weight")
    letter(axes, f"{letters[-1]}  Their mean rates")
