"""The integrate-and-fire population beside Brian2's compiled standalone code."""

import tempfile
from collections.abc import Iterator
from functools import partial

import brian2
import numpy as np

from benchmarks.timing import Row, timed
from sensillum._utils.arrays import Floats
from sensillum._utils.errors import agreeing
from sensillum.spikes import simulate_lif
from sensillum.spikes.integrate_and_fire import STEP, frozen_noise

NEURONS, REPEATS, SECONDS, NOISE = 16, 20, 10, 0.4
GAINS = np.linspace(0, 0.4, NEURONS)


def rows() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    stimulus = frozen_noise(rng, SECONDS, 40)
    for threads in (1, 2):
        ours, trains = timed(
            partial(
                simulate_lif, stimulus, GAINS, rng, noise=NOISE, repeats=REPEATS, threads=threads
            ),
            3,
        )
        rate = np.mean([[len(train) for train in repeat] for repeat in trains]) / SECONDS
        for bridge in (True, False):
            theirs, their_rate = _brian(stimulus, threads, bridge)
            peer = "Brian2" if bridge else "Brian2, no bridge"
            yield Row(
                f"320 neurons for 10 s, {threads} {agreeing(threads, 'thread')}",
                ours,
                peer,
                theirs,
                3 if bridge else None,
                f"{rate:.1f} against {their_rate:.1f} Hz",
            )


def _brian(stimulus: Floats, threads: int, bridge: bool) -> tuple[float, float]:
    """Return the run time that Brian2 itself reports, and the mean rate."""
    with tempfile.TemporaryDirectory() as folder:
        brian2.set_device("cpp_standalone", directory=folder)
        brian2.prefs.devices.cpp_standalone.openmp_threads = threads if threads > 1 else 0
        brian2.defaultclock.dt = STEP * brian2.second
        crossed = f"or rand() < exp(-(1 - before) * (1 - v) / {NOISE**2 * STEP / 0.02})"
        neurons = brian2.NeuronGroup(
            NEURONS * REPEATS,
            f"dv/dt = (1.5 - v + gain * s(t)) / tau + {NOISE} * xi * tau**-0.5 : 1 (unless "
            "refractory)\ngain : 1\nbefore : 1",
            threshold=f"v > 1 {crossed if bridge else ''}",
            reset="v = 0",
            refractory=2 * brian2.ms,
            method="euler",
            namespace={
                "s": brian2.TimedArray(stimulus, STEP * brian2.second),
                "tau": 10 * brian2.ms,
            },
        )
        neurons.gain = np.tile(GAINS, REPEATS)
        if bridge:
            neurons.run_regularly("before = v")
        spikes = brian2.SpikeMonitor(neurons)
        brian2.Network(neurons, spikes).run(SECONDS * brian2.second, namespace={})
        found = brian2.device._last_run_time, spikes.num_spikes / NEURONS / REPEATS / SECONDS
        brian2.device.reinit()
    return found
