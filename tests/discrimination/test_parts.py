import numpy as np
import pytest
from scipy.optimize import curve_fit
from sklearn.cluster import KMeans
from sklearn.metrics import roc_curve

from sensillum.discrimination import controls, neurons_needed, slope, sweep, weight_profiles
from sensillum.discrimination.classifiers import train_som
from sensillum.discrimination.contrasts import contrast_work
from sensillum.discrimination.examples import worked_example
from sensillum.discrimination.scoring import held_out_error, in_sample_error, roc
from sensillum.spikes import convolve, simulate_antennal_lobe
from tests.making import as_rates
from tests.reference import discrimination as reference


@pytest.mark.parametrize("seed", range(10))
def test_som_equals_a_plain_batch_som_and_ends_on_a_k_means_solution(seed):
    rng = np.random.default_rng(seed)
    responses, starts = rng.gamma(1, 5, (21, 30)), rng.permutation(21)
    nodes = train_som(responses, starts)
    np.testing.assert_allclose(nodes, reference.batch_som(responses, starts))
    np.testing.assert_allclose(
        KMeans(2, init=nodes, n_init=1).fit(responses).cluster_centers_, nodes
    )


def test_in_sample_error_is_the_best_point_of_scikit_learns_roc():
    rng = np.random.default_rng(0)
    within, between = rng.poisson(4, 60).astype(float), rng.poisson(6, 45).astype(float)
    false_alarm, hit, _ = roc_curve(
        np.arange(105) >= 60, np.r_[within, between], drop_intermediate=False
    )
    ours = {tuple(point) for point in np.round(np.column_stack(roc(within, between)), 9)}
    assert ours == {tuple(point) for point in np.round(np.column_stack([false_alarm, hit]), 9)}
    error = in_sample_error(np.r_[within, between][None], 60)
    assert error == pytest.approx(np.min(false_alarm + 1 - hit) / 2)


@pytest.mark.parametrize(("same", "different"), [(2, 4), (6, 9), (90, 100), (1000, 1000)])
@pytest.mark.parametrize("kind", ["distinct", "tied", "equal in single precision", "huge", "tiny"])
def test_held_out_errors_equal_the_plain_rule(same, different, kind):
    rng = np.random.default_rng(same)
    is_same = np.arange(same + different) < same
    levels = rng.poisson(np.where(is_same, 3, 4), (2, 20, len(is_same))).astype(float)
    distinct = levels + rng.random(levels.shape)
    one, other = {
        "distinct": distinct,
        "tied": levels,
        "equal in single precision": 1 + 1e-9 * levels,
        "huge": 1e60 * distinct,
        "tiny": 1e-60 * distinct,
    }[kind]
    expected = [reference.held_out_error(*rows, is_same) for rows in zip(one, other, strict=True)]
    np.testing.assert_allclose(held_out_error(one, other, same), expected, atol=1e-12)


def test_neurons_needed_is_the_first_crossing():
    assert neurons_needed([1, 2, 3, 4], [0.25, 0.0, 0.2, 0.0]) == pytest.approx(1.8)
    assert neurons_needed([2, 4], [0.01, 0.0]) == 2
    assert np.isnan(neurons_needed([1, 2], [0.3, 0.051]))


@pytest.mark.parametrize("rate", [-0.001, 0.0, 0.004, 0.3, 2.0])
def test_slope_equals_scipys_fit(rate):
    sizes = np.array([*range(1, 17), 32, 64])
    errors = 0.5 * np.exp(-rate * sizes) + np.random.default_rng(0).normal(0, 0.003, len(sizes))
    (expected,), _ = curve_fit(lambda n, s: 0.5 * np.exp(-s * n), sizes, errors, rate + 0.01)
    assert slope(sizes, errors) == pytest.approx(expected, rel=1e-4, abs=1e-7)


def one_informative_neuron(rng, trials=16):
    first, second = rng.gamma(4, 2, (2, trials, 8, 50))
    second[:, 2, 5:15] += 15
    return first, second


def test_saved_weights_equal_their_definitions():
    first, second = one_informative_neuron(np.random.default_rng(0))
    saved = weight_profiles(as_rates(first, second)).squeeze("pair")
    fitted = reference.divergences(first, second)
    for name in ("kl", "area", "kl_neuron", "area_neuron"):
        np.testing.assert_allclose(saved[name], reference.weights(name, *fitted).squeeze())
    gap = first.mean(axis=0) - second.mean(axis=0)
    np.testing.assert_allclose(saved["som"], np.sqrt((gap**2).mean(axis=1)))


def test_controls_repeat_the_sweep_and_expose_in_sample_bias():
    rates = as_rates(*one_informative_neuron(np.random.default_rng(1), trials=8))
    found = controls(rates, population_sizes=[8], splits=2).squeeze("population_size")
    swept = sweep(rates, population_sizes=[8], splits=2).error.isel(duration=-1).squeeze()
    np.testing.assert_allclose(found.error.sel(labels="true", scoring="held_out"), swept)
    held_out = found.sel(scoring="held_out")
    assert ((held_out.chance_low < 0.5) & (held_out.chance_high > 0.5)).all()
    assert found.optimism.sel(labels="shuffled", decoder="kl") > 0.1
    assert found.error.sel(scoring="in_sample", decoder="som").isnull().all()


def test_half_samples_do_not_understate_the_spread_between_experiments():
    rng = np.random.default_rng(2)
    options = {"populations": 3, "splits": 4, "half_samples": 8}
    gains = []
    for seed in range(30):
        error = (
            contrast_work(as_rates(*one_informative_neuron(rng)), **options, seed=seed).run().error
        )
        gains.append(error.sel(decoder="unweighted") - error.sel(decoder="kl"))
    estimates, halves = np.array(gains)[:, 0], np.array(gains)[:, 1:]
    assert estimates.mean() > 0.02
    assert 0.9 < np.sqrt(halves.var(axis=1, ddof=1).mean()) / estimates.std(ddof=1) < 3


def test_leading_share_is_not_inflated_by_noise():
    rates = as_rates(*np.random.default_rng(3).gamma(4, 2, (6, 6, 16, 5)))
    share = contrast_work(rates, populations=1).run().leading_share
    np.testing.assert_allclose(share.sel(weighting="kl_neuron"), 6 / 16, atol=0.02)


def test_worked_example_shows_the_rates_that_it_names():
    recording = simulate_antennal_lobe(np.random.default_rng(0), odours=3, neurons=20, trials=6)
    rates = convolve(recording, (0, 0.4))
    example = worked_example(recording, rates, ["odour 3", "odour 1"])
    assert example.sizes["neuron"] == 16
    assert example.axis_weight.mean() == pytest.approx(1)
    x = example.sel(axis="X", space="unweighted")
    shown = rates.sel(neuron=x.axis_neuron.item(), time=x.axis_time.item())
    np.testing.assert_array_equal(x.point[:6], shown[rates.stimulus == "odour 3"])
    train = recording.train(12, recording.neuron.tolist().index(x.axis_neuron.item()))
    first = (example.spike_axis == 0) & (example.spike_stimulus == 0) & (example.spike_row == 0)
    np.testing.assert_array_equal(example.spike_time[first], train[(train >= 0) & (train <= 0.4)])


def test_worked_example_passes_over_silent_neurons():
    recording = simulate_antennal_lobe(np.random.default_rng(0), odours=2, neurons=6, trials=6)
    rates = convolve(recording, (0, 0.4))
    rates[:, :2] = 0
    assert (worked_example(recording, rates).divergence > 0).all()
