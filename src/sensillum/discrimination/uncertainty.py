"""Intervals for the held-out errors of the whole population and window."""

import itertools
from collections.abc import Sequence

import numpy as np
import xarray as xr
from scipy.special import stdtrit

from sensillum.arrays import Floats
from sensillum.discrimination import options
from sensillum.discrimination.axes import window_of
from sensillum.discrimination.options import CLASSIFIERS, Decoder
from sensillum.discrimination.responses import Responses
from sensillum.discrimination.sweeps import sweep
from sensillum.labels import described
from sensillum.parallel import Mapper, thread_map
from sensillum.seeding import child_seed

LIMITS = ("estimate", "low", "high")


def intervals(
    rates: xr.DataArray,
    *,
    decoders: Sequence[Decoder] = options.DECODERS,
    splits: int = options.SPLITS,
    half_samples: int = options.HALF_SAMPLES,
    seed: int = 0,
    threads: int = 1,
    progress: str | None = None,
    mapper: Mapper = thread_map,
) -> xr.Dataset:
    """Return 95% intervals for each pair's errors, their mean, and decoders' differences.

    An error's variance is taken over random halves of the trials, and gives a Wilson interval
    with an effective n of e (1 − e) / variance, or 4 × trials if either is 0. Differences within a
    task combine two such intervals with their correlation (Zou and Donner, Statistics in Medicine
    27:1693, 2008). With fewer than 8 trials of a stimulus, its limits are NaN.

    Returns
    -------
    xarray.Dataset
        ``error(limit, decoder, pair)``, ``difference(limit, contrast, pair)``, and both for the
        mean over pairs, as ``mean_error`` and ``mean_difference``.
    """
    responses, decoders = Responses.of(rates), list(dict.fromkeys(decoders))
    pairs = responses.pair_coordinates()

    def errors(sample: int) -> Floats:
        kept = responses.half_sample(seed, sample) if sample else responses.rates
        if len(set(kept["stimulus"].values)) < 2:
            return np.full((len(decoders), len(responses.pairs)), np.nan)
        found = sweep(
            kept,
            decoders=decoders,
            population_sizes=[rates.sizes["neuron"]],
            durations=[window_of(rates)[1]],
            splits=responses.cheaper_splits(splits, options.SPLITS_PER_HALF_SAMPLE)
            if sample
            else splits,
            seed=child_seed(seed, "interval", sample) if sample else seed,
        )
        return found["error"].reindex(pair=pairs["pair"].values).to_numpy()[..., 0, 0]

    samples = np.array(mapper(errors, range(half_samples + 1), threads, progress))
    samples = np.concatenate([samples, samples.mean(axis=2, keepdims=True)], axis=2)
    trials = [min(len(responses.trials[name]) for name in names) for names in responses.pairs]
    halves = samples[1:] - samples[1:].mean(axis=0)
    variance = (halves**2).sum(axis=0) / (half_samples - 1)
    limits = wilson(
        samples[0],
        variance,
        4 * np.array([*trials, min(trials)]),
        float(stdtrit(half_samples - 1, 0.975)),
    )

    compared = [
        (a, b)
        for a, b in itertools.combinations(range(len(decoders)), 2)
        if (decoders[a] in CLASSIFIERS) == (decoders[b] in CLASSIFIERS)
    ]
    first, second = np.array(compared, dtype=int).reshape(-1, 2).T
    spread = np.sqrt(variance[first] * variance[second]) * (half_samples - 1)
    correlation = (halves[:, first] * halves[:, second]).sum(axis=0) / np.where(
        spread > 0, spread, np.inf
    )
    differences = _difference(limits[:, second], limits[:, first], correlation)
    return xr.Dataset(
        {
            "error": described(("limit", "decoder", "pair"), limits[..., :-1], "held-out error"),
            "mean_error": described(("limit", "decoder"), limits[..., -1], "its mean over pairs"),
            "difference": described(
                ("limit", "contrast", "pair"), differences[..., :-1], "difference of errors"
            ),
            "mean_difference": described(
                ("limit", "contrast"), differences[..., -1], "its mean over pairs"
            ),
        },
        {
            "limit": described("limit", LIMITS, "the estimate and its 95% limits"),
            "decoder": described("decoder", decoders, "decoder"),
            "contrast": described(
                "contrast",
                np.array([f"{decoders[b]} - {decoders[a]}" for a, b in compared], dtype=str),
                "decoders compared",
            ),
            **pairs,
        },
    )


def wilson(error: Floats, variance: Floats, fallback: Floats, quantile: float) -> Floats:
    """Return the estimate and its limits, stacked."""
    binomial = error * (1 - error)
    usable = (binomial > 0) & ~(variance < 1e-20)
    count = np.where(usable, binomial / np.where(usable, variance, 1), fallback + 0 * variance)
    share = quantile**2 / count
    reach = np.sqrt(share * binomial + share**2 / 4)
    return np.array(
        [
            error,
            *(((error + share / 2 + side * reach) / (1 + share)).clip(0, 1) for side in (-1, 1)),
        ]
    )


def _difference(first: Floats, second: Floats, correlation: Floats) -> Floats:
    def combined(one: Floats, other: Floats) -> Floats:
        return np.asarray(np.sqrt(np.maximum(one**2 + other**2 - 2 * correlation * one * other, 0)))

    gap = first[0] - second[0]
    return np.array(
        [
            gap,
            gap - combined(first[0] - first[1], second[2] - second[0]),
            gap + combined(first[2] - first[0], second[0] - second[1]),
        ]
    )
