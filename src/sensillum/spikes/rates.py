"""Firing rates from spike times."""

import numpy as np
import xarray as xr

from sensillum.errors import InputError
from sensillum.spikes.checks import check_window
from sensillum.spikes.recording import Recording
from sensillum.spikes.sampling import TAU, Transform, checked_step, samples_within

MOST_RATES = 500_000_000
_UNITS = {"none": "Hz", "sqrt": "Hz^(1/2)"}


def convolve(
    recording: Recording,
    window: tuple[float, float],
    tau: float = TAU,
    step: float | None = None,
    *,
    transform: Transform = "none",
    check: bool = True,
) -> xr.DataArray:
    """Convolve each spike train with the alpha kernel, exactly.

    The kernel k(t) = t / tau² · exp(−t / tau), t > 0, has unit area, so rates are in Hz (after
    van Rossum, Neural Computation 13:751, 2001). Spikes are not binned, and those before the
    window count. The cost is linear in spikes plus samples.

    Parameters
    ----------
    window
        Start and end, in seconds. Samples fall at start + step, start + 2 step, … up to the end.
    tau, step
        In seconds. The step is tau / 2 unless given, and at most tau.
    transform
        ``"sqrt"`` returns the rates' square root, which tames loud neurons.
    check
        Whether to refuse a window that is empty, or that passes the end of a trial.

    Returns
    -------
    xarray.DataArray
        (trial, neuron, time), with the coordinate ``stimulus(trial)``.

    Examples
    --------
    >>> from sensillum.spikes import simulate_antennal_lobe
    >>> convolve(simulate_antennal_lobe(np.random.default_rng(0)), (0, 0.5)).shape
    (140, 32, 50)
    """
    start, end = window
    step = checked_step(window, tau, step)
    if transform not in _UNITS:
        raise InputError(f"transform must be 'none' or 'sqrt', not {transform!r}.")
    times = np.round(start + step * np.arange(1, samples_within(end - start, step) + 1), 12)
    shape = (len(recording.stimulus), len(recording.neuron), len(times))
    if (values := shape[0] * shape[1] * shape[2]) > MOST_RATES:
        raise InputError(
            f"{shape[0]} trials × {shape[1]} neurons × {shape[2]} samples need {values * 8e-9:.0f} "
            f"GB, over the limit of {MOST_RATES * 8e-9:.0f}. Lengthen tau and step, or select less."
        )
    if check:
        check_window(recording, start, end)

    # Each spike enters at the first sample after it. From there two running sums carry it
    # forward: of exp(−lag / tau), and of lag · exp(−lag / tau).
    counted = recording.spike_time < times[-1]
    spike_time = recording.spike_time[counted]
    entry = np.searchsorted(times, spike_time, side="right")
    lag = times[entry] - spike_time
    cell = np.ravel_multi_index(
        (recording.spike_trial[counted], recording.spike_neuron[counted], entry), shape
    )
    falling, rates = np.zeros(shape), np.zeros(shape)
    np.add.at(falling.reshape(-1), cell, np.exp(-lag / tau))
    np.add.at(rates.reshape(-1), cell, lag * np.exp(-lag / tau))
    decay = np.exp(-step / tau)
    for now in range(1, len(times)):
        rates[..., now] += decay * (rates[..., now - 1] + step * falling[..., now - 1])
        falling[..., now] += decay * falling[..., now - 1]
    rates /= tau**2
    if transform == "sqrt":
        np.sqrt(rates, out=rates)

    stored = recording.to_dataset()
    return xr.DataArray(
        rates,
        dims=("trial", "neuron", "time"),
        coords={
            **{name: stored[name].variable for name in ("stimulus", "trial_label", "neuron")},
            "time": ("time", times, {"units": "s", "long_name": "time after stimulus onset"}),
        },
        name="rate",
        attrs={
            "units": _UNITS[transform],
            "long_name": "firing rate" if transform == "none" else "square root of firing rate",
            "window": [float(start), float(end)],
            "tau": tau,
            "step": step,
        },
    )
