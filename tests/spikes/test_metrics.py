import neo
import numpy as np
import pytest
import quantities as pq
from elephant.spike_train_dissimilarity import van_rossum_distance, victor_purpura_distance

from sensillum.spikes import van_rossum, victor_purpura


@pytest.fixture(scope="module")
def trains():
    rng = np.random.default_rng(0)
    drawn = [rng.integers(0, 3000, count) / 1000 for count in (0, 1, 5, 20, 40, 0)]
    return [*drawn, drawn[4][::-1], np.array([1.0, 1.0])]


@pytest.mark.parametrize("tau", [0.001, 0.02, 50])
def test_both_metrics_equal_elephants(trains, tau):
    theirs = [neo.SpikeTrain(np.sort(train) * 1000, 3000, "ms") for train in trains]
    expected = (
        np.nan_to_num(van_rossum_distance(theirs, tau * pq.s)),
        victor_purpura_distance(theirs, 1 / (tau * pq.s)),
    )
    for given in (trains, theirs):
        np.testing.assert_allclose(van_rossum(given, tau), expected[0], atol=1e-5, rtol=1e-9)
        np.testing.assert_allclose(victor_purpura(given, 1 / tau), expected[1], atol=1e-9)


@pytest.mark.parametrize("shift", [0, 5000])
def test_identical_trains_are_at_exactly_zero(shift):
    train = shift + np.random.default_rng(1).uniform(0, 20, 2000)
    for tau in (0.001, 0.1, 100):
        assert not van_rossum([train, train[::-1]], tau).any()
    assert not victor_purpura([train, train], 10).any()
