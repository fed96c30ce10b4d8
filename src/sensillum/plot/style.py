"""One look for every figure: journal width, in colours that suit colour-blind readers."""

import math
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import matplotlib.style
import xarray as xr
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure, FigureBase, SubFigure
from matplotlib.ticker import LogFormatter, LogLocator, NullFormatter

from sensillum._utils.errors import InputError, suggestion

WIDTH = 7.2
FONT_SIZE = 7
MOST_LAYOUTS = 3

# Okabe and Ito's palette.
BLUE = "#0072B2"
VERMILION = "#D55E00"
GREEN = "#009E73"
ORANGE = "#E69F00"
SKY = "#56B4E9"
PURPLE = "#CC79A7"
BLACK = "#000000"
GREY = "#767676"
PALE = "#DDDDDD"

_SETTINGS = {
    "font.size": FONT_SIZE,
    "axes.titlesize": 7.5,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
    "lines.linewidth": 1.2,
    "lines.markersize": 3,
    "grid.color": PALE,
    "grid.linewidth": 0.5,
    "figure.constrained_layout.wspace": 0.05,
    "legend.frameon": False,
    "savefig.dpi": 300,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "sensillum",
    # A user's label may hold dollar signs.
    "text.parse_math": False,
}
_SAVING: dict[str, dict[str, Any]] = {
    "png": {"pil_kwargs": {"compress_level": 3}},
    "pdf": {"metadata": {"CreationDate": None}},
    "svg": {"metadata": {"Date": None}},
}


def styled(style: Path | None = None, font: str | None = None) -> AbstractContextManager[None]:
    """Apply our style, then any of the user's, whatever matplotlib's settings are at present."""
    layers: list[Any] = ["default", _SETTINGS, style or {}]
    if font:
        known = sorted(font_manager.fontManager.get_font_names())
        if font not in known:
            raise InputError(f"figures.font: {font!r} is not installed. {suggestion(font, known)}")
        # Few fonts have every Greek letter and arrow.
        layers.append({"font.family": [font, "DejaVu Sans"]})
    return matplotlib.style.context(layers)


def under_users_style() -> AbstractContextManager[None]:
    """Apply our style only where matplotlib's settings are still at their defaults."""
    current: Any = matplotlib.rcParams
    default: Any = matplotlib.rcParamsDefault
    ours = {key: value for key, value in _SETTINGS.items() if current[key] == default[key]}
    if "font.size" not in ours:
        ours.pop("axes.titlesize", None)
    return matplotlib.style.context(ours)


def text_size(points: float) -> float:
    """Scale a size that suits our own font size to the one in force."""
    return float(points * matplotlib.rcParams["font.size"] / FONT_SIZE)


def set_width(figure: Figure, millimetres: float) -> None:
    """Resize a figure in proportion. Its text keeps its size."""
    if round(millimetres) != round(WIDTH * 25.4):
        figure.set_size_inches(figure.get_size_inches() * millimetres / 25.4 / WIDTH)


def new_figure(height: float) -> Figure:
    return Figure(figsize=(WIDTH, height), layout="constrained")


def split(
    figure: FigureBase, *, rows: Sequence[float] = (1,), columns: Sequence[float] = (1,)
) -> list[SubFigure]:
    """Divide a figure into groups of panels, with these relative heights and widths."""
    parts = figure.subfigures(
        len(rows), len(columns), squeeze=False, height_ratios=rows, width_ratios=columns
    )
    return list(parts.flat)


def letter(panel: Axes | FigureBase, text: str) -> None:
    """Head a panel, or a group of panels, with its letter and title."""
    look: dict[str, Any] = {"fontweight": "bold", "fontsize": text_size(8)}
    if isinstance(panel, Axes):
        panel.set_title(text, loc="left", **look)
    else:
        panel.suptitle(text, x=0.01, ha="left", **look)


def short(label: object, most: int = 22) -> str:
    """Fit a user's label on one line, keeping both ends, where labels tend to differ."""
    text = " ".join(str(label).split())
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-((most - 1) // 2) :]}"


def with_units(name: str, values: xr.DataArray) -> str:
    units = values.attrs["units"]
    return (
        name
        if units == "1"
        else f"{name} ({short(units.replace('Hz^(1/2)', '√Hz').replace('^2', '²'))})"
    )


def plain_logarithmic_ticks(figure: Figure) -> None:
    """Write powers of ten without the mathematics markup, which is switched off."""
    powers = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

    def written(value: float, _: float) -> str:
        exponent = math.log10(value)
        if -2.5 < exponent < 3.5 or abs(exponent - round(exponent)) > 1e-6:
            return f"{value:g}"
        return "10" + str(round(exponent)).translate(powers)

    # Searching the figure for them would first make every tick.
    panels = [panel for axes in figure.axes for panel in (axes, *axes.child_axes)]
    for axis in (axis for panel in panels for axis in (panel.xaxis, panel.yaxis)):
        if isinstance(axis.get_major_formatter(), LogFormatter):
            low, high = sorted(axis.get_view_interval())
            if high < 100 * low:
                axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter(written)
            axis.set_minor_formatter(NullFormatter())


def label_source(figure: Figure, dataset: str, evidence: str, caveat: str = "") -> None:
    """Say on the figure itself whose data it shows, and whether they are simulated."""
    figure.supxlabel(
        f"{evidence.capitalize()} data: {dataset}" + f". {caveat}" * bool(caveat),
        x=0.995,
        ha="right",
        size=6.5,
        color=GREY,
    )


def save(figure: Figure, path: Path, kind: str) -> None:
    """Save without a date, so that the same results give the same file."""
    figure.savefig(path, format=kind, **_SAVING[kind])


def finish(figure: Figure) -> None:
    """Lay a figure out once for all formats. Saving would otherwise draw it twice for each."""
    plain_logarithmic_ticks(figure)
    if isinstance(dpi := matplotlib.rcParams["savefig.dpi"], float):
        figure.set_dpi(dpi)
    FigureCanvasAgg(figure)
    if figure.axes and (engine := figure.get_layout_engine()):
        # New room can bring longer tick labels, which push an axis's label over the edge.
        for _ in range(MOST_LAYOUTS):
            engine.execute(figure)
            if _fits(figure):
                break
    with matplotlib.rc_context(
        {"figure.autolayout": False, "figure.constrained_layout.use": False}
    ):
        figure.set_layout_engine(None)


def _fits(figure: Figure) -> bool:
    drawn, (width, height) = figure.get_tightbbox(), figure.get_size_inches()
    return bool(min(drawn.x0, drawn.y0, width - drawn.x1, height - drawn.y1) >= 0)
