"""Two populations, decoded together exactly and by adding their independent codes."""

import xarray as xr
from matplotlib.figure import Figure

from sensillum.plot.decoding.panels import band, band_legend, bars
from sensillum.plot.style import (
    BLACK,
    BLUE,
    GREEN,
    PURPLE,
    SKY,
    VERMILION,
    letter,
    new_figure,
    split,
)

LOOKS = {
    "first": ("One population, exact", SKY),
    "merged": ("Both, exact", BLUE),
    "independent": ("Both, original codes added", VERMILION),
    "tracking": ("Both, tracking codes added", GREEN),
}
SCORED = LOOKS | {"whitening": ("Both, whitening codes added", PURPLE)}
MEASURES = {
    "kl": ("E  Divergence", "KL from both, exact (nat)"),
    "rmse": ("F  Error", "Root mean square error"),
    "coverage": ("G  Coverage", "Share inside the 95% interval"),
}


def draw(study: xr.Dataset) -> Figure:
    smooth = study.sel(prior="smooth")
    figure = new_figure(5.0)
    top, bottom = split(figure, rows=[2.5, 1])
    for axes, panel, (name, (title, colour)) in zip(
        top.subplots(2, 2, sharex=True, sharey=True).flat, "ABCD", LOOKS.items(), strict=True
    ):
        band(axes, smooth["combined_band"].sel(combination=name), colour, smooth["stimulus"])
        letter(axes, f"{panel}  {title}")
        axes.label_outer()
    band_legend(top)
    for axes, (measure, (title, label)) in zip(
        bottom.subplots(1, 3, sharey=True), MEASURES.items(), strict=True
    ):
        bars(
            axes,
            smooth["combined_score"].sel(measure=measure, combination=list(SCORED)),
            list(SCORED.values()),
            label,
        )
        letter(axes, title)
    axes.axvline(0.95, color=BLACK, ls=":", lw=0.8)
    return figure
