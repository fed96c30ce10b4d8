"""The weights that the decoders give to neurons and moments."""

import numpy as np
import xarray as xr

from sensillum.arrays import Floats
from sensillum.discrimination.classifiers import train_som
from sensillum.discrimination.design import Half, draw_som_starts
from sensillum.discrimination.responses import Pair, Responses
from sensillum.discrimination.weights import area_weights, divergences, kl_weights
from sensillum.labels import described
from sensillum.parallel import thread_map

NEURON_WEIGHTINGS = ("kl_neuron", "area_neuron", "som")


def som_nodes(pair: Pair, trials: Half, seed: int) -> Floats:
    """Train the SOM on these trials, and return its nodes as (2, neuron, time)."""
    rates = pair.rates[..., np.concatenate(trials)]
    starts = draw_som_starts(seed, 0, pair, rates.shape[2])
    return train_som(rates.reshape(-1, rates.shape[2]).T, starts).reshape(2, *rates.shape[:2])


def fit_weights(pair: Pair, trials: Half, seed: int) -> tuple[Floats, Floats]:
    """Return the KL and area weights (2, neuron, time), and `NEURON_WEIGHTINGS` (3, neuron).

    A neuron's SOM weight is the root mean square over time of the two nodes' difference.
    """
    kl, area = divergences(pair.rates, *trials)
    weights = np.stack([kl_weights(kl), area_weights(area)])
    nodes = som_nodes(pair, trials, seed)
    som = np.sqrt(np.mean((nodes[0] - nodes[1]) ** 2, axis=1))
    return weights, np.vstack([weights.mean(axis=2), som])


def weight_profiles(
    rates: xr.DataArray, *, seed: int = 0, threads: int = 1, progress: str | None = None
) -> xr.Dataset:
    """Fit each stimulus pair's weights on all trials, all neurons and the whole window.

    They describe the data. No held-out error uses them.

    Returns
    -------
    xarray.Dataset
        ``kl`` and ``area`` as (pair, neuron, time); ``kl_neuron``, ``area_neuron`` and ``som`` as
        (pair, neuron).
    """
    responses = Responses.of(rates)

    def fit(names: tuple[str, str]) -> tuple[Floats, Floats]:
        pair = responses.pair(names)
        return fit_weights(pair, pair.trials, seed)

    by_moment, by_neuron = (
        np.stack(parts, axis=1)
        for parts in zip(*thread_map(fit, responses.pairs, threads, progress), strict=True)
    )
    moments, neurons = ("pair", "neuron", "time"), ("pair", "neuron")
    return xr.Dataset(
        {
            "kl": described(moments, by_moment[0], "Kullback-Leibler weight"),
            "area": described(moments, by_moment[1], "area weight"),
            "kl_neuron": described(neurons, by_neuron[0], "Kullback-Leibler weight, time mean"),
            "area_neuron": described(neurons, by_neuron[1], "area weight, time mean"),
            "som": described(
                neurons,
                by_neuron[2],
                "root mean square difference between the SOM's nodes",
                rates.attrs.get("units", "1"),
            ),
        },
        coords={**responses.pair_coordinates(), "neuron": rates["neuron"], "time": rates["time"]},
    )
