import numpy as np
import pytest
from scipy import signal
from scipy.integrate import quad
from scipy.special import erfcx

from sensillum import InputError
from sensillum.information import bounds, signal_bounds
from sensillum.spikes import simulate_lif
from sensillum.spikes.integrate_and_fire import STEP, frozen_noise


def steady_rate(noise, bias):
    trains = simulate_lif(
        np.zeros(200_000), np.zeros(10), np.random.default_rng(0), noise=noise, bias=bias
    )[0]
    return 1 / np.mean(np.concatenate([np.diff(train) for train in trains]))


@pytest.mark.parametrize("bias", [1.1, 1.5, 3])
def test_the_noiseless_interval_is_the_closed_form_to_a_step(bias):
    assert 0 <= 1 / steady_rate(0, bias) - (0.002 + 0.01 * np.log(bias / (bias - 1))) < STEP


@pytest.mark.parametrize(("noise", "bias"), [(0.1, 1.5), (0.4, 1.5), (0.8, 1.5), (0.5, 0.7)])
def test_the_noisy_rate_is_siegerts(noise, bias):
    integral = quad(lambda x: erfcx(-x), -bias / noise, (1 - bias) / noise)[0]
    assert steady_rate(noise, bias) == pytest.approx(
        1 / (0.002 + 0.01 * np.sqrt(np.pi) * integral), rel=0.02
    )


def test_threads_change_nothing():
    first, second = (
        simulate_lif(
            np.zeros(5000), [0, 0], np.random.default_rng(0), noise=0.4, repeats=3, threads=n
        )
        for n in (1, 2)
    )
    assert [[train.tolist() for train in repeat] for repeat in first] == [
        [train.tolist() for train in repeat] for repeat in second
    ]


@pytest.mark.parametrize("ratio", [0.25, 1, 15])
def test_both_bounds_recover_a_gaussian_channels_capacity(ratio):
    stimulus, *noise = np.random.default_rng(1).standard_normal((21, 40_000))
    found = signal_bounds(np.sqrt(ratio) * stimulus + np.array(noise), stimulus, 0.002)
    np.testing.assert_allclose(found.information, 40 * np.log2(1 + ratio), rtol=0.05)


def test_only_the_upper_bound_sees_a_nonlinear_code():
    stimulus, *noise = np.random.default_rng(2).standard_normal((11, 40_000))
    lower, upper = signal_bounds(stimulus**2 + np.array(noise), stimulus, 0.002).information
    assert lower < 1
    assert upper.item() == pytest.approx(40 * np.log2(3), rel=0.05)


def population_bounds(gain, neurons=1, correlation=0.0):
    rng = np.random.default_rng(3)
    stimulus = frozen_noise(rng, 40, 40)
    trains = simulate_lif(
        stimulus, np.full(neurons, gain), rng, noise=0.4, correlation=correlation, repeats=20
    )
    return bounds(
        [np.concatenate(repeat) for repeat in trains], stimulus[::10], 10 * STEP
    ).information


@pytest.mark.parametrize(
    ("gain", "neurons", "correlation", "expected"),
    [
        (0.1, 1, 0, 2.8),
        (0.2, 1, 0, 10.9),
        (0.4, 1, 0, 33),
        (0.2, 4, 0, 34),
        (0.2, 16, 0, 83),
        (0.2, 4, 0.3, 24),
        (0.2, 16, 0.3, 33),
    ],
)
def test_information_matches_an_independent_implementation(gain, neurons, correlation, expected):
    np.testing.assert_allclose(population_bounds(gain, neurons, correlation), expected, rtol=0.1)


def test_no_signal_gives_no_information():
    assert np.abs(population_bounds(0)).max() < 0.2


def test_a_real_receptor_agrees_with_scipy(reference_data):
    folder = reference_data / "spikes/grasshopper"
    (spike_file,), (stimulus_file,) = folder.glob("*spike*"), folder.glob("*stim*")
    spikes, (times, stimulus) = np.loadtxt(spike_file) * 1e-6, np.loadtxt(stimulus_file).T
    step = (times[1] - times[0]) * 1e-6
    found = bounds([spikes], stimulus, step, band=200, segment=0.1)
    counts = np.histogram(spikes + step * 1e-6, step * np.arange(len(stimulus) + 1))[0]
    frequencies, expected = signal.coherence(
        stimulus, counts * 1.0, 1 / step, nperseg=round(0.1 / step)
    )
    np.testing.assert_allclose(
        found.coherence[0], expected[1 : found.sizes["frequency"] + 1], rtol=1e-9
    )
    np.testing.assert_allclose(found.frequency, frequencies[1:21])
    lower, upper = found.information
    assert lower > 60
    assert np.isnan(upper)
    assert (
        bounds(
            [spikes], np.roll(stimulus, len(stimulus) // 2), step, band=200, segment=0.1
        ).information[0]
        < 0.03 * lower
    )


@pytest.mark.parametrize(
    ("trains", "samples", "message"),
    [
        ([[100.0, 2000]], 5000, "in seconds"),
        ([0.1, 0.2], 5000, "one array of spike times for each repeat"),
        ([[0.1]], 600, "must last 2.25 s"),
    ],
)
def test_faults_are_named(trains, samples, message):
    with pytest.raises(InputError, match=message):
        bounds(trains, np.arange(samples), 0.001)
