"""When a population tells the classes apart, and which it confuses."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from sensillum._utils.errors import InputError
from sensillum.plot.choices import chosen
from sensillum.plot.classification import panels
from sensillum.plot.style import BLUE, PALE, letter, new_figure, short


def draw(accuracy: xr.Dataset) -> Figure:
    """Draw what `sensillum.classification.classify` returns."""
    if "refusal" in accuracy.attrs:
        return panels.not_asked(accuracy)
    figure = new_figure(2.6)
    over_time, confusion, trials = figure.subplots(1, 3, width_ratios=[1.6, 1, 0.9])
    letter(over_time, f"A  Decoding {short(accuracy.attrs['decode'])}")
    _over_time(over_time, accuracy)
    panels.legend_below(over_time)

    name, first = next(iter(panels.groups(accuracy).items()))
    letter(confusion, panels.titled("B  Confusion", name, panels.at_peak(accuracy)))
    _confusion(confusion, first)
    confusion.set_anchor("N")
    letter(trials, f"C  Correct\n{short(name, 14)}".strip())
    _trials(trials, first)
    return figure


def main_panel(
    axes: Axes, accuracy: xr.Dataset, *, panel: str = "time", group: str | None = None
) -> None:
    """It shows accuracy over "time" or, as `panel` "confusion", one `group`'s in the best bin."""
    panels.require_answer(accuracy)
    if chosen("panel", panel, ("time", "confusion")) == "confusion":
        _confusion(axes, panels.one_group(accuracy, group))
    elif group is not None:
        raise InputError("Accuracy over time shows every group. Leave out group.")
    else:
        _over_time(axes, accuracy)
        panels.legend_above(axes)


def _confusion(axes: Axes, result: xr.Dataset) -> None:
    panels.table(axes, result["confusion"].sel(time=result["peak_time"]), "Share of trials")
    axes.set(xlabel="Predicted", ylabel="True")


def _over_time(axes: Axes, result: xr.Dataset) -> None:
    groups, onsets = panels.groups(result), 0
    for number, (name, group) in enumerate(groups.items()):
        shade, time = panels.colour(number), group["time"].values
        low, high = group["chance_low"], group["chance_high"]
        if len(time) > 1:
            axes.fill_between(time, low, high, color=PALE, linewidth=0, zorder=0)
        else:
            axes.axhspan(low.item(), high.item(), color=PALE, linewidth=0, zorder=0)
        panels.course(axes, group, "accuracy", shade, name)
        panels.passing_bins(axes, group["p"], shade, number)
        if len(time) > 1 and np.isfinite(group["latency"]):
            onsets += 1
            height, along = panels.ROW * (onsets - 0.25), axes.get_xaxis_transform()
            limits = [group["latency_low"], group["latency_high"]]
            axes.plot(limits, [height] * 2, color=shade, linewidth=0.8, transform=along)
            axes.plot(group["latency"], height, "^", color=shade, transform=along)
    panels.reference(axes, float(result["chance"]))
    highest = max(
        float(result[name].fillna(0).max()) for name in ("accuracy", "accuracy_high", "chance_high")
    )
    highest = max(highest, 1.4 * float(result["chance"]))
    panels.leave_room(axes, 0, highest, above=len(groups), below=onsets)
    top = min(1.001, axes.get_ylim()[1])
    axes.set(ylabel=panels.ACCURACY, yticks=[at for at in axes.get_yticks() if 0 <= at <= top])


def _trials(axes: Axes, result: xr.Dataset) -> None:
    shown = (result["prediction"] != "").any("time").values
    where = ""
    if "trial_session" in result.coords:
        session = result["trial_session"].values[shown][0]
        shown &= result["trial_session"].values == session
        where = f"\nin session {short(session, 20)}"
    result = result.isel(trial=shown)
    classes = result.get_index("label").get_indexer(result["true_label"].to_index())
    right = (result["prediction"] == result["true_label"]).values[
        np.argsort(classes, kind="stable")
    ]
    time = result["time"].values
    half = (np.ptp(time) / (len(time) - 1) if len(time) > 1 else result.attrs["bin"] or 1) / 2
    axes.imshow(
        right,
        cmap=ListedColormap(["white", BLUE]),
        vmin=0,
        vmax=1,
        aspect="auto",
        interpolation="nearest",
        extent=(time[0] - half, time[-1] + half, len(right), 0),
    )
    counts = np.bincount(classes, minlength=result.sizes["label"])
    ends, every = np.cumsum(counts), -(-len(counts) // panels.MOST_TICKS)
    axes.set_yticks(
        (ends - counts / 2)[::every], [short(n, 12) for n in result["label"].values[::every]]
    )
    axes.hlines(ends[:-1], time[0] - half, time[-1] + half, color="black", linewidth=0.3)
    axes.set(xlabel=panels.TIME, ylabel=f"Held-out trials{where}")
