import numpy as np
import pytest
import xarray as xr

from sensillum import InputError
from sensillum.discrimination import design, distances, sweep
from sensillum.discrimination.decoders import DECODERS, EVERY_DECODER, Classifier, Distance
from sensillum.spikes import Recording, convolve, read, simulate_antennal_lobe
from tests.making import as_rates
from tests.reference import discrimination as reference

SHAPE = (5, 8)


def ordinary(rng):
    return [rng.gamma(2, 5, SHAPE) * 0.3 + rng.gamma(2, 5, (9, *SHAPE)) for _ in range(3)]


def unequal_counts(rng):
    return [rng.gamma(2, 5, SHAPE) + rng.gamma(2, 5, (count, *SHAPE)) for count in (4, 13, 7)]


def silent_neurons(rng):
    return [response * np.array([1, 0, 0, 1, 0])[:, None] for response in ordinary(rng)]


def silent_trials(rng):
    return [response * (rng.random((9, 1, 1)) < 0.4) for response in ordinary(rng)]


def ties(rng):
    return [0.1 * rng.poisson(rate, (8, *SHAPE)) for rate in (0.05, 0.4)]


def clipped_area(rng):
    """Most dimensions separate the stimuli fully, so the mean area is well above 1."""
    gap = rng.choice([0, 1, 8], SHAPE, p=[0.15, 0.15, 0.7])
    return [rng.gamma(2, 0.5, (12, *SHAPE)) + shift for shift in (0, gap)]


def differing_only_where_clipped(rng):
    noisy = np.arange(SHAPE[1]) == 3
    return [
        rng.integers(2, size=(12, *SHAPE)) * noisy * 0.7 + level * ~noisy for level in (0.1, 3.3)
    ]


def all_silent(rng):
    return [np.zeros((6, *SHAPE))] * 2


CASES = [
    ordinary,
    unequal_counts,
    silent_neurons,
    silent_trials,
    ties,
    clipped_area,
    differing_only_where_clipped,
    all_silent,
]


def assert_equals_reference(rates, scoring, decoders=EVERY_DECODER):
    options = {"populations": 3, "splits": 2, "scoring": scoring, "seed": 7}
    fast = sweep(
        rates,
        decoders=decoders,
        population_sizes=[1, 2, 4, 5],
        durations=[0.01, 0.035, 0.08],
        **options,
    )
    for decoder in decoders:
        plain = reference.sweep(rates, decoder, [1, 2, 4, 5], [1, 3, 8], **options)
        np.testing.assert_allclose(
            fast.error.sel(decoder=decoder), plain, atol=1e-12, err_msg=decoder
        )


@pytest.mark.parametrize("scoring", ["held_out", "in_sample"])
@pytest.mark.parametrize("case", CASES)
def test_equals_the_plain_reference(case, scoring):
    assert_equals_reference(as_rates(*case(np.random.default_rng(1))), scoring)


@pytest.mark.parametrize("levels", [0, 1])
def test_area_is_exact_when_clipping_passes_the_tabled_levels(monkeypatch, levels):
    monkeypatch.setattr(distances, "MOST_LEVELS", levels)
    assert_equals_reference(as_rates(*clipped_area(np.random.default_rng(2))), "held_out", ["area"])


@pytest.mark.parametrize("scoring", ["held_out", "in_sample"])
def test_small_populations_score_alike_with_and_without_the_undrawn_neurons(scoring):
    rates = convolve(simulate_antennal_lobe(np.random.default_rng(3), 2, 60, 8), (0, 0.2))
    few, with_all = (
        sweep(rates, population_sizes=sizes, populations=2, splits=2, scoring=scoring).error
        for sizes in ([1, 3], [1, 3, 60])
    )
    np.testing.assert_allclose(few, with_all.sel(population_size=[1, 3]), atol=1e-12)


def test_a_decoder_is_one_entry_and_returns_its_own_numbers(monkeypatch):
    def blind(fold, batch):
        return np.ones_like(fold.unweighted(batch))

    monkeypatch.setitem(DECODERS, "blind", Distance("Blind", blind))
    monkeypatch.setitem(DECODERS, "contrary", Classifier("Contrary", lambda h: 1 - h.som()))
    rates = as_rates(*clipped_area(np.random.default_rng(2)))
    found = sweep(rates, decoders=["blind", "contrary", "som"], splits=2)
    assert found.task.values.tolist() == ["same/different", "classification", "classification"]
    np.testing.assert_allclose(found.error[0], 0.5)
    np.testing.assert_allclose(found.error[1], 1 - found.error[2])


def test_an_entry_that_omits_its_weights_is_refused(monkeypatch):
    monkeypatch.setitem(DECODERS, "careless", Distance("Careless", DECODERS["kl"].squared, "kl"))
    with pytest.raises(LookupError, match="timed kl weights"):
        sweep(as_rates(*ordinary(np.random.default_rng(2))), decoders=["careless"])


def whole(rates, **options):
    return sweep(
        rates,
        population_sizes=[rates.sizes["neuron"]],
        durations=[float(rates.time[-1])],
        **options,
    ).error


@pytest.mark.parametrize("counts", [(5, 5), (6, 6), (20, 20), (5, 100), (100, 5)])
def test_no_difference_scores_chance(counts):
    rng = np.random.default_rng(3)
    errors = []
    for seed in range(200):
        baseline = rng.gamma(2, 4, (16, 1))
        rates = as_rates(*(baseline * rng.gamma(1, 1, (count, 16, 10)) for count in counts))
        errors.append(whole(rates, seed=seed).values.ravel())
    np.testing.assert_allclose(np.mean(errors, axis=0), 0.5, atol=0.02)
    if counts in ((6, 6), (20, 20)):
        np.testing.assert_allclose(np.mean(errors, axis=0)[:5], 0.5, atol=0.01)


@pytest.mark.parametrize("neurons", [16, 128])
def test_a_quiet_blank_against_a_noisy_odour_scores_a_quarter(neurons):
    """Only the blank's own trials lie close together, so half of the within pairs must be lost."""
    rng = np.random.default_rng(0)
    trials = [
        [rng.uniform(-0.2, 0.5, rng.poisson(0.7 * rate)) for _ in range(neurons)]
        for rate in np.repeat([2, 8], 20)
    ]
    recording = Recording.from_trains(trials, ["blank"] * 20 + ["odour"] * 20)
    error = whole(convolve(recording, (0, 0.5))).squeeze()
    np.testing.assert_allclose(error[:5], 0.25, atol=0.015 if neurons == 128 else 0.05)
    assert error.sel(decoder="centroid") < 0.03


def test_swapping_trial_counts_leaves_a_real_difference_alone():
    """One stimulus is also more variable, which is what pooling unequal counts would reward."""
    rng = np.random.default_rng(4)

    def mean_error(counts):
        draws = (
            as_rates(
                *(rng.poisson(rate, (n, 4, 5)) for rate, n in zip((0.3, 2), counts, strict=True))
            )
            for _ in range(100)
        )
        return np.mean([whole(rates, splits=4).values.ravel() for rates in draws], axis=0)

    few_quiet, few_loud = mean_error((5, 100)), mean_error((100, 5))
    assert few_quiet.max() < 0.45
    np.testing.assert_allclose(few_quiet, few_loud, atol=0.025)


def test_in_sample_finds_differences_that_are_not_there():
    rates = as_rates(*np.random.default_rng(5).gamma(1, 8, (8, 5, 16, 25)))
    assert whole(rates, decoders=["kl"], scoring="in_sample").mean() < 0.35


def test_a_subset_of_comparisons_agrees_with_all(monkeypatch):
    rng = np.random.default_rng(6)
    rates = as_rates(*(rng.normal(mean, 1, (160, 3, 4)) for mean in (0, 1)))
    subset = whole(rates)
    monkeypatch.setitem(design.MOST_COMPARISONS, "held_out", 10**6)
    assert not subset.equals(whole(rates))
    np.testing.assert_allclose(subset, whole(rates), atol=0.005)


def test_numbers_depend_on_the_seed_and_the_pair_alone():
    rates = as_rates(*ordinary(np.random.default_rng(7)))
    everything = sweep(rates, splits=2)
    xr.testing.assert_identical(everything, sweep(rates, splits=2, threads=3))
    fewer = sweep(rates.sel(trial=rates.stimulus != "s0"), decoders=["som", "area"], splits=2)
    xr.testing.assert_identical(fewer, everything.sel(pair=["s1 vs s2"], decoder=["som", "area"]))
    assert not everything.equals(sweep(rates, splits=2, seed=1))


def test_default_axes_end_at_all_neurons_and_the_whole_window():
    result = sweep(as_rates(*np.random.default_rng(8).random((2, 4, 40, 25))), splits=1)
    assert result.error.dims == ("decoder", "pair", "population_size", "duration")
    assert result.population_size.values.tolist() == [*range(1, 17), 32, 40]
    np.testing.assert_allclose(result.duration, np.linspace(0.025, 0.25, 10))
    assert result.task.values.tolist() == ["same/different"] * 5 + ["classification"] * 2


@pytest.mark.parametrize(
    ("counts", "options", "message"),
    [
        ((5,), {}, "only one stimulus, 's0'"),
        ((5, 3), {}, "Too few trials: 's1' has 3"),
        ((5, 2001), {}, "limit of 200 stimuli and 2000 trials"),
        ((5, 5), {"decoders": ["centriod"]}, "Did you mean 'centroid'"),
        ((5, 5), {"population_sizes": [3]}, "from 1 to 2"),
        ((5, 5), {"durations": [0.5]}, "whole window, 0.03 s"),
        ((5, 5), {"durations": [0.001]}, "one step, 0.01 s"),
        ((5, 5), {"scoring": "heldout"}, "held_out"),
        ((5, 5), {"splits": 0}, "from 1 to"),
    ],
)
def test_refusals_name_the_cause(counts, options, message):
    with pytest.raises(InputError, match=message):
        sweep(as_rates(*(np.ones((count, 2, 3)) for count in counts)), **options)


def test_nan_is_refused():
    with pytest.raises(InputError, match="NaN"):
        sweep(as_rates(np.ones((4, 2, 3)), np.full((4, 2, 3), np.nan)))


@pytest.mark.parametrize(
    ("name", "window", "tau", "in_sample", "held_out"),
    [
        (
            "locust_odours",
            (0, 3),
            0.05,
            [0.3944, 0.3408, 0.2698, 0.3799, 0.3220],
            [0.415, 0.378, 0.328, 0.401, 0.360, 0.29, 0.18],
        ),
        (
            "locust_odours",
            (-1.5, 0),
            0.05,
            [0.4833, 0.4767, 0.4660, 0.4819, 0.4755],
            [0.495, 0.494, 0.499, 0.494, 0.496],
        ),
        (
            "monkey_objects",
            (0, 0.5),
            0.02,
            [0.3349, 0.2593, 0.1629, 0.3020, 0.2501],
            [0.354, 0.310, 0.280, 0.330, 0.311, 0.26, 0.05],
        ),
    ],
)
def test_recordings_match_an_independent_implementation(
    reference_data, name, window, tau, in_sample, held_out
):
    neurons = [f"u0{i}" for i in range(1, 8)] if name == "locust_odours" else None
    rates = convolve(
        read(reference_data / "spikes" / f"{name}.csv.gz", neurons=neurons), window, tau, tau
    )
    for scoring, expected, tolerance in (
        ("in_sample", in_sample, 0.002),
        ("held_out", held_out, 0.01),
    ):
        error = sweep(
            rates,
            population_sizes=[rates.sizes["neuron"]],
            durations=[np.ptp(window)],
            splits=20,
            scoring=scoring,
        ).error
        np.testing.assert_allclose(
            error.mean("pair").squeeze()[: len(expected)], expected, atol=tolerance
        )


def test_classifiers_score_a_long_duration_alike_alone_and_among_others():
    rng = np.random.default_rng(0)
    rates = as_rates(*(rng.gamma(2, 1, (12, 6, 40)) + shift for shift in (0, 0.2)))
    options = {"decoders": ["som", "centroid"], "splits": 2}
    alone = sweep(rates, durations=[0.4], **options).error
    among = sweep(rates, durations=[0.1, 0.4], **options).error
    assert 0.05 < alone.mean() < 0.45
    np.testing.assert_allclose(alone, among.isel(duration=[-1]), atol=1e-12)
