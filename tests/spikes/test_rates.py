import numpy as np
import pytest

from sensillum import InputError
from sensillum.spikes import convolve, count, read, simulate_antennal_lobe
from tests.making import poisson_rows, write_table


@pytest.mark.parametrize(
    ("window", "tau", "step"),
    [((0, 0.5), 0.02, None), ((-0.13, 0.31), 0.05, 0.03), ((0, 0.3), 0.1, 0.1)],
)
def test_equals_the_sum_of_alpha_kernels(window, tau, step):
    recording = simulate_antennal_lobe(np.random.default_rng(0), odours=2, neurons=3, trials=4)
    rates = convolve(recording, window, tau, step)
    step = step or tau / 2
    np.testing.assert_allclose(
        rates.time, np.arange(window[0] + step, window[1] + 1e-9, step), atol=1e-12
    )
    for trial, neuron in np.ndindex(8, 3):
        lag = np.maximum(rates.time.values[:, None] - recording.train(trial, neuron), 0)
        expected = (lag / tau**2 * np.exp(-lag / tau)).sum(axis=1)
        np.testing.assert_allclose(rates[trial, neuron], expected, rtol=1e-9)
    np.testing.assert_allclose(convolve(recording, window, tau, step, transform="sqrt") ** 2, rates)


def test_a_spike_has_unit_area(tmp_path):
    rates = convolve(
        read(write_table(tmp_path / "s.csv", [("a", 1, "n", 0.1)])), (0, 1), 0.02, 0.0005
    )
    assert rates.sum() * 0.0005 == pytest.approx(1, abs=1e-4)


@pytest.fixture
def rows():
    return poisson_rows(np.random.default_rng(0), {"a": 30, "b": 30}, neurons=6)


@pytest.mark.parametrize(
    ("options", "window", "message"),
    [
        ({}, (1, 0), "is empty"),
        ({}, (5, 6), "is empty: the selected spikes run from"),
        ({}, (0, 1.5), "every neuron is silent in every trial after 0.99"),
        ({"stop": 0.8}, (0, 1), "stops at 0.8 s"),
        ({}, (0, 5000), "in seconds"),
    ],
)
def test_windows_outside_the_data_are_refused(tmp_path, rows, options, window, message):
    with pytest.raises(InputError, match=message):
        convolve(read(write_table(tmp_path / "s.csv", rows), **options), window)


def test_trials_that_end_early_are_refused_unless_their_stop_vouches_for_them(tmp_path, rows):
    cut = [row for row in rows if not (row[0] == "b" and row[1] > 4 and row[3] > 0.66)]
    path = write_table(tmp_path / "s.csv", cut)
    with pytest.raises(InputError, match=r"4 trials seem to end earlier.* of 'b'"):
        convolve(read(path), (0, 1))
    assert convolve(read(path, stop=1), (0, 1)).shape == (16, 6, 100)


def test_a_selected_neuron_may_fall_silent_while_others_fire(tmp_path, rows):
    brief = poisson_rows(
        np.random.default_rng(1), {"a": 200, "b": 200}, neurons=["x"], span=(0, 0.2)
    )
    rates = convolve(read(write_table(tmp_path / "s.csv", rows + brief), neurons=["x"]), (0, 1))
    assert rates.sel(time=1).max() < 1e-6


def test_a_step_longer_than_tau_is_refused(tmp_path, rows):
    with pytest.raises(InputError, match="spikes would be lost"):
        convolve(read(write_table(tmp_path / "s.csv", rows)), (0, 1), 0.01, 0.02)


def test_the_simulated_lobe_has_its_stated_statistics():
    lobe = simulate_antennal_lobe(np.random.default_rng(0), odours=6, neurons=800, trials=10)
    before, after = count(lobe, (-0.5, 0.5), 0.5).transpose("time", ...)
    assert before.mean() / 0.5 == pytest.approx(4, rel=0.06)
    assert np.median(before.var("trial") / before.mean("trial")) == pytest.approx(1.8, abs=0.15)
    evoked = (after - before).sel(
        trial=after.concentration == "high", neuron=after.area == "dorsal"
    )
    assert evoked.mean() == pytest.approx(0.3 * 22 * 0.04 * np.e, rel=0.2)
