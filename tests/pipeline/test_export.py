import shlex
import shutil
import tracemalloc

import numpy as np
import pytest
import xarray as xr
from click.testing import CliRunner

from sensillum.cli.main import main
from tests.making import UNIT, write_series
from tests.reference.nek5000 import write_snapshot
from tests.running import planned, run

RESULT = "results/plume/p/concentration.nc"
CONFIG = "plumes:\n  p: {path: field files/case.nek5000, learn: false, heights: [0.5]}\n"


def export(*arguments):
    return CliRunner().invoke(main, ["export", *map(str, arguments)], catch_exceptions=False)


def test_planes_follow_the_vertical_axis_and_the_wind(tmp_path):
    options = [
        "--vertical",
        "y",
        "--wind",
        "-z",
        "--height",
        "0.25",
        "--height",
        "1",
        "--grid",
        "z",
        "-0.5",
        "1",
        "0.5",
    ]
    assert export(write_series(tmp_path), "-o", tmp_path / "out.nc", *options).exit_code == 0
    stored = xr.load_dataset(tmp_path / "out.nc")
    expected = (2 * stored.time + 10 * stored.z + stored.y + 100 * stored.x).where(stored.x >= 0)
    np.testing.assert_allclose(stored.concentration, expected, rtol=1e-6)
    assert stored.concentration.shape == (3, 2, 11, 4)
    assert stored.concentration.encoding["zlib"]
    assert (stored.wind, stored.vertical) == ("-z", "y")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--height 3", "case0.f00001: the plane at z = 3 lies outside the mesh"),
        ("--field S01", "It holds: T"),
        ("--grid x 0 1 1e-9", "over the limit"),
        ("--grid x 1 0 1", "first ≤ last"),
        ("--wind z", "both along z"),
    ],
)
def test_a_refused_export_leaves_no_file(tmp_path, options, message):
    result = export(write_series(tmp_path / "in"), "-o", tmp_path / "out.nc", *options.split())
    assert (result.exit_code, message in result.output) == (1, True), result.output
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_only_an_export_that_can_be_made_again_is_written_over(tmp_path):
    metafile, out = write_series(tmp_path), tmp_path / "out.nc"
    assert [export(metafile, "-o", out).exit_code for _ in range(2)] == [0, 0]
    (tmp_path / "case0.f00003").unlink()
    for target in (out, metafile, tmp_path / "case0.f00002"):
        before = target.read_bytes()
        assert "Choose another name" in export(metafile, "-o", target).output
        assert target.read_bytes() == before


def test_memory_does_not_grow_with_the_snapshots(tmp_path):
    grid = shlex.split("--grid x 0 1 0.005 --grid y 0 1 0.005 --height 0.5")

    def peak(count):
        metafile = write_series(tmp_path / str(count), range(1, count + 1))
        tracemalloc.start()
        export(
            metafile,
            "-o",
            tmp_path / f"{count}.nc",
            *grid,
        )
        found = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return found

    peak(1)
    assert peak(200) < 1.1 * peak(20)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    write_series(folder / "field files")
    (folder / "config.yaml").write_text(CONFIG)
    run(folder, RESULT)
    return folder


@pytest.fixture
def project(exported, tmp_path):
    return shutil.copytree(exported, tmp_path / "project")


@pytest.mark.xdist_group("export")
class TestAFinishedExport:
    def test_survives_losing_some_files_and_a_change_of_settings(self, exported, project):
        (project / "field files/case0.f00003").unlink()
        write_series(project / "field files", [4])
        (project / "config.yaml").write_text(CONFIG.replace("0.5", "0.75"))
        output = run(project)
        assert (project / RESULT).read_bytes() == (exported / RESULT).read_bytes()
        for said in (output, (project / "results/index.html").read_text(encoding="utf-8")):
            assert "1 of 3 source files is gone" in said
            assert "NOT applied. The export was made with heights: [0.5]" in said
            assert "lacks 1 newer" in said
        assert not planned(project)

    def test_survives_losing_everything_else(self, exported, project):
        for folder in ("field files", ".snakemake", "results/plume/p/kept"):
            shutil.rmtree(project / folder)
        assert "3 of 3 source files are gone" in run(project, RESULT, "--forceall")
        assert (project / RESULT).read_bytes() == (exported / RESULT).read_bytes()

    def test_is_replaced_while_its_files_are_there(self, project):
        (project / "config.yaml").write_text(CONFIG.replace("0.5", "0.75"))
        write_series(project / "field files", [4])
        run(project, RESULT)
        assert xr.load_dataset(project / RESULT).z == 0.75
        assert len(list(project.glob("results/plume/p/kept/*"))) == 1

    def test_is_neither_used_for_another_run_with_the_same_names_nor_lost(self, exported, project):
        shutil.rmtree(project / "field files")
        write_series(project / "field files", [1, 2], scale=2)
        assert "An earlier export, of other files, is kept" in run(project, RESULT)
        old, new = (
            xr.load_dataset(folder / RESULT).concentration for folder in (exported, project)
        )
        np.testing.assert_allclose(new, 2 * old[:2])
        assert (exported / RESULT).read_bytes() in [
            path.read_bytes() for path in project.glob("results/plume/p/kept/*")
        ]

    def test_is_not_lost_when_a_new_export_fails_part_way(self, exported, project):
        write_snapshot(project / "field files", 4, 2, {"T": UNIT[:, 0] * np.nan})
        assert "case0.f00004 holds NaN" in run(project, RESULT, succeeds=False)
        assert not (project / RESULT).exists()
        (kept,) = project.glob("results/plume/p/kept/*")
        assert kept.read_bytes() == (exported / RESULT).read_bytes()


def test_a_changed_coordinate_file_is_exported_again(tmp_path):
    np.save(tmp_path / "movie.npy", np.ones((4, 2, 3)))
    (tmp_path / "config.yaml").write_text(
        "plumes: {p: {path: movie.npy, axes: [time, y, x], coordinate_file: axes.npz, "
        "spacing: {time: 1, y: 1}, learn: false}}"
    )
    for x in ([0, 1, 3], [0, 2, 3]):
        np.savez(tmp_path / "axes.npz", x=x)
        run(tmp_path, RESULT)
        np.testing.assert_array_equal(xr.load_dataset(tmp_path / RESULT).x, x)
