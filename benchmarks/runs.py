"""Time whole runs at several sizes: ``python -m benchmarks.runs [WORD ...]``.

Words choose the cases whose names hold them. Times include imports, reading, writing and drawing.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from benchmarks import data
from benchmarks.timing import timed

Case = Callable[[Path], dict[str, Any]]


def _recording(*size: int) -> Case:
    return lambda folder: {
        "recordings": {"r": {"path": data.spike_table(folder, *size).name, "window": [0, 0.5]}}
    }


def _track(units: int, seconds: float) -> Case:
    def settings(folder: Path) -> dict[str, Any]:
        spikes, position = (path.name for path in data.track_tables(folder, units, seconds))
        return {
            "tracks": {"t": {"spikes": spikes, "position": position, "coordinates": ["x", "y"]}}
        }

    return settings


def _signal(units: int, seconds: float) -> Case:
    def settings(folder: Path) -> dict[str, Any]:
        spikes, signal = (path.name for path in data.signal_tables(folder, units, seconds))
        return {"signals": {"s": {"spikes": spikes, "signal": signal}}}

    return settings


def _sensors(frames: int) -> Case:
    def settings(folder: Path) -> dict[str, Any]:
        traces, sensors = (path.name for path in data.sensor_tables(folder, frames))
        return {"plumes": {"p": {"path": traces, "sensors": sensors, "source": [0, 0]}}}

    return settings


def _question(*size: int) -> Case:
    return lambda folder: _recording(*size)(folder) | {"studies": ["classification"]}


def _plume(frames: int, **more: Any) -> Case:
    return lambda folder: {
        "plumes": {"p": {"path": data.plume_file(folder, frames).name, "source": [0, 0]}},
        **more,
    }


def _series(elements: tuple[int, int, int], snapshots: int) -> Case:
    return lambda folder: {
        "plumes": {
            "p": {"path": data.field_series(folder, elements, snapshots).name, "learn": False}
        }
    }


def _model(study: str, **given: Any) -> Case:
    return lambda _: {"studies": [study], study: given}


CASES = {
    "recording: 2 stimuli × 6 trials × 3 neurons": _recording(2, 6, 3),
    "recording: 6 × 20 × 30": _recording(6, 20, 30),
    "recording: 10 × the neurons": _recording(6, 20, 300),
    "recording: 10 × the trials": _recording(6, 200, 30),
    "recording: 10 × the pairs": _recording(18, 20, 30),
    "question: 6 stimuli × 20 trials × 100 neurons": _question(6, 20, 100),
    "question: 10 × the neurons": _question(6, 20, 1000),
    "question: 10 × the trials": _question(6, 200, 100),
    "signal: 60 cells for 10 min": _signal(60, 600),
    "signal: 10 × the duration": _signal(60, 6000),
    "signal: 10 × the cells": _signal(600, 600),
    "sensors: 80 for 2,700 frames": _sensors(2700),
    "sensors: 10 × the frames": _sensors(27_000),
    "information: default": _model("information"),
    "information: 10 × the duration": _model("information", duration=160),
    "decoding: default": _model("decoding"),
    "decoding: 10 × the duration": _model("decoding", duration=1000),
    "track: 5 cells for 2 min in a plane": _track(5, 120),
    "track: 40 cells for 15 min": _track(40, 900),
    "track: 10 × the duration": _track(40, 9000),
    "track: 10 × the cells": _track(400, 900),
    "sparse: default": _model("sparse"),
    "sparse: 10 × the trials": _model("sparse", trials=10_000),
    "sparse: 10 × the neurons": _model("sparse", neurons=[320, 640, 1280, 2560]),
    "plume: 300 frames of 2 × 40 × 160": _plume(300),
    "plume: 2,700 frames": _plume(2700),
    "plume: 10 × the frames": _plume(27_000),
    "plume: 10 × the windows": _plume(
        2700, plume={"training_windows": 50_000, "test_windows": 135_000}
    ),
    "series: 1,000 elements × 20 snapshots": _series((25, 8, 5), 20),
    "series: 8,000 × 100": _series((50, 16, 10), 100),
    "series: 10 × the snapshots": _series((50, 16, 10), 1000),
}


def _usage(log: Path) -> dict[str, float]:
    seconds, _, megabytes = re.findall(r"[\d.]+", log.read_text().splitlines()[-1])
    return {"s": float(seconds), "MB": float(megabytes)}


def row(name: str, folder: Path) -> str:
    (folder / "config.yaml").write_text(yaml.safe_dump(CASES[name](folder)))
    command = [sys.executable, "-m", "sensillum", "run"]
    seconds, done = timed(
        partial(subprocess.run, command, cwd=folder, capture_output=True, text=True)
    )
    if done.returncode:
        sys.exit(done.stderr)
    used = {
        f"{log.parent.parent.name}/{log.stem}": _usage(log)
        for log in folder.glob("results/logs/*/*/*.log")
    }
    slowest = sorted(used, key=lambda step: -used[step]["s"])[:5]
    largest = max(used, key=lambda step: used[step]["MB"])
    steps = ", ".join(f"{step} {used[step]['s']:.0f} s" for step in slowest)
    return f"| {name} | {seconds:.0f} s | {used[largest]['MB']:,.0f} MB, {largest} | {steps} |"


print("| Case | Time | Largest job | Slowest jobs |\n|---|---|---|---|")
for case in CASES:
    if not sys.argv[1:] or any(word in case for word in sys.argv[1:]):
        with tempfile.TemporaryDirectory() as scratch:
            print(row(case, Path(scratch)), flush=True)
