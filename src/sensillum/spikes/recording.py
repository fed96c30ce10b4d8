"""Spike times of a population over repeated trials."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from sensillum.arrays import Booleans, Floats, Integers, Labels
from sensillum.errors import InputError

# Field, dimension, units, long name.
_STORED = (
    ("spike_time", "spike", "s", "spike time after stimulus onset"),
    ("spike_trial", "spike", "1", "position of the spike's trial"),
    ("spike_neuron", "spike", "1", "position of the spike's neuron"),
    ("stimulus", "trial", "1", "stimulus"),
    ("trial_label", "trial", "1", "trial, as the source names it"),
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

    def subset(self, trials: Booleans, neurons: Booleans) -> Self:
        """Keep the trials and neurons that two masks mark."""
        kept = trials[self.spike_trial] & neurons[self.spike_neuron]
        return replace(
            self,
            spike_time=self.spike_time[kept],
            spike_trial=(np.cumsum(trials) - 1)[self.spike_trial[kept]],
            spike_neuron=(np.cumsum(neurons) - 1)[self.spike_neuron[kept]],
            stimulus=self.stimulus[trials],
            trial_label=self.trial_label[trials],
            stop=self.stop[trials],
            last_spike=self.last_spike[trials],
            neuron=self.neuron[neurons],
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
