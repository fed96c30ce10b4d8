"""Errors of every decoder for every stimulus pair, population size and duration."""

import functools
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

import numpy as np
import xarray as xr

from sensillum._utils.arrays import Floats
from sensillum._utils.errors import InputError, suggestion
from sensillum._utils.labels import described
from sensillum._utils.threads import Work
from sensillum.discrimination import design, options, pieces
from sensillum.discrimination.arguments import check_whole_numbers, checked_decoders
from sensillum.discrimination.axes import checked_durations, checked_sizes
from sensillum.discrimination.decoders import DECODERS, EVERY_DECODER, Decoder, Distance, classifies
from sensillum.discrimination.options import Scoring
from sensillum.discrimination.responses import Responses
from sensillum.discrimination.splits import Plan
from sensillum.discrimination.weights import check_scale
from sensillum.discrimination.workload import Grid

MOST_HOURS = 1000


def sweep(
    rates: xr.DataArray,
    *,
    decoders: Sequence[Decoder] = EVERY_DECODER,
    population_sizes: Sequence[int] | None = None,
    durations: Sequence[float] | None = None,
    populations: int = options.POPULATIONS,
    splits: int = options.SPLITS,
    scoring: Scoring = options.SCORING,
    seed: int = 0,
    threads: int = 1,
    progress: str | None = None,
) -> xr.Dataset:
    """Measure how well each pair of stimuli can be told apart.

    The five distance decoders (Marsat, Daly and Drew, Frontiers in Neuroscience, 2023) judge two
    trials same or different; ``som`` and ``centroid`` classify one trial, an easier task. Chance
    is 0.5 for both. A pair's numbers depend on the seed and its own trials alone.

    Parameters
    ----------
    rates : (trial, neuron, time)
        In Hz, with the coordinate ``stimulus(trial)``, and at least 4 trials of each stimulus.
    population_sizes
        By default 1 to 16, then doubling up to all neurons.
    durations
        Seconds from the window's start. By default ten, ending at the whole window.
    populations, splits
        Each split of the trials into halves gets this many fresh populations of each size.
    scoring
        ``"in_sample"`` fits and scores the distance decoders on the same trials, as the
        publication does, and finds differences that are not there. Classifiers are always
        held out.
    progress
        A label for a progress bar, if one is wanted.

    Returns
    -------
    xarray.Dataset
        ``error(decoder, pair, population_size, duration)``, with ``task(decoder)`` and
        ``scoring(decoder)``.

    Examples
    --------
    >>> from sensillum.spikes import convolve, simulate_antennal_lobe
    >>> rates = convolve(simulate_antennal_lobe(np.random.default_rng(0), odours=3), (0, 0.5))
    >>> sweep(rates, decoders=["kl"], population_sizes=[1, 8], splits=2).error.shape
    (1, 3, 2, 10)
    """
    check_whole_numbers(seed, threads=threads)
    work = sweep_work(
        rates,
        decoders=decoders,
        population_sizes=population_sizes,
        durations=durations,
        populations=populations,
        splits=splits,
        scoring=scoring,
        seed=seed,
    )
    return work.run(threads, progress)


def sweep_work(
    rates: xr.DataArray,
    *,
    decoders: Sequence[Decoder],
    population_sizes: Sequence[int] | None,
    durations: Sequence[float] | None,
    populations: int,
    splits: int,
    scoring: Scoring,
    seed: int,
) -> Work[tuple[int, range], Floats, xr.Dataset]:
    """Return `sweep` as pieces that can be computed apart."""
    responses, decoders = Responses.of(rates), checked_decoders(decoders)
    check_whole_numbers(seed, populations=populations, splits=splits)
    if scoring not in get_args(Scoring):
        raise InputError(f"scoring: {suggestion(str(scoring), get_args(Scoring))}")
    entries = [DECODERS[name] for name in decoders]
    if any(isinstance(entry, Distance) and entry.weights for entry in entries):
        check_scale(rates.to_numpy())
    neurons = rates.sizes["neuron"]
    sizes = checked_sizes(neurons, population_sizes)
    seconds, samples = checked_durations(rates, durations)
    distinct_samples, duration_of = np.unique(samples, return_inverse=True)
    grid = Grid(sizes.tolist(), populations, len(distinct_samples))
    _check_workload(responses.extent.sweep(grid, splits))
    drawn = [design.draw_populations(seed, i, neurons, sizes, populations) for i in range(splits)]
    used, among_used = design.among_drawn(drawn)
    if sizes[-1] < len(used) < neurons / 2:
        # Small populations of a large recording need only their own neurons' tables.
        responses, drawn = replace(responses, rates=responses.rates.isel(neuron=used)), among_used
    plan = Plan(decoders, drawn, distinct_samples, scoring, seed)

    def compute(piece: tuple[int, range]) -> Floats:
        position, own_splits = piece
        pair = responses.pair(responses.pairs[position])
        return functools.reduce(np.add, (plan.errors(pair, split) for split in own_splits))

    def combine(totals: list[Floats]) -> xr.Dataset:
        by_pair = np.reshape(totals, (len(responses.pairs), -1, *totals[0].shape))
        # Splits are added in the same order however they were shared out, and so round alike.
        errors = functools.reduce(np.add, by_pair.swapaxes(0, 1)) / splits
        scorings = ["held_out" if classifies(name) else scoring for name in decoders]
        return xr.Dataset(
            {
                "error": described(
                    ("decoder", "pair", "population_size", "duration"),
                    errors.swapaxes(0, 1)[..., duration_of],
                    "error probability",
                )
            },
            coords={
                "decoder": described("decoder", decoders, "decoder"),
                "task": described("decoder", [entry.task for entry in entries], "task"),
                "scoring": described("decoder", scorings, "scoring"),
                **responses.pair_coordinates(),
                "population_size": described("population_size", sizes, "neurons in the population"),
                "duration": described("duration", seconds, "time from the window's start", "s"),
            },
        )

    return Work(pieces.of_sweep(len(responses.pairs), splits), compute, combine)


def _check_workload(seconds: float) -> None:
    if (hours := seconds / 3600) > MOST_HOURS:
        raise InputError(
            f"This sweep would take about {hours:,.0f} processor hours, over the limit of "
            f"{MOST_HOURS:,}. "
            "Lower splits or populations, or select fewer stimuli or trials."
        )
