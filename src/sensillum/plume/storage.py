"""The stored form of a plume, (time, z, y, x) or (time, sensor), written frame by frame."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np
import xarray as xr
from numpy.typing import NDArray

from sensillum._utils.arrays import Floats, Labels
from sensillum._utils.threads import tracked
from sensillum.plume.orientation import Orientation

DIMENSIONS = ("time", "z", "y", "x")
ODOUR = "concentration"
CHUNK_BYTES = 2**20
_LONG_NAMES = ("time", "height", "position across the wind", "position along the wind")
_CF_TIMES = {"ms": "milliseconds", "us": "microseconds", "min": "minutes", "h": "hours"}


@dataclass(frozen=True, eq=False)
class Frames:
    """A plume on its way to disk.

    Attributes
    ----------
    coordinates
        Ascending values of time, z, y and x. For sensors, the last three are (sensor,), or
        (time, sensor) if they move.
    values
        One array (field, z, y, x) or (field, sensor) for each time, NaN outside the fluid. A lone
        field's axis may be left out.
    fields
        Each variable's description, by its name. The first is the one that is analysed.
    units
        Of any coordinate and variable; 1 where unknown.
    labels
        Sensors' names, and any other text about each. A grid has none.
    """

    coordinates: Mapping[str, Floats]
    values: Iterable[NDArray[Any]]
    orientation: Orientation
    fields: Mapping[str, str] = field(default_factory=lambda: {ODOUR: "odour concentration"})
    dtype: str = "f4"
    units: Mapping[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    labels: Mapping[str, Labels] = field(default_factory=dict)


def write(
    path: Path,
    frames: Frames,
    attributes: Mapping[str, Any],
    progress: str | None = None,
    *,
    compressed: bool = True,
) -> None:
    """Stream frames into chunked netCDF, holding one chunk of them at a time."""
    with netCDF4.Dataset(path, "w") as file:
        space = _write_coordinates(file, frames)
        count, shape = len(frames.coordinates["time"]), list(space.values())
        plane = shape if frames.labels else [1, *shape[1:]]
        depth = int(
            np.clip(CHUNK_BYTES // np.dtype(frames.dtype).itemsize // np.prod(plane), 1, count)
        )
        for name, long_name in frames.fields.items():
            stored = file.createVariable(
                name, frames.dtype, ("time", *space), "zlib" if compressed else None, complevel=1,
                chunksizes=(depth, *plane), fill_value=np.nan,
            )  # fmt: skip
            stored.setncatts({"long_name": long_name, "units": frames.units.get(name, "1")})
            if frames.labels:
                stored.setncattr("coordinates", " ".join([*"xyz", *frames.labels]))
            stored.set_var_chunk_cache(size=CHUNK_BYTES)
        values = tracked(frames.values, count, progress)
        for start in range(0, count, depth):
            block = np.array(list(itertools.islice(values, depth)), dtype=frames.dtype)
            block = block.reshape(min(depth, count - start), len(frames.fields), *shape)
            for number, name in enumerate(frames.fields):
                file[name][start : start + len(block)] = block[:, number]
        next(values, None)
        file.setncatts(
            {
                "Conventions": "CF-1.11",
                "title": ", ".join(frames.fields.values()),
                "history": "Written by sensillum.",
                "main_variable": next(iter(frames.fields)),
                "wind": frames.orientation.wind,
                "vertical": frames.orientation.vertical,
                "notes": "\n".join(frames.notes),
                **attributes,
            }
        )


def main_variable(stored: xr.Dataset) -> xr.DataArray:
    """Return the field of a stored plume that is analysed, with time in its own unit."""
    found: xr.DataArray = stored[stored.attrs.get("main_variable", ODOUR)]
    time = found["time"].attrs
    units = {"long_name": "time", "units": time.get("source_units", time["units"])}
    return found.assign_coords(time=("time", found["time"].to_numpy(), units))


def _write_coordinates(file: netCDF4.Dataset, frames: Frames) -> dict[str, int]:
    """Return the dimensions of space.

    Those have no ``axis``, which CF readers take for longitude and latitude.
    """
    space = {name: len(frames.coordinates[name]) for name in DIMENSIONS[1:]}
    if frames.labels:
        space = {"sensor": frames.coordinates["x"].shape[-1]}
    for name, size in {"time": None, **space}.items():
        file.createDimension(name, size)
    for name, long_name in zip(DIMENSIONS, _LONG_NAMES, strict=True):
        values = frames.coordinates[name]
        along = (name,) if name in file.dimensions else ("time", "sensor")[-values.ndim :]
        coordinate = file.createVariable(name, "f8", along)
        coordinate[:] = values
        coordinate.setncatts({"long_name": long_name, "units": frames.units.get(name, "1")})
    for name, labels in frames.labels.items():
        text = file.createVariable(name, str, "sensor")
        text[:] = labels.astype(object)
        text.long_name = name.replace("_", " ")
    file["time"].setncatts(_as_cf_time(frames.units.get("time", "1")))
    return space


def _as_cf_time(units: str) -> dict[str, str]:
    """CF knows time only as a span since a date, which a simulation or an experiment lacks.

    UDUNITS reads "since" in any case. In capitals, xarray leaves the numbers as they are.
    """
    unit = units if units in (*_CF_TIMES.values(), "days") else _CF_TIMES.get(units, "seconds")
    return {
        "standard_name": "time",
        "axis": "T",
        "units": f"{unit} SINCE 1970-01-01",
        "calendar": "standard",
        "units_metadata": "leap_seconds: none",
        "source_units": units,
        "comment": "The values are the source's own, in source_units. The unit and the date in "
        "units are nominal.",
    }
