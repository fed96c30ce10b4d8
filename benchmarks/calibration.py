"""Coverage and width of the intervals, and the tests' false positives, in simulated experiments.

Run it with ``python -m benchmarks.calibration``.
"""

import numpy as np

from sensillum.discrimination import intervals, permutation_test, sweep
from tests.making import as_rates

EXPERIMENTS, FOR_TRUTH, NULL_EXPERIMENTS = 100, 600, 2000
DECODERS = ("unweighted", "kl", "centroid")
SHIFTS = (0, 0.8, 1.3, 2, 3)

rng = np.random.default_rng(0)
print("| Trials | Decoder | True error | Coverage | Mean width |\n|---|---|---|---|---|")
for trials in (10, 20):
    for shift in SHIFTS:
        draws = [
            as_rates(*(rng.gamma(2, 1, (trials, 4, 3)) + offset for offset in (0, shift)))
            for _ in range(FOR_TRUTH)
        ]
        # The truth is what such experiments give on average.
        whole = {"decoders": DECODERS, "population_sizes": [4], "durations": [0.03], "splits": 2}
        truth = np.mean([sweep(rates, **whole).error.values.ravel() for rates in draws], axis=0)
        found = [
            intervals(rates, decoders=DECODERS, seed=i).mean_error
            for i, rates in enumerate(draws[:EXPERIMENTS])
        ]
        _, low, high = np.swapaxes(found, 0, 1)
        covered = np.mean((low <= truth) & (truth <= high), axis=0)
        for row in zip(DECODERS, truth, covered, np.mean(high - low, axis=0), strict=True):
            print("| {} | {} | {:.3f} | {:.0%} | {:.2f} |".format(trials, *row), flush=True)

nulls = (as_rates(*rng.gamma(2, 1, (3, 10, 4, 3))) for _ in range(NULL_EXPERIMENTS))
alarms = [permutation_test(rates, seed=i).p_holm.min() <= 0.05 for i, rates in enumerate(nulls)]
print(
    f"\nAny false positive among three pairs: {np.mean(alarms):.1%} of {NULL_EXPERIMENTS} "
    "experiments"
)
