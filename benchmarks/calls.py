"""Time the library and the commands at three sizes: ``python -m benchmarks.calls [GROUP ...]``.

Each row scales one quantity by 1/10, 1 and 10. Calls leave imports and compilation out, and
commands include their imports.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import xarray as xr

from benchmarks import data
from benchmarks.timing import timed
from sensillum import (
    classification,
    decoding,
    discrimination,
    flow,
    information,
    nek5000,
    plot,
    plume,
    sparse,
    spikes,
)

Work = Iterator[tuple[str, Callable[[], object]]]


def _command(folder: Path, *arguments: str | Path) -> None:
    (folder / "config.yaml").unlink(missing_ok=True)
    command = [sys.executable, "-m", "sensillum", *arguments]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def _recordings(scale: float, folder: Path) -> Work:
    table = data.spike_table(folder, 6, 20, round(30 * scale))
    recording = spikes.read(table)
    rates = spikes.convolve(recording, (0, 0.5))
    yield (
        "sensillum init: 6 stimuli × 20 trials × 30 neurons",
        partial(_command, folder, "init", table),
    )
    yield "spikes.read", partial(spikes.read, table)
    yield "spikes.convolve", partial(spikes.convolve, recording, (0, 0.5))
    for name in ("sweep", "controls", "intervals", "permutation_test", "confusion"):
        yield f"discrimination.{name}", partial(getattr(discrimination, name), rates)
    yield "discrimination.neuron_importance", partial(discrimination.neuron_importance, rates)
    yield "discrimination.overview", partial(discrimination.overview, recording, rates)
    overview = discrimination.overview(recording, rates)
    yield "plot.recording, saved", lambda: plot.recording(overview).savefig(folder / "a.png")


def _questions(label: str, trials: int, neurons: int) -> Work:
    lobe = spikes.simulate_antennal_lobe(np.random.default_rng(data.SEED), 5, neurons, trials)
    count = partial(spikes.count, lobe, (-0.1, 0.5), 0.05)
    yield f"spikes.count: 5 stimuli × 30 trials × 100 neurons × 12 bins; {label} vary", count
    counts = count()
    classify = partial(classification.classify, counts, "stimulus")
    yield f"classification.classify; {label}", classify
    both = partial(classify, across="concentration", across_time=True)
    yield f"The same, across a condition and time; {label}", both
    areas = partial(classify, compare="area", replicate="animal")
    yield f"The same, comparing areas over animals; {label}", areas
    for name in ("neuron_curve", "neuron_importance", "crossnobis", "noise_correlations"):
        work = partial(getattr(classification, name), counts, "stimulus")
        yield f"classification.{name}; {label}", work
    summed = spikes.count(lobe, (0, 0.5), 0.5)
    yield f"sparse.population_noise; {label}", partial(sparse.population_noise, summed)


def _neurons(scale: float, _: Path) -> Work:
    return _questions("neurons", 30, max(round(100 * scale), 24))


def _trials(scale: float, _: Path) -> Work:
    return _questions("trials", max(round(30 * scale), 12), 100)


def _signals(scale: float, folder: Path) -> Work:
    files = data.signal_tables(folder, 60, 600 * scale)
    yield "sensillum init: a signal, 60 cells × 10 min", partial(_command, folder, "init", *files)
    read = partial(decoding.read_signal, *files, bin=0.02)
    yield "decoding.read_signal", read
    found = read()
    given = found["activity"], found["signal"], found.attrs["bin"]
    yield "decoding.reconstruct", partial(decoding.reconstruct, *given)
    yield "information.recorded_bounds", partial(information.recorded_bounds, *given)


def _distances(scale: float, folder: Path) -> Work:
    files = data.sensor_tables(folder, round(2700 * scale))
    yield "sensillum init: 80 sensors × 2,700 frames", partial(_command, folder, "init", *files)
    yield "plume.read_sensors", partial(plume.read_sensors, *files)
    given = {"concentration": xr.load_dataarray(folder / "plume.nc"), "source": [0, 0]}
    yield "plume.learn_distance: 2 × 40 × 160 points", partial(plume.learn_distance, **given)
    yield "plume.transfer_distance", partial(plume.transfer_distance, {"plume": given})


def _trains(scale: float, _: Path) -> Work:
    rng = np.random.default_rng(data.SEED)
    trains = list(np.sort(rng.uniform(0, 1, (round(200 * scale**0.5), 30))))
    yield "spikes.van_rossum: 20,000 pairs", partial(spikes.van_rossum, trains, 0.02)
    yield "spikes.victor_purpura", partial(spikes.victor_purpura, trains, 50)
    stimulus = np.repeat(rng.normal(size=round(3000 * scale)), 100)
    simulate = partial(spikes.simulate_lif, stimulus, [0.4], rng, noise=0.4, repeats=20)
    yield "spikes.simulate_lif: 20 × 30 s", simulate
    yield (
        "information.bounds",
        partial(information.bounds, [r[0] for r in simulate()], stimulus, 1e-4),
    )


def _decoding(scale: float, folder: Path) -> Work:
    rng = np.random.default_rng(data.SEED)
    times = np.sort(rng.uniform(0, 500 * scale, round(1e5 * scale)))
    yield (
        "decoding.posterior: 100,000 spikes",
        partial(decoding.posterior, times, np.sin(times), times),
    )
    yield "decoding.recode", partial(decoding.recode, times, np.sin(times) / 3, 500 * scale)
    read = partial(
        decoding.read_track, *data.track_tables(folder, 40, 900 * scale), coordinates=["x", "y"]
    )
    yield "decoding.read_track: 40 cells × 15 min", read
    yield "decoding.decode_track", partial(decoding.decode_track, read())


def _sparse(scale: float, _: Path) -> Work:
    rng = np.random.default_rng(data.SEED)
    dictionary, inputs = rng.normal(size=(12, 100)), rng.normal(size=(round(1000 * scale), 12))
    yield "sparse.basis_pursuit: 1,000 inputs", partial(sparse.basis_pursuit, dictionary, inputs)
    yield "sparse.lasso", partial(sparse.lasso, dictionary, inputs, 0.1)
    yield (
        "sparse.variability: 100 inputs",
        partial(sparse.variability, dictionary, inputs[::10], rng),
    )


def _plumes(scale: float, folder: Path) -> Work:
    rng = np.random.default_rng(data.SEED)
    series = data.field_series(folder, (25, 8, 5), round(50 * scale))
    yield (
        "sensillum export: 1,000 elements × 50 snapshots",
        partial(_command, folder, "export", series, "-o", "out.nc"),
    )
    yield "nek5000.sample", partial(nek5000.sample, series, rng.random((20_000, 3)) * [10, 2, 1])
    windows = rng.lognormal(size=(round(5000 * scale), 100))
    yield "plume.features: 5,000 windows", partial(plume.features, windows, 1)
    found = plume.features(windows, 1).to_numpy()
    yield "plume.KernelRidgeCV.fit", partial(plume.KernelRidgeCV().fit, found, windows[:, 0])
    grid = {0.1: (100, 20, 10), 1: (200, 40, 20), 10: (440, 88, 44)}[scale]
    yield "flow.Simulation.advance: 160,000 cells", flow.Simulation(flow.Case(grid)).advance


print("| Call, and its usual size | A tenth | Usual | Ten times |\n|---|---|---|---|")
GROUPS = _recordings, _neurons, _trials, _trains, _signals, _decoding, _sparse, _plumes, _distances
for group in (one for one in GROUPS if not sys.argv[1:] or one.__name__[1:] in sys.argv[1:]):
    found: dict[str, list[float]] = {}
    for factor in (0.1, 1, 10):
        with tempfile.TemporaryDirectory() as scratch:
            for label, work in group(factor, Path(scratch)):
                first = timed(work)[0]
                found.setdefault(label, []).append(
                    first if first > 1 and factor > 0.1 else timed(work)[0]
                )
    for label, times in found.items():
        print(f"| {label} | {' | '.join(f'{one:.2g} s' for one in times)} |", flush=True)
