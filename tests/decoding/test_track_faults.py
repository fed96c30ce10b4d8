"""Time that was not observed, lost frames, and faults of clocks and units."""

from dataclasses import replace

import numpy as np
import pytest
import xarray as xr
from scipy.stats import poisson

from sensillum import InputError
from sensillum.decoding import Track, decode_track
from sensillum.decoding.position.binned import Binned
from sensillum.decoding.position.decoders import Decoders
from sensillum.decoding.position.simulated import simulate_track

LINE, RING, PLANE = (
    simulate_track(np.random.default_rng(0), shape, duration=200)
    for shape in ("line", "ring", "plane")
)


def rebuilt(track, kept=slice(None), **changes):
    given = {
        "spike_time": track.spike_time[kept],
        "spike_unit": track.unit[track.spike_unit[kept]],
        "time": track.time,
        "position": track.position,
        "circular": track.circular,
    }
    return Track.of(**given | changes)


def rate_maps(data):
    return Decoders(data).maps(1.0).rates(1.5)[:, 0]


def test_a_unit_is_fitted_only_on_the_time_in_which_it_was_observed():
    found = rate_maps(Binned.of(rebuilt(LINE, observed={1: [(0, 30), (30, 50)]}), 0.1))
    whole = Binned.of(LINE, 0.1)
    early = replace(whole, training=np.arange(len(whole.training)) < 500)
    np.testing.assert_allclose(found[0], rate_maps(early)[0])
    np.testing.assert_allclose(found[1:], rate_maps(whole)[1:])


def test_the_likelihood_is_poisson_over_each_units_observed_bins():
    observed = {1: [(0, 150.25), (151.5, 200)], 2: [(20, 140)], 3: [(150.95, 200)], 4: []}
    data = Binned.of(rebuilt(LINE, observed=observed), 0.1)
    seen = np.ones((len(data.position), 20), bool)
    seen[1502:1515, 0] = seen[:200, 1] = seen[1400:, 1] = seen[:1510, 2] = seen[:, 3] = False
    counts, rates = Binned.of(LINE, 0.1).counts.spikes.toarray(), rate_maps(data)
    for span in (slice(1495, 1525), slice(1, 7)):
        (found,) = Decoders(data).windowed(data.counts, span, smoothing=1.5, window=0.5, margin=64)
        for now, posterior in enumerate(found, span.start):
            expected, first = 1, max(now - 4, 0)
            for before, unit in np.argwhere(seen[first : now + 1]):
                expected = expected * poisson.pmf(counts[first + before, unit], 0.1 * rates[unit])
            np.testing.assert_allclose(posterior, expected / expected.sum(), atol=1e-5)


def test_a_unit_that_ends_before_the_test_leaves_no_trace_in_it():
    partly = rebuilt(LINE, observed={unit: [(0, 100)] for unit in range(1, 11)})
    choices = {"prior": "smooth", "smoothing": 1.5, "pooling": 1, "margin": 0, "diffusion": 2}
    found, expected = (
        next(Decoders(data).filtered(data.counts, slice(1400, 1900), **choices))
        for data in (Binned.of(partly, 0.1), Binned.of(rebuilt(LINE, LINE.spike_unit >= 10), 0.1))
    )
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_invalid_time_is_neither_fitted_nor_scored(tmp_path):
    invalid = [(20, 40), (170, 180)]
    track = rebuilt(LINE, invalid_times=invalid, observed={5: []})
    spoilt = np.where((np.abs(LINE.time - 30) < 10)[:, None], 999, LINE.position)
    rebuilt(LINE, invalid_times=invalid, observed={5: []}, position=spoilt).to_dataset().to_netcdf(
        tmp_path / "t.nc"
    )
    stored = Track.from_dataset(xr.load_dataset(tmp_path / "t.nc"))
    xr.testing.assert_identical(stored.to_dataset(), track.to_dataset())
    scores = decode_track(stored)
    assert scores.position.isnull().sum() == 100
    assert scores.rate_map.isnull().all("place_1").values.nonzero()[0].tolist() == [4]
    assert scores.mean_error.sel(decoder="grid_filter") < 10


def test_a_pause_of_the_recording_is_not_silence():
    track = rebuilt(LINE, np.abs(LINE.spike_time - 160) > 10)
    data = Binned.of(track, 0.1)
    assert np.isnan(data.position).sum() == pytest.approx(200, abs=4)
    assert "counts as not recorded" in track.notes[-1]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("units", [1, 5])
def test_place_cells_without_background_firing_are_not_taken_for_a_pause(seed, units):
    rng = np.random.default_rng(seed)
    rates = 20.0 * (np.abs(LINE.position - rng.uniform(20, 130, units)) < 10)
    sample, unit = np.nonzero(rng.random(rates.shape) < 0.04 * rates)
    assert not rebuilt(LINE, spike_time=LINE.time[sample], spike_unit=unit).unobserved


@pytest.mark.parametrize("code", [0, -1, 1023, 777.5, (0, 480)])
@pytest.mark.parametrize("lost", [PLANE.time % 10 < 1, np.arange(5000) % 7 == 3])
def test_lost_frames_are_gaps(code, lost):
    found, expected = (
        rebuilt(PLANE, position=np.where(lost[:, None], value, 100 + PLANE.position))
        for value in (code, np.nan)
    )
    xr.testing.assert_equal(found.to_dataset(), expected.to_dataset())
    assert found.notes[0].startswith(f"{lost.sum()} position samples at")


@pytest.mark.parametrize("code", [0, -1, 1023])
def test_lost_angles_are_gaps(code):
    lost = RING.time % 10 < 1
    degrees = np.where(lost[:, None], code, np.degrees(RING.position))
    found = rebuilt(RING, position=degrees, angle_unit="deg")
    np.testing.assert_allclose(found.position, RING.position[~lost])


@pytest.mark.parametrize(
    "position",
    [
        (LINE.position - 30).clip(0, 90),
        LINE.position.round(),
        (LINE.position // 30),
        (20 * LINE.time % 200 - 30).clip(0),
    ],
    ids=["resting at 0", "whole pixels", "zones", "put back to 0"],
)
def test_an_animal_may_really_be_at_0(position):
    assert len(rebuilt(LINE, position=position).time) == len(LINE.time)


def test_the_code_for_lost_frames_can_be_stated():
    position = np.where((LINE.time % 10 < 1)[:, None], 0, 100 + LINE.position)
    assert len(rebuilt(LINE, position=position, lost=[]).time) == 5000
    assert len(rebuilt(LINE, position=position, lost=[0]).time) == 4500


def test_rows_out_of_order_are_no_restart():
    for order in (np.random.default_rng(0).permutation(5000), np.roll(np.arange(5000), 700)):
        found = rebuilt(LINE, time=LINE.time[order], position=LINE.position[order])
        np.testing.assert_array_equal(found.position, LINE.position)


def test_unwrapped_radians_are_no_degrees():
    for angles in (np.unwrap(RING.position, axis=0), RING.time):
        assert len(rebuilt(RING, position=angles).time) == 5000


@pytest.mark.parametrize(
    ("track", "changes", "message"),
    [
        (LINE, {"time": LINE.time % 100.011}, "clock restarts: it goes back from 100 to 0.029"),
        (LINE, {"time": LINE.time % 190.011}, "clock restarts"),
        (LINE, {"position": LINE.position[:, 0] + np.arange(5000) % 2 * 40}, "two paths"),
        (LINE, {"kept": LINE.spike_time < 130}, r"Spikes end at 129\.9.*set span"),
        (LINE, {"kept": LINE.spike_time > 30}, r"Spikes start at 30\.0"),
        (RING, {"position": LINE.position - 75}, "looks like degrees"),
        (RING, {"position": 15 * np.sin(LINE.time / 4)}, "looks like degrees"),
        (LINE, {"position": PLANE.position.T}, r"not shape \(2, 5000\)"),
        (LINE, {"coordinate": ["x", "y"]}, "the positions have 1,"),
        (LINE, {"spike_unit": np.where(LINE.spike_unit, 1, np.nan)}, "have no unit"),
        (LINE, {"observed": {99: [(0, 1)]}}, "observed names 99"),
        (LINE, {"invalid_times": [(5, 1)]}, "start ≤ stop"),
    ],
)
def test_faults_are_refused_with_their_cause(track, changes, message):
    with pytest.raises(InputError, match=message):
        rebuilt(track, **changes)


def test_an_animal_that_is_still_throughout_training_is_refused():
    track = rebuilt(LINE, position=LINE.position[np.arange(5000).clip(3000)])
    with pytest.raises(InputError, match="does not move"):
        decode_track(track)
