"""Which jobs are forked from the process that has the libraries loaded, and what they report."""

import os
import re
import sys

from sensillum.pipeline import warm
from sensillum.pipeline.environment import set_environment
from sensillum.pipeline.logs import causes_since
from tests.running import run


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
