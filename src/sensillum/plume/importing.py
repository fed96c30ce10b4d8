"""Plumes that are already on a grid, in netCDF, HDF5, MATLAB or NumPy files."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sensillum._utils.errors import InputError, listing, tallied
from sensillum.io.arrays import StoredArray, open_arrays
from sensillum.plume.coordinates import Coordinates
from sensillum.plume.movies import Movie, choose_movie
from sensillum.plume.orientation import Orientation
from sensillum.plume.storage import DIMENSIONS, Frames

PIECE_VALUES = 2**24


@contextmanager
def open_gridded(
    path: Path,
    *,
    variable: str | None = None,
    axes: Sequence[str] | None = None,
    spacing: Mapping[str, float] | None = None,
    coordinates: Mapping[str, str] | None = None,
    coordinate_file: Path | None = None,
    wind: str | None = None,
    vertical: str | None = None,
) -> Iterator[Frames]:
    """Yield a file's frames, which are read a piece at a time.

    Parameters
    ----------
    variable
        Needed unless only one array has three or four axes. In ``frames/*``, the star stands for
        the number of each frame's dataset.
    axes
        The order of ``time``, ``x``, ``y`` and any ``z``. Needed unless netCDF names them so.
    spacing, coordinates
        For each axis, its step from 0, or the variable that holds its values. By default, the
        variable with the axis's name.
    coordinate_file
        Another file, which holds those variables.
    """
    with ExitStack() as stack:
        arrays, attributes = stack.enter_context(open_arrays(path))
        apart = stack.enter_context(open_arrays(coordinate_file))[0] if coordinate_file else {}
        try:
            movie = choose_movie(arrays, variable)
            array, order = movie.array, _axes(movie, axes)
            if unknown := set(coordinates or ()) - set(order):
                raise InputError(
                    f"{listing(sorted(unknown))} is none of the axes {listing(order)}."
                )
            lookup = Coordinates(movie, order, arrays | apart, spacing or {}, coordinates or {})
            found = {axis: lookup.of(axis) for axis in order}
        except InputError as error:
            raise InputError(f"{path.name}: {error}") from None
        orientation = Orientation(wind or "+x", vertical or "z")
        names = ["time", *orientation.axes[::-1]]
        if "sensillum_version" in attributes and "vertical" in attributes:
            # Our own exports are oriented already.
            orientation, names = (
                Orientation(wind or attributes["wind"], attributes["vertical"]),
                list(DIMENSIONS),
            )
            stored = Orientation(attributes["wind"], attributes["vertical"])
            if (vertical or stored.vertical) != stored.vertical or orientation.axes != stored.axes:
                raise InputError(
                    f"{path.name} was exported with its own wind axis and vertical. Leave them out."
                )
        values = [found[name][0] if name in found else np.zeros(1) for name in names]
        units = {
            key: found[name][1]
            for key, name in zip(DIMENSIONS, names, strict=True)
            if name in found
        }
        notes = []
        if len(lengths := {units.get(axis, "1") for axis in "xyz"} - {"1"}) > 1:
            notes.append(
                f"The axes have different units, {listing(sorted(lengths))}, and keep them."
            )
        descending = [along[0] > along[-1] for along in values]
        yield Frames(
            {name: np.sort(along) for name, along in zip(DIMENSIONS, values, strict=True)},
            _frames(array, order, names, descending, notes),
            orientation,
            units=units | {"concentration": array.units},
            dtype=np.result_type(array.read((slice(1),) * len(order)), "f4").str[1:],
            notes=notes,
        )


def _axes(movie: Movie, axes: Sequence[str] | None) -> list[str]:
    array = movie.array
    order = list(
        axes or ({"t": "time"}.get(name.lower(), name.lower()) for name in array.dimensions)
    )
    if not (
        len(set(order)) == len(order) == len(array.shape)
        and {"time"} < set(order) <= set(DIMENSIONS)
    ):
        named = f" and dimensions {listing(array.dimensions)}" if array.dimensions else ""
        raise InputError(
            f"the array has shape {array.shape}{named}. Say which axis is which, as in "
            f"axes: [{'time, y, x' if len(array.shape) == 3 else 'time, z, y, x'}]."
        )
    if movie.numbers is not None and order[0] != "time":
        raise InputError(f"each dataset of {movie.name} is a frame, so time comes first in axes.")
    return order


def _frames(
    array: StoredArray, order: list[str], names: list[str], descending: list[bool], notes: list[str]
) -> Iterator[NDArray[Any]]:
    """Yield frames (z, y, x), and then add to `notes`."""
    saturated = blank = 0
    count = array.shape[order.index("time")]
    depth = max(1, PIECE_VALUES * count // math.prod(array.shape))
    padded = order + [name for name in names if name not in order]
    for start in range(0, count, depth):
        piece = array.read(
            tuple(slice(start, start + depth) if name == "time" else slice(None) for name in order)
        )
        piece = piece.reshape(piece.shape + (1,) * (4 - piece.ndim)).transpose(
            [padded.index(n) for n in names]
        )
        piece = np.flip(piece, tuple(np.flatnonzero(descending).tolist()))
        if piece.dtype.kind == "u":
            full = piece == np.iinfo(piece.dtype).max
            # netCDF fills a frame that was never written with this same value.
            unwritten = full.all(axis=(1, 2, 3), keepdims=True)
            blank, saturated = blank + unwritten.sum(), saturated + (full & ~unwritten).sum()
            piece = np.where(unwritten, np.nan, piece)
        yield from np.where(np.isinf(piece), np.nan, piece)
    notes += tallied(
        (
            saturated,
            "value is saturated, and was kept as it is",
            "values are saturated, and were kept as they are",
        ),
        (
            blank,
            "frame is wholly saturated or unwritten, and counts as a gap",
            "frames are wholly saturated or unwritten, and count as gaps",
        ),
    )
