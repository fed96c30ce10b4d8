"""Which jobs are forked from the process that has the libraries loaded, and what they report."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest

from sensillum.pipeline import warm
from sensillum.pipeline.environment import set_environment
from sensillum.pipeline.logs import causes_since
from tests.making import as_plume
from tests.running import command, run


def test_jobs_of_a_cluster_or_another_environment_start_afresh(monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    os.environ[warm.ADDRESS_VARIABLE] = f"0001f {sys.prefix} of conda"
    assert warm.address() is None
    os.environ[warm.ADDRESS_VARIABLE] = f"0001f {sys.prefix}"
    assert warm.address() == "\x000001f"
    # Snakemake reads the workflow again within a cluster's job.
    set_environment()
    assert warm.address() is None


def test_a_log_ends_with_what_its_job_used_even_after_a_failure(tmp_path, monkeypatch):
    (tmp_path / "spikes.csv").write_text("nothing,useful\n1,2\n")
    (tmp_path / "config.yaml").write_text("recordings: {r: {path: spikes.csv, window: [0, 1]}}")
    run(tmp_path, "results/discrimination/r/recording.nc", succeeds=False)
    monkeypatch.chdir(tmp_path)
    ((log, cause),) = causes_since({}).items()
    *_, failure, last = log.read_text().splitlines()
    assert cause
    assert failure.endswith(cause.splitlines()[-1])
    used = re.fullmatch(r"Used [\d.]+ s, [\d.]+ processor s, (\d+) MB", last)
    # The process that Snakemake starts holds 10 MB, and the job the libraries too.
    assert int(used[1]) > 50


@pytest.mark.slow
def test_workers_that_a_users_code_starts_end_with_its_job(tmp_path):
    odour = np.random.default_rng(0).lognormal(0, 1, (200, 1, 1, 8)) / 2 ** np.arange(8)
    as_plume(odour).to_netcdf(tmp_path / "p.nc")
    (tmp_path / "own.py").write_text(
        "from joblib import Parallel, delayed\n"
        "Parallel(2)(delayed(abs)(number) for number in range(2))\n"
        "features = {'peak': lambda windows, floor: windows.max(axis=1)}\n"
    )
    (tmp_path / "config.yaml").write_text(
        "plumes: {p: {path: p.nc, source: [0, 0]}}\nplume: {code: own.py}\n"
    )
    # Workers that stayed would hold the pipes open for five minutes.
    done = subprocess.run(
        command("results/plume/p/skill.nc"), cwd=tmp_path, capture_output=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
