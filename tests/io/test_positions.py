"""One track in every layout of positions."""

from datetime import UTC, datetime

import h5py
import numpy as np
import pandas as pd
import pynwb
import pytest
import scipy.io
import xarray as xr
from pynwb.behavior import CompassDirection, Position, SpatialSeries

from sensillum import InputError
from sensillum.decoding import Track, decode_track, read_track
from sensillum.decoding.position.simulated import simulate_track

TRACK = simulate_track(np.random.default_rng(0), "plane", units=5, duration=40)
TIME, XY = TRACK.time, TRACK.position
SPIKES = pd.DataFrame({"time_s": TRACK.spike_time, "unit": TRACK.spike_unit})
PLACES = pd.DataFrame(XY, columns=["x", "y"])
FRAMES = np.arange(len(TIME))
DEGREES = 40 * TIME % 360


def assert_same(found, kept=slice(None)):
    np.testing.assert_allclose(found.spike_time, TRACK.spike_time, atol=1e-9)
    np.testing.assert_allclose(found.time, TIME[kept], atol=1e-6)
    np.testing.assert_allclose(found.position, XY[kept])


@pytest.mark.parametrize(
    ("clock", "options"),
    [
        ({"timestamp": TIME}, {}),
        ({"frame": FRAMES, "time_s": TIME}, {}),
        ({"Time (ms)": 1000 * TIME}, {}),
        ({"time_us": 1e6 * TIME}, {"position_time_unit": "ms"}),
        ({"t": 1000 * TIME}, {"position_time_unit": "ms"}),
        ({"clock": TIME - 5}, {"columns": {"position_time": "clock"}, "position_start": 5}),
        ({"Frame": FRAMES}, {"frame_rate": 25}),
        ({}, {"frame_rate": 25}),
    ],
)
def test_tables_with_any_clock(tmp_path, clock, options):
    PLACES.assign(**clock).to_csv(tmp_path / "p.csv", index=False)
    assert_same(read_track(SPIKES, tmp_path / "p.csv", coordinates=["x", "y"], **options))


@pytest.mark.parametrize("clock", [{"time_s": TIME}, {"t": 1000 * TIME}, {"time_s": 1000 * TIME}])
def test_positions_inherit_the_spikes_unit_unless_their_header_is_right(clock):
    spikes = pd.DataFrame({"t": 1000 * TRACK.spike_time, "unit": TRACK.spike_unit})
    options = {"coordinates": ["x", "y"], "columns": {"time": "t"}, "time_unit": "ms"}
    assert_same(read_track(spikes, PLACES.assign(**clock), **options))


def test_where_rows_are_the_clock_a_lost_frame_must_be_written(tmp_path):
    kept, options = FRAMES % 100 > 2, {"coordinates": ["x", "y"], "frame_rate": 25}
    places = PLACES.where(pd.Series(kept), axis=0)
    places.to_csv(tmp_path / "p.csv", index=False, na_rep="NaN")
    assert_same(read_track(SPIKES, tmp_path / "p.csv", **options), kept)
    places.to_csv(tmp_path / "p.csv", index=False)
    with pytest.raises(InputError, match="line 2 is blank"):
        read_track(SPIKES, tmp_path / "p.csv", **options)


def test_bonsai_time_stamps_across_a_change_of_the_clocks(tmp_path):
    start = pd.Timestamp("2020-10-25T00:59:50Z")
    stamps = (start + pd.to_timedelta(TIME, "s")).tz_convert("Europe/London")
    text = stamps.strftime("%Y-%m-%dT%H:%M:%S.%f0%z").str.replace(r"00$", ":00", regex=True)
    PLACES.add_prefix("Value.").assign(Timestamp=text).to_csv(tmp_path / "p.csv", index=False)
    found = read_track(SPIKES, tmp_path / "p.csv", coordinates=["Value.X", "Value.Y"])
    assert_same(found)
    assert "taken to start at 0 s" in found.notes[0]


def write_deeplabcut(path, animals=()):
    """As DeepLabCut does: a data frame with levels of columns, written by pandas."""
    levels = {"scorer": ["net"]} | ({"individuals": animals} if animals else {})
    levels |= {"bodyparts": ["tail", "nose"], "coords": ["x", "y", "likelihood"]}
    columns = pd.MultiIndex.from_product(levels.values(), names=list(levels))
    sure = np.where(FRAMES % 50 == 7, 0.5, 0.99)
    values = np.tile(np.c_[XY + 5, sure[::-1], XY, sure], len(animals) or 1)
    pd.DataFrame(values, columns=columns).to_csv(path)
    return path


def test_deeplabcut(tmp_path):
    one, two = (
        write_deeplabcut(tmp_path / "1.csv"),
        write_deeplabcut(tmp_path / "2.csv", ["a", "b"]),
    )
    for path, names in ((one, ["nose"]), (one, ["nose_x", "nose_y"]), (two, ["b.nose"])):
        assert_same(read_track(SPIKES, path, coordinates=names, frame_rate=25), FRAMES % 50 != 7)
    assert_same(read_track(SPIKES, one, coordinates=["nose"], frame_rate=25, likelihood=0.4))
    for path, options, message in (
        (one, {"coordinates": ["nose"]}, "Set frame_rate"),
        (one, {"coordinates": ["noze"], "frame_rate": 25}, "there is no 'noze'"),
        (two, {"coordinates": ["nose"], "frame_rate": 25}, r"a\.nose\.x, a\.nose\.y, b\.nose\.x"),
    ):
        with pytest.raises(InputError, match=message):
            read_track(SPIKES, path, **options)


@pytest.mark.parametrize(
    ("variables", "options"),
    [
        (
            {"t": TIME, "X": XY[:, :1], "Y": XY[:, 1], "spiketimes": TIME + 1},
            {"coordinates": ["X", "Y"]},
        ),
        ({"pos": {"time_ms": 1000 * TIME, "xy": XY.T}, "t": TIME + 1}, {"coordinates": ["pos.xy"]}),
        ({"path": np.c_[TIME, XY]}, {"coordinates": ["path.2", "path.3"]}),
        ({"xy": XY}, {"coordinates": ["xy"], "frame_rate": 25}),
    ],
)
def test_matlab(tmp_path, variables, options):
    scipy.io.savemat(tmp_path / "p.mat", variables)
    assert_same(read_track(SPIKES, tmp_path / "p.mat", **options))


def test_netcdf_with_a_unit_of_time(tmp_path):
    time = xr.Variable("time", 1000 * TIME, {"units": "ms"})
    xr.Dataset({"xy": (("time", "axis"), XY)}, {"time": time}).to_netcdf(tmp_path / "p.nc")
    assert_same(read_track(SPIKES, tmp_path / "p.nc", coordinates=["xy"]))


def series(data=XY, **options):
    timing = {} if "rate" in options else {"timestamps": TIME}
    return SpatialSeries(name="xy", data=data, reference_frame="corner", **timing, **options)


def write_nwb(path, invalid=(), observed=None, **modules):
    file = pynwb.NWBFile("", "id", datetime(2020, 1, 1, tzinfo=UTC))
    for unit in range(5):
        more = {"obs_intervals": observed.get(unit, [[-1.0, 41.0]])} if observed else {}
        file.add_unit(spike_times=TRACK.spike_time[TRACK.spike_unit == unit], **more)
    for name, content in modules.items():
        file.create_processing_module(name, "").add(content)
    for start, stop in invalid:
        file.add_invalid_time_interval(start, stop)
    with pynwb.NWBHDF5IO(path, "w") as io:
        io.write(file)
    return path


def swap(path, name, values):
    with h5py.File(path, "a") as file:
        group = file["processing/behavior/xy"]
        attributes = dict(group[name].attrs)
        del group[name]
        group.create_dataset(name, data=values).attrs.update(attributes)
    return path


def test_nwb_series_of_one_name_with_a_rate_conversion_and_offset(tmp_path):
    scaled = series((XY - 5) / 2, conversion=2.0, offset=5.0, rate=25.0)
    modules = {"raw": Position(series(XY + 9)), "smoothed": Position(scaled)}
    path = write_nwb(tmp_path / "t.nwb", **modules)
    with pytest.raises(InputError, match="one of raw/Position/xy, smoothed/Position/xy"):
        read_track(path)
    assert_same(read_track(path, series="smoothed/Position/xy"))


def test_nwb_that_breaks_the_format(tmp_path):
    path = write_nwb(tmp_path / "t.nwb", behavior=series())
    assert_same(read_track(swap(path, "data", XY.T)))
    assert_same(read_track(swap(path, "data", np.c_[XY, XY + 1])))
    with pytest.raises(InputError, match="1,000 positions but 999 timestamps"):
        read_track(swap(path, "timestamps", TIME[1:]))


def test_nwb_invalid_times_are_gaps(tmp_path):
    found = read_track(write_nwb(tmp_path / "t.nwb", [(10.0, 20.0)], behavior=series()))
    assert np.isnan(found.position_at([15])).all()
    assert all([10, 20] in gaps.tolist() for gaps in map(found.unobserved.get, range(5)))


def test_nwb_spikes_stay_in_seconds_beside_positions_in_ms(tmp_path):
    options = {"coordinates": ["x", "y"], "columns": {"time": "time_ms"}, "time_unit": "ms"}
    places = PLACES.assign(time_ms=1000 * TIME)
    assert_same(read_track(write_nwb(tmp_path / "t.nwb"), places, **options))


def test_degrees_are_converted_where_the_file_says_so(tmp_path):
    path = write_nwb(tmp_path / "t.nwb", behavior=CompassDirection(series(DEGREES, unit="degrees")))
    table = pd.DataFrame({"time_s": TIME, "HD (°)": DEGREES})
    for found in (
        read_track(path),
        read_track(SPIKES, table, coordinates=["hd"], circular=True, angle_unit="rad"),
    ):
        assert found.circular
        np.testing.assert_allclose(found.position[:, 0], np.radians(DEGREES))


@pytest.mark.parametrize(
    ("places", "options", "message"),
    [
        (PLACES, {}, "have no times"),
        (PLACES.assign(time_s=TIME), {"frame_rate": 25}, "Leave frame_rate out"),
        (PLACES.assign(time_s=TIME), {"series": "xy"}, "only to positions in NWB"),
        (PLACES.assign(time_s=TIME), {"columns": {"position_time": "t"}}, "no column 't'"),
        (PLACES.assign(time_s="soon"), {}, "'soon' under 'time_s' is not a finite number"),
        (
            pd.DataFrame({"t": TIME, "x_cm": 1, "y_mm": 2}),
            {"coordinates": ["x_cm", "y_mm"]},
            "unit",
        ),
    ],
)
def test_nothing_is_ignored(places, options, message):
    with pytest.raises(InputError, match=message):
        read_track(SPIKES, places, **{"coordinates": ["x", "y"]} | options)


def test_nwb_says_when_each_unit_was_observed(tmp_path):
    found = read_track(
        write_nwb(tmp_path / "t.nwb", observed={3: [[0.0, 25.0]]}, behavior=series())
    )
    assert found.unobserved[3].tolist() == [[-np.inf, 0], [25, np.inf]]
    assert "1 unit counts only while it was observed." in found.notes


def test_a_phy_folder_with_its_labels_and_columns(tmp_path):
    np.save(tmp_path / "spike_times.npy", np.round((TRACK.spike_time + 1) * 30_000).astype(int))
    np.save(tmp_path / "spike_clusters.npy", TRACK.spike_unit + 8)
    (tmp_path / "params.py").write_text("sample_rate = 30000.")
    info = {"cluster_id": range(8, 13), "group": ["noise"] + ["good"] * 4, "sh": [1, 1, 2, 1, 1]}
    pd.DataFrame(info).to_csv(tmp_path / "cluster_info.tsv", sep="\t", index=False)
    found = read_track(tmp_path, PLACES.assign(time_s=TIME + 1), coordinates=["x"], where={"sh": 1})
    assert found.unit.tolist() == ["9", "11", "12"]
    expected = TRACK.spike_time[np.isin(TRACK.spike_unit, [1, 3, 4])] + 1
    np.testing.assert_allclose(found.spike_time, expected, atol=2e-5)
    found.to_dataset().to_netcdf(tmp_path / "t.nc")
    stored = Track.from_dataset(xr.load_dataset(tmp_path / "t.nc"))
    assert stored.unit_columns["sh"].tolist() == [1, 1, 1]


def test_binned_counts_come_back_as_they_were(tmp_path):
    edges = np.arange(201) / 5
    counts = np.histogram2d(TRACK.spike_time, TRACK.spike_unit, [edges, np.arange(6)])[0]
    counts[50:60, 2] = np.nan
    scipy.io.savemat(tmp_path / "q.mat", {"Q": counts, "path": np.c_[TIME, XY]})
    options = {"variable": "Q", "axes": ["time", "neuron"], "bin": 0.2, "start": 0}
    found = read_track(tmp_path / "q.mat", coordinates=["path.2"], **options)
    again = np.histogram2d(found.spike_time, found.spike_unit, [edges, np.arange(6)])[0]
    np.testing.assert_array_equal(again, np.nan_to_num(counts))
    np.testing.assert_allclose(found.unobserved[2][1], [10, 12])
    with pytest.raises(InputError, match=r"at least the counts' own, 0\.2 s"):
        decode_track(found)
