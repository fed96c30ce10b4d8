"""Which neurons are active from trial to trial, and what noise in the neurons costs."""

import numpy as np
import xarray as xr
from matplotlib import colormaps
from matplotlib.figure import Figure

from sensillum.plot.sparse.panels import (
    CODE_COLOURS,
    against_dimensions,
    code_legend,
    size_name,
    style_legend,
    typical,
)
from sensillum.plot.style import BLACK, letter, new_figure, split
from sensillum.sparse.contrasts import at_reference
from sensillum.sparse.options import ACTIVE, CODES

COUNTS = {
    "ever_active": ("Ever", ":"),
    "active": ("Per trial", "-"),
    "always_active": ("Always", "--"),
}


def draw(study: xr.Dataset) -> Figure:
    study = at_reference(study)
    size = typical(study)
    figure = new_figure(6.2)
    examples, summaries = split(figure, rows=[1, 2.1])
    activity = abs(size["example"].sel(code=list(CODES)))
    panels = examples.subplots(1, 2, sharey=True)
    for axes, panel, code in zip(panels, "AB", CODES, strict=True):
        shown = activity.sel(code=code).T
        extent = (0.5, shown.shape[1] + 0.5, len(shown) + 0.5, 0.5)
        image = axes.imshow(
            shown.where(shown > ACTIVE * activity.max()),
            colormaps["viridis"],
            vmin=0,
            vmax=activity.max().item(),
            aspect="auto",
            extent=extent,
            interpolation="nearest",
        )
        axes.set(xlabel="Trial", ylabel="Neuron, by activity")
        axes.label_outer()
        letter(axes, f"{panel}  {code.capitalize()}, {size_name(size)}")
    examples.colorbar(image, ax=panels, label="Absolute coefficient", pad=0.015, aspect=12)

    upper, lower = split(summaries, rows=[1, 1])
    (counts, overlap, residual), (intrinsic, noise) = upper.subplots(1, 3), lower.subplots(1, 2)
    across = study.sel(neurons=size["neurons"].item())
    for name, (_, style) in COUNTS.items():
        against_dimensions(counts, across[name], style)
    counts.set(yscale="log", ylabel="Active neurons")
    style_legend(counts, dict(COUNTS.values()))
    letter(counts, f"C  How many, M = {size['neurons'].item()}")
    against_dimensions(overlap, across["overlap"])
    overlap.set(ylabel="Jaccard overlap of trials", ylim=(0, 1.05))
    letter(overlap, "D  Which ones")
    against_dimensions(residual, across["residual"].clip(min=1e-17))
    residual.set(yscale="log", ylabel="Largest error / input's length", ylim=(1e-17, 10))
    letter(residual, "E  The noisy input, decoded")

    levels = dict(zip(study["observed"].values, ("-", "--", ":"), strict=True))
    for observed, style in levels.items():
        against_dimensions(intrinsic, across["unexplained"].sel(observed=observed), style)
    intrinsic.set(ylabel="Share of observed variance", ylim=(0, 1.05))
    style_legend(intrinsic, {f"Observed CV {cv:g}": style for cv, style in levels.items()})
    letter(intrinsic, "F  Left to intrinsic noise")

    errors = size["decoding_error"].mean("repeat")
    rows = np.arange(errors.sizes["neuron_noise"])
    ratios = errors.sel(code="sparse") / errors.sel(code="dense")
    noise.hlines(rows, 1, ratios, color=CODE_COLOURS["sparse"])
    noise.plot(ratios, rows, "o", color=CODE_COLOURS["sparse"], ms=5)
    noise.axvline(1, color=BLACK, ls=":", lw=0.8)
    noise.set_yticks(rows, [name[0].upper() + name[1:] for name in errors["neuron_noise"].values])
    noise.set(xscale="log", xlabel="Squared error, sparse / dense", ylim=(rows[-1] + 0.6, -0.6))
    letter(noise, "G  What intrinsic noise would cost")
    code_legend(figure, study)
    return figure
