"""One stimulus pair worked through step by step, to illustrate the methods."""

import math
from collections.abc import Sequence

import numpy as np
import xarray as xr

from sensillum._utils.arguments import checked_names
from sensillum._utils.arrays import Floats, Integers
from sensillum._utils.errors import InputError, suggestion
from sensillum._utils.labels import described
from sensillum._utils.seeding import stream
from sensillum.discrimination.arguments import check_whole_numbers
from sensillum.discrimination.axes import window_of
from sensillum.discrimination.design import draw_comparisons, draw_halves
from sensillum.discrimination.options import SMALL_POPULATION
from sensillum.discrimination.profiles import som_nodes
from sensillum.discrimination.responses import Pair, Responses
from sensillum.discrimination.scoring import in_sample_error, roc
from sensillum.discrimination.weights import bin_count, divergences, kl_weights
from sensillum.spikes.columns import with_columns
from sensillum.spikes.recording import Recording

RASTER_TRIALS = 8

Variables = dict[str, xr.Variable]


def worked_example(
    recording: Recording, rates: xr.DataArray, stimuli: Sequence[str] | None = None, seed: int = 0
) -> xr.Dataset:
    """Follow two stimuli, by default the first two, through both methods.

    Up to 16 neurons are drawn at random, since choosing the best would flatter the held-out test.
    The distance method is shown in sample, on three of their dimensions picked for high, middling
    and low divergence. The SOM uses all their dimensions, and is tested on held-out trials.
    The methods are those of Marsat, Daly and Drew (Frontiers in Neuroscience, 2023).

    Parameters
    ----------
    rates : (trial, neuron, time)
        What `sensillum.spikes.convolve` made of this recording.

    Returns
    -------
    xarray.Dataset
        All that the figures ``wed_method`` and ``som_method`` show, such as the responses
        ``point(space, axis, trial)`` and ``node_weight(node, neuron, time)``, in the rates' unit.

    Examples
    --------
    >>> from sensillum.spikes import convolve, simulate_antennal_lobe
    >>> lobe = simulate_antennal_lobe(np.random.default_rng(0), odours=3, neurons=8)
    >>> worked_example(lobe, convolve(lobe, (0, 0.5)), ["odour 1", "odour 3"]).point.shape
    (2, 3, 40)
    """
    rates = Responses.made_from(recording, rates).rates
    check_whole_numbers(seed)
    neurons = stream(seed, "example").permutation(rates.sizes["neuron"])[:SMALL_POPULATION]
    neurons.sort()
    responses = Responses.of(rates.isel(neuron=neurons))
    names = responses.pairs[0] if stimuli is None else checked_names(stimuli, "stimuli")
    if len(names) != 2 or names[0] == names[1]:
        raise InputError(f"An example needs two different stimuli, not {stimuli!r:.60}.")
    first, second = names
    for name in {first, second} - responses.trials.keys():
        hint = suggestion(name, responses.trials)
        raise InputError(f"example_pair: the data have no stimulus {name!r}. {hint}")
    pair = responses.pair((first, second))
    units = rates.attrs["units"]

    kl, _ = divergences(pair.rates, *pair.trials)
    neuron, sample = _three_dimensions(kl)
    shown = np.array([responses.trials[name][: _raster_rows(pair)] for name in pair.names])
    start, length = window_of(rates)
    found = xr.Dataset(
        {
            **_raster(recording, shown, neurons[neuron], (start, start + length)),
            "trace": described(
                ("axis", "time", "stimulus", "row"),
                np.stack([pair.rates[neuron][..., t[: shown.shape[1]]] for t in pair.trials], 2),
                rates.attrs["long_name"],
                units,
            ),
            **_distance_method(pair, pair.rates[neuron, sample], kl[neuron, sample], seed, units),
            **_som_method(pair, seed, units),
        },
        coords={
            "stimulus": described("stimulus", pair.names, "stimulus"),
            "neuron": responses.rates["neuron"].variable,
            "time": rates["time"],
            "axis": described("axis", ["X", "Y", "Z"], "illustrated dimension"),
            "axis_neuron": described("axis", responses.rates["neuron"][neuron], "its neuron"),
            "axis_time": described("axis", rates["time"][sample], "its time", "s"),
        },
        attrs={"window": [start, start + length], "kind": recording.kind},
    )
    return with_columns(found, responses.rates, "neuron")


def _raster_rows(pair: Pair) -> int:
    return min(RASTER_TRIALS, *map(len, pair.trials))


def _three_dimensions(kl: Floats) -> tuple[Integers, Integers]:
    """Among each neuron's best moments, pick the highest, median and lowest divergence."""
    samples = np.argsort(-kl, axis=1, kind="stable")[:, : math.ceil(3 / len(kl))]
    neurons = np.repeat(np.arange(len(kl)), samples.shape[1])
    ranked = np.argsort(-kl[neurons, samples.ravel()], kind="stable")
    # A silent neuron has no divergence, and would give an empty panel.
    ranked = ranked[: max(np.count_nonzero(kl[neurons, samples.ravel()] > 0), 3)]
    picked = ranked[[0, len(ranked) // 2, -1]]
    return neurons[picked], samples.ravel()[picked]


def _raster(
    recording: Recording, trials: Integers, neurons: Integers, window: tuple[float, float]
) -> Variables:
    spikes = [
        (axis, stimulus, row, time)
        for axis, neuron in enumerate(neurons if recording.kind == "spikes" else ())
        for (stimulus, row), trial in np.ndenumerate(trials)
        for time in recording.train(int(trial), int(neuron))
        if window[0] <= time <= window[1]
    ]
    axis, stimulus, row, time = np.reshape(spikes, (-1, 4)).T
    return {
        "spike_axis": described("spike", axis.astype(int), "position of the spike's axis"),
        "spike_stimulus": described("spike", stimulus.astype(int), "position of its stimulus"),
        "spike_row": described("spike", row.astype(int), "position of its trial"),
        "spike_time": described("spike", time, "spike time after stimulus onset", "s"),
    }


def _distance_method(pair: Pair, points: Floats, kl: Floats, seed: int, units: str) -> Variables:
    weights = kl_weights(kl)
    spaces = np.stack([points, points * weights[:, None]])
    compared = draw_comparisons(seed, 0, pair.trials, "in_sample")
    distances = np.linalg.norm(spaces[..., compared.first] - spaces[..., compared.second], axis=1)
    within, between = distances[:, : compared.within], distances[:, compared.within :]
    false_alarm, hit = np.stack([roc(*kinds) for kinds in zip(within, between, strict=True)], 1)
    best = in_sample_error(distances, compared.within)
    edges = [np.histogram_bin_edges(row, bin_count(*map(len, pair.trials))) for row in points]
    shares = [
        [np.histogram(row[trials], bins)[0] / len(trials) for trials in pair.trials]
        for row, bins in zip(points, edges, strict=True)
    ]
    stimulus_of = np.repeat([0, 1], [len(trials) for trials in pair.trials])
    return {
        "space": described("space", ["unweighted", "weighted"], "response space"),
        "point": described(("space", "axis", "trial"), spaces, "response", units),
        "point_stimulus": described("trial", stimulus_of, "position of the trial's stimulus"),
        "within": described(("space", "same"), within, "distance, same stimulus", units),
        "between": described(("space", "different"), between, "distance, other stimulus", units),
        "false_alarm": described(("space", "threshold"), false_alarm, "false-alarm rate"),
        "hit": described(("space", "threshold"), hit, "hit rate"),
        "in_sample_error": described("space", best, "least error over thresholds, in sample"),
        "bin_edge": described(("axis", "edge"), edges, "histogram edge", units),
        "bin_share": described(("axis", "stimulus", "bin"), shares, "share of trials"),
        "divergence": described("axis", kl, "Kullback-Leibler divergence", "nat"),
        "axis_weight": described("axis", weights, "weight among the three dimensions"),
    }


def _som_method(pair: Pair, seed: int, units: str) -> Variables:
    training, test = draw_halves(seed, 0, pair)
    nodes = som_nodes(pair, training, seed)
    distance = np.sqrt([((pair.rates - node[..., None]) ** 2).sum(axis=(0, 1)) for node in nodes])
    wins_0 = (1 + np.sign(distance[1] - distance[0])) / 2
    if wins_0[training[0]].sum() < wins_0[training[1]].sum():
        nodes, distance, wins_0 = nodes[::-1], distance[::-1], 1 - wins_0
    counts = np.array([[wins_0[trials].sum(), (1 - wins_0[trials]).sum()] for trials in test])
    return {
        "node_weight": described(("node", "neuron", "time"), nodes, "SOM weight", units),
        "node_distance": described(
            ("node", "stimulus", "test"), distance[:, np.array(test)], "distance to node", units
        ),
        "node_wins": described(("stimulus", "node"), counts, "test trials won, ties shared"),
        "som_error": described((), 1 - np.trace(counts) / counts.sum(), "held-out error"),
    }
