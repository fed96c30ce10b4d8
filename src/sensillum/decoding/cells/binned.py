"""A track in time bins, split into training, validation and test."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from sensillum.arrays import Floats
from sensillum.decoding.cells.grid import Grid
from sensillum.decoding.cells.track import Track
from sensillum.errors import InputError

SHARES = {"training": 0.5, "validation": 0.2, "test": 0.3}
FEWEST_BINS = 60
MOST_BINS = 2_000_000


@dataclass(frozen=True, eq=False)
class Binned:
    """Spike counts (bin, unit), and the position at each bin's centre, NaN in gaps.

    The parts follow each other, and divide the tracked time. The grid has not seen the test.
    """

    track: Track
    width: float
    time: Floats
    counts: sparse.csr_array
    position: Floats
    grid: Grid
    training: slice
    validation: slice
    test: slice

    @classmethod
    def of(cls, track: Track, width: float) -> Self:
        count = int(np.ptp(track.time) / width)
        if count > MOST_BINS:
            raise InputError(
                f"The track has {count:,} bins, over the limit of {MOST_BINS:,}. Check time_unit, "
                "or set span or bin."
            )
        time = track.time[0] + width * (np.arange(count) + 0.5)
        position = track.position_at(time)
        tracked = np.flatnonzero(~np.isnan(position[:, 0]))
        if len(tracked) * min(SHARES.values()) < FEWEST_BINS:
            raise InputError(
                f"Only {len(tracked) * width:g} s are tracked, and decoding needs "
                f"{FEWEST_BINS * width / min(SHARES.values()):g} s with this bin."
            )
        first, second = (
            int(tracked[int(share * len(tracked))])
            for share in np.cumsum(list(SHARES.values()))[:2]
        )
        bins = np.floor((track.spike_time - track.time[0]) / width).astype(int)
        inside = (bins >= 0) & (bins < count)
        counts = sparse.csr_array(
            (np.ones(inside.sum()), (bins[inside], track.spike_unit[inside])),
            (count, len(track.unit)),
        )
        if not counts[:first].nnz:
            raise InputError(
                "No unit fires in the first half of the tracked time, which trains the decoders. "
                "Set span."
            )
        grid = Grid.around(position[:second], circular=track.circular)
        return cls(
            track,
            width,
            time,
            counts,
            position,
            grid,
            slice(0, first),
            slice(first, second),
            slice(second, count),
        )
