"""How the variables of an array file hold activity: as cells, vectors, columns or bins."""

import re
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sensillum._utils.arrays import Floats
from sensillum._utils.errors import InputError, listing, tallied
from sensillum._utils.ordering import count_within
from sensillum.io.array_trials import (
    Axis,
    labelled_trials,
    neurons_in,
    role_variable,
    session_in,
    short,
    stimuli_in,
)
from sensillum.io.events import NEEDS_EVENTS, events_in
from sensillum.io.forms import Found, Traces, Trials, Units
from sensillum.io.headers import header_key, roles, unit_in, unit_named
from sensillum.io.options import Options, TimeBase
from sensillum.io.spike_rows import read_spike_rows
from sensillum.io.variables import (
    NUMERIC,
    Variable,
    Variables,
    contents_of,
    kind_of,
    variable_named,
)
from sensillum.spikes.activity import AlignedSpikes, Binned
from sensillum.spikes.checks import check_rate
from sensillum.spikes.recording import spikes_of_trains

TAKES = ("variable", "axes", "bin", "start")
_AXIS_NAMES = {
    "stimulus": "stimulus stimuli odour odor condition",
    "trial": "trial trials repeat",
    "neuron": "neuron neurons unit units cell cells roi rois cluster",
    "time": "time times t bin bins frame frames",
}
_AXIS_OF = {word: axis for axis, words in _AXIS_NAMES.items() for word in words.split()}
_CLUSTER_NAMES = ("assigns", "clu", "clusters", "spikeclusters", "units", "neurons", "ids")


def named_axes(variable: Variable) -> list[str] | None:
    axes = [_AXIS_OF.get(name.lower(), "") for name in variable.dimensions]
    return axes if all(axes) and len(set(axes)) == len(axes) > 1 and "time" in axes else None


def likely_activity(variables: Variables) -> list[str]:
    """Name the variables of the likeliest kind: cells, labelled arrays, or ones called spikes."""
    numeric = {name: one for name, one in variables.items() if one.kind in NUMERIC}
    cells = [name for name, one in variables.items() if one.kind == "O"]
    labelled = [name for name, one in numeric.items() if named_axes(one)]
    timed = [
        name
        for name, one in numeric.items()
        if re.search(r"sp(i?ke?|k)|cluster_?class", name.lower())
        and (one.is_vector() or (len(one.shape) == 2 and 2 in one.shape))
        and _mostly_distinct(one.values)
    ]
    return cells or labelled or timed


def _mostly_distinct(values: NDArray[Any]) -> bool:
    sample = values.ravel()[:: max(1, values.size // 2000) | 1]
    return sample.size > 4 and len(np.unique(sample)) > sample.size / 4


def _chosen(variables: Variables, options: Options) -> list[str]:
    wanted = options.variable
    if wanted is None and not options.axes and options.columns.get("time") in variables:
        wanted = options.columns["time"]
    if wanted is not None:
        patterns = [wanted] if isinstance(wanted, str) else wanted
        matches = [[n for n in variables if fnmatchcase(n, one)] or [one] for one in patterns]
        return [name for names in matches for name in names]
    names = likely_activity(variables)
    if options.axes and {"time", "spike"} & set(options.axes):
        count = len(options.axes)
        numeric = {name: one for name, one in variables.items() if one.kind in NUMERIC}
        names = [name for name, one in numeric.items() if len(one.long_axes) == count]
    if not names and len(variables) == 1:
        names = list(variables)
    if len(names) != 1:
        among = f", one of {listing(names)}" if names else ""
        raise InputError(f"set variable to the activity{among}. {contents_of(variables)}")
    return names


def activity_in(variables: Variables, options: Options) -> list[Found]:
    names = _chosen(variables, options)
    chosen = [variable_named(variables, name, "variable") for name in names]
    others = {name: one for name, one in variables.items() if not any(one is own for own in chosen)}
    name, variable = names[0], chosen[0]
    if any(one.kind not in NUMERIC + "O" or 0 in one.shape for one in chosen):
        raise InputError(f"{listing(names)} must hold numbers.")
    base = options.time_base(unit_named(variable.units) or unit_in(short(name)))
    if len(names) > 1:
        if not all(one.is_vector() for one in chosen):
            raise InputError(f"each of {listing(names)} must be one unit's spike times.")
        trains = [one.values.ravel() / base.per_second for one in chosen]
        return [Units(labels=np.array(list(map(short, names))), trains=trains, base=base)]
    axes = list(options.axes or named_axes(variable) or ())
    if "time" in axes:
        return [_binned(name, variable, axes, others, options)]
    if "spike" in axes:
        values = np.moveaxis(_fitted(name, variable, axes), axes.index("spike"), -1)
        cells = np.empty(values.shape[:-1], object)
        for index in np.ndindex(cells.shape):
            cells[index] = values[index]
        axes.remove("spike")
        return [_cells(name, Variable.of(cells), others, replace(options, axes=axes), base)]
    if variable.kind == "O":
        return [_cells(name, variable, others, options, base)]
    if variable.is_vector() or (len(variable.shape) == 2 and min(variable.shape) <= 4):
        return _rows(name, variable, others, options)
    raise InputError(
        f"{name} is {' × '.join(map(str, variable.shape))}. Say which axis is which, as in axes: "
        "[trial, neuron, time], and set bin and start."
    )


def _fitted(name: str, variable: Variable, axes: list[str]) -> NDArray[Any]:
    """Return the values with one dimension for each axis. MATLAB adds or drops some of length 1."""
    values = variable.values if len(variable.shape) == len(axes) else variable.values.squeeze()
    if values.ndim == len(axes) - 1 and len(variable.shape) == len(axes) - 1:
        values = variable.values[..., None]
    if values.ndim != len(axes):
        raise InputError(f"{name} is {variable.shape}, which does not fit axes: {axes}.")
    return values


def _arranged(values: NDArray[Any], axes: list[str], order: list[str]) -> NDArray[Any]:
    """Put axes in this order, adding those that are absent."""
    absent = [axis for axis in order if axis not in axes]
    values = values.reshape(values.shape + (1,) * len(absent))
    return values.transpose([(axes + absent).index(axis) for axis in order])


def _cells(
    name: str, variable: Variable, others: Variables, options: Options, base: TimeBase
) -> Found:
    """Read one cell for each unit on one clock, or else for each trial and neuron."""
    cells = variable.values
    if any(np.squeeze(cell).ndim > 1 and np.size(cell) for cell in cells.flat):
        raise InputError(f"each cell of {name} must be a vector of spike times.")
    if options.on_one_clock:
        labels, columns = neurons_in(others, options, Axis(cells.size))
        trains = [np.ravel(cell) / base.per_second for cell in cells.flat]
        # A table of units, such as tetrodes × clusters, is padded with empty cells.
        kept = np.array([len(train) > 0 or len(variable.long_axes) < 2 for train in trains])
        return Units(
            labels=labels[kept],
            trains=[train for train, keep in zip(trains, kept, strict=True) if keep],
            columns={key: column[kept] for key, column in columns.items()},
            base=base,
            session=session_in(others, options),
            notes=tallied(
                (
                    (~kept).sum(),
                    f"empty cell of {name} is no unit",
                    f"empty cells of {name} are no units",
                )
            ),
        )
    stimuli, axes = stimuli_in(others, options), list(options.axes or ())
    if not axes and cells.ndim <= 2 and cells.shape.count(len(stimuli)) == 1:
        axes = ["trial", "neuron"][: cells.ndim][:: 1 if cells.shape[0] == len(stimuli) else -1]
    if "trial" in axes:
        cells = _arranged(_fitted(name, variable, axes), axes, ["stimulus", "trial", "neuron"])
    if "trial" not in axes or cells.shape["stimulus" not in axes] != len(stimuli):
        order = ", ".join(["stimulus", "trial", "neuron"][-max(len(variable.shape), 2) :])
        raise InputError(
            f"{name} is {variable.shape}, with {len(stimuli)} labels. Say which axis is which, as "
            f"in axes: [{order}]. With a cell for each unit, on one clock, give events."
        )
    if "stimulus" in axes and not all(any(map(np.size, last)) for last in cells[:, -1]):
        raise InputError(
            f"a stimulus's last trial in {name} is wholly empty, which may be silence or padding. "
            "Save trials × neurons, with one label for each trial."
        )
    spikes = spikes_of_trains(cells.reshape(-1, cells.shape[-1]))
    spikes = replace(spikes, time=(spikes.time / base.per_second).round(9))
    if len(spikes.time):
        extent = spikes.time.min(), spikes.time.max()
        check_rate(len(spikes.time), cells.size, *extent, base.slowest_hz)
    return _in_trials(spikes, cells.shape, dict.fromkeys(axes), others, options, base.notes)


def _in_trials(
    activity: AlignedSpikes | Binned,
    shape: tuple[int, ...],
    dimensions: dict[str, str | None],
    others: Variables,
    options: Options,
    notes: tuple[str, ...],
) -> Trials:
    """Label activity whose `shape` starts with stimuli, trials and neurons."""
    neurons = Axis(shape[2], dimensions.get("neuron"))
    if dimensions.get("stimulus") in others and "stimulus" not in options.columns:
        options = replace(options, columns={**options.columns, "stimulus": dimensions["stimulus"]})
    stimuli = stimuli_in(others, options)
    known: dict[str, Any] = {}
    if "stimulus" in dimensions:
        stimuli, trials = np.repeat(stimuli, shape[1]), Axis(shape[0] * shape[1])
        known = {
            "trial_label": count_within(stimuli).astype(str),
            "order": np.full(len(stimuli), np.nan),
        }
    else:
        trials = Axis(shape[1], dimensions.get("trial"))
    found = labelled_trials(activity, stimuli, others, options, trials, neurons)
    return replace(
        found, recording=replace(found.recording, notes=(*notes, *found.recording.notes), **known)
    )


def _rows(name: str, variable: Variable, others: Variables, options: Options) -> list[Found]:
    """Read vectors of one length, or a matrix's columns, as a table with a row for each spike."""
    named = dict(options.columns)
    if variable.is_vector():
        time = f"{name}_{variable.units}" if unit_named(variable.units) else name
        table, length = {time: variable.values.ravel()}, variable.values.size
        table |= {key: one.values.ravel() for key, one in others.items() if one.is_vector(length)}
        by_ending = {short(key): key for key in table if key != time}
        usual = {role: by_ending[key] for role, key in roles(by_ending).items()}
        for key in (key for key in by_ending if header_key(key) in _CLUSTER_NAMES):
            usual.setdefault("neuron", by_ending[key])
        named = usual | named | {"time": time}
    else:
        matrix = variable.values.T if variable.shape[0] > variable.shape[1] else variable.values
        table = {str(number + 1): column for number, column in enumerate(matrix)}
        if len(table) == 2 and "time" not in named:
            named["neuron"], named["time"] = sorted(
                table, key=lambda key: len(pd.unique(table[key]))
            )
        elif "time" not in named:
            raise InputError(
                f"give the numbers of {name}'s columns, as in columns: {{neuron: 1, time: 2}}."
            )
    unaligned = options.on_one_clock or "trial" not in named
    return read_spike_rows(
        pd.DataFrame(table), replace(options, columns=named, unaligned=unaligned)
    )


def _binned(
    name: str, variable: Variable, axes: list[str], others: Variables, options: Options
) -> Found:
    if variable.kind == "O" or "spike" in axes:
        raise InputError(f"{name} holds spike times, so it has no axis of time.")
    values = _arranged(_fitted(name, variable, axes), axes, ["stimulus", "trial", "neuron", "time"])
    values = values.view(np.uint8) if values.dtype == bool else values
    dimensions: dict[str, str | None] = dict.fromkeys(axes)
    if len(variable.dimensions) == len(axes):
        dimensions |= dict(zip(axes, variable.dimensions, strict=True))
    clock = options.columns.get("time") or dimensions["time"]
    time, width, notes = _bin_centres(name, values, others, clock, options)
    kind, units = kind_of(values, width), variable.units or "1"
    others = {
        key: one
        for key, one in others.items()
        if one.long_axes != (len(time),) or len(time) in values.shape[:3]
    }
    if "trial" in axes or "stimulus" in axes:
        if np.abs(np.diff(time) - width).max(initial=0) > width / 100:
            raise InputError(f"the times of {name}'s bins are not evenly spaced.")
        flat = values.reshape(-1, *values.shape[2:])
        binned = Binned(flat, round(time[0] - width / 2, 9), width, kind, units)
        return _in_trials(binned, values.shape, dimensions, others, options, notes)
    labels, columns = neurons_in(others, options, Axis(values.shape[2], dimensions.get("neuron")))
    return Traces(
        labels=labels,
        values=values[0, 0],
        time=time,
        width=width,
        kind=kind,
        units=units,
        columns=columns,
        base=options.fixed_time_base(1 / width),
        session=session_in(others, options),
        notes=list(notes),
    )


def _bin_centres(
    name: str, values: NDArray[Any], others: Variables, clock: Any, options: Options
) -> tuple[Floats, float, tuple[str, ...]]:
    """Return the bins' centres and width, from the settings or else from a variable of times."""
    count, start = values.shape[-1], options.start
    width = options.bin or (1 / options.sample_rate if options.sample_rate else None)
    notes: tuple[str, ...] = ()
    if (clock in others or "time" in options.columns) and (options.bin is None or start is None):
        times = variable_named(others, clock, "columns: {time: NAME}")
        if times.kind not in NUMERIC or not times.is_vector(count):
            raise InputError(f"{clock} must hold one time for each of {name}'s {count} bins.")
        base = options.time_base(unit_named(times.units) or unit_in(short(clock)))
        time = times.values.ravel().astype(float) / base.per_second
        steps = np.diff(time)
        if not base.slowest_hz < 0.5 and not (time % 1).any():
            # Whole numbers without a unit may be milliseconds, or just count the bins.
            if options.bin is None:
                raise InputError(f"{clock} has no unit. Set time_unit, or bin and start.")
        elif count > 1 and (steps > 0).all():
            even = np.ptp(steps) < np.median(steps) / 100
            own = float(f"{steps.mean() if even else np.median(steps):.7g}")
            if options.bin and not np.isclose(options.bin, own, rtol=0.01):
                raise InputError(f"bin is {options.bin:g} s, but {clock} has steps of {own:g} s.")
            if start is not None:
                return time - time[0] + start + own / 2, own, base.notes
            on_grid = abs(time[0] / own - round(time[0] / own)) < 0.01
            if on_grid and "cent" not in times.description and kind_of(values, own) == "counts":
                note = f"{clock} was taken for the bins' starts. If it is not, set start."
                return time + own / 2, own, (*base.notes, note)
            return time, own, base.notes
        elif count > 1:
            raise InputError(f"the times in {clock} must rise.")
    if width is None:
        raise InputError(
            f"set bin, the width of {name}'s bins in seconds, and start, that of the first."
        )
    if start is None:
        notes = ("The first bin was taken to start at 0 s. If it does not, set start.",)
    return (start or 0) + width * (np.arange(count) + 0.5), width, notes


def event_vectors(variables: Variables, onset: str) -> pd.DataFrame:
    """Return the variables that are as long as the onsets, by their full names."""
    onsets = variable_named(variables, onset, "columns: {onset: NAME}")
    if not onsets.is_vector():
        raise InputError(f"{onset} must be a vector of onsets.")
    length = onsets.values.size
    return pd.DataFrame(
        {key: one.values.ravel() for key, one in variables.items() if one.is_vector(length)}
    )


def events_among(variables: Variables, options: Options) -> pd.DataFrame:
    usual = roles(map(short, variables)).get("onset")
    onset = options.columns.get("onset") or next((n for n in variables if short(n) == usual), None)
    if onset is None:
        hint = "set columns: {onset: NAME}." if options.events is not None else NEEDS_EVENTS
        raise InputError(f"no variable is named as the onsets; {hint} {contents_of(variables)}")
    table = event_vectors(variables, onset)
    stimulus = options.columns.get("stimulus") or role_variable(variables, options, "stimulus")
    for name in np.ravel(stimulus or "stimulus").tolist():
        labels = variable_named(variables, name, "columns: {stimulus: NAME}").values.size
        if name not in table:
            raise InputError(f"there are {labels} stimulus labels, but {len(table)} onsets.")
    named = {**options.columns, "onset": onset, "stimulus": stimulus}
    return events_in(table, named, unit=unit_named(variables[onset].units))
