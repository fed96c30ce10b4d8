"""Keeping the trials and neurons that were asked for and observed, in every session."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sensillum._utils.arrays import Booleans, Labels
from sensillum._utils.errors import InputError, agreeing, counted, listing
from sensillum.io.forms import Trials
from sensillum.io.options import Options
from sensillum.spikes.checks import oddities
from sensillum.spikes.columns import as_text, joined
from sensillum.spikes.recording import Recording
from sensillum.spikes.selection import Choice, chosen, chosen_trials, column_named

_REJECTED = ("mua", "noise", "bad", "not a cell")


def good_units(
    columns: Mapping[str, NDArray[Any]], count: int, options: Options, *, graded: bool
) -> tuple[Booleans, list[str]]:
    """Mark the units of the wanted `quality`: unless set, those that a sorter calls good."""
    name = next((name for name in columns if name.lower() == "quality"), None)
    if name is None and options.quality is not None:
        raise InputError("quality is set, but the neurons have no column of that name.")
    by_default = graded and "quality" not in map(str.lower, options.where)
    if name is None or not (by_default or options.quality is not None):
        return np.ones(count, bool), []
    found = np.strings.lower(as_text(columns[name]))
    if options.quality is None and not np.isin(found, ["good", *_REJECTED]).any():
        return np.ones(count, bool), []
    wanted = np.strings.lower(as_text(np.ravel(options.quality or ["good"])))
    kept = np.isin(found, wanted)
    labels, counts = np.unique(found[~kept], return_counts=True)
    others = listing(
        f"{n} {label or 'unlabelled'}" for label, n in zip(labels, counts, strict=True)
    )
    if not kept.any():
        raise InputError(f"No unit is labelled {listing(wanted)}; there are {others}. Set quality.")
    note = f"Left out units by their labels: {others}. Set quality to keep them."
    return kept, [note] if others else []


def selected(found: Mapping[str, Trials], options: Options) -> dict[str, Recording]:
    """Apply the options that select. A session of which nothing is left is dropped."""
    recordings = [one.recording for one in found.values()]
    columns = [one.coordinates() for one in recordings]

    def over_sessions(labels: Sequence[NDArray[Any]], kept: Booleans) -> list[Booleans]:
        return np.split(kept, np.cumsum([len(own) for own in labels])[:-1])

    def marked(labels: list[NDArray[Any]], wanted: Choice, key: str) -> list[Booleans]:
        return over_sessions(labels, chosen(joined(labels), wanted, key))

    labels = [one.trial_label for one in recordings]
    kept = {
        "trial": over_sessions(labels, chosen_trials(np.concatenate(labels), options.trials)),
        "neuron": marked(_neuron_names(found, options.neurons), options.neurons, "neurons"),
    }
    conditions = [("stimulus", options.stimuli, "stimuli")]
    conditions += [(name, wanted, f"where: {name}") for name, wanted in options.where.items()]
    for name, wanted, key in conditions:
        variables = [own[column_named(name, list(own))] for own in columns]
        masks = marked([one.values for one in variables], wanted, key)
        for session, (variable, mask) in enumerate(zip(variables, masks, strict=True)):
            kept[str(variable.dims[0])][session] &= mask

    sessions, reasons = {}, []
    for (name, one), trials, neurons in zip(found.items(), *kept.values(), strict=True):
        if trials.any() and neurons.any():
            recording, notes = _observed_part(one, trials, neurons, options)
            if recording is None:
                reasons += [f"Left out the session {name}.", *notes] if len(found) > 1 else notes
            else:
                sessions[name] = recording
        elif neurons.any() and len(found) > 1:
            reasons.append(f"Left out the session {name}, which has none of the chosen trials.")
    if not sessions:
        advice = "No trial is left. Check where, stimuli, trials and neurons."
        raise InputError(" ".join([advice, *reasons[:6]]))
    return {name: replace(one, notes=(*one.notes, *reasons)) for name, one in sessions.items()}


def _neuron_names(found: Mapping[str, Trials], wanted: Choice) -> list[Labels]:
    """Return the neurons' names: without their sessions, if that is how they are asked for."""
    names = [one.recording.neuron for one in found.values()]
    if wanted is None or "/" in str(wanted):
        return names
    return [
        np.array([name.removeprefix(f"{session}/") for name in own.tolist()])
        for session, own in zip(found, names, strict=True)
    ]


def _observed_part(
    found: Trials, trials: Booleans, neurons: Booleans, options: Options
) -> tuple[Recording | None, list[str]]:
    recording = found.recording
    if options.stop is not None:
        stop = np.where(np.isnan(recording.stop), options.stop, recording.stop)
        recording = replace(recording, stop=stop)
    own = {name: one.values for name, one in recording.columns.items() if one.dims == ("neuron",)}
    good, notes = good_units(own, len(neurons), options, graded=found.graded)
    if options.neurons is not None and not good[neurons].all():
        raise InputError(
            f"neurons: {listing(recording.neuron[neurons & ~good])} would be left out for their "
            "quality. Set quality to keep them."
        )
    neurons, notes = neurons & good, [*recording.notes, *notes]
    if (unlabelled := trials & (recording.stimulus == "")).any():
        notes.append(f"Left out {counted(unlabelled.sum(), 'trial')} without a stimulus.")
        trials = trials & ~unlabelled
    if found.absent is not None and (absent := found.absent & trials[:, None] & neurons).any():
        trial, neuron = np.argwhere(absent)[0]
        short = recording.neuron[absent.any(axis=0)]
        raise InputError(
            f"{listing(short, 4)} {agreeing(len(short), 'lacks', 'lack')} whole runs of trials, "
            f"although many spikes were due: {recording.neuron[neuron]} has no row from "
            f"{recording.trial_name(trial)} on. The file may have been cut short. Leave those "
            "neurons or stimuli out or, if they were truly silent, set silence_is_real: true."
        )
    if found.observed is not None:
        never = neurons & np.isnan(found.observed[trials, :, 0]).all(axis=0)
        if never.any():
            lost = listing(recording.neuron[never], 4)
            notes.append(
                f"Left out {counted(never.sum(), 'neuron')} that no trial observed: {lost}."
            )
        if (neurons := neurons & ~never).any():
            recording, partial, lacking = _narrowed(found, recording, trials, neurons, options)
            if partial.any():
                names = listing(map(recording.trial_name, np.flatnonzero(partial).tolist()), 4)
                notes.append(
                    f"Left out {counted(partial.sum(), 'trial')} in which not every neuron was "
                    f"recorded: {names}; missing from {listing(lacking, 4)}."
                )
            trials = trials & ~partial
    if not (trials.any() and neurons.any()):
        return None, notes
    recording = recording.subset(trials, neurons).in_natural_order()
    return replace(recording, notes=(*notes, *oddities(recording))), notes


def _narrowed(
    found: Trials, recording: Recording, trials: Booleans, neurons: Booleans, options: Options
) -> tuple[Recording, Booleans, Labels]:
    """Limit trials to the time that all neurons share. Return those with a gap, and whose it is."""
    assert found.observed is not None
    start, end = np.moveaxis(
        found.observed if found.observed.shape[1] == 1 else found.observed[:, neurons], 2, 0
    )
    needed_from, needed_until = options.window or (0, np.nan)
    needed = np.nan_to_num(np.fmin(recording.stop, needed_until), nan=1e-6)
    unseen = np.isnan(start) & trials[:, None]
    cut = ((start > needed_from + 1e-9) | (end < needed[:, None] - 1e-9)) & trials[:, None]
    # If most trials are cut short, it is the window that must give way.
    if cut.any(axis=1).sum() <= (trials & ~unseen.any(axis=1)).sum() / 2:
        unseen |= cut
    narrowed = replace(
        recording,
        kept_from=np.fmax(recording.kept_from, start.max(axis=1)),
        kept_until=np.fmin(recording.kept_until, end.min(axis=1)),
    )
    lacking = np.broadcast_to(unseen.any(axis=0), neurons.sum())
    return narrowed, unseen.any(axis=1), recording.neuron[neurons][lacking]
