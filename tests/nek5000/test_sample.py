import shutil

import numpy as np
import pandas as pd
import pytest
from scipy.interpolate import BarycentricInterpolator

from sensillum import InputError
from sensillum.nek5000 import mesh as mesh_module
from sensillum.nek5000 import sample
from sensillum.nek5000.field_file import FieldFile
from sensillum.nek5000.series import open_series
from tests.reference.nek5000 import box_nodes, reference_nodes, write_metafile, write_snapshot


def bend(unit, amount):
    """A smooth map of degree 2, so that elements of order 2 and up hold it exactly."""
    return unit + amount * np.roll(unit, 1, axis=-2) ** 2


def polynomial(unit, degree, time):
    return time + np.prod((unit - 0.3) ** degree + 0.5 * unit, axis=-2) + unit[..., 0, :]


@pytest.mark.parametrize("seed", range(24))
def test_random_layouts_are_read_exactly(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(mesh_module, "PIECE_NODES", 500)
    monkeypatch.setattr(mesh_module, "POINTS_AT_ONCE", 90)
    rng = np.random.default_rng(seed)
    dimensions, word = 2 + seed % 2, (4, 8)[seed // 2 % 2]
    cells, count, even = rng.integers(2, 5, dimensions), 6, rng.random() < 0.3
    unit = box_nodes(cells, count, even)
    numbers = np.sort(rng.choice(5 * len(unit), len(unit), replace=False))
    layout = {
        "case": "run7",
        "word": word,
        "in_folders": rng.random() < 0.5,
        "parts": int(rng.choice([1, 2, 3, 11])),
    }
    amounts = [0.3, 0.3, 0.15, 0.15]
    for step, amount in enumerate(amounts):
        rows = rng.permutation(len(unit))
        value = polynomial(unit, count - 1, step)[rows]
        blocks = {"X": bend(unit, amount)[rows]} if step % 2 == 0 else {}
        blocks |= {"U": np.stack([value * 0, value, value * 0][:dimensions], axis=1)}
        blocks |= {"P": -value} if rng.random() < 0.5 else {}
        blocks |= {"S01": value * 0, "S02": value}
        paths = write_snapshot(
            tmp_path,
            step + 1,
            step / 2,
            blocks,
            numbers=numbers[rows],
            order=rng.choice(["<", ">"]),
            **layout,
        )
    template = "A?/" * layout["in_folders"] + "run7%01d.f%05d"
    named = [tmp_path, paths[-1], write_metafile(tmp_path, 2, "run7", template=template)][seed % 3]

    places = rng.uniform(-0.15, 1.15, (dimensions, 200))
    places[0, :30], places[1, 20:50] = 0, 1
    places[(np.abs(places) < 1e-3) | (np.abs(places - 1) < 1e-3)] //= 0.99
    places = np.where(places == -1, 0, places)
    inside = ((places >= 0) & (places <= 1)).all(axis=0)
    for steps, field in ((slice(0, 2), "S02"), (slice(2, 4), "Uy")):
        found = sample(named, bend(places, amounts[steps][0]).T, field)
        assert found.time.values.tolist() == [0, 0.5, 1, 1.5]
        expected = [
            np.where(inside, polynomial(places, count - 1, step), np.nan) for step in range(4)
        ]
        np.testing.assert_allclose(found[steps], expected[steps], atol=5e-6 if word == 4 else 1e-12)


def test_thin_curved_elements_and_their_bulges(tmp_path):
    unit = box_nodes((3, 6), 6)
    radius, angle = 1 + 0.01 * unit[:, 1], 0.4 + 4 * unit[:, 0]
    mesh = np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=1)
    write_snapshot(tmp_path, 1, 0, {"X": mesh, "T": mesh[:, 0] - 2 * mesh[:, 1]}, word=8)
    rng = np.random.default_rng(0)
    radius, angle = (
        rng.choice([0.9999, 1.0001, 1.005, 1.0099, 1.0101], 2000),
        rng.uniform(0.41, 4.39, 2000),
    )
    x, y = radius * np.cos(angle), radius * np.sin(angle)
    expected = np.where((radius > 1) & (radius < 1.01), x - 2 * y, np.nan)
    np.testing.assert_allclose(sample(tmp_path, np.column_stack([x, y]))[0], expected, atol=1e-11)


def test_many_even_nodes_do_not_magnify_rounding(tmp_path):
    unit = box_nodes((1, 1), 30, even=True)
    write_snapshot(tmp_path, 1, 0, {"X": unit, "T": np.sin(3 * unit.sum(axis=1))})
    points = np.random.default_rng(0).random((2000, 2))
    np.testing.assert_allclose(
        sample(tmp_path, points)[0], np.sin(3 * points.sum(axis=1)), atol=1e-5
    )


UNIT = box_nodes((2, 2), 6)
POINTS = [[0.2, 0.2, 9], [0.8, 0.8, 9]]


def write_series(folder, times, values=None, **layout):
    for counter, (time, value) in enumerate(zip(times, values or times, strict=True), 1):
        blocks = ({"X": UNIT} if counter == 1 else {}) | {"T": np.full((4, 36), value)}
        write_snapshot(folder, counter, time, blocks, **layout)


@pytest.mark.parametrize(
    ("times", "values", "kept"),
    [
        ([1, 2, 3, 4, 3, 4, 5], [0, 0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 1]),
        ([4, 5, 1, 2, 3, 4], [1, 1, 0, 0, 0, 0], [0, 0, 0, 1, 1]),
        ([1, 2, 3, 4, 5, 2 + 1e-9, 3 - 1e-9], [0, 0, 0, 0, 0, 1, 1], [0, 1, 1, 0, 0]),
    ],
)
def test_a_restart_replaces_the_times_that_it_covers(tmp_path, times, values, kept):
    write_series(tmp_path, times, values)
    found = sample(tmp_path, POINTS)
    np.testing.assert_allclose(found.time, [1, 2, 3, 4, 5])
    np.testing.assert_allclose(found[:, 0], kept, atol=1e-6)
    assert "a restart covers the same times" in found.notes


def test_later_files_may_change_order_or_hold_a_subset(tmp_path):
    write_snapshot(tmp_path, 0, 0, {"X": UNIT})
    write_snapshot(tmp_path, 1, 1, {"T": box_nodes((2, 2), 30)[:, 0]})
    write_snapshot(tmp_path, 2, 2, {"T": UNIT[2:, 0]}, numbers=[3, 4], word=8)
    np.testing.assert_allclose(sample(tmp_path, POINTS), [[0.2, 0.8], [np.nan, 0.8]], atol=1e-6)


def test_other_series_in_the_folder_are_kept_apart(tmp_path):
    write_series(tmp_path, [1, 2])
    write_series(tmp_path, [7], case="avgcase")
    write_series(tmp_path, [8], case="case1")
    assert sample(tmp_path / "case0.f00002", POINTS).time.values.tolist() == [1, 2]
    with pytest.raises(InputError, match="several series: avgcase, case, case1"):
        sample(tmp_path, POINTS)
    assert sample(write_metafile(tmp_path, 1, first=2), POINTS).time.values.tolist() == [2]


def overwrite(offset, new):
    def damage(path):
        old = path.read_bytes()
        path.write_bytes(old[:offset] + new + old[offset + len(new) :])

    return damage


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("case1.f00002", lambda p: p.write_bytes(p.read_bytes()[:-1]), "case1.f00002 is truncated"),
        ("case1.f00002", lambda p: p.write_bytes(b""), "case1.f00002 is truncated"),
        (
            "case1.f00002",
            lambda p: p.unlink(),
            "case0.f00002 is one of 2 parts, and part 1 is missing",
        ),
        (
            "case0.f00001",
            lambda p: [f.unlink() for f in p.parent.glob("*1")],
            "case0.f00002 has no mesh",
        ),
        ("case1.f00002", overwrite(136, b"\1\0\0\0"), "case1.f00002 has a corrupt element map"),
        ("case0.f00002", overwrite(136, b"\1\1\1\1"), "case0.f00002 are not those of the mesh"),
        (
            "case0.f00002",
            overwrite(0, b"  36"),
            "case0.f00002 does not start with '#std', so it is a legacy",
        ),
        ("case0.f00002", overwrite(132, b"oops"), "case0.f00002 has a corrupt header"),
        ("case0.f00002", overwrite(16, b"9999999999 9999999999"), "case0.f00002 is truncated"),
        ("case0.f00002", overwrite(39, b"9"), "headers disagree"),
        ("case0.f00002", overwrite(144, b"\xff" * 4), "case0.f00002 holds NaN"),
        ("case0.f00001", overwrite(144, b"\xff" * 4), "case0.f00001 has a corrupt mesh"),
    ],
)
def test_damage_is_named(tmp_path, name, damage, message):
    write_series(tmp_path, [1, 2], parts=2)
    damage(tmp_path / name)
    with pytest.raises(InputError, match=message):
        sample(tmp_path, POINTS)


def test_an_absent_field_lists_those_present(tmp_path):
    write_snapshot(tmp_path, 1, 0, {"X": UNIT, "U": UNIT, "S01": UNIT[:, 0]})
    with pytest.raises(InputError, match=r"case0\.f00001 has no field 'T'\. It holds: Ux, Uy, S01"):
        sample(tmp_path, POINTS)


def test_every_oracle_of_nek5000s_own_interpolation(reference_data):
    oracles = sorted((reference_data / "nek5000").rglob("oracle_*.csv"))
    assert len(oracles) == 16
    for path in oracles:
        oracle = pd.read_csv(path)
        times = oracle.time.unique()
        points = oracle[oracle.time == times[0]][["x", "y", "z"]]
        found = sample(path.parent, points, path.stem.removeprefix("oracle_"))
        expected = oracle.value.to_numpy().reshape(len(times), -1)
        tolerance = (1e-12 if path.parent.name == "scalars2d" else 1e-6) * np.nanmax(
            np.abs(expected)
        )
        np.testing.assert_allclose(
            found.sel(time=times, method="nearest", tolerance=1e-9),
            expected,
            rtol=0,
            atol=tolerance,
            err_msg=str(path),
        )


def test_points_on_a_real_curved_wall_are_inside(reference_data):
    angle = np.linspace(0, np.pi, 200)
    wall = np.column_stack([0.5 * np.cos(angle), np.linspace(-1.5, 1.5, 200), 0.5 * np.sin(angle)])
    assert np.abs(sample(reference_data / "nek5000/channel3d", wall, "Ux")).max(skipna=False) < 1e-3


@pytest.mark.parametrize(
    "name", ["m12io_test0.f00001", "m22io_test0.f00001", "m22io_test0.f00002", "m22io_test1.f00003"]
)
def test_public_files_meet_their_formulas_at_nodes_and_scipy_between(reference_data, name):
    path = reference_data / "nek5000/public/io_test" / name
    file = FieldFile.open(path)
    count, tolerance = file.nodes[0], 1e-6 if file.word == 4 else 1e-12
    basis = BarycentricInterpolator(reference_nodes(count), np.eye(count))(
        np.linspace(-0.99, 0.99, 7)
    )

    def between(block):
        values = file.read(block, slice(None)).reshape(file.elements, -1, count, count, count)
        return np.einsum("eakji,ck,dj,fi->aecdf", values, basis, basis, basis, optimize=True)

    x, y, z = file.read("mesh", slice(None)).transpose(1, 0, 2).reshape(3, -1).astype(float)
    formulas = {
        name: np.hypot(x, y) * np.cos(k * np.arctan2(y, x))
        for k, name in enumerate(["T", "S01", "S02"], 2)
    }
    for field, expected in (formulas | {"P": x * y * z}).items():
        np.testing.assert_allclose(
            sample(path, np.column_stack([x, y, z]), field)[0], expected, atol=tolerance
        )
        found = sample(path, between("mesh").reshape(3, -1).T, field)[0]
        np.testing.assert_allclose(found, between(field).ravel(), atol=tolerance)


@pytest.mark.parametrize(
    "name",
    [
        "ktauChannel/r.fld",
        "pysemtools/mixlay0.f00001",
        "pysemtools/cylinder_mesh0.f00000",
        "pysemtools/lid_mesh0.f00000",
    ],
)
def test_public_files_give_their_own_nodal_values(reference_data, name):
    path = reference_data / "nek5000/public" / name
    snapshot = open_series(path).snapshots[0].header
    nodes = snapshot.read("mesh", slice(0, 20)).transpose(0, 2, 1)
    field = snapshot.fields()[0]
    stored = snapshot.read(snapshot.find(field)[0], slice(0, 20), 0)
    found = sample(path, nodes.reshape(-1, snapshot.dimensions), field)
    np.testing.assert_allclose(found[0], stored.ravel(), atol=1e-4 * max(np.abs(stored).max(), 1))


def test_a_real_legacy_file_is_refused(reference_data, tmp_path):
    shutil.copy(reference_data / "nek5000/public/io_test/fb2io_test.fld01", tmp_path)
    with pytest.raises(InputError, match=r"fb2io_test\.fld01 .* legacy"):
        sample(tmp_path, POINTS)
