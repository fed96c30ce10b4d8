"""Cutting activity on one clock into trials around events."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from sensillum._utils.arrays import Floats
from sensillum._utils.errors import InputError, agreeing, counted, listing
from sensillum.io.events import seconds_of
from sensillum.io.forms import Traces, Trials, Units
from sensillum.io.options import Options
from sensillum.io.rows import further_columns
from sensillum.spikes.activity import Binned, ClockSpikes
from sensillum.spikes.checks import SPIKES_DUE, check_rate
from sensillum.spikes.columns import as_columns
from sensillum.spikes.intervals import interval_around, merged, within
from sensillum.spikes.recording import Recording
from sensillum.spikes.sampling import TAU, span_for

CLOSEST_EVENTS = 0.005
LONGEST_DEFAULT_SPAN = 60.0
MOST_ALIGNED_SAMPLES = 1_000_000_000
_UNITS = "Check time_unit and events_time_unit."


def cleaned(units: Units) -> Units:
    """Sort each train, drop its NaN and its spikes in unobserved time, and check the rate."""
    trains = [np.ascontiguousarray(train, dtype=float) for train in units.trains]
    for unit, train in enumerate(trains):
        if len(train) and (np.isnan(train[0]) or not (train[1:] >= train[:-1]).all()):
            trains[unit] = np.sort(train[~np.isnan(train)])
    first, last = _extent(trains)
    count = sum(map(len, trains))
    check_rate(count, len(trains), first, last, units.base.slowest_hz)
    notes, observed = [*units.base.notes, *units.notes], None
    if units.observed is not None:
        observed = [merged(intervals) for intervals in units.observed]
        trains = [within(train, own) for train, own in zip(trains, observed, strict=True)]
        if strays := count - sum(map(len, trains)):
            notes.append(
                f"{counted(strays, 'spike')} outside {agreeing(strays, 'its', 'their')} unit's "
                f"observed intervals {agreeing(strays, 'was', 'were')} left out."
            )
    return replace(units, trains=trains, observed=observed, notes=notes)


def _extent(trains: list[Floats]) -> tuple[float, float]:
    ends = np.array([(train[0], train[-1]) for train in trains if len(train)])
    if not len(ends) or not np.isfinite(ends).all():
        raise InputError("The units have no spikes, or some at infinite times.")
    return float(ends.min()), float(ends.max())


def align(found: Units | Traces, events: pd.DataFrame, options: Options) -> Trials:
    """Return the activity around each event, and when around it each neuron was observed."""
    if isinstance(found, Units):
        first, last = _extent((found := cleaned(found)).trains)
    else:
        first, last = found.time[0] - found.width / 2, found.time[-1] + found.width / 2
    events, notes = seconds_of(events, options, found.base, last)
    events, more_notes = _usable(events)
    onset = events["onset"].to_numpy()
    stop = np.full(len(onset), np.nan)
    if "stop" in events and options.stop is None:
        stop = events["stop"].to_numpy() - onset
    _check_clocks(found, onset, first, last)
    span = options.span or _default_span(onset, stop, options.window)

    observed = None
    if found.observed is not None:
        shared = all(np.array_equal(own, found.observed[0]) for own in found.observed)
        distinct = found.observed[:1] if shared else found.observed
        around = [interval_around(merged(own), onset) for own in distinct]
        observed = np.stack(around, axis=1) - onset[:, None, None]
    activity: ClockSpikes | Binned
    if isinstance(found, Units):
        activity, last_spike = ClockSpikes(found.trains, onset, span), last - onset
    else:
        activity, last_spike = _frames_around(found, onset, span), np.full(len(onset), np.nan)
        if (seen := activity.observed()) is not None:
            observed = seen if observed is None else _overlap(seen, observed)
    recording = Recording(
        activity=activity,
        stimulus=events["stimulus"].to_numpy(dtype=str),
        trial_label=events["trial"].to_numpy(dtype=str),
        kept_from=np.full(len(onset), span[0]),
        kept_until=np.full(len(onset), span[1]),
        stop=stop,
        last_spike=last_spike,
        order=np.arange(len(onset), dtype=float),
        neuron=found.labels,
        columns=as_columns({"onset_s": onset} | further_columns(events), found.columns),
        notes=(*found.notes, *notes, *more_notes, *_overlaps(onset, stop, options)),
    )
    return Trials(recording, observed, found.session, found.graded)


def _overlap(one: Floats, other: Floats) -> Floats:
    return np.stack([np.maximum(one, other)[..., 0], np.minimum(one, other)[..., 1]], axis=2)


def _default_span(
    onset: Floats, stop: Floats, window: tuple[float, float] | None
) -> tuple[float, float]:
    usual = float(np.median(np.diff(onset))) if len(onset) > 1 else LONGEST_DEFAULT_SPAN
    start = -float(np.clip(usual, 1, 2))
    end = min(float(np.nanmax([usual, 1, *stop])), LONGEST_DEFAULT_SPAN)
    return (start, end) if window is None else (min(start, span_for(window, TAU)[0]), window[1])


def _frames_around(traces: Traces, onset: Floats, span: tuple[float, float]) -> Binned:
    """Lay bins from each onset, and give each the sample that covers its centre."""
    width = traces.width
    bins = np.arange(math.floor(span[0] / width + 1e-6), math.ceil(span[1] / width - 1e-6))
    if len(onset) * len(traces.labels) * len(bins) > MOST_ALIGNED_SAMPLES:
        raise InputError(
            f"{len(onset)} trials × {len(traces.labels)} neurons × {len(bins):,} bins are over "
            f"the limit of {MOST_ALIGNED_SAMPLES:,}. Narrow the window."
        )
    centres = onset[:, None] + (bins + 0.5) * width
    sample = np.searchsorted(traces.time - width / 2, centres + 1e-9, "right") - 1
    # Stamps jitter, so only a sample that is a whole width away marks a gap.
    lost = (sample < 0) | (centres - traces.time[sample] > width)
    lost |= centres > traces.time[-1] + width / 2
    values = traces.values[:, sample].transpose(1, 0, 2)
    if lost.any():
        values = np.where(lost[:, None], np.float32("nan"), values)
    return Binned(values, float(bins[0] * width), width, traces.kind, traces.units)


def _usable(events: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Number the events in order of time, then leave out those that cannot be trials."""
    events, notes = events.sort_values("onset", kind="stable"), []
    if "trial" not in events:
        events = events.assign(trial=(np.arange(len(events)) + 1).astype(str))
    if (unusable := events["onset"].isna() | (events["stimulus"] == "")).any():
        notes.append(f"Left out {counted(unusable.sum(), 'event')} without an onset or a stimulus.")
    events = events[~unusable]
    if events.empty:
        raise InputError("No event has both an onset and a stimulus. Check columns.")
    if len(repeated := events.loc[events["onset"].duplicated(), "onset"]):
        raise InputError(
            f"Several events share the onset {listing(repeated.unique(), 3)}, and would be the "
            "same trial twice. Onsets must be on the spikes' clock, one row for each trial."
        )
    close = events["onset"].diff() < CLOSEST_EVENTS
    doubled = close & (events["stimulus"] == events["stimulus"].shift())
    # If most are that close, the unit is wrong, and `_check_clocks` says so.
    if doubled.any() and close.sum() <= len(events) / 2:
        notes.append(
            f"Left out {counted(doubled.sum(), 'doubled trigger')}, under "
            f"{CLOSEST_EVENTS * 1e3:g} ms after an event of the same stimulus, whose trial "
            f"{agreeing(doubled.sum(), 'it', 'they')} would overlap: at "
            f"{listing(events['onset'][doubled].round(4), 4)} s."
        )
        events = events[~doubled]
    return events, notes


def _overlaps(onset: Floats, stop: Floats, options: Options) -> list[str]:
    """Report trials that begin before the one before them has ended."""
    if options.window:
        length = np.full(len(onset), options.window[1] - options.window[0])
    elif options.span:
        length = np.full(len(onset), options.span[1])
    else:
        length = np.nan_to_num(stop, nan=options.stop or 1.0)
    if not (early := np.diff(onset) < length[:-1] - 1e-6).any():
        return []
    return [
        f"{counted(early.sum(), 'trial overlaps', 'trials overlap')} the one before, from as "
        f"little as {np.diff(onset)[early].min():.3g} s after its onset. In a longer window than "
        "that they share activity, which makes held-out errors too low."
    ]


def _check_clocks(found: Units | Traces, onset: Floats, first: float, last: float) -> None:
    """Refuse events that the activity does not cover."""
    beyond = np.maximum(first - onset, onset - last)
    if isinstance(found, Units):
        missed = beyond * sum(map(len, found.trains)) > SPIKES_DUE * (last - first)
        if found.observed is not None and not missed.all():
            # Trials that the source knows to be unobserved are left out later.
            ever = merged(np.concatenate(found.observed))
            missed &= ~np.isnan(interval_around(ever, onset)[:, 0]) | (missed.mean() > 0.5)
    else:
        missed = beyond > 0
    held = "Spikes" if isinstance(found, Units) else "Samples"
    ranges = (
        f"{held} run from {first:g} to {last:g} s, and events from {onset[0]:g} to {onset[-1]:g} s"
    )
    if missed.any():
        raise InputError(
            f"{ranges}, so {counted(missed.sum(), 'event has', 'events have')} no recording. "
            f"Remove {agreeing(missed.sum(), 'it', 'them')}, if the clocks agree. {_UNITS}"
        )
    if len(onset) > 1 and (gap := np.median(np.diff(onset))) < CLOSEST_EVENTS:
        raise InputError(f"{ranges}, only {gap:.2g} s apart. {_UNITS}")
