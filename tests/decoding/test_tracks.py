import json
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pynwb
import pytest
import xarray as xr

from sensillum import InputError
from sensillum.decoding import PositionDecoder, Track, decode_track, read_track
from sensillum.decoding.position import decoders
from sensillum.decoding.position.binned import Binned
from sensillum.decoding.position.grid import Grid
from sensillum.decoding.position.simulated import simulate_track
from sensillum.stats.intervals import Interval
from tests.making import write_table
from tests.reference.decoding import pynapple_error
from tests.reference.mazes import simulate_maze
from tests.running import run


def simulated(shape="line", seed=0, **sizes):
    return simulate_track(np.random.default_rng(seed), shape, **sizes)


@pytest.mark.parametrize(("shape", "units"), [("ring", 20), ("plane", 40)])
def test_it_beats_pynapple_on_simulated_tracks(shape, units):
    track = simulated(shape, units=units, duration=300)
    scores = decode_track(track, smoother=True)
    error = scores.mean_error
    assert (
        error.sel(decoder="grid_smoother")
        < error.sel(decoder="grid_filter")
        < pynapple_error(track)
    )
    assert 0.88 < scores.coverage.sel(decoder="grid_filter") < 0.995


def test_real_place_cells(reference_data):
    files = [reference_data / f"tracks/linear_track_{name}.csv" for name in ("spikes", "position")]
    track = read_track(*files, coordinates=["track_px"])
    scores = decode_track(track)
    best = scores.sel(decoder="grid_filter")
    assert best.mean_error < min(35, pynapple_error(track) / 2)
    assert 0.9 <= best.coverage <= 0.98
    assert best.region_share < 0.5
    assert (best.mean_error.units, scores.place_1.units) == ("px", "px")
    assert Interval.over(scores.smooth_gain).low > 0


def test_real_place_cells_in_two_coordinates(reference_data):
    files = [reference_data / f"tracks/linear_track_{name}.csv" for name in ("spikes", "position")]
    best = decode_track(read_track(*files, coordinates=["x_px", "y_px"]), 0.2).isel(decoder=0)
    # replay_trajectory_classification's error here is 48 px; see the benchmarks.
    assert best.mean_error < 0.9 * 48 < best.chance_error / 3


def test_a_maze_with_remapping_bursts_and_rests():
    scores = decode_track(simulate_maze(np.random.default_rng(0), "w", duration=300))
    error = scores.mean_error.to_series()
    assert error["grid_filter"] < 0.9 * error["random_walk"] < 0.9 * error["without_prior"]
    assert error["smooth_prior"] < error["random_walk"]
    assert scores.region_size.units == "cm^2"
    choices = dict(zip(scores.decoder.values, map(json.loads, scores.choices.values), strict=True))
    for name in ("smoothing", "pooling", "power", "margin"):
        assert choices["without_prior"][name] == choices["random_walk"][name]
        assert choices["random_walk"][name] == choices["smooth_prior"][name]


def dense(transition):
    """Return the matrix (to, from) that a transition's diagonals stand for."""
    cells = np.arange(transition.stages[0].weights.shape[1])
    product = np.eye(transition.states * len(cells))
    for stage in transition.stages:
        matrix = np.zeros((transition.states, len(cells)) * 2)
        for source, target, shift, weights in zip(*stage, strict=True):
            matrix[target, (cells + shift) % len(cells), source, cells] += weights
        product = matrix.reshape(len(product), -1) @ product
    return product


def test_a_walk_stays_on_its_side_of_a_wall():
    track = simulate_maze(np.random.default_rng(0), "hairpin", duration=200)
    data = Binned.of(track, 0.1)
    data = replace(data, grid=Grid((np.arange(0, 80, 8.0), np.arange(0, 105, 8.0)), 8, False))
    movement, crossed = decoders.Decoders(data).movement, []
    (start,) = data.grid.index(np.array([[0, 50]]))
    for margin in (0, 64):
        transition = movement.transition("random_walk", 8, margin, 0)
        step = dense(transition)
        np.testing.assert_allclose(step.sum(axis=0), 1)
        crossed.append(step[:, start].reshape(transition.states, 10, -1)[:, 2:].sum())
    assert crossed[0] < 0.03 * crossed[1]


def test_shifted_spikes_decode_at_chance():
    track = simulated(duration=600)
    shifted = Track.of((track.spike_time + 250) % 600, track.spike_unit, track.time, track.position)
    scores = decode_track(shifted, folds=3)
    np.testing.assert_allclose(scores.mean_error, scores.chance_error, rtol=0.15)
    assert (scores.region_share > 0.75).all()


def test_folds_score_every_bin_and_never_see_their_own_positions():
    track = simulated(duration=150)
    first = decode_track(track, folds=3)
    np.testing.assert_allclose(first.time, 0.05 + 0.1 * np.arange(1499))
    middle = (track.time > 50.1) & (track.time < 99.7)
    moved = np.where(middle[:, None], 150 - track.position, track.position)
    same = first.estimate == decode_track(replace(track, position=moved), folds=3).estimate
    assert same.sel(time=slice(50, 99.8)).all()
    assert not same.sel(time=slice(100, None)).all()
    missed = abs(first.estimate - first.position).mean(["time", "coordinate"])
    np.testing.assert_allclose(first.mean_error, missed)


def test_running_and_resting_are_scored_apart_and_rest_can_be_left_out():
    time, rng = np.arange(0, 300, 0.04), np.random.default_rng(0)
    phase = time % 20
    position = np.interp(phase, [0, 4, 10, 14, 20], [0, 100, 100, 0, 0])
    # At rest the cells fire for the wrong end.
    coded = np.where(phase % 10 < 4, position, 100 - position)
    rates = 20 * np.exp(-(((coded[:, None] - np.linspace(0, 100, 12)) / 10) ** 2))
    sample, unit = np.nonzero(rng.random(rates.shape) < 0.04 * rates)
    track = Track.of(time[sample], unit, time, position, lost=[])
    both, running = (decode_track(track, min_speed=speed) for speed in (0, 12))
    np.testing.assert_allclose(both.time_share, [0.43, 0.57], atol=0.02)
    np.testing.assert_allclose(both.behaviour_error @ both.time_share, both.mean_error)
    assert running.time_share.values.tolist() == [1, 0]
    assert running.mean_error.sel(decoder="memoryless") < 8
    # Unit 0 fires at the start while running, and at the far end during rest.
    assert both.rate_map[0, -1] > 10 > running.rate_map[0, -1]
    with pytest.raises(InputError, match="faster than min_speed"):
        decode_track(track, min_speed=100)


def test_another_epoch_is_decoded_at_its_own_speed():
    track = simulated(duration=260, units=40)
    # From 200 s, the last minute is replayed five times as fast, with nothing tracked.
    later, tracked = track.spike_time > 200, track.time < 200
    spikes = np.where(later, 200 + (track.spike_time - 200) / 5, track.spike_time)
    fitted = PositionDecoder.fit(
        Track.of(spikes, track.spike_unit, track.time[tracked], track.position[tracked])
    )
    found = fitted.decode((200, 211.9), bin=0.02)
    assert (
        np.abs(found.estimate - track.position_at(200 + 5 * (found.time.values - 200))).mean() < 8
    )
    np.testing.assert_allclose(found.posterior.sum("place_1"), 1, rtol=1e-5)
    alone = fitted.decode((200, 211.9), bin=0.02, prior="none")
    assert alone.estimate[alone.spikes == 0].std() == pytest.approx(0, abs=1e-9)
    with pytest.raises(InputError, match="keep span within"):
        fitted.decode((200, 400))


def test_decoders_see_neither_later_spikes_nor_the_tests_positions():
    track = simulated()
    first = decode_track(track, smoother=True)
    early = track.spike_time < 350
    moved = np.where(track.time[:, None] > 281, 500 - track.position, track.position)
    second = decode_track(
        replace(
            track,
            spike_time=track.spike_time[early],
            spike_unit=track.spike_unit[early],
            position=moved,
        ),
        smoother=True,
    )
    same = (
        (first.estimate == second.estimate)
        .sel(time=slice(None, 349.95))
        .all(["time", "coordinate"])
    )
    np.testing.assert_array_equal(same, first.causal)
    np.testing.assert_array_equal(first.choices, second.choices)


@pytest.mark.parametrize("prior", ["smooth", "random_walk"])
def test_filter_and_smoother_equal_the_plain_forward_backward_algorithm(monkeypatch, prior):
    data = Binned.of(simulated("plane", duration=60), 0.1)
    data = replace(data, grid=Grid((np.arange(15, 150, 30.0), np.arange(15, 120, 30.0)), 30, False))
    fitted, counts = decoders.Decoders(data), replace(data.counts, spikes=data.counts.spikes[:50])
    rates = fitted.maps(1.0).rates(1, 1)[:, fitted.movement.state_heading].reshape(20, -1)
    seen = np.exp(0.5 * (counts.spikes @ np.log(rates) - 0.1 * rates.sum(axis=0)))
    step = dense(fitted.movement.transition(prior, 2, 64, 1))
    monkeypatch.setattr(decoders, "PIECE_VALUES", 700)
    forward, backward = [np.ones(len(step))], [np.ones(len(step))]
    for now, later in zip(seen, seen[::-1], strict=True):
        forward.append(now * (step @ forward[-1]))
        backward.append(step.T @ (later * backward[-1]))
    choices = {"smoothing": 1, "pooling": 1, "trust": 0.5, "margin": 64, "diffusion": 2, "habit": 1}
    for ahead, joint in ((False, forward[1:]), (True, np.multiply(forward[1:], backward[-2::-1]))):
        pieces = fitted.filtered(counts, slice(0, 50), prior=prior, look_ahead=ahead, **choices)
        expected = np.reshape(joint, (50, -1, 20)).sum(axis=1)
        expected /= expected.sum(axis=1, keepdims=True)
        np.testing.assert_allclose(np.concatenate(list(pieces)), expected, atol=2e-3)


def test_a_state_steps_as_the_animal_did_also_round_a_ring():
    time = np.arange(0, 200, 0.04)
    track = Track.of(time, np.arange(5000) % 2, time, 0.07 * time % (2 * np.pi), circular=True)
    data = Binned.of(track, 0.1)
    step = dense(decoders.Decoders(data).movement.transition("smooth", 1, 64, 0))
    landed = step[:, 63].reshape(-1, 64).sum(axis=0)
    assert landed @ data.grid.offset(data.grid.axes[0], data.grid.axes[0][63]) == pytest.approx(
        0.007
    )


def test_gaps_silent_units_repeats_and_unvisited_places_are_ordinary():
    track = simulated()
    position = track.position.copy()
    position[(track.time % 40 < 5) | ((np.abs(position[:, 0] - 75) < 15) & (track.time < 250))] = (
        np.nan
    )
    awkward = Track.of(
        np.r_[track.spike_time, track.spike_time[:9], np.nan][::-1],
        np.r_[track.spike_unit, track.spike_unit[:9], 99][::-1],
        track.time,
        position,
    )
    assert awkward.notes[1:] == ("9 repeated spike times were kept.", "1 unit never fires.")
    assert np.isnan(awkward.position_at(np.array([42.0]))).all()
    scores = decode_track(awkward)
    assert scores.estimate.notnull().all()
    assert scores.mean_error.sel(decoder="grid_filter") < 15


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: {"spike_time": t.spike_time * 1000}, "same clock and time_unit"),
        (lambda t: {"spike_time": t.spike_time * 1000, "time": t.time * 1000}, "Set time_unit"),
        (lambda t: {"time": np.round(t.time % 20, 6)}, "not restart for each lap"),
        (lambda t: {"position": np.degrees(t.position)}, "must be in radians"),
    ],
)
def test_implausible_tracks_are_refused(change, message):
    track = simulated("ring")
    given = {
        name: getattr(track, name) for name in ("spike_time", "spike_unit", "time", "position")
    }
    with pytest.raises(InputError, match=message):
        Track.of(**given | change(track), circular=True)


@pytest.mark.slow
def test_nwb_equals_tables_and_a_track_entry_reaches_the_page(tmp_path):
    track = simulated("plane", duration=120)
    write_table(
        tmp_path / "s.csv", zip(track.spike_time, track.spike_unit, strict=True), "time_s,unit"
    )
    write_table(tmp_path / "p.csv", np.column_stack([track.time, track.position]), "time_s,x,y")
    file = pynwb.NWBFile("", "id", datetime(2020, 1, 1, tzinfo=UTC))
    for unit in range(20):
        file.add_unit(spike_times=track.spike_time[track.spike_unit == unit])
    file.add_acquisition(
        pynwb.behavior.SpatialSeries(
            name="head",
            data=track.position / 2,
            conversion=2.0,
            timestamps=track.time,
            reference_frame="",
        )
    )
    with pynwb.NWBHDF5IO(tmp_path / "t.nwb", "w") as io:
        io.write(file)
    tables = read_track(tmp_path / "s.csv", tmp_path / "p.csv", coordinates=["x", "y"])
    xr.testing.assert_equal(read_track(tmp_path / "t.nwb").to_dataset(), tables.to_dataset())

    (tmp_path / "config.yaml").write_text(
        "tracks: {maze: {spikes: t.nwb, min_speed: 2, "
        "epochs: {nap: {span: [3, 5], prior: none}}}}\n"
        "decoding: {smoother: true}"
    )
    assert "Warning" not in run(tmp_path)
    assert sorted(path.stem for path in tmp_path.glob("results/figures/*/*/*.png")) == [
        "gp_priors",
        "tracking",
    ]
    xr.testing.assert_allclose(
        xr.load_dataset(tmp_path / "results/decoding/maze/scores.nc").mean_error,
        decode_track(tables, smoother=True, min_speed=2).mean_error,
    )
    epochs = xr.load_dataset(tmp_path / "results/decoding/maze/epochs.nc")
    assert epochs.epoch.values.tolist() == ["nap"] * 20
    assert "speeds above 2 m/s" in (tmp_path / "results/decoding/maze/methods.txt").read_text(
        "utf-8"
    )
