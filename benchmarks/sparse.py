"""Basis pursuit beside SPAMS and HiGHS, on noisy trials of one input and on unrelated inputs."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import spams
from scipy import sparse

from benchmarks.timing import Row, timed
from sensillum.arrays import Floats
from sensillum.sparse import basis_pursuit
from tests.reference.sparse import highs, unit_columns

SIZES = ((8, 64), (16, 128), (32, 256), (64, 512))
TRIALS, CLEAN_INPUTS, UNRELATED, BY_HIGHS = 10_000, 3, 2000, 10


def rows() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    for size in SIZES:
        dictionary = unit_columns(rng, *size)
        times, gap = np.zeros(2), 0.0
        for clean in unit_columns(rng, size[0], CLEAN_INPUTS).T:
            inputs = clean + rng.normal(0, 0.01, (TRIALS, size[0]))
            ours, found = timed(partial(basis_pursuit, dictionary, inputs, clean), 3)
            theirs, expected = timed(partial(_spams, dictionary, inputs))
            times += np.array([ours, theirs]) / CLEAN_INPUTS
            gap = max(gap, np.quantile(abs(found - expected).max(axis=1).toarray(), 0.999))
        task = f"Basis pursuit, {size[0]} × {size[1]}"
        yield Row(task, times[0], "SPAMS", times[1], 20, f"{gap:.0e}")
        theirs, exact = timed(partial(_highs, dictionary, inputs[:BY_HIGHS]))
        yield Row(
            task,
            ours,
            "linprog",
            theirs * TRIALS / BY_HIGHS,
            None,
            f"{np.abs(found[:BY_HIGHS] - exact).max():.0e}",
        )
        inputs = unit_columns(rng, size[0], UNRELATED).T
        ours, found = timed(partial(basis_pursuit, dictionary, inputs), 2)
        theirs, expected = timed(partial(_spams, dictionary, inputs))
        gap = np.quantile(abs(found - expected).max(axis=1).toarray(), 0.999)
        yield Row(f"{task}, unrelated inputs", ours, "SPAMS", theirs, 1, f"{gap:.0e}")


def _highs(dictionary: Floats, inputs: Floats) -> Floats:
    return np.array([highs(dictionary, row) for row in inputs])


def _spams(dictionary: Floats, inputs: Floats) -> sparse.csr_array:
    """Follow the lasso path to its end. Without the factor it stops short of 1e-8."""
    scaled = [np.asfortranarray(1000 * values) for values in (inputs.T, dictionary)]
    codes = spams.lasso(
        scaled[0],
        D=scaled[1],
        lambda1=0,
        mode=2,
        numThreads=1,
        max_length_path=50 * len(dictionary),
    )
    return sparse.csr_array(codes.T)
