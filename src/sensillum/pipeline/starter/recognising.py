"""Sorting a user's files into recordings, tracks and plumes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sensillum.array_files import open_arrays
from sensillum.decoding.cells.reading import read_track
from sensillum.errors import InputError, listing
from sensillum.nek5000.names import FIELD_NAME, files_in, is_metafile
from sensillum.nek5000.series import open_series
from sensillum.nwb import is_nwb, open_nwb, spatial_series
from sensillum.pipeline.settings.plumes import GRIDDED_SUFFIXES
from sensillum.pipeline.starter.entries import Entry
from sensillum.pipeline.starter.headers import TABLE_SUFFIXES, Headers
from sensillum.pipeline.starter.recordings import propose_recording
from sensillum.plume.importing import open_gridded
from sensillum.spikes.readers import matlab
from sensillum.spikes.readers.folders import files_of

ASK_SOURCE = "required: where the odour is released, as [x, y] or [x, y, z]"


def propose(paths: Sequence[Path]) -> list[Entry]:
    """Return an entry for each data set. A table of events or positions serves those beside it."""
    tables = {
        path: Headers(path)
        for path in paths
        if path.is_file() and path.suffix.lower() in TABLE_SUFFIXES
    }
    helpers = {
        kind: [table for table in tables.values() if table.kind == kind]
        for kind in ("events", "position")
    }
    if max(map(len, helpers.values())) > 1:
        raise InputError(
            "Several tables hold events or positions. Give one with the spikes that it belongs to."
        )
    events, position = (next(iter(found), None) for found in helpers.values())
    rasters = [path for path in paths if path.name.endswith("_raster_data.mat")]
    sources = [
        path
        for path in paths
        if path not in rasters and (path not in tables or tables[path].kind not in helpers)
    ]
    if rasters:
        sources += rasters if len(rasters) == 1 else dict.fromkeys(path.parent for path in rasters)
    if paths and not sources:
        raise InputError(
            "These tables hold events or positions, but no spikes. Name the spikes' file too."
        )
    return [_propose(path, tables.get(path), events, position) for path in sources]


def _propose(
    path: Path, table: Headers | None, events: Headers | None, position: Headers | None
) -> Entry:
    if table and table.kind == "unknown":
        raise InputError(
            f"{path.name} has columns {listing(table.all)}; spikes need stimulus, trial, neuron "
            "and time_s."
        )
    if (
        is_metafile(path)
        or FIELD_NAME.fullmatch(path.name)
        or path.suffix == ".fld"
        or (path.is_dir() and files_in(path))
    ):
        return _series(path)
    if position and not events and (is_nwb(path) or (table and table.kind == "clock")):
        return _track(path, table, position)
    if path.suffix.lower() in GRIDDED_SUFFIXES and not _holds_spikes(path):
        return _gridded(path)
    if not (
        table or is_nwb(path) or path.suffix.lower() == ".mat" or (path.is_dir() and files_of(path))
    ):
        raise InputError(
            f"{path.name} is no table, NWB, MATLAB, Phy, Nek5000, netCDF or HDF5 data."
        )
    entry = propose_recording(path, table, events)
    if is_nwb(path) and entry.settings.get("events", path) is None:
        with open_nwb(path) as file:
            series = sorted(spatial_series(file))
        if series:
            return _track(path, None, None, series)
    return entry


def _holds_spikes(path: Path) -> bool:
    if path.suffix.lower() != ".mat":
        return False
    with open_arrays(path) as (arrays, _):
        if any(len(array.shape) > 2 for array in arrays.values()):
            return False
    variables = matlab.load_variables(path)
    return matlab.RASTER in variables or bool(matlab.cell_arrays(variables))


def _track(
    path: Path, table: Headers | None, position: Headers | None, series: Sequence[str] = ()
) -> Entry:
    entry = Entry("tracks", path, {"spikes": path})
    if position:
        entry.settings["position"] = position.path
        entry.ask("coordinates", position.others[:2], f"one or two of {listing(position.others)}")
        names = {"time": position.roles["time"]} | (
            {"unit": table.roles["neuron"]} if table else {}
        )
        if columns := {
            role: name for role, name in names.items() if name not in ("time_s", "unit")
        }:
            entry.settings["columns"] = columns
        if unit := position.unit("time"):
            entry.settings["time_unit"] = unit
    elif len(series) > 1:
        entry.ask("series", series[0], f"which is the position? {listing(series)}")
    entry.ask("circular", False, "true if the one coordinate is an angle, in radians")
    try:
        track = read_track(**entry.settings)
        entry.found = f"{len(track.unit)} units and {len(track.spike_time):,} spikes; "
        entry.found += f"{np.ptp(track.time):.0f} s of positions."
    except InputError as error:
        entry.found = f"Not readable yet. {error}"
    return entry


def _series(path: Path) -> Entry:
    snapshots = open_series(path).snapshots
    first, fields = snapshots[0].header, snapshots[0].header.fields()
    entry = Entry("plumes", path, {"path": path})
    entry.found = (
        f"{len(snapshots)} Nek5000 snapshots in {first.dimensions}-D, from time {first.time:g} to "
        f"{snapshots[-1].header.time:g}, on {first.snapshot_elements} elements."
    )
    entry.ask(
        "field",
        next((name for name in ("S01", "T") if name in fields), fields[0]),
        f"which is the odour? {listing(fields)}",
    )
    entry.ask("source", None, ASK_SOURCE)
    entry.ask("wind", "+x", "where the wind blows to")
    if first.dimensions == 3:
        entry.ask("vertical", "z", "the vertical axis")
    return entry


def _gridded(path: Path) -> Entry:
    entry = Entry("plumes", path, {"path": path})
    try:
        with open_gridded(path) as frames:
            entry.found = "{} frames on {} plane(s) of {} × {} points.".format(
                *(len(frames.coordinates[name]) for name in ("time", "z", "x", "y"))
            )
    except InputError:
        with open_arrays(path) as (arrays, _):
            movies = {
                name: array.shape for name, array in arrays.items() if len(array.shape) in (3, 4)
            }
        if not movies:
            raise
        name, shape = next(iter(movies.items()))
        entry.found = (
            f"Arrays of space and time: {listing(f'{key} {size}' for key, size in movies.items())}."
        )
        entry.ask("variable", name, "which is the concentration?")
        entry.ask(
            "axes", None, f"required: the order of its {len(shape)} axes, such as [time, y, x]"
        )
        entry.ask(
            "spacing",
            None,
            "required for axes without coordinates, such as {time: 0.1, x: 1, y: 1}",
        )
    entry.ask("source", None, ASK_SOURCE)
    entry.ask("simulated", True, "false for a measured plume")
    return entry
