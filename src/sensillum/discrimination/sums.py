"""Kernels that sum squared differences of rates over time and over neurons."""

import numpy as np

from sensillum._utils.arrays import Floats, Integers
from sensillum._utils.compiled import kernel, reordered_kernel

# Tables that one pass over a pair of trials serves, with their sums in registers.
AT_ONCE = 5
VECTOR = 8
# So many comparisons of a large table stay in the cache while every population takes its part.
STRIP = 256


@reordered_kernel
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
    # Time goes last here, so that the sums over it vectorise.
    values = np.zeros((rates.shape[2], stop - start + VECTOR))
    weights, spare = np.empty((AT_ONCE, values.shape[1])), np.zeros(len(first))
    for neuron in range(len(rates)):
        for base in range(0, len(tables), AT_ONCE):
            weights.fill(0)
            count = 0
            for time in range(start, stop):
                used = False
                for term in range(len(slots)):
                    slot, factor = slots[term, neuron, time] - base, factors[term, neuron, time]
                    if 0 <= slot < AT_ONCE and factor:
                        weights[slot, count] += factor
                        used = True
                if used:
                    for trial in range(len(values)):
                        values[trial, count] = rates[neuron, time, trial]
                    count += 1
            if not count:
                continue
            left = len(tables) - base
            table_0 = tables[base, neuron]
            table_1 = tables[base + 1, neuron] if left > 1 else spare
            table_2 = tables[base + 2, neuron] if left > 2 else spare
            table_3 = tables[base + 3, neuron] if left > 3 else spare
            table_4 = tables[base + 4, neuron] if left > 4 else spare
            padded = np.uint64(-(-count // VECTOR) * VECTOR)
            for c in range(len(first)):
                one, other = first[c], second[c]
                sum_0 = sum_1 = sum_2 = sum_3 = sum_4 = 0.0
                for i in range(padded):
                    square = (values[one, i] - values[other, i]) ** 2
                    sum_0 += weights[0, i] * square
                    sum_1 += weights[1, i] * square
                    sum_2 += weights[2, i] * square
                    sum_3 += weights[3, i] * square
                    sum_4 += weights[4, i] * square
                table_0[c] += sum_0
                table_1[c] += sum_1
                table_2[c] += sum_2
                table_3[c] += sum_3
                table_4[c] += sum_4


@kernel
def sum_populations(
    tables: Floats,
    slots: Integers,
    factors: Floats,
    coefficients: Floats,
    orders: Integers,
    sizes: Integers,
    out: Floats,
) -> None:
    """Sum terms over nested populations, and add them to `out` with their coefficients.

    A term is the table that its slot names, times a factor for each neuron.

    Shapes: tables (slot, neuron, comparison); slots (term,); factors (term, neuron);
    coefficients (term, order, size); out (order, size, comparison).
    """
    sums = np.empty(STRIP)
    for term in range(len(slots)):
        for start in range(0, out.shape[2], STRIP):
            first, width = np.uint64(start), min(STRIP, out.shape[2] - start)
            for order in range(len(orders)):
                needed = 0
                for size in range(len(sizes)):
                    needed = size + 1 if coefficients[term, order, size] else needed
                for c in range(width):
                    sums[c] = 0
                for size in range(needed):
                    for rank in range(sizes[size - 1] if size else 0, sizes[size]):
                        slot, neuron = slots[term], orders[order, rank]
                        factor = factors[term, neuron]
                        for c in range(width):
                            sums[c] += factor * tables[slot, neuron, first + np.uint64(c)]
                    coefficient = coefficients[term, order, size]
                    if coefficient:
                        for c in range(width):
                            out[order, size, first + np.uint64(c)] += coefficient * sums[c]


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
