"""Traces of point sensors at known positions, from tables or netCDF."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from sensillum._utils.arguments import checked_number, checked_positive
from sensillum._utils.arrays import Floats, checked_floats
from sensillum._utils.errors import InputError, agreeing, listing
from sensillum._utils.labels import described
from sensillum._utils.ordering import in_natural_order
from sensillum._utils.spelling import label_text
from sensillum.io.arrays import open_arrays
from sensillum.io.headers import header_key
from sensillum.io.registry import array_format
from sensillum.plume.clocks import Trace, baselines, on_one_clock
from sensillum.plume.experiments import experiment_files
from sensillum.plume.orientation import Orientation
from sensillum.plume.sensor_tables import HEADERS, read_positions, read_traces
from sensillum.plume.storage import Frames

SENSOR_AXES = ("sensor", "point", "probe", "station")


def read_sensors(
    path: str | Path,
    sensors: str | Path | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    variable: str | None = None,
    baseline: Mapping[str, Any] | None = None,
    resample: float | None = None,
) -> xr.DataArray:
    """Read the traces of point sensors, from one experiment or several, for `learn_distance`.

    Parameters
    ----------
    path
        A table with ``time`` and a column for each sensor; a table with ``time``, ``sensor`` and
        ``concentration``; or netCDF (time, sensor). Any may have an ``experiment`` too. With a
        pattern, such as ``runs/*.csv``, each file is an experiment.
    sensors
        A table with ``sensor``, ``x``, ``y`` and any ``z`` and ``experiment``, unless `path` holds
        the positions.
    columns, variable
        The tables' own headers for those names, and the netCDF variable if there are several.
    baseline
        What to subtract from each trace: ``{"clean": [start, stop]}``, its mean over that time;
        or ``{"quantile": 0.05}``, with a ``"span"`` of time if it should follow a drift.
    resample
        A time step to interpolate onto, if samples are uneven or experiments differ in rate.

    Returns
    -------
    xarray.DataArray
        (time, sensor), with ``x``, ``y``, ``z``, ``sensor_name`` and ``experiment`` along
        ``sensor``. Units are the files' own, time counts from each experiment's start, and gaps
        are NaN. The attribute ``notes`` says what was left out.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "traces.csv").write_text("time,a,b\\n0,1,2\\n1,5,3\\n2,1,2")
    ...     _ = Path(folder, "places.csv").write_text("sensor,x,y\\na,1,0\\nb,2,0")
    ...     found = read_sensors(*(Path(folder, name) for name in ("traces.csv", "places.csv")))
    >>> found.x.values, found.max("time").values
    (array([1., 2.]), array([5., 3.]))
    """
    if not all(
        isinstance(one, str | PathLike) for one in (path, "" if sensors is None else sensors)
    ):
        raise InputError("Give the path of the traces, and of any table of positions.")
    if not (isinstance(columns, Mapping | None) and isinstance(variable, str | None)):
        raise InputError("columns must map names to headers, and variable must be a name.")
    columns = {key: str(header) for key, header in (columns or {}).items()}
    if unknown := columns.keys() - HEADERS.keys():
        raise InputError(f"columns: {listing(unknown)} is none of {listing(HEADERS)}.")
    step = None if resample is None else checked_positive(resample, "resample")
    if not (files := experiment_files(Path(path))) or not Path(sensors or "").exists():
        raise InputError(f"There is no file {sensors if files else path}.")

    listed = [read_positions(Path(sensors), columns)] if sensors else []
    if listed and "time" in listed[0]:
        raise InputError(f"{Path(sensors or '').name} has times, but these sensors must be fixed.")
    names = listed[0]["sensor"].unique().tolist() if listed else []
    traces: list[Trace] = []
    tables = []
    for name, file in files.items():
        if array_format(file):
            own, table = _from_netcdf(file, variable)
        elif variable:
            raise InputError(f"variable applies to netCDF, and {file.name} is a table.")
        else:
            own, table = read_traces(file, columns, names)
        prefix = str(Path(name).with_suffix("")) if len(files) > 1 else ""
        renamed = {one.experiment: "/".join(filter(None, [prefix, one.experiment])) for one in own}
        traces += [replace(trace, experiment=renamed[trace.experiment]) for trace in own]
        tables.append(table.assign(experiment=table["experiment"].map(renamed)))
    notes = [note for table in (*listed, *tables) for note in table.attrs["notes"]]
    units = _shared_units([*listed, *tables])
    used = {header_key(header) for one in (*listed, *tables) for header in one.attrs["headers"]}
    if unused := [header for header in columns.values() if header_key(header) not in used]:
        raise InputError(f"columns: no table has a column {unused[0]!r} to use.")

    try:
        traces = _in_order(traces)
        places = _places(traces, listed or tables, notes)
        times, values = on_one_clock(traces, step)
        if empty := [str(one) for one in traces if np.isnan(one.values).all()]:
            notes.append(f"There are no values for {listing(empty)}.")
        if baseline is not None:
            values = values - _baselines(traces, times, values, baseline)
    except InputError as error:
        raise InputError(f"{Path(path).name}: {error}") from None
    return xr.DataArray(
        values,
        {
            "time": described("time", times, "time", units.get("time", "1")),
            **{
                axis: described("sensor", along, axis, units.get(axis, "1"))
                for axis, along in zip("xyz", places.T, strict=True)
            },
            "sensor_name": described("sensor", [trace.sensor for trace in traces], "sensor"),
            "experiment": described("sensor", [one.experiment for one in traces], "experiment"),
        },
        ("time", "sensor"),
        "concentration",
        {"units": units.get("concentration", "1"), "notes": "\n".join(notes)},
    )


def as_frames(traces: xr.DataArray, orientation: Orientation) -> Frames:
    """Prepare the result of `read_sensors` for storage, with x along the wind."""
    names = {"time": "time"} | dict(zip("xyz", orientation.axes, strict=True))
    return Frames(
        {stored: traces[own].to_numpy() for stored, own in names.items()},
        traces.to_numpy(),
        orientation,
        dtype="f8",
        units={stored: traces[own].attrs["units"] for stored, own in names.items()}
        | {"concentration": traces.attrs["units"]},
        notes=traces.attrs["notes"].splitlines(),
        labels={name: traces[name].to_numpy() for name in ("sensor_name", "experiment")},
    )


def trace_variables(path: Path) -> list[str]:
    """List the arrays of a file that run along time and sensors."""
    with open_arrays(path) as (arrays, _):
        return [
            name
            for name, array in arrays.items()
            if name not in ("x", "y", "z")
            and any(set(array.dimensions) - {"experiment"} == {"time", one} for one in SENSOR_AXES)
        ]


def _from_netcdf(path: Path, variable: str | None) -> tuple[list[Trace], pd.DataFrame]:
    choices = trace_variables(path)
    name = variable or (choices[0] if len(choices) == 1 else "concentration")
    if name not in choices:
        raise InputError(
            f"{path.name}: set variable to an array with the dimensions time and sensor. It has "
            f"{listing(choices) or 'none'}."
        )
    group, _, own = name.rpartition("/")
    file = xr.load_dataset(
        path, engine="netcdf4", group=group or None, decode_times=False, decode_timedelta=False
    )
    (axis,) = set(file[own].dims).intersection(SENSOR_AXES)
    if "time" not in file or any("time" in file[key].dims for key in "xyz" if key in file):
        raise InputError(f"{path.name} needs a variable called time, and sensors that are fixed.")
    if {"wind", "vertical"} <= file.attrs.keys():
        # Our own exports have x along the wind, while `source` is in the mesh's axes.
        file = file.rename(
            dict(zip("xyz", Orientation(file.wind, file.vertical).axes, strict=True))
        )
    file = file.sortby("time")
    every = file[own].isel(time=0, drop=True)

    def flat(values: xr.DataArray) -> Any:
        return values.broadcast_like(every).transpose(*every.dims).values.ravel()

    names = file.get("sensor_name", file[axis] if axis in file else file[axis] + 1)
    table = pd.DataFrame({key: flat(file[key]) for key in "xyz" if key in file}).assign(
        sensor=list(map(label_text, flat(names))),
        experiment=list(map(label_text, flat(file["experiment"])))
        if "experiment" in {*file.variables, *file.dims}
        else "",
    )
    times = checked_floats(file["time"].values, f"{path.name}: time", "time")
    values = file[own].transpose(*every.dims, "time").values.reshape(len(table), -1)
    values = np.where(np.isinf(values), np.nan, values)
    traces = [
        Trace(experiment, sensor, times, row)
        for experiment, sensor, row in zip(
            table["experiment"], table["sensor"], values, strict=True
        )
    ]
    stated = {key: file[key] for key in ("time", *"xyz") if key in file}
    units = {
        key: str(one.attrs.get("source_units", one.attrs.get("units", "1"))).partition(" since ")[0]
        for key, one in (stated | {"concentration": file[own]}).items()
    }
    table.attrs = {"notes": [], "headers": [], "units": units}
    return traces, table


def _shared_units(tables: Sequence[pd.DataFrame]) -> dict[str, str]:
    units: dict[str, str] = {}
    for table in tables:
        for key, unit in table.attrs["units"].items():
            if unit != "1" and units.setdefault(key, unit) != unit:
                raise InputError(f"The files give {key} in {units[key]} and in {unit}. Use one.")
    return units


def _in_order(traces: Sequence[Trace]) -> list[Trace]:
    """Sort by name, so that the order of rows and columns changes no result."""
    labels = in_natural_order(name for one in traces for name in (one.experiment, one.sensor))
    rank = {str(label): number for number, label in enumerate(labels)}
    if len({(trace.experiment, trace.sensor) for trace in traces}) < len(traces):
        raise InputError("two sensors of one experiment have the same name.")
    return sorted(traces, key=lambda trace: (rank[trace.experiment], rank[trace.sensor]))


def _places(traces: Sequence[Trace], tables: Sequence[pd.DataFrame], notes: list[str]) -> Floats:
    """Return (trace, axis). A position without an experiment holds in all of them."""
    known = {
        (row["experiment"], row["sensor"]): [row["x"], row["y"], row.get("z", 0.0)]
        for table in tables
        if {"x", "y"} <= set(table)
        for row in table.to_dict("records")
    }
    keys = [
        (one.experiment if (one.experiment, one.sensor) in known else "", one.sensor)
        for one in traces
    ]
    for trace, key in zip(traces, keys, strict=True):
        if not np.isfinite(known.get(key, np.nan)).all():
            raise InputError(f"{trace} has no position. Give its x and y in the table of sensors.")
    if silent := [f"{name} in {run}" if run else name for run, name in known.keys() - set(keys)]:
        notes.append(
            f"There is a position but no trace for the {agreeing(len(silent), 'sensor')} "
            f"{listing(sorted(silent))}."
        )
    return np.array([known[key] for key in keys], dtype=float)


def _baselines(
    traces: Sequence[Trace], times: Floats, values: Floats, given: Mapping[str, Any]
) -> Floats:
    if not isinstance(given, Mapping) or given.keys() - {"clean", "quantile", "span"}:
        raise InputError("baseline takes the keys clean, or quantile and span.")
    clean, quantile, span = map(given.get, ("clean", "quantile", "span"))
    if clean is not None and len(checked_floats(clean, "baseline: clean", "end")) != 2:
        raise InputError("baseline: clean must be [start, stop].")
    found = baselines(
        times,
        values,
        clean=clean,
        quantile=None if quantile is None else checked_number(quantile, "quantile", 0, 0.5),
        span=None if span is None else checked_positive(span, "span"),
    )
    if (lost := (np.isnan(found) & ~np.isnan(values)).any(axis=0)).any():
        raise InputError(
            f"baseline: {traces[lost.argmax()]} has no sample in the clean time, which counts "
            "from its experiment's start."
        )
    return found
