"""A step gives the same numbers however it is divided."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import xarray as xr

from sensillum import InputError
from sensillum.discrimination import sweep
from sensillum.discrimination.contrasts import contrast_work
from sensillum.discrimination.decoders import EVERY_DECODER
from sensillum.discrimination.shuffles import control_work
from sensillum.discrimination.sweeps import sweep_work
from sensillum.discrimination.uncertainty import interval_work
from sensillum.pipeline.chunks import Chunk
from sensillum.pipeline.divided import completed
from sensillum.pipeline.job import Job
from sensillum.pipeline.provenance import Provenance
from sensillum.pipeline.resources import growing
from sensillum.plume.planes import Cut
from sensillum.sparse.study import Design, grid_work
from sensillum.spikes import convolve, simulate_antennal_lobe
from sensillum.studies.plume.exporting import Source, export, export_chunk
from sensillum.studies.registry import load
from sensillum.studies.sparse.workloads import grid_division
from tests.making import write_series
from tests.running import planned, run

RATES = convolve(
    simulate_antennal_lobe(np.random.default_rng(0), odours=7, neurons=6, trials=8), (0, 0.2)
)
TWO = RATES.isel(trial=RATES.stimulus.isin(np.unique(RATES.stimulus)[:2]))
FEW = {"populations": 2, "splits": 3, "seed": 0}
CURVES = FEW | {"decoders": EVERY_DECODER, "population_sizes": None}
STEPS = {
    "many pairs": lambda: sweep_work(RATES, **CURVES, durations=None, scoring="held_out"),
    "one pair": lambda: sweep_work(TWO, **CURVES, durations=None, scoring="held_out"),
    "in sample": lambda: sweep_work(TWO, **CURVES, durations=None, scoring="in_sample"),
    "controls": lambda: control_work(TWO, **CURVES, shuffles=3),
    "contrasts": lambda: contrast_work(TWO, **FEW, half_samples=3),
    "intervals": lambda: interval_work(TWO, **CURVES, half_samples=3),
    "sparse": lambda: grid_work(Design(inputs=20, trials=100), [(2, 8), (3, 8)]),
}
OPTIONS = {
    "gridded": False,
    "wind": None,
    "vertical": None,
    "field": "T",
    "grid": {},
    "heights": None,
}


def job(inputs=(), outputs=(), recipe="a"):
    return Job("", {}, dict(inputs), dict(outputs), Path(), 2, Provenance(), recipe)


def make_chunks(step, folder, among):
    paths = [folder / f"step.{number + 1}-of-{among}.chunk" for number in range(among)]
    for path in paths:
        assert completed(job(outputs={"chunk": path}), step()) is None
    return paths


@pytest.mark.parametrize("among", [2, 5])
@pytest.mark.parametrize("name", STEPS)
def test_chunks_give_the_whole(name, among, tmp_path):
    chunks = make_chunks(STEPS[name], tmp_path, among)
    combined = completed(job({"chunks": chunks[::-1]}), STEPS[name]())
    xr.testing.assert_identical(combined, STEPS[name]().run())


@pytest.mark.parametrize("scoring", ["held_out", "in_sample"])
def test_a_pair_rounds_alike_whether_or_not_its_splits_are_shared_out(scoring):
    alone, among_many = (sweep(r, splits=9, scoring=scoring).error for r in (TWO, RATES))
    np.testing.assert_array_equal(alone, among_many.sel(pair=alone.pair))


def test_a_chunk_of_other_settings_is_thrown_away(tmp_path):
    chunks = make_chunks(STEPS["one pair"], tmp_path, 2)
    with pytest.raises(InputError, match="changed while it ran"):
        completed(job({"chunks": chunks}, recipe="b"), STEPS["one pair"]())
    assert not any(chunk.exists() for chunk in chunks)


def test_an_export_cuts_only_the_frames_that_changed_after_its_chunks(tmp_path, monkeypatch):
    metafile = write_series(tmp_path, range(1, 6))
    chunks = [tmp_path / f"{number}.chunk" for number in (1, 2)]
    for number, path in enumerate(chunks, 1):
        export_chunk(Source.at(metafile, OPTIONS), Chunk(number, 2), path, "p", "")
    write_series(tmp_path, [3, 6], scale=2)
    export(Source.at(metafile, OPTIONS), tmp_path / "whole.nc", Provenance(), None)

    cut, sample = [], Cut.sample

    def watched(planes, positions):
        for position, frame in zip(positions, sample(planes, positions), strict=True):
            cut.append(position)
            yield frame

    monkeypatch.setattr(Cut, "sample", watched)
    export(Source.at(metafile, OPTIONS, chunks), tmp_path / "gathered.nc", Provenance(), None)
    assert cut == [2, 5]
    xr.testing.assert_identical(
        *(xr.load_dataset(tmp_path / name) for name in ("whole.nc", "gathered.nc"))
    )


def test_jobs_and_resources_follow_the_size_and_double_on_retry():
    small, large, wide = (
        grid_division(load([], {"sparse": sizes}))
        for sizes in ({}, {"trials": 10**6}, {"dimensions": [1024], "neurons": [32768]})
    )
    wildcards = SimpleNamespace(dataset="random")
    assert not small.chunks(wildcards)
    assert len(large.chunks(wildcards)) > 2
    assert large.threads(wildcards) > small.threads(wildcards)
    assert large.minutes(wildcards) > small.minutes(wildcards)
    assert wide.megabytes(wildcards) > 2 * small.megabytes(wildcards)
    first, second = (growing(large.minutes)(wildcards, None, attempt) for attempt in (1, 2))
    assert second == pytest.approx(2 * first, abs=1)


@pytest.mark.slow
def test_the_workflow_divides_reruns_and_outlives_a_series(tmp_path):
    write_series(tmp_path / "fields")
    config = "plumes: {p: {path: fields, learn: false}}\nstudies: [plume, discrimination]\n"
    config += "discrimination: {splits: 1}\n"
    (tmp_path / "config.yaml").write_text(config + "job_minutes: 1e-9")
    targets = ["results/plume/p/concentration.nc", "results/discrimination/simulated_lobe/sweep.nc"]
    assert planned(tmp_path, *targets)["export_plume_chunk"] == 3
    output = run(tmp_path, *targets)
    assert "exporting planes, chunk 3-of-3" in output
    assert "sweeping, chunk 3-of-3" in output
    assert not list(tmp_path.rglob("*.chunk"))
    assert not planned(tmp_path, *targets)
    rerun = planned(tmp_path, *targets, "--config", "discrimination={populations: 2}")
    assert rerun == {"sweep_chunk": 3, "sweep": 1}

    divided = [xr.load_dataset(tmp_path / target) for target in targets]
    (tmp_path / "fields/case0.f00003").unlink()
    assert "1 of 3 source files is gone" in run(tmp_path, targets[0])
    xr.testing.assert_identical(divided[0], xr.load_dataset(tmp_path / targets[0]))

    write_series(tmp_path / "fields")
    shutil.rmtree(tmp_path / "results")
    (tmp_path / "config.yaml").write_text(config)
    assert ", chunk " not in run(tmp_path, *targets)
    for target, expected in zip(targets, divided, strict=True):
        xr.testing.assert_identical(xr.load_dataset(tmp_path / target), expected)
