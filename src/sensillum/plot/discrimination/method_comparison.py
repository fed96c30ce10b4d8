"""All decoders against chance, with the two tasks kept apart."""

import textwrap

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sensillum._utils.errors import counted
from sensillum.discrimination.options import CHANCE
from sensillum.plot.choices import chosen
from sensillum.plot.discrimination.panels import (
    DECODER_LINES,
    DECODER_NAMES,
    absent,
    error_floor,
    error_label,
    size_axis,
)
from sensillum.plot.style import BLACK, PALE, letter, new_figure, text_size

TASKS = {
    "same/different": ("A  Same or different?", "C"),
    "classification": ("B  Which stimulus?", "D"),
}


def draw(
    summary: xr.Dataset,
    controls: xr.Dataset | None = None,
    sweep: xr.Dataset | None = None,
    metrics: xr.Dataset | None = None,
) -> Figure:
    """Draw what `sensillum.discrimination.summarise` returns, for the longest duration.

    `controls` add the chance band, the `sweep` itself a row with each stimulus pair, and
    `metrics`, from `metric_sweep`, the spike-train metrics.
    """
    heights = [1.25] if sweep is None else [1.25, 1]
    figure = new_figure(3.4 if sweep is None else 5.9)
    grid = figure.subplots(
        len(heights), 2, width_ratios=[1.9, 1], height_ratios=heights, squeeze=False
    )
    for (curves, *below), (task, (title, second)) in zip(grid.T, TASKS.items(), strict=True):
        if task not in summary["task"]:
            absent(curves, task.capitalize())
            for axes in below:
                axes.remove()
            continue
        shown = _Task(task, summary, controls, metrics)
        letter(curves, title)
        _curves(curves, shown)
        columns = 2 if len(shown.means) > 2 else 1
        curves.legend(
            loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=columns, columnspacing=1
        )
        if sweep is not None:
            neurons = counted(sweep["population_size"][-1].item(), "neuron")
            letter(below[0], f"{second}  Each pair, with {neurons}")
            _pairs(below[0], shown, sweep["error"].isel(duration=-1))
        shown.scale([curves, *below])
    return figure


def main_panel(
    axes: Axes,
    summary: xr.Dataset,
    controls: xr.Dataset | None = None,
    metrics: xr.Dataset | None = None,
    *,
    task: str | None = None,
) -> None:
    """It shows every decoder of one `task`, "same/different" or "classification"."""
    present = list(dict.fromkeys(summary["task"].values.tolist()))
    shown = _Task(chosen("task", task, present), summary, controls, metrics)
    _curves(axes, shown)
    shown.scale([axes])
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize="small")


class _Task:
    """The decoders of one task: each one's name and mean curve, and their chance bands."""

    def __init__(
        self,
        task: str,
        summary: xr.Dataset,
        controls: xr.Dataset | None,
        metrics: xr.Dataset | None,
    ) -> None:
        own = summary.isel(decoder=summary["task"].values == task, duration=-1)
        self.decoders: list[str] = own["decoder"].values.tolist()
        self.means = dict(zip(self.decoders, own["mean_error"], strict=True))
        self.names = {name: DECODER_NAMES[name] for name in self.decoders}
        self.label = error_label(summary, self.decoders[0])
        scoring = own["scoring"].values[0]
        self.chance = None
        if controls is not None:
            self.chance = controls.sel(decoder=self.decoders, scoring=scoring)
        self.metric_errors: dict[str, xr.DataArray] = {}
        if task == "same/different" and metrics is not None and "error" in metrics:
            remarks = {"subsample": metrics.attrs["subsample"], "held out": scoring != "held_out"}
            remark = ", ".join(text for text, applies in remarks.items() if applies)
            for name in metrics["decoder"].values.tolist():
                self.means[name] = metrics["mean_error"].sel(decoder=name)
                self.metric_errors[name] = metrics["error"].sel(decoder=name)
                self.names[name] = DECODER_NAMES[name] + (f" ({remark})" if remark else "")

    def scale(self, panels: list[Axes]) -> None:
        top = max(CHANCE, *(axes.dataLim.ymax for axes in panels))
        for axes in panels:
            low = error_floor(axes.dataLim.ymin)
            axes.set(ylabel=self.label, ylim=(low - 0.03 * (top - low), top + 0.05 * (top - low)))


def _curves(axes: Axes, shown: _Task) -> None:
    for decoder, mean in shown.means.items():
        colour, style = DECODER_LINES[decoder]
        axes.plot(
            mean["population_size"],
            mean,
            color=colour,
            ls=style,
            marker="o" if len(mean) == 1 else "",
            label=shown.names[decoder],
        )
    if (chance := shown.chance) is not None:
        low, high = chance["chance_low"].min("decoder"), chance["chance_high"].max("decoder")
        axes.fill_between(
            chance["population_size"], low, high, color=PALE, label="Chance (shuffled labels)"
        )
    size_axis(axes, shown.means[shown.decoders[0]]["population_size"])


def _pairs(axes: Axes, shown: _Task, swept: xr.DataArray) -> None:
    if shown.chance is not None:
        chance = shown.chance.isel(population_size=-1)
        low, high = chance["chance_low"], chance["chance_high"]
        axes.bar(np.arange(len(low)), high - low, 0.8, bottom=low, color=PALE)
    by_decoder = {name: swept.sel(decoder=name) for name in shown.decoders} | shown.metric_errors
    for position, (decoder, mean) in enumerate(shown.means.items()):
        errors = by_decoder[decoder].isel(population_size=-1)
        spread = np.linspace(-0.25, 0.25, len(errors)) if len(errors) > 1 else np.zeros(1)
        axes.plot(
            position + spread,
            errors,
            "o",
            color=DECODER_LINES[decoder][0],
            ms=2.8 if len(errors) < 50 else 1.5,
            mew=0,
            alpha=0.7,
        )
        axes.hlines(mean[-1].item(), position - 0.36, position + 0.36, BLACK)
    width = 9 if len(shown.names) > 2 else 16
    axes.set_xticks(
        range(len(shown.names)),
        [textwrap.fill(DECODER_NAMES[name], width, break_long_words=False) for name in shown.names],
        size=text_size(6.5),
    )
