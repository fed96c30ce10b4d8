"""Activity and a signal from any files, in one labelled form."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from sensillum._utils.arguments import checked_names, checked_positive
from sensillum._utils.arrays import Booleans, Floats
from sensillum._utils.errors import InputError, counted, listing
from sensillum._utils.labels import described
from sensillum.decoding.clocks import sample_times
from sensillum.decoding.linear import binning
from sensillum.decoding.linear.trials import (
    Samples,
    listed_trials,
    on_one_clock,
    spans_of,
    trial_headers,
    trial_labels,
)
from sensillum.io.forms import Traces, Units
from sensillum.io.options import Options
from sensillum.io.positions import PositionOptions, Positions
from sensillum.io.registry import formats_by_name
from sensillum.io.signals import read_samples
from sensillum.spikes.intervals import interval_around, merged
from sensillum.spikes.quantities import checked_interval
from sensillum.spikes.reading import read_clock
from sensillum.spikes.sampling import SpikeTimeUnit

SPIKE_OPTIONS = ("variable", "axes", "start", "sample_rate", "quality", "where")
ROLES = ("time", "unit", "trial", "signal_time")
FEWEST_SAMPLES = 100
LONGEST_STEP = 2
# Silence at an end means another clock if it is this share of the time and this many times the
# longest pause between spikes.
SILENT_SHARE, SILENT_PAUSES = 0.05, 5


def read_signal(
    spikes: Any,
    signal: Any = None,
    *,
    bin: float | None = None,
    coordinates: Sequence[str] | None = None,
    series: str | None = None,
    columns: Mapping[str, Any] | None = None,
    time_unit: SpikeTimeUnit | None = None,
    signal_time_unit: SpikeTimeUnit | None = None,
    frame_rate: float | None = None,
    signal_start: float | None = None,
    trials: Any = None,
    units: Any = None,
    span: tuple[float, float] | None = None,
    **options: Any,
) -> xr.Dataset:
    """Read neural activity and a continuous signal, and put both on the same bins.

    Parameters
    ----------
    spikes
        Spikes, counts or ΔF/F on one clock, in any format that `sensillum.spikes.read` takes. A
        table with a trial column may restart its clock for each trial. The signal then has that
        column too, or was repeated in every trial.
    signal
        A table, data frame, NWB or array file. By default, the spikes' file.
    bin
        In seconds. Binned activity keeps its own; with `axes`, this states it. For spikes the
        default is a round 0.5–50 ms that resolves the signal.
    coordinates, series
        The signal's columns or variables, by default all; and in NWB, its TimeSeries.
    columns
        Other headers for ``time``, ``unit``, ``trial`` (one or several) and ``signal_time``.
    time_unit, signal_time_unit
        The signal takes the spikes' unit, unless its header or the second names another.
    frame_rate, signal_start
        In Hz, for a signal without times; and when its clock starts on the spikes', in seconds.
    trials
        Pairs (start, stop) in seconds, a table with those columns, or an NWB file.
    units, span
        The neurons, and the seconds from start to end, to keep.
    **options
        ``variable``, ``axes``, ``start``, ``sample_rate``, ``quality`` and ``where``, as in
        `sensillum.spikes.read`.

    Returns
    -------
    xarray.Dataset
        ``activity(time, neuron)``, NaN where unobserved; ``signal(time, dimension)``, the mean of
        each bin's samples, NaN in gaps; ``trial(time)``, which numbers the unbroken stretches; and
        the attributes ``bin`` and ``notes``. These are the arguments of `reconstruct`.

    Examples
    --------
    >>> import pandas as pd
    >>> time = np.arange(1000) / 100
    >>> spikes = pd.DataFrame({"time_s": time, "unit": [1, 2] * 500})
    >>> found = read_signal(spikes, pd.DataFrame({"time_s": time, "speed": time**2}), bin=0.1)
    >>> found.activity.shape, found.dimension.values.tolist()
    ((100, 2), ['speed'])
    """
    if unknown := options.keys() - set(SPIKE_OPTIONS):
        raise InputError(f"There is no option {listing(sorted(unknown))}.")
    if not isinstance(columns or {}, Mapping) or set(headers := dict(columns or {})) - set(ROLES):
        raise InputError(f"columns maps any of {listing(ROLES)} to a header.")
    bin = None if bin is None else checked_positive(bin, "bin")
    named = {"time": headers.get("time"), "neuron": headers.get("unit")}
    options |= {"columns": {role: name for role, name in named.items() if name}, "neurons": units}
    if options.get("axes") and not options.get("sample_rate"):
        options["bin"] = bin
    given = Options.of(options | {"time_unit": time_unit})

    source = spikes if signal is None else signal
    asked = (
        list(checked_names(headers.get("trial", ()), "columns: trial"))
        if "trial" in headers
        else []
    )
    of_spikes, of_signal = trial_headers(spikes, asked), trial_headers(source, asked)
    if asked and not (of_spikes or of_signal):
        raise InputError(f"columns: neither table has {listing(asked)}.")
    wanted = () if coordinates is None else checked_names(coordinates, "coordinates")
    found = read_samples(
        source, PositionOptions(wanted, series, headers.get("signal_time"), named["time"]), asked
    )
    time, notes = sample_times(
        found,
        "signal",
        stated_unit=signal_time_unit,
        spike_unit=given.time_unit,
        frame_rate=frame_rate,
        start=signal_start,
        sample_rate=given.sample_rate,
    )
    samples = Samples(
        time, found.values, trial_labels(source, of_signal, {})[0] if of_signal else None
    )
    if of_spikes:
        spikes, samples, more = on_one_clock(spikes, of_spikes, samples, given)
        if samples.trial is not None and (trials is not None or span is not None):
            raise InputError("The spikes' trial column gives the time. Leave trials and span out.")
        options["columns"].pop("time", None)
        notes += more
    # NWB's spikes are in seconds, so beside another file the unit is meant for that.
    in_seconds = of_spikes or (signal is not None and "nwb" in _formats(spikes) - _formats(signal))
    activity = read_clock(spikes, time_unit=None if in_seconds else time_unit, **options)

    samples, step, more = _in_order(samples, found.invalid)
    spans = spans_of(samples, step) if trials is None else listed_trials(trials, given)
    limits = [samples.time[0], samples.time[-1] + step]
    if span is not None:
        limits = list(np.clip(limits, *checked_interval(span, "span")))
    spans = spans.clip(*limits)
    if not len(spans := spans[spans[:, 0] < spans[:, 1]]):
        raise InputError(
            f"The signal runs from {samples.time[0]:g} to {samples.time[-1]:g} s, outside span or "
            "trials."
        )
    _check_clocks(
        activity, spans, step, vouched=bool(time_unit or signal_time_unit or found.time_unit)
    )
    return _dataset(activity, samples, step, spans, bin, found, [*notes, *more])


def _within(times: Floats, pairs: Floats) -> Booleans:
    return np.asarray(~np.isnan(interval_around(merged(pairs), times)[:, 0]))


def _formats(source: Any) -> set[str]:
    return set(formats_by_name(Path(source))) if isinstance(source, str | Path) else set()


def _in_order(samples: Samples, invalid: Floats) -> tuple[Samples, float, list[str]]:
    """Return the samples that have a time and values, and their usual step."""
    time, values, trial = samples
    whole = np.isfinite(time) & np.isfinite(values).all(axis=1)
    usable = whole & ~_within(time, invalid)
    if usable.sum() < FEWEST_SAMPLES:
        raise InputError(f"The signal has {usable.sum()} samples, and needs {FEWEST_SAMPLES}.")
    steps = np.diff(time[usable])
    step = float(np.median(np.abs(steps)))
    if (steps < -binning.BRIDGED_STEPS * step).any() or np.mean(steps == 0) > 0.1:
        at = np.flatnonzero(usable)[steps.argmin() :][:2]
        raise InputError(
            f"The signal's times must rise, but go from {time[at[0]]:g} to {time[at[1]]:g} s. Keep "
            "their decimals. If each trial has its own clock, both tables need a trial column."
        )
    if (constant := np.ptp(values[usable], axis=0) == 0).any():
        raise InputError(
            f"The signal is constant in column {listing(1 + np.flatnonzero(constant))} of those "
            "read. Leave that out of coordinates."
        )
    kept = np.flatnonzero(usable)[np.argsort(time[usable], kind="stable")]
    lost = counted(np.sum(~usable), "sample of the signal is", "samples of the signal are")
    ordered = Samples(time[kept], values[kept], None if trial is None else trial[kept])
    return ordered, step, [] if usable.all() else [f"{lost} missing or invalid."]


def _check_clocks(activity: Units | Traces, spans: Floats, step: float, *, vouched: bool) -> None:
    start, stop = spans[0, 0], spans[-1, 1]
    times = (
        np.sort(np.concatenate(activity.trains)) if isinstance(activity, Units) else activity.time
    )
    inside = times[(times >= start) & (times < stop)]
    ranges = f"Activity runs from {times.min(initial=np.inf):g} to {times.max(initial=-np.inf):g} s"
    ranges += f", and the signal from {start:g} to {stop:g} s."
    if len(inside) < 2 or np.ptp(inside) < 0.005 * np.ptp(times):
        raise InputError(f"{ranges} Both need the same clock and time_unit.")
    if isinstance(activity, Units) and activity.observed:
        watched = np.vstack(activity.observed)
        start, stop = max(start, watched.min()), min(stop, watched.max())
    longest = max(SILENT_SHARE * (stop - start), SILENT_PAUSES * np.diff(inside).max())
    if max(inside[0] - start, stop - inside[-1]) > min(longest, (stop - start) / 2):
        raise InputError(
            f"{ranges} If both have the same clock and time_unit, set span: "
            f"[{inside[0]:.3f}, {inside[-1]:.3f}]."
        )
    if step > LONGEST_STEP and not vouched:
        raise InputError(f"The signal's samples are {step:g} s apart. State time_unit.")


def _dataset(
    activity: Units | Traces,
    samples: Samples,
    step: float,
    spans: Floats,
    width: float | None,
    found: Positions,
    notes: list[str],
) -> xr.Dataset:
    if isinstance(activity, Traces):
        bins, values = binning.trace_bins(activity, spans, width)
    else:
        width = width or binning.usual_bin(samples.values, step)
        bins = binning.even_bins(spans, width, len(activity.labels) + len(found.names))
        values = binning.spike_counts(activity, bins)
    means, bridged = binning.signal_means(samples.time, samples.values, step, bins)
    means[_within(bins.start + bins.width / 2, found.invalid)] = np.nan
    if bridged:
        bins_have = counted(bridged, "bin has", "bins have")
        notes.append(f"{bins_have} no sample of the signal, which was interpolated.")
    kind = activity.kind if isinstance(activity, Traces) else "spikes"
    columns = {
        f"neuron_{name}": described("neuron", column, name)
        for name, column in activity.columns.items()
    }
    return xr.Dataset(
        {
            "activity": described(("time", "neuron"), values, f"activity in each bin: {kind}"),
            "signal": described(("time", "dimension"), means, "mean in each bin", found.unit),
            "trial": described("time", bins.stretch, "number of the unbroken stretch"),
        },
        {
            "time": described("time", bins.start + bins.width / 2, "centre of the bin", "s"),
            "neuron": described("neuron", activity.labels, "neuron"),
            "dimension": described("dimension", found.names, "dimension"),
            **columns,
        },
        {
            "bin": bins.width,
            "kind": kind,
            "notes": "\n".join(dict.fromkeys([*activity.notes, *found.notes, *notes])),
        },
    )
