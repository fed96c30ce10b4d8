"""Real runs of the test preset, in a folder whose name a shell would trip over."""

import csv
import html
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import time

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from filelock import FileLock
from PIL import Image

from sensillum.pipeline.provenance import checksum
from sensillum.studies.registry import FIGURES, STUDIES
from tests.making import poisson_rows, write_table
from tests.running import command, copy_installation, planned, run

pytestmark = pytest.mark.xdist_group("workflow")

LABELS = {"<b>bold": 10, "=1+1": 25, "$x_1$ and $\\oops{$": 50}
SPIKES = "my {raw} spikes.csv"
CONFIG = (
    f"studies: [discrimination]\nrecordings:\n  lab 1: {{path: '{SPIKES}', window: [0, 0.5]}}\n"
)
DRAWN = {f"draw_{figure.name}" for figure in STUDIES["discrimination"].figures}


def lay_out(folder, config=CONFIG):
    folder.mkdir(exist_ok=True)
    rows = poisson_rows(
        np.random.default_rng(0), LABELS, trials=9, neurons=["_a", "$b", "<i>", "d", "e"]
    )
    write_table(folder / SPIKES, [row for row in rows if row[:2] != ("<b>bold", 2)])
    (folder / "config.yaml").write_text(config)
    return folder


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = lay_out(tmp_path_factory.mktemp("run") / "it's my $HOME")
    return folder, run(folder)


@pytest.fixture
def project(finished, tmp_path):
    return shutil.copytree(finished[0], tmp_path / "moved project")


def test_every_result_is_made_and_the_page_is_announced(finished):
    folder, output = finished
    assert f"Open the results page: {folder / 'results/index.html'}" in output
    assert "Gaps in the trial numbers: 2 of '<b>bold'" in output
    assert "Warning" not in output
    assert len(output.splitlines()) < 2 * len(re.findall(r"(?m)^\[ ?\d+/\d+\] ", output))
    for figure in STUDIES["discrimination"].figures:
        assert (folder / figure.path("lab 1")).read_bytes().startswith(b"\x89PNG")
        assert (folder / figure.path("lab 1", "pdf")).read_bytes().startswith(b"%PDF")
    page = (folder / "results/index.html").read_text(encoding="utf-8")
    assert page.count("<img") == len(DRAWN)
    assert "&lt;b&gt;bold" in page
    assert "<b>bold" not in page
    assert "Simulated data" not in page
    assert "Preset: <b>test</b>" in page
    assert "http" not in page.replace("data:image", "").partition("<img")[0]


def test_results_carry_their_provenance(finished):
    folder = finished[0]
    stored = xr.load_dataset(folder / "results/discrimination/lab 1/sweep.nc")
    assert sorted({*stored.stimulus_a.values, *stored.stimulus_b.values}) == sorted(LABELS)
    assert json.loads(stored.attrs["input_checksums"])[SPIKES] == checksum(folder / SPIKES)
    settings = json.loads(stored.attrs["settings"])
    assert (settings["convolve"]["window"], settings["sweep"]["splits"]) == ([0, 0.5], 2)
    assert (stored.attrs["seed"], stored.attrs["evidence"]) == (0, "recorded")
    assert str(folder.parent) not in str(stored.attrs)


def test_only_dependent_jobs_rerun(project):
    assert "Nothing to be done" in run(project)
    after_sweep = {
        "sweep",
        "summarise_sweep",
        "draw_weightings",
        "draw_duration",
        "draw_method_comparison",
        "page",
    }
    assert set(planned(project, "--config", "discrimination={scoring: in_sample}")) == after_sweep
    assert not {"read_recording", "convolve"} & set(planned(project, "--config", "seed=1"))
    figure = FIGURES["duration"].path("lab 1")
    assert planned(project, figure, "--force") == {"draw_duration": 1}
    (project / figure).unlink()
    assert set(planned(project, "duration")) == {"draw_duration", "duration"}


def test_results_are_trusted_by_their_own_records_and_not_by_snakemakes(project):
    shutil.rmtree(project / ".snakemake")
    assert not planned(project)
    shutil.rmtree(project / "results/records")
    assert {"read_recording", "sweep", "page"} | DRAWN <= set(planned(project))


def test_a_deleted_figure_or_intermediate_result_is_made_again(project):
    (project / FIGURES["duration"].path("lab 1", "pdf")).unlink()
    assert set(planned(project)) == {"draw_duration", "page"}
    (project / "results/discrimination/lab 1/rates.nc").unlink()
    assert {"convolve", "sweep"} <= set(planned(project))


def test_a_bad_row_fails_every_run_and_leaves_no_old_claim(project):
    with (project / SPIKES).open("a") as table:
        table.write("=1+1,1,d,soon\n")
    for _ in range(2):
        assert "soon" in "".join(run(project, succeeds=False).splitlines()[-8:])
        page = (project / "results/index.html").read_text(encoding="utf-8")
        assert ("soon" in page, "<img" in page, str(project) in page) == (True, False, False)
        assert len((project / "results/claims.csv").read_text().splitlines()) == 1


def test_an_input_replaced_by_an_older_file_is_noticed(project):
    with (project / SPIKES).open("a") as table:
        table.write("=1+1,1,d,0.1\n")
    os.utime(project / SPIKES, (1e9, 1e9))
    assert {"read_recording", "sweep", "page"} <= set(planned(project))


def test_logic_reruns_its_dependants_and_comments_rerun_nothing(project, tmp_path):
    copy = copy_installation(tmp_path / "another install")

    def after_edit(module, old, new):
        path = copy / "src/sensillum" / module
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
        return set(planned(project, PYTHONPATH=str(copy / "src")))

    assert not after_edit("discrimination/scoring.py", '"""Errors of', '# Note.\n"""The errors of')
    assert not after_edit("spikes/rates.py", "transform must be", "transform should be")
    assert after_edit("plot/discrimination/duration.py", "MOST_TICKS = 10", "MOST_TICKS = 8") == {
        "draw_duration",
        "page",
    }
    rerun = after_edit("discrimination/sums.py", "weights.fill(0)", "weights[:] = 0")
    assert {"sweep", "shuffle_labels", "measure_contrasts"} <= rerun
    assert not {"convolve", "fit_weights", "draw_wed_method"} & rerun


def test_a_killed_run_resumes_to_the_same_numbers_on_one_core_beside_other_data(finished, tmp_path):
    folder = lay_out(tmp_path, CONFIG + f"  another: {{path: '{SPIKES}', window: [0, 0.2]}}\n")
    target = "results/discrimination/lab 1/sweep.nc"
    targets = [target, "results/discrimination/another/rates.nc", "--cores", 1]
    process = subprocess.Popen(
        command(*targets), cwd=folder, start_new_session=True, stderr=subprocess.DEVNULL
    )
    while (
        process.poll() is None
        and not (folder / "results/logs/discrimination/lab 1/sweep.log").exists()
    ):
        time.sleep(0.005)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    assert not (folder / target).exists()
    run(folder, *targets)
    xr.testing.assert_identical(
        xr.load_dataset(folder / target), xr.load_dataset(finished[0] / target)
    )


def test_the_command_that_the_page_gives_exports_a_figures_numbers(project):
    page = (project / "results/index.html").read_text(encoding="utf-8")
    given = html.unescape(
        re.search(r"<code>(sensillum run [^<]*overfitting.csv.*?)</code>", page)[1]
    )
    assert "[1/1] lab 1: exporting overfitting.csv" in run(project, *shlex.split(given)[2:])
    shown = pd.read_csv(project / FIGURES["overfitting"].path("lab 1", "csv"))
    controls = xr.load_dataset(project / "results/discrimination/lab 1/controls.nc")
    curve = controls["error"].sel(labels="shuffled", scoring="in_sample", decoder="kl")
    assert np.isclose(shown["y"].to_numpy()[:, None], curve).any(axis=0).all()
    assert (project / "results/index.html").read_text(encoding="utf-8") == page


def test_figures_take_their_width_and_style_from_the_settings(project):
    (project / "red.mplstyle").write_text("figure.facecolor: red")
    path = FIGURES["overfitting"].path("lab 1")
    run(project, path, "--config", "figures={width: 127, style: red.mplstyle}")
    with Image.open(project / path) as image:
        assert (round(image.width / 300, 2), image.getpixel((0, 0))[:3]) == (5, (255, 0, 0))


def test_a_second_run_in_the_folder_is_turned_away(project):
    with FileLock(project / ".snakemake/sensillum.lock"):
        assert "another run is at work" in run(project, "--forceall", succeeds=False)
    assert not planned(project)


def test_a_typo_stops_the_run_before_any_job(tmp_path):
    output = run(lay_out(tmp_path, CONFIG.replace("window", "windw")), succeeds=False)
    assert "recordings.lab 1.windw: there is no such setting. Did you mean 'window'?" in output
    assert len(output.splitlines()) <= 2
    assert not (tmp_path / "results").exists()


def test_a_fault_in_the_data_ends_the_output(tmp_path):
    output = run(lay_out(tmp_path, CONFIG.replace("]}", "], trials: [1-3]}")), succeeds=False)
    assert "Too few trials" in "".join(output.splitlines()[-8:])
    assert "Traceback" not in output


@pytest.mark.slow
def test_the_smallest_recording_and_one_decoder_still_draw(tmp_path):
    config = CONFIG.replace(
        "0.5]}", "0.01], trials: [3-6], neurons: [d], stimuli: ['=1+1', '$x_1$ and $\\oops{$']}"
    )
    output = run(lay_out(tmp_path, config + "discrimination: {decoders: [som]}\n"))
    assert "Warning" not in output
    with (tmp_path / "results/claims.csv").open(encoding="utf-8") as table:
        assert {row["verdict"] for row in csv.DictReader(table)} == {"untestable"}
