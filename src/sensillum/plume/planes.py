"""Horizontal planes cut from a Nek5000 series."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from sensillum.arrays import Floats
from sensillum.errors import InputError
from sensillum.nek5000.mesh import Mesh
from sensillum.nek5000.sampling import frames
from sensillum.nek5000.series import Series
from sensillum.plume.options import MOST_GRID_POINTS
from sensillum.plume.orientation import Orientation
from sensillum.plume.storage import Frames

DEFAULT_PLANE_POINTS = 20_000
DEFAULT_HEIGHTS = (0.125, 0.25, 0.5, 0.75)


def cut_planes(
    series: Series,
    field: str,
    orientation: Orientation,
    grid: Mapping[str, Sequence[float]],
    heights: Sequence[float] | None,
) -> Frames:
    """Interpolate a field onto planes.

    `grid` gives (first, last, spacing) for the mesh's horizontal axes. An axis left out spans the
    mesh, about as finely as its nodes but within 20,000 points a plane. Without `heights`, planes
    lie at 1/8, 1/4, 1/2 and 3/4 of the mesh's height.
    """
    mesh = Mesh(series.meshes[0])
    bounds = dict(
        zip("xyz", np.column_stack([mesh.low.min(axis=0), mesh.high.max(axis=0)]), strict=True)
    )
    along, across, up = orientation.axes
    if up in grid:
        raise InputError(f"grid: {up} is the vertical axis. List its planes as heights.")
    spacing = _default_spacing(mesh, [float(np.ptp(bounds[axis])) for axis in (along, across)])
    ranges = [grid.get(axis) or _spanning(bounds[axis], spacing) for axis in (along, across)]
    if heights is None or not np.ptp(bounds[up]):
        heights = [float(f"{h:.6g}") for h in np.interp(DEFAULT_HEIGHTS, [0, 1], bounds[up])]
    z = np.unique(heights)
    counts = [math.floor((last - first) / step + 1e-6) + 1 for first, last, step in ranges]
    if (total := math.prod(counts) * len(z)) > MOST_GRID_POINTS:
        raise InputError(
            f"grid has {total:,} points, over the limit of {MOST_GRID_POINTS:,}. Widen its spacing."
        )
    x, y = (
        np.round(first + step * np.arange(n), 12)
        for (first, _, step), n in zip(ranges, counts, strict=True)
    )
    places = dict(zip((up, across, along), np.meshgrid(z, y, x, indexing="ij"), strict=True))
    points = np.column_stack([places[axis].ravel() for axis in "xyz"])

    def planes() -> Iterator[Floats]:
        for number, frame in enumerate(frames(series, points, field, mesh)):
            shaped = frame.reshape(len(z), len(y), len(x))
            if number == 0 and (empty := np.isnan(shaped).all(axis=(1, 2))).any():
                extent = ", ".join(f"{a} {low:g} to {high:g}" for a, (low, high) in bounds.items())
                raise InputError(
                    f"{mesh.snapshot.header.path.name}: the plane at {up} = {z[empty][0]:g} lies "
                    f"outside the mesh, which spans {extent}. Check grid, heights and vertical."
                )
            yield shaped

    times = np.array([snapshot.header.time for snapshot in series.snapshots])
    word = max(snapshot.header.word for snapshot in series.snapshots)
    coordinates = {"time": times, "z": z, "y": y, "x": x}
    return Frames(
        coordinates, planes(), orientation, f"Nek5000 field {field}", f"f{word}", notes=series.notes
    )


def _default_spacing(mesh: Mesh, extents: list[float]) -> float:
    """Return the mean spacing of the nodes, coarsened if need be, and rounded up to 1, 2 or 5."""
    header = mesh.snapshot.header
    sizes = (mesh.high - mesh.low)[:, : header.dimensions]
    nodal = np.median(sizes) / (header.nodes[0] - 1)
    spacing = max(nodal, math.sqrt(math.prod(extents) / DEFAULT_PLANE_POINTS), max(extents) / 2000)
    decade = 10.0 ** math.floor(math.log10(spacing))
    return next(step * decade for step in (1, 2, 5, 10) if step * decade >= spacing * (1 - 1e-6))


def _spanning(bounds: Floats, spacing: float) -> tuple[float, float, float]:
    low, high = bounds
    first = math.ceil(low / spacing - 1e-4) * spacing
    return (
        (first, high + 1e-4 * spacing, spacing)
        if first <= high
        else ((low + high) / 2, high, spacing)
    )
