"""Spikes of several units, and where the animal was meanwhile."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from sensillum.arrays import Floats, Integers, Labels
from sensillum.errors import InputError
from sensillum.labels import described, in_natural_order

TURN = 2 * np.pi
FEWEST_SAMPLES = 100
# Positions are interpolated over gaps up to this long, or three usual steps if that is more.
BRIDGED_GAP = 0.5


@dataclass(frozen=True, eq=False)
class Track:
    """Build one with `Track.of`. Spikes and samples are in order of time, and none is NaN.

    `position` is (sample, coordinate), with one or two coordinates; if `circular`, one angle in
    radians.
    """

    spike_time: Floats
    spike_unit: Integers
    unit: Labels
    time: Floats
    position: Floats
    coordinate: tuple[str, ...]
    circular: bool
    notes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        spike_time: ArrayLike,
        spike_unit: ArrayLike,
        time: ArrayLike,
        position: ArrayLike,
        *,
        coordinate: tuple[str, ...] | None = None,
        circular: bool = False,
    ) -> Self:
        """Check and order the data. A NaN position is a gap; a NaN spike marks a silent unit."""
        spikes, times = np.asarray(spike_time, dtype=float), np.asarray(time, dtype=float)
        labels, places = np.asarray(spike_unit).astype(str), np.asarray(position, dtype=float)
        places = places[:, None] if places.ndim == 1 else places
        if (
            spikes.shape != labels.shape
            or len(times) != len(places)
            or places.shape[1] > 2 - circular
        ):
            raise InputError(
                "Give one unit for each spike, and for each time one or two coordinates, or one "
                "angle if circular."
            )
        names, unit_of = np.unique(labels, return_inverse=True)
        units = in_natural_order(names)
        unit_of = np.argsort(units)[unit_of]
        fired = np.flatnonzero(np.isfinite(spikes))
        fired = fired[np.lexsort((unit_of[fired], spikes[fired]))]
        tracked = np.isfinite(times) & np.isfinite(places).all(axis=1)
        distinct, first = np.unique(times[tracked], return_index=True)
        _check(spikes[fired], distinct, places[tracked], int(tracked.sum()), circular=circular)

        counts = {
            "position sample(s) without a value count as gaps": (~tracked).sum(),
            "position sample(s) repeat a time, and were left out": tracked.sum() - len(distinct),
            "repeated spike time(s) were kept": np.sum(
                (np.diff(spikes[fired]) == 0) & (np.diff(unit_of[fired]) == 0)
            ),
            "unit(s) never fire": len(units) - len(np.unique(unit_of[fired])),
        }
        notes = tuple(f"{count} {what}." for what, count in counts.items() if count)
        coordinate = coordinate or (("angle",) if circular else ("x", "y")[: places.shape[1]])
        return cls(
            spikes[fired],
            unit_of[fired],
            units,
            distinct,
            places[tracked][first],
            coordinate,
            circular,
            notes,
        )

    def position_at(self, times: Floats) -> Floats:
        """Interpolate, giving NaN in tracking gaps and outside the record."""
        path = np.unwrap(self.position, axis=0) if self.circular else self.position
        found = np.column_stack(
            [np.interp(times, self.time, axis, np.nan, np.nan) for axis in path.T]
        )
        gaps = np.diff(self.time)
        within = (np.searchsorted(self.time, times) - 1).clip(0, len(gaps) - 1)
        found[gaps[within] > max(BRIDGED_GAP, 3 * float(np.median(gaps)))] = np.nan
        return found % TURN if self.circular else found

    def to_dataset(self) -> xr.Dataset:
        return xr.Dataset(
            {
                "spike_time": described("spike", self.spike_time, "spike time", "s"),
                "spike_unit": described("spike", self.spike_unit, "position of the spike's unit"),
                "position": described(
                    ("time", "coordinate"),
                    self.position,
                    "position",
                    "rad" if self.circular else "1",
                ),
                "unit": described("unit", self.unit, "unit"),
                "time": described("time", self.time, "time", "s"),
                "coordinate": described("coordinate", self.coordinate, "coordinate"),
            },
            attrs={"circular": int(self.circular), "notes": "\n".join(self.notes)},
        )

    @classmethod
    def from_dataset(cls, stored: xr.Dataset) -> Self:
        arrays = {
            name: stored[name].to_numpy()
            for name in ("spike_time", "spike_unit", "time", "position")
        }
        return cls(
            **arrays,
            unit=stored["unit"].to_numpy().astype(str),
            coordinate=tuple(stored["coordinate"].to_numpy().tolist()),
            circular=bool(stored.attrs["circular"]),
            notes=tuple(stored.attrs["notes"].splitlines()),
        )


def _check(spikes: Floats, times: Floats, places: Floats, samples: int, *, circular: bool) -> None:
    if len(times) < FEWEST_SAMPLES or not len(spikes):
        raise InputError(
            f"There are {len(spikes)} spikes and {len(times)} positions; a track needs spikes and "
            f"{FEWEST_SAMPLES} positions."
        )
    if len(times) < 0.9 * samples:
        raise InputError(
            "Many position times repeat. Times must run on one clock, and not restart for each lap."
        )
    if not np.ptp(places, axis=0).all():
        raise InputError("A coordinate never changes. Leave it out of coordinates.")
    if (
        circular
        and np.ptp(places) > 1.01 * TURN
        and np.abs(np.diff(places, axis=0)).max() > 1.01 * TURN
    ):
        raise InputError(
            f"Angles run from {places.min():g} to {places.max():g}, and must be in radians. "
            "Convert degrees."
        )
    shared = min(spikes[-1], times[-1]) - max(spikes[0], times[0])
    if shared < 0.5 * np.ptp(times) or shared < 0.005 * np.ptp(spikes):
        raise InputError(
            f"Spikes run from {spikes[0]:g} to {spikes[-1]:g} s, but positions from {times[0]:g} "
            "to "
            f"{times[-1]:g} s. Both need the same clock and time_unit; use span for a part of them."
        )
    if (step := np.median(np.diff(times))) > 2:
        raise InputError(f"Positions are {step:g} s apart, which is implausible. Set time_unit.")
