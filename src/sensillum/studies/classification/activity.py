"""A question's activity: binned from its sessions, stored, and laid out for each later step."""

import json
import math
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import xarray as xr

from sensillum._utils.errors import InputError, suggestion
from sensillum.classification.classifiers import CLASSIFIERS
from sensillum.classification.design import Design, design_of
from sensillum.classification.question import Question
from sensillum.classification.sessions import as_text
from sensillum.discrimination import blocks
from sensillum.spikes.activity import Binned
from sensillum.spikes.checks import check_window
from sensillum.spikes.counts import EDGE_TOLERANCE, count
from sensillum.spikes.pooling import pool
from sensillum.spikes.rates import convolve
from sensillum.spikes.recording import Recording

STEPS_IN_A_WINDOW = 10
BLOCKED = "The trials came in blocks, so drift alone may explain the result."
UNKNOWN_ORDER = "The order of the trials is unknown: if classes came in blocks, drift may decode."


def binned_forms(
    sessions: Mapping[str, Recording], binning: Mapping[str, Any], smoothing: dict[str, Any] | None
) -> dict[str, dict[str, xr.DataArray]]:
    """Return each session in `bins`, in one bin for the whole `response`, and as `rates`."""
    window, width, step = tuple(binning["window"]), binning["bin"], binning["step"]
    if width is None:
        window, width, step = usual_bins(next(iter(sessions.values())), window, step)
    if len(sessions) > 1 and next(iter(sessions.values())).kind == "spikes":
        # A session's few neurons may fall silent by chance. All together tell where trials ended.
        check_window(pool(sessions), *window)
        sessions = {
            name: replace(one, stop=np.nan_to_num(one.stop, nan=window[1]))
            for name, one in sessions.items()
        }
    bins = {name: count(one, window, width, step) for name, one in sessions.items()}
    # The response runs from the first bin that starts after onset, to the end of the last.
    starts = (next(iter(bins.values())).time.values - width / 2).round(12)
    start = float(starts[starts >= 0][0] if starts[-1] >= 0 else starts[0])
    response = start, round(float(starts[-1] + width), 12)
    length = response[1] - start
    forms = {
        "bins": bins,
        "response": {n: count(one, response, length) for n, one in sessions.items()},
    }
    if smoothing is not None:
        forms["rates"] = {
            name: convolve(one, response, **smoothing) for name, one in sessions.items()
        }
    return forms


def usual_bins(
    recording: Recording, window: tuple[float, float], step: float | None
) -> tuple[tuple[float, float], float, float]:
    """Return the window, bin and step: a round step, and bins twice as wide, on a file's edges."""
    start, end = window
    rough = (end - start) / STEPS_IN_A_WINDOW
    round_steps = np.array([1, 2, 5, 10]) * 10.0 ** math.floor(math.log10(rough))
    half = float(round_steps[np.abs(np.log(round_steps / rough)).argmin()])
    if not isinstance(binned := recording.activity, Binned):
        return window, 2 * half, step or half
    frames = max(round(half / binned.width), 1)
    if binned.kind == "counts":
        start = binned.start + binned.width * math.ceil(
            (start - binned.start) / binned.width - EDGE_TOLERANCE
        )
    overlap = 1 if binned.width > 1.5 * half else 2
    return (start, end), overlap * frames * binned.width, step or frames * binned.width


def stored(forms: Mapping[str, Mapping[str, xr.DataArray]]) -> xr.Dataset:
    """Put arrays of different sizes in one dataset, with a prefix on all their names."""
    variables: dict[str, xr.Variable] = {}
    coordinates: dict[Hashable, xr.Variable] = {}
    for form, sessions in forms.items():
        for number, array in enumerate(sessions.values()):
            prefix = f"{form}.{number}."
            named = array.rename({name: f"{prefix}{name}" for name in {*array.dims, *array.coords}})
            variables[f"{form}.{number}"] = named.variable
            coordinates |= named.coords.variables
    return xr.Dataset(variables, coordinates, {"sessions": json.dumps(list(forms["bins"]))})


def restored(dataset: xr.Dataset, form: str) -> dict[str, xr.DataArray]:
    """Undo `stored`, for one form."""
    sessions = {}
    for number, name in enumerate(json.loads(dataset.attrs["sessions"])):
        array, prefix = dataset[f"{form}.{number}"], f"{form}.{number}."
        names = {*array.dims, *array.coords}
        sessions[name] = array.rename({key: str(key).removeprefix(prefix) for key in names}).load()
    return sessions


def design_from(dataset: xr.Dataset, form: str, asked: Mapping[str, Any]) -> Design:
    """Lay a question over stored activity."""
    arguments = dict(asked)
    parameters = arguments.pop("classifier_parameters")
    arguments["classifier"] = _classifier(arguments["classifier"], parameters)
    design = design_of(restored(dataset, form), Question(**arguments))
    notes = [*dataset.attrs["notes"].splitlines(), *design.notes]
    return replace(
        design, notes=notes, cautions=[*dataset.attrs["cautions"].splitlines(), *design.cautions]
    )


def _classifier(name: str, parameters: dict[str, Any]) -> Any:
    if name in CLASSIFIERS:
        if parameters:
            raise InputError(f"classifier_parameters: {name} takes none.")
        return name
    from sklearn.utils import all_estimators

    known = dict(all_estimators(type_filter="classifier"))
    if name not in known:
        raise InputError(
            f"There is no classifier {name!r}. {suggestion(name, [*CLASSIFIERS, *known])}"
        )
    try:
        return known[name](**parameters)
    except TypeError as error:
        raise InputError(f"classifier_parameters: {error}.") from None


def as_stated(session: Recording, blocked: bool | None) -> Recording:
    """Forget an order in blocks that the experimenter denies: it is only that of the file."""
    if blocked is False and blocks.design_of(session) == "blocked":
        return replace(session, order=np.full(len(session.order), np.nan))
    return session


def design_cautions(
    sessions: Mapping[str, Recording], blocked: bool | None, asked: Mapping[str, Any]
) -> list[str]:
    """Say what the trials' order cannot: that the experimenter gave blocks, or that none knows."""
    if blocked is None and any(np.isnan(one.order).any() for one in sessions.values()):
        return [UNKNOWN_ORDER]
    if not blocked or not all(_follows_stimulus(one, asked["decode"]) for one in sessions.values()):
        return []
    if not asked["allow_blocks"]:
        raise InputError(
            "Each stimulus's trials came together (blocked: true), so slow drift would decode as "
            "well as a response. To go on regardless, set allow_blocks: true in a question about "
            "this recording."
        )
    return [BLOCKED]


def _follows_stimulus(session: Recording, name: str) -> bool:
    column = session.coordinates().get(name)
    if column is None or column.dims != ("trial",):
        return False
    return len(set(zip(session.stimulus, as_text(column.values), strict=True))) == len(
        set(session.stimulus)
    )
