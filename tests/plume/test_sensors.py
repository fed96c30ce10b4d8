import numpy as np
import pandas as pd
import pytest
import xarray as xr
import yaml
from click.testing import CliRunner

from sensillum import InputError
from sensillum.cli.main import main
from sensillum.plume import learn_distance, read_sensors, record
from sensillum.plume.orientation import Orientation
from sensillum.plume.record import Record
from sensillum.plume.sensor_model import SensorModel
from sensillum.plume.statistics import plume_statistics
from sensillum.plume.survey import survey
from tests.making import as_plume

SMALL = {"memory": 10, "training_windows": 100, "test_windows": 300}
PLACES = "sensor,x (cm),y (cm)\na,1,0\nb,2,0.5\n"
WIDE = "time_s,a,b\n0,1,4\n0.5,2,\n1.5,3,6\n"
LONG = "sensor,time_s,value\nb,1.5,6\na,0,1\nb,0,4\na,0.5,2\nb,0.5,NA\na,1.5,3\n"
EXPECTED = [[1, 4], [2, np.nan], [np.nan, np.nan], [3, 6]]


def fading(frames=200, planes=1):
    return as_plume(
        np.random.default_rng(0).lognormal(0, 1, (frames, planes, 5, 8)) * 0.7 ** np.arange(8)
    )


def as_sensors(movie):
    return movie.stack(sensor=["z", "y", "x"]).reset_index("sensor")


def read(folder, traces=WIDE, places=PLACES, **options):
    (folder / "traces.csv").write_text(traces)
    (folder / "places.csv").write_text(places)
    return read_sensors(folder / "traces.csv", folder / "places.csv", **options)


def test_sensors_cut_from_a_movie_give_its_chi_at_those_points(tmp_path):
    movie = fading(planes=2)
    cut = as_sensors(movie).isel(sensor=np.random.default_rng(1).permutation(80)[:30])
    chosen = xr.zeros_like(movie.isel(time=0), bool)
    chosen.loc[{axis: cut[axis].variable for axis in "xyz"}] = True
    pd.DataFrame(cut.values, pd.Index(cut.time, name="time")).add_prefix("s").to_csv(
        tmp_path / "t.csv"
    )
    places = pd.DataFrame({axis: cut[axis] for axis in "xyz"}).add_prefix("s", axis=0)
    places.to_csv(tmp_path / "p.csv", index_label="sensor")
    found, expected = (
        learn_distance(plume, [0, 0], **SMALL)
        for plume in (read_sensors(tmp_path / "t.csv", tmp_path / "p.csv"), movie.where(chosen))
    )
    assert found.chi.sel(region="all", features="average").max() < 0.5
    for name in ("chi", "chi_crosswind", "chi_error", "floor", "near"):
        np.testing.assert_array_equal(found[name], expected[name])


def test_sensors_give_a_movies_statistics():
    records = [Record(plume) for plume in (fading(), as_sensors(fading()))]
    first, second = (plume_statistics(one, survey(one, Orientation(), [0, 0])) for one in records)
    xr.testing.assert_equal(first, second)


@pytest.mark.parametrize("table", [WIDE, LONG])
def test_wide_and_long_tables_keep_their_gaps_and_units(tmp_path, table):
    traces = read(tmp_path, table)
    np.testing.assert_array_equal(traces, EXPECTED)
    assert (traces.time[1], traces.time.units, traces.x.units) == (0.5, "s", "cm")
    assert traces.y.values.tolist() == [0, 0.5]


def test_netcdf_may_have_an_axis_of_experiments(tmp_path):
    values = np.arange(12.0).reshape(2, 3, 2)
    coordinates = {"time": [0, 1, 2], "x": (("sensor", "experiment"), [[1, 3], [2, 4]])}
    data = xr.DataArray(values, coordinates, ("experiment", "time", "sensor"), "ppm")
    data.assign_coords(y=0).to_netcdf(tmp_path / "array.nc")
    traces = read_sensors(tmp_path / "array.nc")
    np.testing.assert_array_equal(traces, np.hstack(values))
    assert traces.x.values.tolist() == [1, 2, 3, 4]


def test_each_experiment_has_its_own_positions_and_is_split_at_its_own_middle(tmp_path):
    for name, times in {"run1": np.arange(8), "run2": 100 + np.arange(4)}.items():
        pd.DataFrame({"time": times, "a": times}).to_csv(tmp_path / f"{name}.csv", index=False)
    (tmp_path / "places.csv").write_text("experiment,sensor,x,y\nrun1,a,1,0\nrun2,a,5,0\n")
    traces = read_sensors(tmp_path / "run*.csv", tmp_path / "places.csv")
    assert traces.x.values.tolist() == [1, 5]
    short = Record(traces).series(0, [1])[0]
    np.testing.assert_array_equal(short, [np.nan, np.nan, 100, 101, 102, 103, np.nan, np.nan])


def test_rounded_times_are_even_and_uneven_ones_are_interpolated_on_request(tmp_path):
    rows = "".join(f"{frame / 15:.3f},{frame},0\n" for frame in range(3000))
    np.testing.assert_array_equal(read(tmp_path, "time,a,b\n" + rows)[:, 0], range(3000))
    uneven = "time,a,b\n" + "".join(f"{t},{2 * t},0\n" for t in (0, 1, 2.5, 3, 4, 9, 10))
    with pytest.raises(InputError, match=r"uneven.* Set resample"):
        read(tmp_path, uneven)
    found = read(tmp_path, uneven, resample=1)[:, 0]
    np.testing.assert_allclose(found, [0, 2, 4, 6, 8, *[np.nan] * 4, 18, 20])


@pytest.mark.parametrize(
    ("baseline", "drift"),
    [({"clean": [0, 5]}, 0), ({"quantile": 0.1}, 0), ({"quantile": 0.1, "span": 20}, 0.002)],
)
def test_baselines_are_removed(tmp_path, baseline, drift):
    time = np.arange(300)
    odour = time % 10 > 6
    table = pd.DataFrame({"time": time, "a": odour + 7 + drift * time, "b": 2 * odour - 3})
    found = read(tmp_path, table.to_csv(index=False), baseline=baseline)
    np.testing.assert_allclose(found, np.outer(odour, [1, 2]), atol=0.02)


def test_what_is_left_out_is_said(tmp_path):
    notes = read(tmp_path, WIDE.replace(",b", ",humidity")).notes
    assert "left out the column humidity" in notes
    assert "no trace for the sensor b" in notes
    assert "no values for sensor 'b'" in read(tmp_path, "time,a,b\n0,1,\n1,2,\n").notes


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"traces": WIDE + "0,1,1\n"}, "the time 0 twice"),
        ({"traces": WIDE + ",1,1\n"}, "line 5 has no time"),
        ({"traces": WIDE + "2,1,1\n9000,1,1\n"}, "stray time"),
        ({"traces": "0,1,2\n1,2,3\n"}, "no column 'time'"),
        ({"traces": LONG + "c,0,1\nc,0.5,1\n"}, "sensor 'c' has no position"),
        ({"places": PLACES + "a,3,0\n"}, "line 4 puts the sensor 'a' in a second place"),
        ({"places": PLACES.replace("y (cm)", "y (m)")}, "one unit"),
        ({"baseline": {"clean": [50, 60]}}, "no sample in the clean time"),
        ({"baseline": {}}, "either clean"),
        ({"columns": {"time": "clock"}}, "no table has a column 'clock'"),
    ],
)
def test_faults_are_named(tmp_path, given, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, **given)


def test_in_still_air_distance_is_radial_and_scattered_heights_form_one_plane():
    rng = np.random.default_rng(0)
    places = rng.normal(size=(3, 40))
    radius = np.linalg.norm(places, axis=0)
    coordinates = {axis: ("sensor", along + 1) for axis, along in zip("xyz", places, strict=True)}
    odour = rng.lognormal(0, 0.1, (200, 40)) / radius
    traces = xr.DataArray(odour, coordinates | {"time": range(200)}, ("time", "sensor"))
    skill = learn_distance(traces, [1, 1, 1], wind="none", **SMALL)
    assert skill.near == pytest.approx(np.median(radius))
    assert skill.chi.sel(region="all", features="average").item() < 0.02
    assert skill.chi_crosswind.isnull().all()
    assert "all count as one plane" in skill.notes


def test_a_sensor_lags_exponentially_across_pieces_and_saturates(monkeypatch):
    monkeypatch.setattr(record, "PIECE_VALUES", 3)
    odour = np.r_[0, np.ones(10), np.nan, 0.3]
    sensed = Record(as_plume(odour.reshape(-1, 1, 1, 1)), sensor=SensorModel(2, saturation=0.8))
    expected = np.minimum(1 - np.exp(-sensed.times[:11] / 2), 0.8)
    np.testing.assert_allclose(sensed.series(0, [0])[0], [*expected, np.nan, 0.3], rtol=1e-5)


def test_a_sensors_noise_is_the_same_at_each_reading_and_stays_under_the_floor():
    plume = fading(1000).where(lambda odour: odour.y == 0, 0)
    sensed = Record(plume, sensor=SensorModel(noise=0.01))
    noise = sensed.series(0, np.arange(8))
    np.testing.assert_array_equal(noise, sensed.series(0, np.arange(8)))
    assert noise.std() == pytest.approx(0.01, rel=0.03)
    surveyed = survey(sensed, Orientation(), [0, 0])
    assert surveyed.floor == pytest.approx(0.04, rel=0.01)
    assert not surveyed.cone.drop_sel(y=0).any()


def test_init_makes_several_files_the_experiments_of_one_plume(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"run1.csv": WIDE, "run2.csv": LONG, "places.csv": PLACES}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert "4 sensor traces" in CliRunner().invoke(main, ["init", *files]).output
    (plume,) = yaml.safe_load((tmp_path / "config.yaml").read_text())["plumes"].values()
    assert (plume["path"], plume["sensors"]) == ("run*.csv", "places.csv")
