"""Spike times of a population over repeated trials."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from sensillum.arrays import Booleans, Floats, Integers, Labels
from sensillum.errors import InputError
from sensillum.labels import natural_ranks

# Field, dimension, units, long name.
_STORED = (
    ("spike_time", "spike", "s", "spike time after stimulus onset"),
    ("spike_trial", "spike", "1", "position of the spike's trial"),
    ("spike_neuron", "spike", "1", "position of the spike's neuron"),
    ("stimulus", "trial", "1", "stimulus"),
    ("trial_label", "trial", "1", "trial, as the source names it"),
    ("kept_from", "trial", "s", "start of the time that was observed and read"),
    ("kept_until", "trial", "s", "end of the time that was observed and read"),
    ("order", "trial", "1", "order of acquisition, NaN if unknown"),
    ("stop", "trial", "s", "end of the trial, NaN if unknown"),
    ("last_spike", "trial", "s", "last spike of any recorded neuron, NaN if none"),
    ("neuron", "neuron", "1", "neuron"),
)


@dataclass(frozen=True, eq=False)
class Recording:
    """Spikes of neurons that were all observed in every trial.

    Attributes
    ----------
    spike_time, spike_trial, spike_neuron : (spike,)
        Seconds after stimulus onset, and positions along the trial and neuron axes.
    stimulus, trial_label : (trial,)
    kept_from, kept_until : (trial,)
        The time that was observed and read, infinite where nothing limits it.
    order : (trial,)
        The order of acquisition, NaN where it is unknown across stimuli.
    stop : (trial,)
        When each trial ended, NaN where unknown.
    last_spike : (trial,)
        The last spike of any neuron, selected or not: the evidence of where a trial ended.
    neuron : (neuron,)
    notes
        What a reader of the results should know about the data.
    """

    spike_time: Floats
    spike_trial: Integers
    spike_neuron: Integers
    stimulus: Labels
    trial_label: Labels
    kept_from: Floats
    kept_until: Floats
    order: Floats
    stop: Floats
    last_spike: Floats
    neuron: Labels
    notes: tuple[str, ...] = ()

    @classmethod
    def from_trains(
        cls,
        trials: Sequence[Sequence[ArrayLike]],
        stimuli: ArrayLike,
        *,
        neurons: ArrayLike | None = None,
        stop: ArrayLike = np.nan,
    ) -> Self:
        """Build a recording from spike times in seconds after onset, by trial and then by neuron.

        NaN, as in padded arrays, is no spike. Trials are numbered in the order given.

        Examples
        --------
        >>> Recording.from_trains([[[0.1, 0.2], []], [[0.3], [0.1]]], ["a", "b"])
        <Recording: 2 stimuli, 2 trials, 2 neurons, 4 spikes>
        """
        stimulus, count = np.asarray(stimuli).astype(str), len(trials[0]) if len(trials) else 0
        names = np.asarray(np.arange(count) + 1 if neurons is None else neurons).astype(str)
        if (
            not count
            or stimulus.shape != (len(trials),)
            or {len(trial) for trial in trials} != {len(set(names))}
        ):
            raise InputError(
                "Give one stimulus for each trial, and in each trial one train for each distinct "
                "neuron."
            )
        trains = [
            np.sort(np.asarray(train, dtype=float).ravel()) for trial in trials for train in trial
        ]
        times = np.concatenate(trains)
        trial_of, neuron_of = np.divmod(
            np.repeat(np.arange(len(trains)), [len(t) for t in trains]), count
        )
        real = ~np.isnan(times)
        return cls(
            spike_time=times[real],
            spike_trial=trial_of[real],
            spike_neuron=neuron_of[real],
            stimulus=stimulus,
            trial_label=(np.arange(len(trials)) + 1).astype(str),
            kept_from=np.full(len(trials), -np.inf),
            kept_until=np.full(len(trials), np.inf),
            order=np.arange(len(trials), dtype=np.float64),
            stop=np.broadcast_to(stop, len(trials)).astype(float),
            last_spike=last_spikes(times, trial_of, len(trials)),
            neuron=names,
        )

    def __repr__(self) -> str:
        return (
            f"<Recording: {len(set(self.stimulus))} stimuli, {len(self.stimulus)} trials, "
            f"{len(self.neuron)} neurons, {len(self.spike_time)} spikes>"
        )

    def trial_name(self, trial: int) -> str:
        """Name a trial for a message."""
        return f"trial {self.trial_label[trial]} of {str(self.stimulus[trial])!r}"

    def train(self, trial: int, neuron: int) -> Floats:
        """Return the spike times at one position along the trial and neuron axes."""
        return self.spike_time.compress((self.spike_trial == trial) & (self.spike_neuron == neuron))

    def trains(self) -> list[list[Floats]]:
        """Return spike times by trial and then by neuron, as `from_trains` takes them."""
        cell, count = self.spike_trial * len(self.neuron) + self.spike_neuron, len(self.neuron)
        sizes = np.bincount(cell, minlength=len(self.stimulus) * count)
        flat = np.split(self.spike_time[np.argsort(cell, kind="stable")], sizes.cumsum()[:-1])
        return [flat[first : first + count] for first in range(0, len(flat), count)]

    def subset(self, trials: Booleans | Integers, neurons: Booleans | Integers) -> Self:
        """Keep the trials and neurons that masks mark, or that positions list, in that order."""
        trial_at, neuron_at = np.full(len(self.stimulus), -1), np.full(len(self.neuron), -1)
        trial_at[trials], neuron_at[neurons] = (
            np.arange(len(trial_at[trials])),
            np.arange(len(neuron_at[neurons])),
        )
        trial_of, neuron_of = trial_at[self.spike_trial], neuron_at[self.spike_neuron]
        kept = (trial_of >= 0) & (neuron_of >= 0)
        return replace(
            self,
            spike_time=self.spike_time[kept],
            spike_trial=trial_of[kept],
            spike_neuron=neuron_of[kept],
            neuron=self.neuron[neurons],
            **{
                name: getattr(self, name)[trials] for name, along, *_ in _STORED if along == "trial"
            },
        )

    def in_natural_order(self) -> Self:
        """Return the one form that every source of the same spikes leads to.

        Within a stimulus, trials follow their acquisition or else their labels. Times are rounded
        to nanoseconds, which removes the trace of subtracting onsets.
        """
        trials = np.lexsort(
            (
                natural_ranks(self.trial_label),
                np.nan_to_num(self.order),
                natural_ranks(self.stimulus),
            )
        )
        ordered = self.subset(trials, np.argsort(natural_ranks(self.neuron)))
        spikes = np.lexsort(
            (ordered.spike_time, ordered.spike_trial * len(self.neuron) + ordered.spike_neuron)
        )
        return replace(
            ordered,
            spike_time=ordered.spike_time[spikes].round(9),
            spike_trial=ordered.spike_trial[spikes],
            spike_neuron=ordered.spike_neuron[spikes],
        )

    def to_dataset(self) -> xr.Dataset:
        """Return the form that is stored as netCDF."""
        variables = {
            name: (dimension, getattr(self, name), {"units": units, "long_name": long_name})
            for name, dimension, units, long_name in _STORED
        }
        return xr.Dataset(variables, attrs={"notes": "\n".join(self.notes)})

    @classmethod
    def from_dataset(cls, stored: xr.Dataset) -> Self:
        """Undo `to_dataset`."""
        arrays = {name: stored[name].to_numpy() for name, *_ in _STORED}
        for name in ("stimulus", "trial_label", "neuron"):
            arrays[name] = arrays[name].astype(str)
        return cls(**arrays, notes=tuple(stored.attrs["notes"].splitlines()))


def last_spikes(spike_time: Floats, spike_trial: Integers, trials: int) -> Floats:
    """Return each trial's latest spike time, NaN for a silent trial."""
    latest = np.full(trials, np.nan)
    np.fmax.at(latest, spike_trial, spike_time)
    return latest
