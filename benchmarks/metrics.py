"""Spike-train metrics on 140 trains, beside Elephant and, if it is installed, pymuvr."""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec

import neo
import numpy as np
import quantities as pq
from elephant.spike_train_dissimilarity import van_rossum_distance, victor_purpura_distance

from benchmarks.timing import Row, timed
from sensillum.spikes import van_rossum, victor_purpura

TAU = 0.02


def rows() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    trains = [np.sort(rng.random(rng.poisson(20))) for _ in range(140)]
    wrapped = [neo.SpikeTrain(train, 1, "s") for train in trains]
    cases = [
        (
            "van Rossum",
            partial(van_rossum, trains, TAU),
            "Elephant",
            partial(van_rossum_distance, wrapped, TAU * pq.s),
            1000,
        ),
        (
            "Victor-Purpura",
            partial(victor_purpura, trains, 1 / TAU),
            "Elephant",
            partial(victor_purpura_distance, wrapped, 1 / (TAU * pq.s)),
            50,
        ),
    ]
    # It builds only with: pip install --no-build-isolation pymuvr
    if find_spec("pymuvr"):
        lists = [[train.tolist()] for train in trains]
        cases.append(
            (
                *cases[0][:2],
                "pymuvr",
                partial(import_module("pymuvr").square_distance_matrix, lists, 0, TAU),
                5,
            )
        )
    for task, work, peer, their_work, target in cases:
        (ours, found), (theirs, expected) = timed(work, 20), timed(their_work, 2)
        yield Row(
            f"{task}, 140 trains",
            ours,
            peer,
            theirs,
            target,
            f"{np.abs(found - expected).max():.0e}",
        )
