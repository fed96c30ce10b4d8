import h5py
import numpy as np
import pytest
import scipy.io
import xarray as xr

from sensillum import InputError
from sensillum.plume import importing
from sensillum.plume.storage import write
from tests.making import as_plume

PLUME = as_plume(np.random.default_rng(0).random((7, 1, 3, 5)))
MOVIE = PLUME.values[:, 0]
AXES = {"t": PLUME.time.values, "x": PLUME.x.values, "y": PLUME.y.values}


def imported(path, **options):
    with importing.open_gridded(path, **options) as frames:
        write(path.with_name("out.nc"), frames, {})
    return xr.load_dataset(path.with_name("out.nc")).concentration


def write_hdf5(path, arrays, **options):
    with h5py.File(path, "w", **options) as file:
        file.update(arrays)
    return path


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(importing, "PIECE_VALUES", 40)


@pytest.mark.parametrize("kind", ["NETCDF4", "NETCDF3_CLASSIC"])
def test_netcdf_in_any_order_with_a_falling_axis_and_fill_values(tmp_path, kind):
    holed = PLUME.where(PLUME.x != 2)
    stored = holed.squeeze("z").transpose("x", "time", "y").sortby("y", ascending=False).rename("c")
    stored.to_netcdf(tmp_path / "p.nc", format=kind, encoding={"c": {"_FillValue": -999}})
    xr.testing.assert_equal(imported(tmp_path / "p.nc"), holed)


def test_hdf5_with_spacing(tmp_path):
    path = write_hdf5(
        tmp_path / "p.h5", {"run/data": MOVIE, "run/mask": MOVIE, "run/east": AXES["x"]}
    )
    found = imported(
        path,
        variable="/run/data",
        axes=["time", "y", "x"],
        spacing={"time": 0.5, "y": 1},
        coordinates={"x": "run/east"},
    )
    xr.testing.assert_equal(found, PLUME.assign_coords(y=[0, 1, 2]))


def test_both_matlab_versions_take_axes_as_matlab_shows_them(tmp_path):
    arrays = {"c": MOVIE.transpose(1, 2, 0), **{name: axis[None] for name, axis in AXES.items()}}
    scipy.io.savemat(tmp_path / "5.mat", arrays)
    write_hdf5(
        tmp_path / "73.mat", {name: array.T for name, array in arrays.items()}, userblock_size=512
    )
    for name in ("5.mat", "73.mat"):
        xr.testing.assert_equal(imported(tmp_path / name, axes=["y", "x", "time"]), PLUME)


def test_the_wind_may_run_along_y(tmp_path):
    PLUME.rename(x="y", y="x").to_netcdf(tmp_path / "p.nc")
    xr.testing.assert_equal(imported(tmp_path / "p.nc", wind="+y"), PLUME)


@pytest.mark.parametrize(
    ("arrays", "options", "message"),
    [
        ({"a": MOVIE, "b": MOVIE}, {}, "set variable to one of a, b"),
        ({"a": MOVIE}, {"axes": None}, r"shape \(7, 3, 5\)\. Say which axis"),
        ({"a": MOVIE}, {}, "nothing gives the 7 values of time"),
        ({"a": MOVIE, **AXES}, {"axes": ["time", "x", "y"]}, "nothing gives the 3 values of x"),
        ({"a": MOVIE, **AXES, "t": AXES["t"] ** 2}, {"spacing": {"time": 1}}, "uneven"),
        ({"a": MOVIE, **AXES, "t": AXES["t"] % 2}, {}, "repeat, turn back"),
    ],
)
def test_nothing_is_guessed(tmp_path, arrays, options, message):
    with pytest.raises(InputError, match=rf"p\.h5: .*{message}"):
        imported(write_hdf5(tmp_path / "p.h5", arrays), **{"axes": ["time", "y", "x"]} | options)


@pytest.mark.parametrize("name", ["p.nc", "p.h5", "p.mat"])
def test_a_damaged_file_is_named(tmp_path, name):
    (tmp_path / name).write_text("not a plume")
    with pytest.raises(InputError, match=f"{name} is damaged"):
        imported(tmp_path / name)
