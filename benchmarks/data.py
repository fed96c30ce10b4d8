"""Simulated files as users would bring them, in any size."""

from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr
from scipy.ndimage import gaussian_filter

from sensillum.decoding.position.simulated import simulate_track
from sensillum.spikes import simulate_antennal_lobe
from tests.reference.nek5000 import box_nodes, write_metafile, write_snapshot
from tests.reference.signals import cosine_cells, smooth_signal

SEED = 11


def spike_table(folder: Path, stimuli: int, trials: int, neurons: int) -> Path:
    lobe = simulate_antennal_lobe(np.random.default_rng(SEED), stimuli, neurons, trials)
    columns = {
        "stimulus": lobe.stimulus[lobe.spike_trial],
        "trial": lobe.trial_label[lobe.spike_trial],
        "neuron": lobe.neuron[lobe.spike_neuron],
        "time_s": lobe.spike_time.round(5),
    }
    pd.DataFrame(columns).to_csv(path := folder / "spikes.csv", index=False)
    return path


def track_tables(folder: Path, units: int, seconds: float) -> tuple[Path, Path]:
    track = simulate_track(np.random.default_rng(SEED), "plane", units, seconds)
    paths = folder / "cells.csv", folder / "position.csv"
    tables = (
        {"time_s": track.spike_time.round(5), "unit": track.unit[track.spike_unit]},
        {"time_s": track.time.round(5), "x": track.position[:, 0], "y": track.position[:, 1]},
    )
    for path, columns in zip(paths, tables, strict=True):
        pd.DataFrame(columns).to_csv(path, index=False)
    return paths


def signal_tables(folder: Path, units: int, seconds: float) -> tuple[Path, Path]:
    """Write a hand's velocity at 50 Hz, and the spikes of cells that are tuned to it."""
    rng, step = np.random.default_rng(SEED), 0.02
    signal = smooth_signal(rng, round(seconds / step))
    counts = cosine_cells(rng, signal, units, step).astype(int)
    bins, cells = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), units)
    paths = folder / "cells.csv", folder / "velocity.csv"
    tables = (
        {"time_s": (step * (bins + rng.random(len(bins)))).round(5), "unit": cells},
        {"time_s": step * np.arange(len(signal)), "vx": signal[:, 0], "vy": signal[:, 1]},
    )
    for path, columns in zip(paths, tables, strict=True):
        pd.DataFrame(columns).to_csv(path, index=False)
    return paths


def sensor_tables(folder: Path, frames: int) -> tuple[Path, Path]:
    """Write the traces of 80 sensors in `plume_file`'s plume, and their positions."""
    plane = xr.load_dataarray(plume_file(folder, frames))[:, 0, 16:24:2, 4::8]
    traces = plane.stack(sensor=("y", "x"))
    names = [f"s{number}" for number in range(traces.sizes["sensor"])]
    paths = folder / "traces.csv", folder / "sensors.csv"
    pd.DataFrame(traces.values, traces.indexes["time"], names).to_csv(paths[0])
    places = {"sensor": names, "x": traces["x"].values, "y": traces["y"].values}
    pd.DataFrame(places).to_csv(paths[1], index=False)
    return paths


def plume_file(folder: Path, frames: int) -> Path:
    """Write two planes of patchy odour that spreads and thins downwind of the origin."""
    x, y = np.linspace(0.1, 8, 160), np.linspace(-1, 1, 40)
    noise = np.random.default_rng(SEED).standard_normal((frames, 2, len(y), len(x)), np.float32)
    patches = gaussian_filter(noise, (2, 0, 1, 1))
    envelope = (np.exp(-(y[:, None] ** 2) / (0.05 * x)) / x).astype(np.float32)
    odour = np.maximum(patches + (0.03 - 0.01 * x).astype(np.float32), 0) * envelope
    axes = {"time": 0.05 * np.arange(frames), "z": [0.25, 0.5], "y": y, "x": x}
    xr.DataArray(odour, axes, name="concentration").to_netcdf(path := folder / "plume.nc")
    return path


def field_series(folder: Path, elements: tuple[int, int, int], snapshots: int) -> Path:
    mesh = box_nodes(elements, 8) * [[10], [2], [1]]
    x, y, z = mesh.swapaxes(0, 1)
    for step in range(snapshots):
        blocks = {"T": 1 + np.sin(3 * x + step / 10) * np.cos(5 * y) * z}
        write_snapshot(folder, step + 1, step / 10, ({} if step else {"X": mesh}) | blocks)
    return write_metafile(folder, snapshots)
