"""A step gives the same numbers however it is divided."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import xarray as xr

from sensillum.discrimination import sweep
from sensillum.discrimination.contrasts import contrasts
from sensillum.discrimination.shuffles import controls
from sensillum.discrimination.uncertainty import intervals
from sensillum.errors import InputError
from sensillum.pipeline import workloads
from sensillum.pipeline.exporting import Source, export, export_share
from sensillum.pipeline.job import Job
from sensillum.pipeline.provenance import Provenance
from sensillum.pipeline.rules import growing
from sensillum.pipeline.settings.loading import load
from sensillum.pipeline.shares import Share
from sensillum.pipeline.sharing import mapper_for
from sensillum.plume.planes import Planes
from sensillum.sparse.study import Design, study
from sensillum.spikes import convolve, simulate_antennal_lobe
from tests.making import write_series
from tests.running import planned, run

RATES = convolve(
    simulate_antennal_lobe(np.random.default_rng(0), odours=7, neurons=6, trials=8), (0, 0.2)
)
TWO = RATES.isel(trial=RATES.stimulus.isin(np.unique(RATES.stimulus)[:2]))
FEW = {"populations": 2, "splits": 3}
STEPS = {
    "many pairs": lambda **how: sweep(RATES, **FEW, **how),
    "one pair": lambda **how: sweep(TWO, **FEW, **how),
    "in sample": lambda **how: sweep(TWO, **FEW, scoring="in_sample", **how),
    "controls": lambda **how: controls(TWO, **FEW, shuffles=3, **how),
    "contrasts": lambda **how: contrasts(TWO, **FEW, half_samples=3, **how),
    "intervals": lambda **how: intervals(TWO, splits=2, half_samples=3, **how),
    "sparse": lambda **how: study(Design(inputs=20, trials=100), [(2, 8), (3, 8)], **how),
}
OPTIONS = {
    "gridded": False,
    "wind": None,
    "vertical": None,
    "field": "T",
    "grid": {},
    "heights": None,
}


def mapper(output, inputs=(), recipe="a"):
    return mapper_for(Job("", {}, [], list(inputs), [output], Path(), 1, Provenance(), recipe))


def make_shares(step, folder, among):
    paths = [folder / f"step.{number + 1}-of-{among}.share" for number in range(among)]
    for path in paths:
        with pytest.raises(SystemExit):
            step(mapper=mapper(path), threads=2)
    return paths


@pytest.mark.parametrize("among", [2, 5])
@pytest.mark.parametrize("name", STEPS)
def test_shares_give_the_whole(name, among, tmp_path):
    shares = make_shares(STEPS[name], tmp_path, among)
    gathered = STEPS[name](mapper=mapper(tmp_path / "step.nc", shares[::-1]))
    xr.testing.assert_identical(gathered, STEPS[name]())


@pytest.mark.parametrize("scoring", ["held_out", "in_sample"])
def test_a_pair_rounds_alike_whether_or_not_its_splits_are_shared_out(scoring):
    alone, among_many = (sweep(r, splits=9, scoring=scoring).error for r in (TWO, RATES))
    np.testing.assert_array_equal(alone, among_many.sel(pair=alone.pair))


def test_a_share_of_other_settings_is_thrown_away(tmp_path):
    shares = make_shares(STEPS["one pair"], tmp_path, 2)
    with pytest.raises(InputError, match="changed while it ran"):
        STEPS["one pair"](mapper=mapper(tmp_path / "step.nc", shares, recipe="b"))
    assert not any(share.exists() for share in shares)


def test_an_export_cuts_only_the_frames_that_changed_after_its_shares(tmp_path, monkeypatch):
    metafile = write_series(tmp_path, range(1, 6))
    shares = [tmp_path / f"{number}.share" for number in (1, 2)]
    for number, path in enumerate(shares, 1):
        export_share(Source.at(metafile, OPTIONS), Share(number, 2), path, "p", "")
    write_series(tmp_path, [3, 6], scale=2)
    export(Source.at(metafile, OPTIONS), tmp_path / "whole.nc", Provenance(), None)

    cut, sample = [], Planes.sample

    def watched(planes, positions):
        for position, frame in zip(positions, sample(planes, positions), strict=True):
            cut.append(position)
            yield frame

    monkeypatch.setattr(Planes, "sample", watched)
    export(Source.at(metafile, OPTIONS, shares), tmp_path / "gathered.nc", Provenance(), None)
    assert cut == [2, 5]
    xr.testing.assert_identical(
        *(xr.load_dataset(tmp_path / name) for name in ("whole.nc", "gathered.nc"))
    )


def test_jobs_and_resources_follow_the_size_and_double_on_retry():
    small, large, wide = (
        workloads.sparse(load([], {"sparse": sizes}))
        for sizes in ({}, {"trials": 10**6}, {"dimensions": [1024], "neurons": [32768]})
    )
    wildcards = SimpleNamespace(dataset="random")
    assert not small.shares(wildcards)
    assert len(large.shares(wildcards)) > 2
    assert large.threads(wildcards) > small.threads(wildcards)
    assert large.minutes(wildcards) > small.minutes(wildcards)
    assert wide.megabytes(wildcards) > 2 * small.megabytes(wildcards)
    first, second = (growing(large.minutes)(wildcards, None, attempt) for attempt in (1, 2))
    assert second == pytest.approx(2 * first, abs=1)


def test_the_workflow_divides_reruns_and_outlives_a_series(tmp_path):
    write_series(tmp_path / "fields")
    config = "plumes: {p: {path: fields, learn: false}}\nstudies: [plume, discrimination]\n"
    config += "discrimination: {splits: 1}\n"
    (tmp_path / "config.yaml").write_text(config + "job_minutes: 1e-9")
    targets = ["results/plume/p/concentration.nc", "results/discrimination/simulated_lobe/sweep.nc"]
    assert planned(tmp_path, *targets)["export_plume_share"] == 3
    output = run(tmp_path, *targets)
    assert "exporting planes, share 3-of-3" in output
    assert "sweeping, share 3-of-3" in output
    assert not list(tmp_path.rglob("*.share"))
    assert not planned(tmp_path, *targets)
    rerun = planned(tmp_path, *targets, "--config", "discrimination={populations: 2}")
    assert rerun == {"sweep_share": 3, "sweep": 1}

    divided = [xr.load_dataset(tmp_path / target) for target in targets]
    (tmp_path / "fields/case0.f00003").unlink()
    assert "1 of 3 source file(s) are gone" in run(tmp_path, targets[0])
    xr.testing.assert_identical(divided[0], xr.load_dataset(tmp_path / targets[0]))

    write_series(tmp_path / "fields")
    shutil.rmtree(tmp_path / "results")
    (tmp_path / "config.yaml").write_text(config)
    assert ", share " not in run(tmp_path, *targets)
    for target, expected in zip(targets, divided, strict=True):
        xr.testing.assert_identical(xr.load_dataset(tmp_path / target), expected)
