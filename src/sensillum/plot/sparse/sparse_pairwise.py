"""How two neurons vary together."""

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from sensillum.plot.sparse.panels import (
    CODE_COLOURS,
    against_dimensions,
    code_legend,
    size_name,
    style_legend,
    typical,
)
from sensillum.plot.style import GREY, letter, new_figure, text_size
from sensillum.sparse.contrasts import at_reference
from sensillum.sparse.options import CODES, GAUSSIAN_JOINT_KURTOSIS, LAPLACIAN_JOINT_KURTOSIS

STYLES = {"Per input": "-", "Pooled": "--"}


def draw(study: xr.Dataset) -> Figure:
    study = at_reference(study)
    size = typical(study)
    figure = new_figure(4.7)
    grid = figure.subplots(2, 3, width_ratios=[1, 1, 1.15])
    for row, panels, code in zip(grid, ("AB", "DE"), CODES, strict=True):
        changes = size["pair_change"].sel(code=code).values
        for axes, panel, shown, title in zip(
            row,
            panels,
            (changes[0], changes.reshape(-1, 2)),
            ("One input", "Inputs pooled"),
            strict=False,
        ):
            reach = 1.1 * np.nanmax(np.abs(shown))
            axes.plot(*shown.T, ".", color=CODE_COLOURS[code], ms=2.5, mew=0, alpha=0.6)
            axes.set(
                xlim=(-reach, reach),
                ylim=(-reach, reach),
                aspect="equal",
                xlabel="Change in neuron 1",
                ylabel="Change in neuron 2",
            )
            letter(axes, f"{panel}  {title}")
    grid[0, 0].text(
        0.03, 0.97, size_name(size), transform=grid[0, 0].transAxes, va="top", color=GREY
    )

    across = study.sel(neurons=size["neurons"].item())
    correlation, tails = grid[:, 2]
    for prefix, style in zip(("", "pooled_"), STYLES.values(), strict=True):
        against_dimensions(correlation, abs(across[f"{prefix}correlation"]), style)
        against_dimensions(tails, across[f"{prefix}joint_kurtosis"], style)
    correlation.set(ylabel="Absolute correlation", ylim=(0, 1.03))
    style_legend(correlation, STYLES)
    letter(correlation, f"C  Correlation, M = {size['neurons'].item()}")
    tails.set(ylabel="Mardia's kurtosis of pairs")
    for value, name in (
        (GAUSSIAN_JOINT_KURTOSIS, "Gaussian"),
        (LAPLACIAN_JOINT_KURTOSIS, "Laplacian"),
    ):
        tails.axhline(value, color=GREY, ls=":", lw=0.8)
        tails.text(
            1.02,
            value,
            name,
            transform=tails.get_yaxis_transform(),
            va="center",
            color=GREY,
            size=text_size(6),
        )
    letter(tails, "F  Joint tails")
    code_legend(figure, study)
    return figure
