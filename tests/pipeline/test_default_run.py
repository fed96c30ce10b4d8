"""The test preset on the built-in data, with every study."""

import csv
import re

import numpy as np
import pytest
import xarray as xr
from PIL import Image

from sensillum.pipeline.findings import Findings
from sensillum.studies.registry import FIGURES, STUDIES
from tests.running import planned, run

# The test preset has only one animal and one level of noise, and no files of a user's.
OWN_DATA = ("signal", "compares", "decoders", "own dictionary", "sweep", "recording")

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("default run")]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("default run")
    assert "Warning" not in run(folder)
    return folder / "results"


def test_every_figure_is_on_the_page_and_labelled_as_simulated(results):
    page = (results / "index.html").read_text(encoding="utf-8")
    built_in = {name for name, figure in FIGURES.items() if figure.needs not in OWN_DATA}
    assert {path.stem for path in results.glob("figures/*/*/*.pdf")} == built_in
    assert page.count("<img") == len(list(results.glob("figures/*/*/*.webp")))
    assert len(page.encode()) < 8e6
    # Only the rat's movement is real.
    assert page.count('<figcaption><span class="tag simulated">') == page.count("<figcaption>") - 1
    assert not planned(results.parent)


def test_no_figure_is_cut_off_at_its_edge(results):
    for path in results.glob("figures/*/*/*.png"):
        with Image.open(path) as image:
            grey = np.asarray(image.convert("L"))
        assert min(grey[[0, -1]].min(), grey[:, [0, -1]].min()) == 255, path.name


def test_every_study_has_claims(results):
    with (results / "claims.csv").open(encoding="utf-8") as table:
        claims = list(csv.DictReader(table))
    assert list(claims[0]) == [
        "study",
        "dataset",
        "claim",
        "evidence",
        "measured",
        "criterion",
        "verdict",
    ]
    assert {claim["study"] for claim in claims} == set(STUDIES) - {"classification"}
    assert all(claim["measured"] and claim["criterion"] for claim in claims)
    assert next(c for c in claims if "plateaus" in c["claim"])["evidence"] == "by construction"


def test_every_data_set_has_a_result_and_methods_with_full_references(results):
    every = [Findings.from_json(path.read_bytes()) for path in results.glob("*/*/findings.json")]
    assert {found.study for found in every} == set(STUDIES)
    assert "nek5000_example" in {found.dataset for found in every}
    for found in every:
        paragraph, _, references = found.methods.partition("References:")
        assert found.result, found.dataset
        assert references, found.dataset
        cited = set(re.findall(r"([^(;]+, \d{4})\)", paragraph))
        years = sorted(
            brief[-4:] for brief in {one.removeprefix("after ").strip() for one in cited}
        )
        assert years == sorted(re.findall(r"\((\d{4})\)", references)), found.dataset
        conditions = [one.name for claim in found.claims for one in claim.conditions]
        prose = " ".join([found.description, found.result, found.paragraph, paragraph, *conditions])
        assert not re.search(r"\bnan\b|[a-z]_[a-z]", prose.replace("simulated_lobe", "")), prose


def test_every_netcdf_file_describes_itself(results):
    paths = list(results.rglob("*.nc"))
    assert paths
    for path in paths:
        with xr.open_dataset(path) as stored:
            assert {
                "format_version",
                "sensillum_version",
                "settings",
                "seed",
                "input_checksums",
            } <= set(stored.attrs)
            for name, variable in stored.variables.items():
                assert {"units", "long_name"} <= set(variable.attrs), (path, name)
            assert not {*stored.variables, *stored.dims} & {
                *dir(xr.Dataset),
                *dir(xr.DataArray),
                "method",
            }, path
