"""The trials of a signal: listed on one clock, or each with a clock of its own."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sensillum._utils.arrays import Floats, Labels, checked_floats
from sensillum._utils.errors import InputError, agreeing, counted, listing
from sensillum._utils.ordering import in_natural_order
from sensillum.io.formats.nwb import open_nwb
from sensillum.io.headers import roles, unit_in
from sensillum.io.options import Options
from sensillum.io.registry import formats_by_name
from sensillum.io.signals import headers_of
from sensillum.io.tables import read_table
from sensillum.spikes.sampling import per_second

MOST_SAMPLES = 100_000_000


class Samples(NamedTuple):
    """A signal's times in seconds, its values (sample, dimension), and each one's trial if any."""

    time: Floats
    values: Floats
    trial: Labels | None


def listed_trials(given: Any, options: Options) -> Floats:
    """Return (start, stop) in seconds, from pairs, an NWB file or a table."""
    if isinstance(given, str | Path) and "nwb" in formats_by_name(Path(given)):
        with open_nwb(Path(given)) as file:
            if file.trials is None:
                raise InputError(f"trials: {Path(given).name} has no table of trials.")
            pairs = np.column_stack([file.trials[f"{edge}_time"][:] for edge in ("start", "stop")])
    elif isinstance(given, str | Path | pd.DataFrame):
        found = roles(headers_of(given))
        wanted = {"start": found.get("onset", "start_s"), "stop": found.get("stop", "stop_s")}
        table = read_table(_as_table(given), wanted, numbers=wanted)
        scales = [
            per_second(unit_in(name) or options.time_unit, options.sample_rate)
            for name in wanted.values()
        ]
        pairs = table[list(wanted)].to_numpy(float) / scales
    else:
        pairs = checked_floats(given, "trials", "trial", "edge")
    pairs = pairs[np.argsort(pairs[:, 0])] if pairs.size else pairs
    in_order = pairs.size and pairs.shape[1] == 2 and (pairs[:, 0] < pairs[:, 1]).all()
    if not in_order or (pairs[1:, 0] < pairs[:-1, 1] - 1e-6).any():
        raise InputError("trials must be pairs [start, stop], none empty, that do not overlap.")
    return pairs


def trial_headers(source: Any, named: list[str]) -> list[str]:
    """Return the columns of a table that name its trials, if it has them."""
    headers = headers_of(source)
    if named:
        return named if set(named) <= set(headers) else []
    return [trial] if (trial := roles(headers).get("trial")) else []


def trial_labels(
    source: Any, headers: list[str], beside: Mapping[str, str]
) -> tuple[Labels, pd.DataFrame]:
    """Return each row's trial, and the table with the numbers `beside` and its other columns."""
    keys = {f"trial {i}": header for i, header in enumerate(headers)}
    table = read_table(_as_table(source), keys | dict(beside), numbers=beside, others=True)
    first, *others = (table.pop(key).astype(str) for key in keys)
    if any((part == "").any() for part in (first, *others)):
        raise InputError(f"Some rows have no {listing(headers)}. Leave out those between trials.")
    for part in others:
        first = first + " " + part
    return first.to_numpy(str), table


def on_one_clock(
    spikes: Any, headers: list[str], samples: Samples, options: Options
) -> tuple[pd.DataFrame, Samples, list[str]]:
    """Lay trials with clocks of their own end to end. A signal without trials is repeated.

    The table of spikes that is returned has its times in seconds, under ``time_s``.
    """
    header = str(options.columns.get("time") or roles(headers_of(spikes)).get("time", "time_s"))
    trial, table = trial_labels(spikes, headers, {"time_s": header})
    found = roles(map(str, table))
    for column in (found.get("stimulus", "stimulus"), "session"):
        if column in table and table.groupby(trial)[column].nunique().max() > 1:
            raise InputError(
                f"The spikes' trial numbers repeat for each {column}. Set columns: "
                f"{{trial: [{column}, {headers[0]}]}}, in both tables."
            )
    time = table["time_s"].to_numpy() / options.time_base(unit_in(header)).per_second
    ranges = pd.Series(time).groupby(trial).agg(["min", "max"]).dropna().sort_values("min")
    if (
        samples.trial is None
        and (ranges["min"].to_numpy()[1:] > ranges["max"].to_numpy()[:-1]).all()
    ):
        note = "The spikes' trials share one clock. To keep lags within them, list them as trials."
        return table.assign(time_s=time).drop(columns=found.get("stimulus", [])), samples, [note]
    # The signal's order is the order of time; without it, the trials' numbers are.
    names = (
        in_natural_order(np.unique(trial)) if samples.trial is None else pd.unique(samples.trial)
    )
    notes = []
    owner = pd.Index(names).get_indexer(pd.Index(trial))
    if (owner < 0).any():
        raise InputError(f"The signal lacks the trials {listing(np.unique(trial[owner < 0]))}.")
    if silent := len(names) - len(np.unique(owner)):
        notes.append(
            f"{counted(silent, 'trial')} of the signal {agreeing(silent, 'has', 'have')} no rows "
            f"of spikes, and {agreeing(silent, 'counts', 'count')} as silent."
        )
    if samples.trial is None:
        if "stimulus" in found and table[found["stimulus"]].nunique() > 1:
            raise InputError("The spikes are of several stimuli. Give the signal a trial column.")
        if len(names) * len(samples.time) > MOST_SAMPLES:
            raise InputError(f"The signal's repeats have over {MOST_SAMPLES:,} samples. Thin it.")
        repeats = len(names)
        samples = Samples(
            np.tile(samples.time, repeats),
            np.tile(samples.values, (repeats, 1)),
            np.repeat(names, len(samples.time)),
        )
        notes.append(f"The spikes' {repeats} trials were taken as repeats of the one signal.")
    # Whole seconds, so that every trial's bins fall alike.
    every = np.append(time, samples.time)
    period = np.ceil(np.nanmax(every) - np.nanmin(every)) + 1
    shift = period * pd.Index(names).get_indexer(pd.Index(np.asarray(samples.trial)))
    table = table.assign(time_s=time + period * owner).drop(columns=found.get("stimulus", []))
    return table, samples._replace(time=samples.time + shift), notes


def spans_of(samples: Samples, step: float) -> Floats:
    """Return the start and stop of each trial, or of the whole signal, from samples in order."""
    trial = np.zeros(len(samples.time)) if samples.trial is None else samples.trial
    firsts = np.flatnonzero(np.append(True, trial[1:] != trial[:-1]))
    starts, lasts = samples.time[firsts], samples.time[np.append(firsts[1:], 0) - 1]
    return np.column_stack([starts, np.minimum(lasts + step, np.append(starts[1:], np.inf))])


def _as_table(source: Any) -> Any:
    return Path(source) if isinstance(source, str) else source
