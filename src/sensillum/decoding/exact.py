"""The exact posterior over the stimulus, and the weight that it gives each spike."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike

from sensillum.arrays import Floats, Integers
from sensillum.decoding.filters import markov_filter, smooth_filter
from sensillum.decoding.options import TIMESCALE, TUNING_WIDTH, VARIANCE, PriorName
from sensillum.decoding.priors import Prior
from sensillum.errors import InputError
from sensillum.labels import described

MOST_WEIGHTS = 10_000


class Belief(NamedTuple):
    """A Gaussian over the stimulus at each time."""

    mean: Floats
    variance: Floats


def posterior(
    spike_times: ArrayLike,
    preferred: ArrayLike,
    times: ArrayLike,
    prior: PriorName = "smooth",
    variance: float = VARIANCE,
    timescale: float = TIMESCALE,
    tuning_width: float = TUNING_WIDTH,
) -> xr.Dataset:
    """Return the posterior over the stimulus at each time, given the spikes up to and at it.

    Neurons are Poisson, with Gaussian tuning curves whose sum is constant. Each spike is then an
    observation of the stimulus, at its neuron's preferred value, with variance `tuning_width`²
    (Huys, Zemel, Natarajan and Dayan, Neural Computation 19:404, 2007). The cost is linear in
    spikes plus times, and the result equals a dense solve to 10⁻⁶.

    Parameters
    ----------
    spike_times, preferred : (spike,)
        In any order.
    prior
        ``"static"``, ``"ou"``, ``"smooth"``, ``"matern32"`` or ``"matern52"``, with mean 0.

    Returns
    -------
    xarray.Dataset
        ``estimate(time)`` and ``variance(time)``, in the order of `times`.

    Examples
    --------
    >>> posterior([0.1], [1.0], [0.0, 0.1], variance=1, tuning_width=1).estimate.values.round(6)
    array([0. , 0.5])
    """
    spikes, by_spike = _with_order(spike_times, "spike_times")
    at, by_time = _with_order(times, "times")
    values = _vector(preferred, "preferred")
    if len(spikes) != len(values):
        raise InputError(
            f"preferred needs one value for each of {len(spikes)} spikes, not {len(values)}."
        )
    if not 0 < tuning_width < math.inf:
        raise InputError("tuning_width must be positive and finite.")
    found = np.asarray(
        _filtered(
            spikes[by_spike],
            values[by_spike],
            at[by_time],
            Prior(prior, variance, timescale),
            tuning_width,
        )
    )
    if not isinstance(by_time, slice):
        found[:, by_time] = found.copy()
    # Handing xarray a finished index spares a copy, which would take a fifth of the time.
    clock = xr.Coordinates.from_xindex(xr.indexes.PandasIndex(pd.Index(at, copy=False), "time"))
    estimate, spread = (
        described("time", found[0], "posterior mean"),
        described("time", found[1], "posterior variance"),
    )
    result = xr.Dataset({"estimate": estimate, "variance": spread}, clock)
    result["time"].attrs.update(units="s", long_name="time")
    return result


def believe(
    spikes: Floats, preferred: Floats, times: Floats, prior: Prior, tuning_width: float
) -> Belief:
    """As `posterior`, for input that is checked and in order."""
    return Belief(*_filtered(spikes, preferred, times, prior, tuning_width))


def kernel_weights(
    spike_times: ArrayLike, time: float, prior: Prior, tuning_width: float = TUNING_WIDTH
) -> Floats:
    """Return each spike's weight k in the posterior mean k · preferred, by a dense solve.

    Weights depend on the times alone, and are 0 for spikes after `time`.
    """
    spikes = _vector(spike_times, "spike_times")
    past = spikes[spikes <= time]
    if len(past) > MOST_WEIGHTS:
        raise InputError(
            f"Weights are solved for at most {MOST_WEIGHTS:,} spikes. Pass the recent ones."
        )
    weights = np.zeros(len(spikes))
    system = prior.covariance(past[:, None] - past) + tuning_width**2 * np.eye(len(past))
    weights[spikes <= time] = np.linalg.solve(system, prior.covariance(time - past))
    return weights


def duplet_weights(spikes: Floats, time: float, prior: Prior, tuning_width: float) -> Floats:
    """Return the OU prior's weights as a product of factors of two successive spikes."""
    decay = np.exp(-np.diff(spikes, prepend=-np.inf, append=time) / prior.timescale)
    gains, variance = np.empty(len(spikes)), prior.variance
    for spike, kept in enumerate(decay[:-1]):
        variance = prior.variance + kept**2 * (variance - prior.variance)
        gains[spike] = variance / (variance + tuning_width**2)
        variance *= 1 - gains[spike]
    factors = np.append((1 - gains[1:]) * decay[1:-1], decay[-1])
    return np.asarray(gains * np.cumprod(factors[::-1])[::-1])


def _filtered(
    spikes: Floats, preferred: Floats, times: Floats, prior: Prior, width: float
) -> Floats:
    out = np.empty((2, len(times)))
    given = spikes, preferred, times, float(width) ** 2
    if len(times) and prior.name == "smooth":
        smooth_filter(*given, float(prior.variance), float(prior.timescale), out)
    elif len(times):
        rate, stationary, series = prior.state_space()
        markov_filter(
            *given, (0.0,) * len(series), float(rate), stationary.astype(float), series, out
        )
    return out


def _vector(values: ArrayLike, name: str) -> Floats:
    vector = np.ascontiguousarray(values, dtype=float)
    if vector.ndim != 1 or not np.isfinite(vector).all():
        raise InputError(f"{name} must be one list of finite numbers.")
    return vector


def _with_order(values: ArrayLike, name: str) -> tuple[Floats, slice | Integers]:
    """Return checked times, and the index that makes them ascend."""
    times = np.ascontiguousarray(values, dtype=float)
    if times.ndim == 1 and (times[1:] >= times[:-1]).all():
        # No NaN passes that test, and infinity only at an end.
        _vector([*times[:1], *times[-1:]], name)
        return times, slice(None)
    return times, np.argsort(_vector(times, name), kind="stable")
