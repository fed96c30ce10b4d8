"""Tracks from any files of spikes and positions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sensillum._utils.arguments import checked_names, checked_number
from sensillum._utils.errors import InputError, listing
from sensillum.decoding.clocks import sample_times
from sensillum.decoding.options import LIKELIHOOD, AngleUnit, LengthUnit
from sensillum.decoding.position.checks import LONGEST_STEP
from sensillum.decoding.position.observation import checked_stretches, covered
from sensillum.decoding.position.track import Track
from sensillum.io.forms import Traces, Units
from sensillum.io.positions import LENGTHS, PositionOptions, read_positions
from sensillum.io.registry import formats_by_name
from sensillum.spikes.intervals import ALWAYS, complement, merged, without
from sensillum.spikes.quantities import checked_interval
from sensillum.spikes.reading import read_clock
from sensillum.spikes.sampling import SpikeTimeUnit, TimeUnit
from sensillum.spikes.selection import Choice, chosen

SPIKE_OPTIONS = ("variable", "axes", "bin", "start", "sample_rate", "quality", "where")
_SPIKE_ROLES = {"time": "time", "unit": "neuron"}


def read_track(
    spikes: Any,
    position: Any = None,
    *,
    coordinates: Sequence[str] | None = None,
    circular: bool | None = None,
    angle_unit: AngleUnit | None = None,
    position_unit: LengthUnit | None = None,
    series: str | None = None,
    columns: Mapping[str, str] | None = None,
    time_unit: SpikeTimeUnit | None = None,
    position_time_unit: TimeUnit | None = None,
    frame_rate: float | None = None,
    position_start: float | None = None,
    likelihood: float = LIKELIHOOD,
    lost: Sequence[float] | None = None,
    invalid_times: ArrayLike | None = None,
    units: Choice = None,
    span: tuple[float, float] | None = None,
    **options: Any,
) -> Track:
    """Read spikes on one clock, and where the animal was meanwhile.

    Parameters
    ----------
    spikes
        Whatever `sensillum.spikes.read` takes with events, such as a table ``time_s, unit``.
    position
        A table, data frame, DeepLabCut CSV, NWB or array file. By default, the spikes' file.
    coordinates
        One or two columns or variables, or a body part. In NWB ``x``, ``y`` or ``z``, by default
        the first two.
    circular, angle_unit, position_unit, lost, invalid_times
        As in `Track.of`. An NWB series in degrees or radians is circular by default.
    series
        The NWB SpatialSeries, if there are several.
    columns
        Other headers for ``time``, ``unit`` and ``position_time``.
    time_unit, position_time_unit
        Positions take the spikes' unit, unless their header or the second names another.
    frame_rate
        In Hz, for positions that have no times.
    position_start
        When the positions' own clock starts on the spikes' clock, in seconds.
    likelihood
        DeepLabCut: the least likelihood of a frame that counts.
    units, span
        The units, and the seconds from start to end, to keep.
    **options
        ``variable``, ``axes``, ``bin``, ``start``, ``sample_rate``, ``quality`` and ``where``, as
        in `sensillum.spikes.read`.

    Returns
    -------
    Track
        For `decode_track`, with times in seconds and positions in their own unit or radians.

    Examples
    --------
    >>> import pandas as pd
    >>> time = np.arange(600) / 10
    >>> spikes = pd.DataFrame({"time_s": time, "unit": [1, 2] * 300})
    >>> position = pd.DataFrame({"time_ms": 1000 * time, "x": np.sin(time)})
    >>> print(read_track(spikes, position, coordinates=["x"]).time[-1])
    59.9
    """
    headers = _checked_headers(columns)
    if unknown := options.keys() - set(SPIKE_OPTIONS):
        raise InputError(f"There is no option {listing(sorted(unknown))}.")
    wanted = PositionOptions(
        () if coordinates is None else checked_names(coordinates, "coordinates"),
        series,
        headers.get("position_time"),
        headers.get("time"),
        checked_number(likelihood, "likelihood", 0, 1),
    )
    found = read_positions(spikes if position is None else position, wanted)
    # NWB's spikes are in seconds, so beside other positions the unit is meant for those.
    in_seconds = _is_nwb(spikes) and position is not None and not _is_nwb(position)
    named = {role: headers[key] for key, role in _SPIKE_ROLES.items() if key in headers}
    activity = read_clock(
        spikes, columns=named, time_unit=None if in_seconds else time_unit, **options
    )
    cells = _as_spikes(activity) if isinstance(activity, Traces) else activity
    time, notes = sample_times(
        found,
        "position",
        stated_unit=position_time_unit,
        spike_unit=time_unit,
        frame_rate=frame_rate,
        start=position_start,
        longest_step=LONGEST_STEP,
    )

    kept = np.flatnonzero(chosen(cells.labels, units, "units"))
    during = covered(time, ALWAYS if span is None else np.array([checked_interval(span, "span")]))
    circular = found.is_direction if circular is None else circular
    invalid = checked_stretches(() if invalid_times is None else invalid_times, "invalid_times")
    own_unit = cast(LengthUnit, found.unit) if found.unit in LENGTHS and not circular else None
    if own_unit and position_unit is not None and str(position_unit) != own_unit:
        notes.append(f"The positions' file says {own_unit}, which position_unit overrules.")
    track = Track.of(
        # A NaN for each keeps the silent units in.
        np.concatenate([np.append(cells.trains[i], np.nan) for i in kept]),
        pd.Categorical.from_codes(
            np.repeat(kept, [len(cells.trains[i]) + 1 for i in kept]), pd.Index(cells.labels)
        ),
        time[during | np.isnan(time)],
        found.values[during | np.isnan(time)],
        coordinate=found.names,
        circular=circular,
        angle_unit=(found.angle_unit or angle_unit) if circular else angle_unit,
        position_unit=own_unit if position_unit is None else position_unit,
        lost=lost,
        observed={cells.labels[i]: cells.observed[i] for i in kept} if cells.observed else None,
        invalid_times=np.vstack([invalid, found.invalid]),
    )
    order = pd.Index(cells.labels).get_indexer(pd.Index(track.unit))
    return replace(
        track,
        notes=tuple(dict.fromkeys([*cells.notes, *found.notes, *notes, *track.notes])),
        unit_columns={name: column[order] for name, column in cells.columns.items()},
        resolution=activity.width if isinstance(activity, Traces) else 0,
    )


def _is_nwb(source: object) -> bool:
    return isinstance(source, str | Path) and "nwb" in formats_by_name(Path(source))


def _checked_headers(columns: Mapping[str, str] | None) -> dict[str, str]:
    keys = ("time", "unit", "position_time")
    if not isinstance(columns or {}, Mapping) or set(columns or {}) - set(keys):
        raise InputError(f"columns maps any of {listing(keys)} to a header.")
    return {key: str(header) for key, header in (columns or {}).items()}


def _as_spikes(binned: Traces) -> Units:
    """Spread each bin's spikes evenly over it. A bin that is NaN was not observed."""
    if binned.kind != "counts":
        raise InputError("Position is decoded from spikes or their counts, and not from ΔF/F.")
    edges = binned.time[:, None] + binned.width * np.array([-0.5, 0.5])
    trains, observed = [], []
    for values, known in zip(
        binned.values, binned.observed or [ALWAYS] * len(binned.labels), strict=True
    ):
        counts = np.nan_to_num(values).astype(int)
        bins = np.repeat(np.arange(len(counts)), counts)
        rank = np.arange(len(bins)) - (counts.cumsum() - counts)[bins]
        trains.append(edges[bins, 0] + binned.width * (rank + 0.5) / counts[bins])
        observed.append(without(known, complement(merged(edges[~np.isnan(values)]))))
    return Units(
        labels=binned.labels,
        trains=trains,
        observed=observed,
        columns=binned.columns,
        notes=binned.notes,
    )
