"""Roughly how long each analysis takes. Free of heavy imports, so that runs are planned quickly."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sensillum.discrimination.options import (
    MANY_TRIALS,
    MOST_COMPARISONS,
    SMALL_POPULATION,
    SPLITS_PER_HALF_SAMPLE,
    SPLITS_PER_SHUFFLE,
)

# Nanoseconds for one pair and split with every decoder, fitted by `benchmarks.workload`.
PER_SPLIT = 3e6
PER_RATE = 30  # for each neuron, sample and trial
PER_SAMPLE = 0.3  # for each neuron and sample, times the trials squared
PER_MEMBER = 8.5  # for each member of a population, duration and comparison of two trials
PER_POPULATION = 4  # for each population and duration, times the trials squared


def cheaper_splits(trials: int, splits: int, most: int) -> int:
    """Return the splits for one of many repeats. With many trials, one is steady enough."""
    return 1 if trials >= MANY_TRIALS else min(splits, most)


@dataclass(frozen=True)
class Grid:
    """What one split scores: so many populations of each size, at so many durations."""

    sizes: Sequence[int]
    populations: int
    durations: int = 1


@dataclass(frozen=True)
class Extent:
    """The size of a set of rates. `trials` is the median for a stimulus.

    Methods return processor seconds.
    """

    pairs: int
    trials: int
    neurons: int
    samples: int

    @property
    def megabytes(self) -> float:
        """The rates, with room to load and check them."""
        stimuli = math.ceil(math.sqrt(2 * self.pairs))
        return 2 * 8e-6 * stimuli * self.trials * self.neurons * self.samples

    @property
    def megabytes_per_thread(self) -> float:
        """Half of the rates, copies of a pair's, tables of distances, and Gram matrices."""
        pair = 8e-6 * 2 * self.trials * self.neurons * self.samples
        return 300 + self.megabytes / 4 + 3 * pair + 0.3 * self.neurons + 4e-4 * self.trials**2

    @property
    def weight_megabytes(self) -> float:
        """Every pair's KL and area weights over time."""
        return 2 * 8e-6 * self.pairs * self.neurons * self.samples

    def sweep(self, grid: Grid, splits: int) -> float:
        # There is only one population of all the neurons.
        drawn = {size: grid.populations if size < self.neurons else 1 for size in grid.sizes}
        members = sum(size * count for size, count in drawn.items())
        compared = min(self.trials**2 / 2, 2 * MOST_COMPARISONS["held_out"])
        nanoseconds = (
            PER_SPLIT
            + PER_RATE * self.neurons * self.samples * self.trials
            + PER_SAMPLE * self.neurons * self.samples * self.trials**2
            + PER_MEMBER * members * grid.durations * compared
            + PER_POPULATION * sum(drawn.values()) * grid.durations * self.trials**2
        )
        return self.pairs * splits * nanoseconds * 1e-9

    def controls(self, grid: Grid, splits: int, shuffles: int) -> float:
        each = cheaper_splits(self.trials, splits, SPLITS_PER_SHUFFLE)
        return 2 * self.sweep(grid, splits + shuffles * each)

    def contrasts(self, populations: int, splits: int, half_samples: int) -> float:
        grid = Grid(range(1, min(self.neurons, SMALL_POPULATION) + 1), populations, durations=2)
        halves = self._halved().sweep(replace(grid, populations=populations * splits), half_samples)
        return self.sweep(grid, splits) + halves

    def intervals(self, grid: Grid, splits: int, half_samples: int) -> float:
        each = cheaper_splits(self.trials, splits, SPLITS_PER_HALF_SAMPLE)
        return self.sweep(grid, splits) + self._halved().sweep(grid, half_samples * each)

    def _halved(self) -> "Extent":
        return replace(self, trials=self.trials // 2)
