"""The weight that the SOM and the KL decoder give to each neuron."""

import numpy as np
import xarray as xr
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from sensillum.figures.style import BLACK, GREY, VERMILION, letter, new_figure, short

STRONG_SCORE = 0.5
PANELS = {"som": "A  Self-organising map", "kl_neuron": "B  Weighted distance (KL per neuron)"}


def draw(example: xr.Dataset) -> Figure:
    figure = new_figure(2.9)
    grid = figure.subplots(1, 2, sharey=True)
    positions = np.arange(example.sizes["neuron"])
    for axes, (decoder, title) in zip(grid, PANELS.items(), strict=True):
        scores = example["weight_score"].sel(decoder=decoder).values
        axes.bar(positions, scores, color=np.where(scores > STRONG_SCORE, VERMILION, GREY))
        axes.axhline(0, color=BLACK, lw=0.6)
        axes.axhline(STRONG_SCORE, color=VERMILION, ls=":", lw=0.8)
        axes.set_xticks(
            positions, [short(name, 14) for name in example["neuron"].values], rotation=90
        )
        axes.set_xlabel("Neuron")
        letter(axes, title)
    grid[0].set_ylabel("Weight (z-score)")
    first, second = (short(name, 30) for name in example["stimulus"].values)
    figure.legend(
        [Patch(visible=False), Patch(color=VERMILION)],
        [f"{first} against {second}", f"Strongly weighted (z > {STRONG_SCORE})"],
        loc="outside upper center",
        ncols=2,
    )
    return figure
