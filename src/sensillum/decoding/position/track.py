"""Spikes of several units, when each was observed, and where the animal was meanwhile."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self, get_args

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike, NDArray

from sensillum._utils.arguments import checked_names
from sensillum._utils.arrays import (
    Booleans,
    Floats,
    Integers,
    Labels,
    checked_floats,
    checked_labels,
)
from sensillum._utils.errors import InputError, listing, tallied
from sensillum._utils.labels import described
from sensillum._utils.ordering import in_natural_order
from sensillum._utils.spelling import label_text
from sensillum.decoding.options import AngleUnit, LengthUnit
from sensillum.decoding.position import checks
from sensillum.decoding.position.lost_frames import TURN, lost_samples
from sensillum.decoding.position.observation import checked_stretches, covered
from sensillum.io.positions import length_unit_in
from sensillum.spikes.intervals import ALWAYS, complement, merged, without
from sensillum.spikes.quantities import has_unit, seconds

# Positions are interpolated over gaps up to this long, or three usual steps if that is more.
BRIDGED_GAP = 0.5
# Observed stretches this close, in seconds, were meant to touch.
TOUCHING = 1e-6


@dataclass(frozen=True, eq=False)
class Track:
    """Build one with `Track.of`. Spikes and samples are in order of time, and none is NaN.

    Attributes
    ----------
    position
        (sample, coordinate), with one or two coordinates; if `circular`, one angle in radians.
    unobserved
        By a unit's place in `unit`, the stretches (stretch, 2) in which its silence means nothing.
    unit_columns
        What else the file said of each unit, such as its area.
    resolution
        The width of the bins in which spikes were counted, or 0 if they have their own times.
    position_unit
        ``m``, ``cm``, ``mm``, ``px``, ``rad``, or ``1`` if it is not known.
    """

    spike_time: Floats
    spike_unit: Integers
    unit: Labels
    time: Floats
    position: Floats
    coordinate: tuple[str, ...]
    circular: bool
    notes: tuple[str, ...] = ()
    unobserved: Mapping[int, Floats] = field(default_factory=dict)
    unit_columns: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    resolution: float = 0
    position_unit: str = "1"

    @classmethod
    def of(
        cls,
        spike_time: ArrayLike,
        spike_unit: ArrayLike | pd.Categorical,
        time: ArrayLike,
        position: ArrayLike,
        *,
        coordinate: Sequence[str] | None = None,
        circular: bool = False,
        angle_unit: AngleUnit | None = None,
        position_unit: LengthUnit | None = None,
        lost: Sequence[float] | None = None,
        observed: Mapping[Any, ArrayLike] | None = None,
        invalid_times: ArrayLike = (),
    ) -> Self:
        """Check and order the data, with times in seconds.

        Parameters
        ----------
        spike_time, spike_unit
            One value for each spike. A NaN time marks a silent unit.
        time, position
            (sample) and (sample, coordinate). A NaN position is a gap.
        angle_unit
            ``rad`` or ``deg``. By default, angles must be plausible as radians.
        position_unit
            ``m``, ``cm``, ``mm`` or ``px``. By default, what ends the coordinates' names.
        lost
            The values that the tracker writes for a lost frame. By default they are recognised
            by the jumps to them and back.
        observed
            Pairs (start, stop) for any unit that was not observed throughout.
        invalid_times
            Pairs (start, stop) in which neither spikes nor positions count.

        Examples
        --------
        >>> time = np.arange(600) / 10
        >>> track = Track.of(time, [1, 2] * 300, time, np.sin(time + 1), observed={2: [(0, 45)]})
        >>> track.unobserved[1].tolist()
        [[-inf, 0.0], [45.0, inf]]
        """
        if circular not in (True, False):
            raise InputError(f"circular is true or false, not {circular!r:.60}.")
        if not len(spikes := _times(spike_time, "spike_time")):
            raise InputError("There are no spikes.")
        units, unit_of = _units(spike_unit, len(spikes))
        invalid = checked_stretches(invalid_times, "invalid_times")
        times, places = _samples(time, position, circular=circular)
        valid = ~covered(times, invalid)
        times, places, notes = _path(times[valid], places[valid], circular, angle_unit, lost)
        names = _coordinate_names(coordinate, places, circular=circular)

        unobserved = _unobserved(units, observed or {}, invalid)
        counted = _observed_spikes(spikes, unit_of, unobserved)
        fired = np.flatnonzero(counted)
        fired = fired[np.lexsort((unit_of[fired], spikes[fired]))]
        watched = merged(np.vstack([complement(gaps) for gaps in unobserved]))
        if not len(fired):
            raise InputError("There is no spike in the observed time.")
        checks.check_enough(covered(times, watched).sum())
        checks.check_same_clock(spikes[fired], times[covered(times, watched)])
        firing = len(np.unique(unit_of[fired]))
        paused = checks.pauses(spikes[fired], without(watched, _untracked(times)), firing)

        repeats = np.sum((np.diff(spikes[fired]) == 0) & (np.diff(unit_of[fired]) == 0))
        partial = sum(covered(times, gaps).any() for gaps in unobserved if len(gaps))
        notes += tallied(
            (repeats, "repeated spike time was kept", "repeated spike times were kept"),
            (len(units) - firing, "unit never fires", "units never fire"),
            (
                partial,
                "unit counts only while it was observed",
                "units count only while they were observed",
            ),
            (
                len(invalid),
                "stretch of invalid time was left out",
                "stretches of invalid time were left out",
            ),
            (
                np.sum(~np.isnan(spikes) & ~counted),
                "spike outside the observed time was left out",
                "spikes outside the observed time were left out",
            ),
        )
        if (ranges := np.ptp(places, axis=0)).max() > 100 * ranges.min():
            notes.append(
                f"{names[0]} spans {ranges[0]:.3g} and {names[1]} spans {ranges[1]:.3g}, so only "
                "the longer is decoded. Check that they have one unit."
            )
        if len(paused):
            spans = listing(f"{start:.1f} to {stop:.1f} s" for start, stop in paused)
            notes.append(f"No unit fires from {spans}, so that time counts as not recorded.")
            unobserved = [merged(np.vstack([gaps, paused])) for gaps in unobserved]
        return cls(
            spikes[fired],
            unit_of[fired],
            units,
            times,
            places,
            names,
            bool(circular),
            tuple(notes),
            {unit: gaps for unit, gaps in enumerate(unobserved) if len(gaps)},
            position_unit=_position_unit(position_unit, names, circular=circular),
        )

    def position_at(self, times: Floats) -> Floats:
        """Interpolate, giving NaN in tracking gaps and outside the record."""
        times = _times(times, "times")
        path = np.unwrap(self.position, axis=0) if self.circular else self.position
        found = np.column_stack(
            [np.interp(times, self.time, axis, np.nan, np.nan) for axis in path.T]
        )
        gaps = np.diff(self.time)
        before = (np.searchsorted(self.time, times) - 1).clip(0, len(gaps) - 1)
        found[gaps[before] > _longest_bridge(self.time)] = np.nan
        return found % TURN if self.circular else found

    def unit_coordinates(self) -> dict[str, xr.Variable]:
        return {"unit": described("unit", self.unit, "unit")} | {
            f"unit_{name}": described("unit", values, name)
            for name, values in self.unit_columns.items()
        }

    def to_dataset(self) -> xr.Dataset:
        stored = xr.Dataset(
            {
                "spike_time": described("spike", self.spike_time, "spike time", "s"),
                "spike_unit": described("spike", self.spike_unit, "position of the spike's unit"),
                "position": described(
                    ("time", "coordinate"),
                    self.position,
                    "position",
                    self.position_unit,
                ),
                "time": described("time", self.time, "time", "s"),
                "coordinate": described("coordinate", self.coordinate, "coordinate"),
            },
            self.unit_coordinates(),
            {
                "circular": int(self.circular),
                "notes": "\n".join(self.notes),
                "resolution": self.resolution,
            },
        )
        if self.unobserved:
            owners = np.repeat(list(self.unobserved), list(map(len, self.unobserved.values())))
            stored["unobserved_unit"] = described("stretch", owners, "position of the unit")
            stored["unobserved"] = described(
                ("stretch", "edge"),
                np.vstack(list(self.unobserved.values())),
                "start and stop of time in which a unit was not observed",
                "s",
            )
        return stored

    @classmethod
    def from_dataset(cls, stored: xr.Dataset) -> Self:
        arrays = {
            name: stored[name].to_numpy()
            for name in ("spike_time", "spike_unit", "time", "position")
        }
        owners = np.asarray(stored.get("unobserved_unit", []))
        return cls(
            **arrays,
            unit=stored["unit"].to_numpy().astype(str),
            coordinate=tuple(stored["coordinate"].to_numpy().tolist()),
            circular=bool(stored.attrs["circular"]),
            notes=tuple(stored.attrs["notes"].splitlines()),
            position_unit=stored["position"].attrs["units"],
            resolution=float(stored.attrs.get("resolution", 0)),
            unobserved={
                int(unit): stored["unobserved"].to_numpy()[owners == unit]
                for unit in np.unique(owners)
            },
            unit_columns={
                str(name).removeprefix("unit_"): column.to_numpy()
                for name, column in stored.coords.items()
                if str(name).startswith("unit_")
            },
        )


def _times(given: ArrayLike, name: str) -> Floats:
    return checked_floats(
        seconds(given, name) if has_unit(given) else given, name, "time", gaps=True
    )


def _units(spike_unit: ArrayLike | pd.Categorical, spikes: int) -> tuple[Labels, Integers]:
    """Return the units in order, and each spike's place among them."""
    is_coded = isinstance(spike_unit, pd.Categorical)
    labels: Any = spike_unit if is_coded else checked_labels(spike_unit, "spike_unit")
    if labels.shape != (spikes,):
        raise InputError(f"Give one unit for each spike: {spikes}, not shape {labels.shape}.")
    codes, spellings = pd.factorize(labels, use_na_sentinel=False)
    names = [label_text(spelling) for spelling in spellings]
    if "" in names:
        raise InputError("Some spikes have no unit. Label them, or leave them out.")
    units = in_natural_order(names)
    return units, pd.Index(units).get_indexer(pd.Index(names))[codes]


def _samples(time: ArrayLike, position: ArrayLike, *, circular: bool) -> tuple[Floats, Floats]:
    times = _times(time, "time")
    places = checked_floats(position, "position", "sample", "coordinate", gaps=True)
    places = places.T if np.ndim(position) == 1 else places
    if len(times) != len(places) or not 1 <= places.shape[1] <= (1 if circular else 2):
        raise InputError(
            f"Give for each of the {len(times)} times one or two coordinates, or one angle if "
            f"circular, and not shape {places.shape}."
        )
    return times, places


def _path(
    times: Floats,
    places: Floats,
    circular: bool,
    angle_unit: AngleUnit | None,
    lost: Sequence[float] | None,
) -> tuple[Floats, Floats, list[str]]:
    """Return the samples that tell where the animal was, in order, and notes on the others."""
    if angle_unit not in ((None, "rad", "deg") if circular else (None,)):
        raise InputError("angle_unit is rad or deg, and needs circular.")
    written, places = places, np.radians(places) if angle_unit == "deg" else places
    filled = np.flatnonzero(~np.isnan(times) & ~np.isnan(places).any(axis=1))
    checks.check_enough(len(filled))
    if lost is None:
        turn = (360 if angle_unit == "deg" else TURN) if circular else None
        coded = np.column_stack([lost_samples(path, turn) for path in written[filled].T])
    else:
        coded = np.isin(written[filled], checked_floats(lost, "lost", "value"))
    tracked = filled[~coded.any(axis=1)]
    checks.check_enough(len(tracked))
    checks.check_one_clock(times[tracked], places[tracked], circular=circular)
    distinct, first = np.unique(times[tracked], return_index=True)
    path = places[tracked[first]]
    if circular and not angle_unit:
        checks.check_radians(distinct, path[:, 0])

    codes = listing(f"{code:g}" for code in np.unique(written[filled][coded]))
    notes = tallied(
        (
            len(times) - len(filled),
            "position sample without a value counts as a gap",
            "position samples without a value count as gaps",
        ),
        (
            len(filled) - len(tracked),
            f"position sample at {codes} counts as a lost frame, and so as a gap",
            f"position samples at {codes} count as lost frames, and so as gaps",
        ),
        (
            len(tracked) - len(distinct),
            "position sample repeats a time, and was left out",
            "position samples repeat a time, and were left out",
        ),
    )
    return distinct, path, notes


def _coordinate_names(
    given: Sequence[str] | None, places: Floats, *, circular: bool
) -> tuple[str, ...]:
    usual = ("angle",) if circular else ("x", "y")[: places.shape[1]]
    names = usual if given is None else checked_names(given, "coordinate")
    if not len(set(names)) == len(names) == places.shape[1]:
        raise InputError(
            f"Name each coordinate once: the positions have {places.shape[1]}, not {names}."
        )
    if not np.ptp(places, axis=0).all():
        raise InputError("A coordinate never changes. Leave it out of coordinates.")
    return names


def _position_unit(given: LengthUnit | None, names: Sequence[str], *, circular: bool) -> str:
    if given is None:
        return "rad" if circular else length_unit_in(names)
    if circular or not isinstance(given, str) or given not in get_args(LengthUnit):
        raise InputError(
            f"position_unit is one of {listing(get_args(LengthUnit))}, and not for angles."
        )
    return given


def _unobserved(units: Labels, observed: Mapping[Any, ArrayLike], invalid: Floats) -> list[Floats]:
    if not isinstance(observed, Mapping):
        raise InputError("observed must map units to their pairs (start, stop).")
    stretches = {label_text(u): checked_stretches(s, "observed") for u, s in observed.items()}
    if unknown := stretches.keys() - set(units):
        raise InputError(f"observed names {listing(sorted(unknown))}, which spike_unit lacks.")
    gaps = (complement(without(stretches.get(unit, ALWAYS), invalid)) for unit in units)
    return [own[own[:, 1] - own[:, 0] > TOUCHING] for own in gaps]


def _observed_spikes(spikes: Floats, unit_of: Integers, unobserved: list[Floats]) -> Booleans:
    counted = ~np.isnan(spikes)
    if any(map(len, unobserved)):
        by_unit = np.split(np.argsort(unit_of, kind="stable"), np.bincount(unit_of).cumsum()[:-1])
        for own, gaps in zip(by_unit, unobserved, strict=True):
            counted[own] &= covered(spikes[own], complement(gaps))
    return counted


def _longest_bridge(times: Floats) -> float:
    return max(BRIDGED_GAP, 3 * float(np.median(np.diff(times))))


def _untracked(times: Floats) -> Floats:
    edges = np.r_[-np.inf, times, np.inf]
    return np.column_stack([edges[:-1], edges[1:]])[np.diff(edges) > _longest_bridge(times)]
