"""Errors of the weighted distances and the self-organising map, in each group."""

from string import ascii_uppercase

import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sensillum.discrimination.decoders import DECODERS
from sensillum.discrimination.options import CHANCE, RELIABLE_ERROR
from sensillum.plot.choices import chosen
from sensillum.plot.classification import panels
from sensillum.plot.style import letter, new_figure, short

MOST_COLUMNS = 4


def draw(decoders: xr.Dataset) -> Figure:
    """Draw what `sensillum.classification.compare_decoders` returns."""
    if "refusal" in decoders.attrs:
        return panels.not_asked(decoders)
    names = decoders["decoder"].values
    columns = min(len(names), MOST_COLUMNS)
    rows = -(-len(names) // columns)
    figure = new_figure(0.2 + 2.2 * rows)
    for place, decoder in enumerate(names):
        axes = figure.add_subplot(rows, columns, place + 1)
        letter(axes, f"{ascii_uppercase[place]}  {DECODERS[decoder].label}")
        main_panel(axes, decoders, decoder=decoder)
    return figure


def main_panel(axes: Axes, decoders: xr.Dataset, *, decoder: str | None = None) -> None:
    """It shows each group's error under one `decoder`, against the number of neurons."""
    panels.require_answer(decoders)
    decoder = chosen("decoder", decoder, decoders["decoder"].values.tolist())
    sizes = decoders["population_size"].values
    for number, (name, group) in enumerate(panels.groups(decoders.sel(decoder=decoder)).items()):
        shade = panels.colour(number)
        if "replicate_error" in group:
            axes.plot(sizes, group["replicate_error"].T, color=shade, linewidth=0.4, alpha=0.6)
            low, high = group["error_low"], group["error_high"]
            axes.fill_between(sizes, low, high, color=shade, alpha=0.2, linewidth=0)
        axes.plot(sizes, group["error"], "o-", color=shade, label=short(name))
    panels.reference(axes, CHANCE)
    panels.reference(axes, RELIABLE_ERROR)
    panels.size_axis(axes, decoders["population_size"])
    axes.set_ylabel(f"{DECODERS[decoder].task.capitalize()} error\n(held out)")
    axes.set_ylim(bottom=0)
    panels.legend(axes)
