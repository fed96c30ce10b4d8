"""Kernels that sum squared differences of rates over time and over neurons."""

import numpy as np

from sensillum.arrays import Floats, Integers
from sensillum.compiled import kernel

# Comparisons at a time, so that one neuron's tables stay in the fastest cache.
IN_CACHE = 512


@kernel
def add_samples(
    rates: Floats,
    first: Integers,
    second: Integers,
    start: int,
    stop: int,
    slots: Integers,
    factors: Floats,
    tables: Floats,
) -> None:
    """Add the samples from `start` to `stop` to each neuron's tables.

    Each term adds factor · (rate in the first trial − rate in the second)² to the table that its
    slot names.

    Shapes: rates (neuron, time, trial); first, second (comparison,); slots and factors
    (term, neuron, time); tables (slot, neuron, comparison).
    """
    squares = np.empty(IN_CACHE)
    for neuron in range(rates.shape[0]):
        for begin in range(0, len(first), IN_CACHE):
            offset, count = np.uint64(begin), np.uint64(min(IN_CACHE, len(first) - begin))
            for time in range(start, stop):
                for c in range(count):
                    one, other = first[offset + c], second[offset + c]
                    squares[c] = (rates[neuron, time, one] - rates[neuron, time, other]) ** 2
                for term in range(len(slots)):
                    slot, factor = slots[term, neuron, time], factors[term, neuron, time]
                    if factor:
                        for c in range(count):
                            tables[slot, neuron, offset + c] += factor * squares[c]


@kernel
def sum_populations(
    tables: Floats, coefficients: Floats, orders: Integers, sizes: Integers, out: Floats
) -> None:
    """Sum each table over nested populations, then combine the tables.

    Shapes: tables (table, neuron, comparison); coefficients (table, order, size);
    out (order, size, comparison).
    """
    sums = np.empty((len(tables), out.shape[2]))
    for order in range(len(orders)):
        sums.fill(0)
        for size in range(len(sizes)):
            for c in range(out.shape[2]):
                out[order, size, c] = 0
            for table in range(len(tables)):
                for rank in range(sizes[size - 1] if size else 0, sizes[size]):
                    neuron = orders[order, rank]
                    for c in range(out.shape[2]):
                        sums[table, c] += tables[table, neuron, c]
                coefficient = coefficients[table, order, size]
                if coefficient:
                    for c in range(out.shape[2]):
                        out[order, size, c] += coefficient * sums[table, c]


@kernel
def sum_with_clipped_means(
    table: Floats,
    area: Floats,
    shifts: Floats,
    negligible: float,
    orders: Integers,
    sizes: Integers,
    out: Floats,
) -> None:
    """Sum a table over populations, each neuron weighted by its mean of max(0, area − shift).

    Shapes: table (neuron, comparison); area (neuron, time), ascending in time;
    shifts (order, size); out (order, size, comparison).
    """
    samples = area.shape[1]
    remaining = np.zeros((len(area), samples + 1))
    for neuron in range(len(area)):
        for time in range(samples - 1, -1, -1):
            remaining[neuron, time] = remaining[neuron, time + 1] + area[neuron, time]
    for order in range(len(orders)):
        for size in range(len(sizes)):
            shift = shifts[order, size]
            for c in range(out.shape[2]):
                out[order, size, c] = 0
            for rank in range(sizes[size]):
                neuron, lost = orders[order, rank], 0
                while lost < samples and area[neuron, lost] - shift <= negligible:
                    lost += 1
                weight = (remaining[neuron, lost] - shift * (samples - lost)) / samples
                for c in range(out.shape[2]):
                    out[order, size, c] += weight**2 * table[neuron, c]
