"""Proposed settings for plumes."""

import re
from pathlib import Path

from sensillum._utils.errors import InputError, counted, listing
from sensillum.cli.starter.entries import Entry
from sensillum.cli.starter.sensors import ASK_SOURCE
from sensillum.io.arrays import open_arrays
from sensillum.io.registry import array_format, format_of
from sensillum.nek5000.series import open_series
from sensillum.plume.importing import open_gridded
from sensillum.plume.movies import movie_shapes

_NEURAL = re.compile(r"spik|neuron|raster|trial|stim", re.IGNORECASE)
_ODOUR = re.compile(r"conc|odou?r|dye|scalar|^c$", re.IGNORECASE)


def holds_plume(path: Path) -> bool:
    """Tell whether a file has a movie. One that also has spikes shows their stimulus, or counts."""
    if not array_format(path):
        return format_of(path).module == "nek5000"
    with open_arrays(path) as (arrays, _):
        dimensions = {name for array in arrays.values() for name in array.dimensions}
        neural = any(map(_NEURAL.search, [*arrays, *dimensions]))
        return bool(movie_shapes(arrays)) and not neural


def holds_grid(path: Path) -> bool:
    """Tell whether a file has nothing but the values of axes, for a plume in another."""
    with open_arrays(path) as (arrays, _):
        names = {name.rpartition("/")[2].lower() for name in arrays}
    return bool(names) and names <= {"x", "y", "z", "t", "time"}


def propose_plume(path: Path, grid: Path | None = None) -> Entry:
    return _gridded(path, grid) if array_format(path) else _series(path)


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


def _gridded(path: Path, grid: Path | None) -> Entry:
    entry = Entry("plumes", path, {"path": path} | ({"coordinate_file": grid} if grid else {}))
    try:
        with open_gridded(path, coordinate_file=grid) as frames:
            times, planes, x, y = (len(frames.coordinates[name]) for name in ("time", *"zxy"))
        entry.found = (
            f"{counted(times, 'frame')} on {counted(planes, 'plane')} of {x} × {y} points."
        )
    except InputError as error:
        with open_arrays(path) as (arrays, _):
            movies = movie_shapes(arrays)
        if not movies:
            raise
        shapes = listing(f"{name} {shape}" for name, shape in movies.items())
        entry.found = f"Arrays of space and time: {shapes}. Not readable yet: {error}"
        name = next((name for name in movies if _ODOUR.search(name)), next(iter(movies)))
        if len(movies) > 1:
            entry.ask("variable", name, "which is the concentration?")
        try:
            with open_gridded(path, variable=name, coordinate_file=grid):
                entry.found = f"Arrays of space and time: {shapes}."
        except InputError:
            _ask_for_axes(entry, len(movies[name]))
    entry.ask("source", None, ASK_SOURCE)
    entry.ask("simulated", True, "false for a measured plume")
    return entry


def _ask_for_axes(entry: Entry, count: int) -> None:
    example = "time, y, x" if count == 3 else "time, z, y, x"
    entry.ask("axes", None, f"required: the order of its {count} axes, such as [{example}]")
    entry.ask("spacing", None, "for axes without coordinates, such as {time: 0.1, x: 1, y: 1}")
    if "coordinate_file" not in entry.settings:
        entry.ask("coordinate_file", None, "a second file, if that holds the coordinates")
