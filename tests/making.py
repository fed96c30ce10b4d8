"""Small inputs for tests."""

import numpy as np
import xarray as xr

from tests.reference.nek5000 import box_nodes, write_metafile, write_snapshot

UNIT = box_nodes((2, 2, 2), 6)


def as_rates(*responses, step=0.01):
    """Join each stimulus's responses (trial, neuron, time) as the sweep expects them."""
    values = np.concatenate(responses).astype(float)
    labels = np.repeat([f"s{i}" for i in range(len(responses))], [len(r) for r in responses])
    return xr.DataArray(
        values,
        dims=("trial", "neuron", "time"),
        coords={"stimulus": ("trial", labels), "time": step * np.arange(1, values.shape[2] + 1)},
    )


def poisson_rows(rng, rates, trials=8, neurons=3, span=(0, 1)):
    """Return rows (stimulus, trial, neuron, time) for {stimulus: rate}."""
    names = [f"n{i}" for i in range(neurons)] if isinstance(neurons, int) else neurons
    return [
        (stimulus, trial, neuron, round(time, 5))
        for stimulus, rate in rates.items()
        for trial in range(1, trials + 1)
        for neuron in names
        for time in rng.uniform(*span, rng.poisson(rate * (span[1] - span[0]))).tolist()
    ]


def write_table(path, rows, header="stimulus,trial,neuron,time_s"):
    lines = [header, *(",".join(map(str, row)) for row in rows)]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def as_plume(values, step=0.5):
    """Label concentrations (time, z, y, x), with x from 1 and y centred on 0."""
    frames, planes, rows, columns = values.shape
    axes = (
        step * np.arange(frames),
        np.arange(planes),
        np.arange(rows) - rows // 2,
        1 + np.arange(columns),
    )
    coordinates = {
        name: (name, axis.astype(float), {"units": "1", "long_name": name})
        for name, axis in zip(("time", "z", "y", "x"), axes, strict=True)
    }
    return xr.DataArray(
        values, coordinates, name="concentration", attrs={"units": "1", "long_name": "odour"}
    )


def write_series(folder, counters=(1, 2, 3), scale=1):
    for counter in counters:
        value = scale * (counter + UNIT[:, 0] + 10 * UNIT[:, 1] + 100 * UNIT[:, 2])
        write_snapshot(
            folder, counter, counter / 2, ({"X": UNIT} if counter == 1 else {}) | {"T": value}
        )
    return write_metafile(folder, len(counters))
