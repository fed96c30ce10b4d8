"""Weighted squared distances for many populations and durations at once.

Squared distances add over neurons and time. So each neuron keeps a few tables of them, one entry
per comparison of two trials, which grow with the duration and are summed over populations.

Scaling all weights alike changes no error, so KL weights need no normalising. Area weights are
max(0, area − shift), where the shift depends on the population. Areas take few distinct levels.
Those low enough to be clipped get a table each. The rest share three tables, the moments of
area − base, from which (area − shift)² follows with no negative term. Nothing cancels, so
distances are never negative and ties stay ties.
"""

from collections.abc import Collection, Sequence

import numpy as np

from sensillum._utils.arrays import Floats, Integers
from sensillum.discrimination import sums
from sensillum.discrimination.decoders import Distance, Weights
from sensillum.discrimination.design import Comparisons, Half, Populations
from sensillum.discrimination.weights import NEGLIGIBLE_WEIGHT, clipped, divergences

MOST_LEVELS = 64
LEVEL_TABLE_BYTES = 2**27

_KL, _PLAIN, _MOMENTS, _LEVELS = 0, 1, 2, 5


class WeightedDistances:
    """Distances between test trials, under weights fitted to training trials.

    Parameters
    ----------
    rates : (neuron, time, trial)
    batches, durations
        The populations and sample counts that will be asked for.

    Notes
    -----
    Each weighting's method returns (order, size, comparison), each row up to a constant factor.
    """

    def __init__(
        self,
        rates: Floats,
        training: Half,
        comparisons: Comparisons,
        decoders: Collection[Distance],
        batches: Sequence[Populations],
        durations: Integers,
    ) -> None:
        self._rates = rates
        # Unsigned indices spare the kernels a test for negative ones.
        self._compared = comparisons.first.astype(np.uint32), comparisons.second.astype(np.uint32)
        self._samples = 0
        self._levels, self._base = np.empty(0), 0.0

        terms: list[tuple[Integers | int, Floats | float]] = [(_PLAIN, 1.0)]
        if any(decoder.weights for decoder in decoders):
            self._kl, self._area = divergences(rates, *training)
            self._kl_so_far, self._area_so_far = self._kl.cumsum(axis=1), self._area.cumsum(axis=1)
        self._timed = {decoder.weights for decoder in decoders if decoder.timed}
        if "kl" in self._timed:
            terms.append((_KL, self._kl**2))
        if "area" in self._timed:
            self._choose_levels(max(self._shifts(batch, durations).max() for batch in batches))
            terms += self._area_terms()
        self._slots = np.empty((len(terms), *rates.shape[:2]), dtype=np.int64)
        self._factors = np.empty(self._slots.shape)
        for term, (slot, factor) in enumerate(terms):
            self._slots[term], self._factors[term] = slot, factor
        self._tables = np.zeros((_LEVELS + len(self._levels), len(rates), len(comparisons.first)))

    def extend_to(self, samples: int) -> None:
        """Lengthen the duration."""
        span = self._samples, samples
        sums.add_samples(
            self._rates, *self._compared, *span, self._slots, self._factors, self._tables
        )
        self._samples = samples

    def unweighted(self, batch: Populations) -> Floats:
        return summed(self._tables[_PLAIN], batch)

    def kl(self, batch: Populations) -> Floats:
        self._check_tabled("kl")
        return self._sum_kl(_KL, 1.0, batch)

    def kl_neuron(self, batch: Populations) -> Floats:
        return self._sum_kl(_PLAIN, self._kl_so_far[:, self._samples - 1] ** 2, batch)

    def area(self, batch: Populations) -> Floats:
        self._check_tabled("area")
        out = _zeros(self._tables, batch)
        self._sum_area(batch, out)
        return out

    def area_neuron(self, batch: Populations) -> Floats:
        plain, out = self._tables[_PLAIN], _zeros(self._tables, batch)
        area = np.sort(self._area[:, : self._samples], axis=1)
        shifts = self._shifts(batch, self._samples)
        sums.sum_with_clipped_means(plain, area, shifts, NEGLIGIBLE_WEIGHT, *batch, out)
        return out

    def _check_tabled(self, weights: Weights) -> None:
        if weights not in self._timed:
            raise LookupError(f"No decoder's entry asked for timed {weights} weights.")

    def _sum_kl(self, slot: int, by_neuron: Floats | float, batch: Populations) -> Floats:
        """Weigh a population equally if none of its neurons has any weight."""
        informed = _totals(self._kl_so_far[:, self._samples - 1], batch) > 0
        factors, out = np.ones((2, len(self._rates))), _zeros(self._tables, batch)
        factors[0] = by_neuron
        use = np.array([informed, ~informed], dtype=float)
        sums.sum_populations(self._tables, np.array([slot, _PLAIN]), factors, use, *batch, out)
        return out

    def _shifts(self, batch: Populations, samples: Integers | int) -> Floats:
        """Return each population's mean area minus 1, as (order, size[, duration])."""
        totals = _totals(self._area_so_far[:, samples - 1], batch)
        shifts: Floats = totals / np.multiply.outer(batch.sizes, samples) - 1
        return shifts

    def _choose_levels(self, largest_shift: float) -> None:
        levels = np.unique(self._area)
        room = LEVEL_TABLE_BYTES // (8 * len(self._rates) * len(self._compared[0]))
        count = min(int(np.searchsorted(levels, largest_shift)), room, MOST_LEVELS)
        self._levels, self._base = levels[:count], levels[count]

    def _area_terms(self) -> list[tuple[Integers | int, Floats | float]]:
        low = self._area < self._base
        excess = np.maximum(self._area - self._base, 0)
        own_table = np.where(low, _LEVELS + np.searchsorted(self._levels, self._area), _MOMENTS)
        return [(own_table, 1.0), (_MOMENTS + 1, excess), (_MOMENTS + 2, excess**2)]

    def _sum_area(self, batch: Populations, out: Floats) -> None:
        shifts = self._shifts(batch, self._samples)
        at_base = clipped(self._base - shifts)
        at_levels = clipped(np.subtract.outer(self._levels, shifts))
        use = np.array([at_base**2, 2 * at_base, np.ones_like(shifts), *at_levels**2])
        slots, factors = _MOMENTS + np.arange(len(use)), np.ones((len(use), len(self._rates)))
        sums.sum_populations(self._tables, slots, factors, use, *batch, out)
        # Where clipping reaches past the tabled levels, only the plain sum is left.
        for order, size in np.argwhere(shifts > self._base):
            neurons = batch.orders[order, : batch.sizes[size]]
            factors = clipped(self._area[None, neurons] - shifts[order, size]) ** 2
            table = np.zeros((1, len(neurons), out.shape[2]))
            slots = np.zeros(factors.shape, dtype=np.int64)
            sums.add_samples(
                self._rates[neurons], *self._compared, 0, self._samples, slots, factors, table
            )
            out[order, size] = table[0].sum(axis=0)


def summed(table: Floats, batch: Populations) -> Floats:
    """Add a table (neuron, comparison) over each population, as (order, size, comparison)."""
    out = _zeros(table, batch)
    factors, coefficients = np.ones((1, len(table))), np.ones((1, *out.shape[:2]))
    sums.sum_populations(table[None], np.array([0]), factors, coefficients, *batch, out)
    return out


def _zeros(tables: Floats, batch: Populations) -> Floats:
    return np.zeros((len(batch.orders), len(batch.sizes), tables.shape[-1]))


def _totals(by_neuron: Floats, batch: Populations) -> Floats:
    return np.ascontiguousarray(by_neuron[batch.orders].cumsum(axis=1)[:, batch.sizes - 1])
