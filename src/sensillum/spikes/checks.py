"""Faults of a recording that would otherwise become plausible wrong numbers."""

import itertools
from collections import Counter
from dataclasses import replace
from unicodedata import normalize

import numpy as np

from sensillum._utils.arrays import Booleans, Integers, Labels
from sensillum._utils.errors import InputError, counted, listing
from sensillum._utils.ordering import in_natural_order
from sensillum.spikes.activity import AlignedSpikes, ClockSpikes
from sensillum.spikes.recording import Recording

# A closing silence is taken for the end of the data if this many spikes were due in it,
# and it covers this share of the window.
SPIKES_DUE = 30
SHARE_OF_WINDOW = 0.05

# Milliseconds taken for seconds give long trials of very slow firing.
LONG_TRIAL_S = 60
FASTEST_HZ = 1000

_IF_TRULY_SILENT = (
    "If the neurons were truly silent, give the trials' end as stop or in trial_list."
)


def checked_recording(given: object) -> Recording:
    if not isinstance(given, Recording):
        raise InputError(
            f"Give a Recording, as read or Recording.from_trains return it, and not a "
            f"{type(given).__name__}."
        )
    return given


def check_window(recording: Recording, start: float, end: float) -> None:
    """Refuse a window that is empty, or that runs past a trial's end or the observed time."""
    ended = np.flatnonzero(recording.stop < end - 1e-9)
    if len(ended):
        first = ended[np.argmin(recording.stop[ended])]
        raise InputError(
            f"window ends at {end:g} s, after the stop of {counted(len(ended), 'trial')}: "
            f"{recording.trial_name(first)} stops at {recording.stop[first]:g} s. "
            "End the window earlier, or leave such trials out; if events mark a recording that "
            "went on, set stop."
        )
    if len(
        unseen := np.flatnonzero(
            (recording.kept_from > start + 1e-9) | (recording.kept_until < end - 1e-9)
        )
    ):
        first = unseen[0]
        raise InputError(
            f"window [{start:g}, {end:g}] s passes what was observed or read in "
            f"{counted(len(unseen), 'trial')}: {recording.trial_name(first)} has "
            f"{recording.kept_from[first]:g} to {recording.kept_until[first]:g} s. Narrow the "
            "window, widen span, or leave such trials out, as read does for a few if it is given "
            "the window."
        )
    if recording.kind == "spikes":
        _check_silence(recording, start, end)


def _check_silence(recording: Recording, start: float, end: float) -> None:
    silent_share = (end - recording.last_spike) / (end - start)
    suspect = np.isnan(recording.stop) & (silent_share > SHARE_OF_WINDOW)
    if isinstance(recording.activity, ClockSpikes):
        in_window = replace(recording.activity, span=(start, end))
        if any(in_window.sizes()):
            if not suspect.any():
                return
            recording = replace(recording, activity=in_window)
    times = recording.spike_time
    within = (times >= start) & (times <= end)
    if not len(inside := times[within]):
        extent = f"run from {times.min():g} to {times.max():g} s" if len(times) else "are absent"
        raise InputError(
            f"window [{start:g}, {end:g}] s is empty: the selected spikes {extent}. "
            "Check window and time_unit."
        )
    if not suspect.any():
        return
    inside.sort()
    shared_silence = np.nanmin(silent_share)
    if shared_silence > SHARE_OF_WINDOW and len(inside) * shared_silence > SPIKES_DUE:
        raise InputError(
            f"window ends at {end:g} s, but every neuron is silent in every trial after "
            f"{np.nanmax(recording.last_spike):g} s. End the window there. {_IF_TRULY_SILENT}"
        )
    trials = len(recording.stop)
    usual = np.searchsorted(inside, recording.last_spike) / trials
    # Rates vary between trials, and fewer spikes are due in one that was quiet all along.
    own = np.bincount(recording.spike_trial[within], minlength=trials)
    due = (len(inside) / trials - usual) * np.minimum((own + 1) / (usual + 1), 1)
    cut = np.flatnonzero(suspect & (due > SPIKES_DUE))
    if len(cut):
        first = cut[np.argmin(recording.last_spike[cut])]
        raise InputError(
            f"window ends at {end:g} s, but {counted(len(cut), 'trial seems', 'trials seem')} to "
            f"end earlier: every neuron is silent after {recording.last_spike[first]:g} s in "
            f"{recording.trial_name(first)}. End the window earlier, or leave such trials out. "
            f"{_IF_TRULY_SILENT}"
        )


def check_rate(spikes: int, trains: int, first: float, last: float, slowest_hz: float) -> None:
    """Refuse times that cannot be seconds. `slowest_hz` is lower, the surer their unit is."""
    if last == first:
        return
    rate = spikes / ((last - first) * trains)
    too_slow = rate < slowest_hz and last - first > LONG_TRIAL_S
    if too_slow or (rate > FASTEST_HZ and spikes > SPIKES_DUE):
        raise InputError(
            f"Spike times run from {first:g} to {last:g} s, for a mean rate of {rate:.2g} Hz. "
            "State their unit as time_unit (s, ms, us or samples). Without events, they must "
            "count from each trial's onset."
        )


def absences(stimulus: Labels, rows: Integers, last_trial: int, last_neuron: int) -> Booleans:
    """Mark where a table's `rows` (trial, neuron) are missing, and not just few.

    That is a stimulus without any row of a neuron that is active with every other, or the trials
    after the file's last row. Trials are sorted by stimulus.
    """
    first = np.flatnonzero(np.append(True, stimulus[1:] != stimulus[:-1]))
    trials = np.diff(np.append(first, len(stimulus)))
    totals = np.add.reduceat(rows, first, axis=0)
    lowest = np.where(totals > 0, totals / trials[:, None], np.inf).min(axis=0)
    absent = np.repeat((totals == 0) & (np.outer(trials, lowest) > SPIKES_DUE), trials, axis=0)
    same = np.flatnonzero(stimulus == stimulus[last_trial])
    before, after = same[same <= last_trial], same[same > last_trial]
    if rows[after, last_neuron].sum() == 0:
        due = np.percentile(rows[before, last_neuron], 25) * len(after)
        absent[after, last_neuron] |= due > SPIKES_DUE
    return absent


def trial_gaps(stimulus: Labels, trial_label: Labels) -> list[str]:
    """Report skipped trial numbers, whether they restart for each stimulus or run on."""
    if not all(label.isdecimal() for label in trial_label):
        return []
    series = {"": trial_label}
    if len(set(trial_label)) < len(trial_label):
        series = {
            f" of {name!r}": trial_label[stimulus == name]
            for name in in_natural_order(stimulus).tolist()
        }
    gaps = [
        f"{low + 1}{f'-{high - 1}' if high > low + 2 else ''}{owner}"
        for owner, labels in series.items()
        for low, high in itertools.pairwise(sorted({0, *map(int, labels)}))
        if high > low + 1
    ]
    if not gaps:
        return []
    return [
        f"Gaps in the trial numbers: {listing(gaps)}. They count as not recorded; if every neuron "
        "was silent in them, list them in trial_list."
    ]


def repeated_spikes(recording: Recording) -> Booleans:
    """Mark each spike but the first that has the time of the one before it, in the same train."""
    spikes = recording.spikes
    repeated = np.zeros(len(spikes.time) + 1, bool)
    repeated[1:-1] = spikes.time[1:] == spikes.time[:-1]
    repeated[spikes.starts] = False
    return repeated[1:-1]


def _repeats(recording: Recording) -> Integers:
    """Count each neuron's repeated spike times."""
    counts = np.zeros(len(recording.neuron), int)
    if isinstance(activity := recording.activity, ClockSpikes):
        counts += [np.count_nonzero(train[1:] == train[:-1]) for train in activity.trains]
    elif isinstance(activity, AlignedSpikes):
        trains = np.searchsorted(
            activity.starts, np.flatnonzero(repeated_spikes(recording)), "right"
        )
        np.add.at(counts, (trains - 1) % len(counts), 1)
    return counts


def oddities(recording: Recording) -> list[str]:
    """Report what is kept as it stands but may be a mistake."""
    notes = []
    if (repeats := _repeats(recording)).any():
        neurons = listing(recording.neuron[repeats > 0])
        times_were = counted(repeats.sum(), "repeated spike time was", "repeated spike times were")
        notes.append(f"{times_were} kept, in {neurons}.")
    for labels in (np.unique(recording.stimulus), recording.neuron):
        plain = {label: normalize("NFKC", label).casefold().rstrip(".") for label in labels}
        spellings = Counter(plain.values())
        if alike := [label for label in labels if spellings[plain[label]] > 1]:
            notes.append(
                f"Labels that differ only in case or form were kept apart: {listing(alike)}."
            )
    return notes
