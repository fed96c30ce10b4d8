"""What release 0.1.0 stored, and the names that its manual shows.

``released_project`` holds results of that release, for a series whose field files are gone.
"""

import shutil
from pathlib import Path

import xarray as xr

import sensillum
from sensillum.studies.registry import FIGURES, load
from tests.running import run

RELEASED = Path(__file__).with_name("released_project")
EXPORT = "results/plume/p/concentration.nc"
PYTHON_NAMES = {
    "spikes": "read Recording convolve van_rossum victor_purpura simulate_antennal_lobe "
    "simulate_lif",
    "discrimination": "sweep summarise neurons_needed slope intervals permutation_test controls "
    "weight_profiles confusion",
    "information": "bounds signal_bounds",
    "decoding": "posterior kernel_weights read_track Track decode_track",
    "sparse": "basis_pursuit variability",
    "nek5000": "sample",
    "plume": "features KernelRidgeCV",
    "flow": "Case Simulation",
}


def test_a_project_whose_field_files_are_gone_keeps_its_export_and_reaches_the_page(tmp_path):
    project = shutil.copytree(RELEASED, tmp_path / "project")
    output = run(project, "--set-threads", "solve_flow=12")
    assert "3 of 3 source files are gone" in output
    assert (project / EXPORT).read_bytes() == (RELEASED / EXPORT).read_bytes()
    assert "<img" in (project / "results/index.html").read_text(encoding="utf-8")
    old, new = (xr.load_dataset(one / "results/plume/p/field.nc") for one in (RELEASED, project))
    assert old.data_vars.keys() <= new.data_vars.keys()


def test_released_python_names_exist():
    for module, names in PYTHON_NAMES.items():
        assert set(names.split()) <= set(getattr(sensillum, module).__all__)


def test_released_figure_targets_exist():
    assert set((RELEASED / "figures.txt").read_text(encoding="utf-8").split()) <= FIGURES.keys()


def test_released_settings_exist():
    """The file spells out every setting of that release that has a default."""
    assert load([RELEASED / "every_setting.yaml"]).datasets()
