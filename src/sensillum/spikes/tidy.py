"""Recordings from tables with one row per spike."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from sensillum.arrays import Booleans
from sensillum.errors import InputError, listing, suggestion
from sensillum.labels import in_natural_order
from sensillum.spikes.checks import check_time_scale, oddities, trial_gaps
from sensillum.spikes.recording import Recording, last_spikes
from sensillum.spikes.sampling import PER_SECOND, TimeUnit
from sensillum.spikes.selection import Choice, chosen, chosen_trials
from sensillum.tables import read_table

HEADERS = {
    "stimulus": "stimulus",
    "trial": "trial",
    "neuron": "neuron",
    "time": "time_s",
    "stop": "stop_s",
    "session": "session",
}


def read(
    path: str | Path,
    *,
    trial_list: str | Path | None = None,
    stop: float | None = None,
    columns: Mapping[str, str] | None = None,
    time_unit: TimeUnit | None = None,
    stimuli: Choice = None,
    trials: Choice = None,
    neurons: Choice = None,
) -> Recording:
    """Read spikes from a table with columns ``stimulus, trial, neuron, time_s``.

    Times count from stimulus onset. A neuron with no row in a trial was silent, and a row with
    an empty time marks a trial or neuron as recorded without adding a spike. With a ``session``
    column, neurons are pooled over sessions, and only trials that every session has are kept.

    Parameters
    ----------
    path
        A CSV or TSV file, gzipped or not.
    trial_list
        A table of all trials, ``stimulus, trial`` and optionally ``stop_s``. It adds the trials
        in which every neuron was silent.
    stop
        When trials ended, in seconds, for those that `trial_list` does not cover.
    columns
        Other headers for ``stimulus``, ``trial``, ``neuron``, ``time``, ``stop`` or ``session``.
    time_unit
        The unit of times in both tables. Unless it is stated, times must be plausible as seconds.
    stimuli, trials, neurons
        Labels to keep. Trials may be ranges such as ``"1-10"``.
    """
    named = dict(columns or {})
    for key in named.keys() - HEADERS.keys():
        raise InputError(f"columns: there is no {key!r}. {suggestion(key, HEADERS)}")
    if time_unit not in (None, *PER_SECOND):
        raise InputError(f"time_unit: {suggestion(str(time_unit), PER_SECOND)}")

    spikes = _read_rows(Path(path), ["neuron", "time"], named)
    listed = None if trial_list is None else _read_rows(Path(trial_list), ["stop"], named)
    index = _trial_index(spikes, listed)
    recording = _assemble(spikes, listed, index, PER_SECOND[time_unit or "s"])
    if stop is not None:
        recording = replace(
            recording, stop=np.where(np.isnan(recording.stop), stop, recording.stop)
        )
    check_time_scale(recording, unit_is_stated=time_unit is not None)

    kept_neurons = chosen(recording.neuron, neurons, "neurons")
    kept_trials = chosen(recording.stimulus, stimuli, "stimuli")
    kept_trials &= chosen_trials(recording.trial_label, trials)
    notes = trial_gaps(recording.stimulus, recording.trial_label)
    if "session" in spikes:
        shared = _in_every_session(spikes, listed, index, recording.neuron[kept_neurons].tolist())
        if len(partial := np.flatnonzero(kept_trials & ~shared)):
            names = listing(map(recording.trial_name, partial.tolist()))
            notes.append(
                f"Left out {len(partial)} trial(s) that not every session has: "
                f"{names}. If a session was only silent "
                "then, give it a row with an empty time."
            )
        kept_trials &= shared
    if not kept_trials.any():
        raise InputError("No trial is left. Check stimuli, trials and the session column.")
    recording = recording.subset(kept_trials, kept_neurons)
    return replace(recording, notes=(*notes, *oddities(recording)))


def _read_rows(path: Path, further: list[str], named: Mapping[str, str]) -> pd.DataFrame:
    headers = {
        key: named.get(key, HEADERS[key]) for key in ["stimulus", "trial", "session", *further]
    }
    # A header that the user names must exist; a trial list need not repeat the sessions.
    optional = {"session", "stop"} - named.keys() | ({"session"} if "stop" in further else set())
    rows = read_table(path, headers, numbers=["time", "stop"], optional=optional)
    if rows.empty:
        raise InputError(f"{path.name} has a header but no rows.")
    for key in rows.columns.difference(["time", "stop"]):
        blank = (rows[key] == "") & (rows["time"].notna() if key == "neuron" else True)
        if blank.any():
            raise InputError(
                f"{path.name}: line {blank.idxmax()} has no {headers[key]!r}. Fill it in every row."
            )
    # Spreadsheets and data frames turn trial 1 into 01 or 1.0.
    rows["trial"] = rows["trial"].map(lambda text: re.sub(r"^0*(\d+)(?:[.,]0)?$", r"\1", text))
    return rows


def _trials_of(rows: pd.DataFrame) -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(rows[["stimulus", "trial"]])


def _trial_index(spikes: pd.DataFrame, listed: pd.DataFrame | None) -> pd.MultiIndex:
    """Return every (stimulus, trial), in natural order."""
    trials = set(_trials_of(spikes).unique())
    if listed is not None:
        in_list = set(_trials_of(listed))
        if unlisted := sorted(trials - in_list):
            raise InputError(
                f"trial_list lacks {listing(f'trial {t} of {s!r}' for s, t in unlisted)}, which "
                "the spike table has. List every trial, and use trials or stimuli to select."
            )
        trials = in_list
    stimulus_rank, trial_rank = (
        {label: rank for rank, label in enumerate(in_natural_order(labels))}
        for labels in zip(*trials, strict=True)
    )
    return pd.MultiIndex.from_tuples(
        sorted(trials, key=lambda trial: (stimulus_rank[trial[0]], trial_rank[trial[1]]))
    )


def _assemble(
    spikes: pd.DataFrame, listed: pd.DataFrame | None, index: pd.MultiIndex, per_second: float
) -> Recording:
    neuron = in_natural_order(set(spikes["neuron"].unique()) - {""})
    fired = spikes[spikes["time"].notna()]
    time = fired["time"].to_numpy() / per_second
    trial_of = index.get_indexer(_trials_of(fired))
    neuron_of = pd.Index(neuron).get_indexer(pd.Index(fired["neuron"]))
    order = np.lexsort((time, neuron_of, trial_of))
    stop = np.full(len(index), np.nan)
    if listed is not None and "stop" in listed:
        np.fmin.at(stop, index.get_indexer(_trials_of(listed)), listed["stop"].to_numpy())
    return Recording(
        spike_time=time[order],
        spike_trial=trial_of[order],
        spike_neuron=neuron_of[order],
        stimulus=np.array(index.get_level_values(0), dtype=str),
        trial_label=np.array(index.get_level_values(1), dtype=str),
        stop=stop / per_second,
        last_spike=last_spikes(time, trial_of, len(index)),
        neuron=neuron,
    )


def _in_every_session(
    spikes: pd.DataFrame, listed: pd.DataFrame | None, index: pd.MultiIndex, neurons: list[str]
) -> Booleans:
    """Mark the trials that were recorded in the session of each of these neurons."""
    homes = spikes.loc[spikes["neuron"].isin(neurons), ["neuron", "session"]].drop_duplicates()
    if len(moved := homes.loc[homes["neuron"].duplicated(), "neuron"]):
        raise InputError(
            f"Neuron {moved.iloc[0]!r} appears in more than one session. If these are different "
            "cells, label them differently; if they are one cell, remove the session column and "
            "number the trials across sessions."
        )
    tables = [spikes] if listed is None or "session" not in listed else [spikes, listed]
    held = pd.concat([rows[["session", "stimulus", "trial"]].drop_duplicates() for rows in tables])
    held = held[held["session"].isin(homes["session"])].drop_duplicates()
    sessions = np.bincount(index.get_indexer(_trials_of(held)), minlength=len(index))
    shared: Booleans = sessions == homes["session"].nunique()
    return shared
