import h5py
import netCDF4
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


PACKED = {"dtype": "i2", "scale_factor": 1e-4, "add_offset": 0.5, "_FillValue": -32768}
TYX = ["time", "y", "x"]


@pytest.mark.parametrize("encoding", [PACKED, {"_FillValue": -9999.0}, {"missing_value": -1.0}])
def test_packed_and_missing_values_are_read_as_xarray_reads_them(tmp_path, encoding):
    holed = PLUME.where(PLUME.x != 2)
    holed.to_netcdf(tmp_path / "p.h5", engine="netcdf4", encoding={"concentration": encoding})
    expected = xr.load_dataarray(tmp_path / "p.h5", engine="netcdf4")
    np.testing.assert_allclose(expected, holed, atol=1e-4)
    xr.testing.assert_equal(imported(tmp_path / "p.h5"), expected)

    raw = xr.load_dataarray(tmp_path / "p.h5", engine="netcdf4", mask_and_scale=False)
    with h5py.File(write_hdf5(tmp_path / "q.h5", {"c": raw.values[:, 0], **AXES}), "a") as file:
        file["c"].attrs.update(raw.attrs)
        file["nothing"] = h5py.Empty("f4")
    xr.testing.assert_equal(imported(tmp_path / "q.h5", axes=TYX), expected)


def write_netcdf(path, values, group=None, **attributes):
    with netCDF4.Dataset(path, "w") as file:
        for name, axis in zip(TYX, (AXES["t"], AXES["y"], AXES["x"]), strict=True):
            file.createDimension(name, len(axis))
            file.createVariable(name, "f8", name)[:] = axis
        home = file.createGroup(group) if group else file
        home.createVariable("c", values.dtype, TYX)[: len(values)] = values
        home["c"].setncatts(attributes)
    return path


@pytest.mark.parametrize(
    "attributes", [{}, {"valid_range": [20, 80]}, {"valid_max": 70}, {"_Unsigned": "true"}]
)
def test_groups_valid_ranges_and_unwritten_frames_are_read_as_netcdf_reads_them(
    tmp_path, attributes
):
    frames = 7 if "_Unsigned" in attributes else 6
    values = (120 * MOVIE[:frames] - 10).astype("i2")
    path = write_netcdf(tmp_path / "p.nc", values, "run/data", **attributes)
    with netCDF4.Dataset(path) as file:
        expected = file["run/data/c"][:].astype(float).filled(np.nan)
    xr.testing.assert_equal(imported(path), PLUME.copy(data=expected[:, None]))


@pytest.mark.parametrize("kind", ["u1", "u2"])
def test_saturated_pixels_keep_their_value_and_are_counted(tmp_path, kind):
    pixels = (MOVIE[:6] * 1.2).clip(0, 1) * np.iinfo(kind).max
    found = imported(write_netcdf(tmp_path / "p.nc", pixels.astype(kind)))
    np.testing.assert_array_equal(found[:6, 0], pixels.astype(kind))
    assert found[6].isnull().all()
    notes = xr.load_dataset(tmp_path / "out.nc").notes
    assert notes.startswith(f"{(MOVIE[:6] * 1.2 >= 1).sum()} values are saturated")


@pytest.mark.parametrize("indexing", ["xy", "ij"])
def test_coordinates_from_meshgrid(tmp_path, indexing):
    x, y = np.meshgrid(AXES["x"], AXES["y"], indexing=indexing)
    scipy.io.savemat(tmp_path / "p.mat", {"c": MOVIE, "X": x, "Y": y, "t": AXES["t"]})
    xr.testing.assert_equal(imported(tmp_path / "p.mat", axes=TYX), PLUME)


def test_numpy_files_and_coordinates_in_another_file(tmp_path):
    np.save(tmp_path / "p.npy", MOVIE)
    np.savez_compressed(tmp_path / "p.npz", c=MOVIE, about={"pickled": True}, **AXES)
    scipy.io.savemat(tmp_path / "axes.mat", AXES)
    xr.testing.assert_equal(imported(tmp_path / "p.npz", axes=TYX), PLUME)
    found = imported(tmp_path / "p.npy", axes=TYX, coordinate_file=tmp_path / "axes.mat")
    xr.testing.assert_equal(found, PLUME)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("frames/{number}", {"spacing": {"time": 0.5}}),
        ("run2/frame_{number}", {"spacing": {"time": 0.5}, "variable": "run2"}),
        ("t={time:g}", {"spacing": {"time": 0.5}, "variable": "t=*"}),
        ("step{number}/c", {}),
    ],
)
def test_a_dataset_for_each_frame(tmp_path, name, options):
    with h5py.File(write_hdf5(tmp_path / "p.h5", {k: AXES[k] for k in "xy"}), "a") as file:
        for i, time in enumerate(AXES["t"]):
            frame = file.create_dataset(name.format(number=5 * i, time=time), data=MOVIE[i])
            frame.parent.attrs["time"] = time
    xr.testing.assert_equal(imported(tmp_path / "p.h5", axes=TYX, **options), PLUME)


SQUARE = dict(zip("yx", np.meshgrid(np.arange(3.0), np.arange(3.0)), strict=True))
FRAMES = {f"f{i}": MOVIE[0] for i in (1, 2, 3, 5)}


@pytest.mark.parametrize(
    ("arrays", "options", "message"),
    [
        ({"spikes": np.arange(9.0)}, {}, r"holds spikes \(9,\)\. If these are spikes"),
        ({"a": MOVIE[..., :3], "t": AXES["t"], **SQUARE}, {}, "'y' does not vary along"),
        ({"a": MOVIE, **AXES, "x": MOVIE[0]}, {}, "curved or turned"),
        ({"a": MOVIE, **AXES}, {"coordinates": {"z": "x"}}, "z is none of the axes"),
        (FRAMES, {"spacing": {"time": 1}}, "numbers have gaps"),
        (FRAMES | {"f4": MOVIE[0].T}, {}, r"f4 has shape \(5, 3\)"),
        (FRAMES, {"axes": ["y", "x", "time"]}, "time comes first"),
    ],
)
def test_messages_name_the_cause(tmp_path, arrays, options, message):
    with pytest.raises(InputError, match=message):
        imported(write_hdf5(tmp_path / "p.h5", arrays), **{"axes": TYX} | options)
