"""The gain of each neuron of a given dictionary, and how it depends on the input."""

import numpy as np
import xarray as xr
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator

from sensillum.plot.sparse.panels import CODE_MARKERS, code_colours, code_legend, code_name
from sensillum.plot.style import letter, new_figure, split

SHOWN_NEURONS = 64


def each_neuron(study: xr.Dataset) -> Figure:
    figure = new_figure(4.8)
    upper, lower = split(figure, rows=[1, 1.1])
    by_column, by_use, variation = upper.subplots(1, 3)
    for code, colour in code_colours(study).items():
        own = study.sel(code=code)
        dots = {
            "color": colour,
            "marker": CODE_MARKERS[code],
            "ls": "",
            "mew": 0,
            "ms": 2.5,
            "alpha": 0.6,
        }
        gain = own["neuron_gain"].where(own["neuron_gain"] > 0)
        by_column.plot(own["neuron"], gain, **dots)
        by_use.plot(own["neuron_activity"], gain, **dots)
        variation.plot(own["neuron_activity"], own["neuron_gain_variation"], **dots)
    by_column.set(yscale="log", xlabel="Neuron (column, from 0)", ylabel="Gain while active")
    by_use.set(xscale="log", yscale="log", ylabel="Gain while active")
    variation.set(xscale="log", ylabel="Gain's CV across inputs")
    for axes in (by_use, variation):
        axes.set_xlabel("Share of trials active")
    letter(by_column, "A  Each neuron's gain")
    letter(by_use, "B  Against its use")
    letter(variation, "C  Stimulus dependence")
    if study.sizes["input"] == 1:
        variation.set_ylabel("Needs more than one input")
    _by_input(lower, study)
    code_legend(figure, study)
    return figure


def _by_input(part: SubFigure, study: xr.Dataset) -> None:
    use = study["neuron_activity"].sel(code="sparse").to_numpy()
    gains = study["input_gain"].isel(neuron=np.argsort(-use, kind="stable")[:SHOWN_NEURONS])
    panels = part.subplots(1, study.sizes["code"], sharey=True)
    for axes, panel, code in zip(panels, "DEF", study["code"].values, strict=False):
        shown = gains.sel(code=code).transpose("neuron", "input")
        image = axes.imshow(shown.where(shown > 0), vmin=0, aspect="auto", interpolation="nearest")
        part.colorbar(image, ax=axes, label="Gain", pad=0.02)
        axes.set(xlabel="Input", ylabel="Neuron, by use in the sparse code")
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        axes.label_outer()
        letter(axes, f"{panel}  {code_name(study, code)}")
