"""The dual simplex method for min ‖c‖₁ subject to Q c = y, for many y from one starting basis.

A basis is N columns with signs. It is optimal when its coefficients have those signs and the dual
prices g = Qᵀu stay within ±1. Only the first depends on y, so one optimal basis starts every
nearby problem. The inverse is kept as E B₀⁻¹, where E differs from the identity in one column for
each row that has been replaced, so that after k replacements a pivot costs about k M.
"""

from typing import NamedTuple

import numpy as np

from sensillum._utils.arrays import Floats, Integers, aligned_zeros
from sensillum._utils.compiled import finite_kernel

SOLVED, TIED, INACCURATE, INFEASIBLE, PIVOT_LIMIT = range(5)
# A row that holds no column yet, and whose value must be 0.
ARTIFICIAL = -1

# All relative to an input of unit length, and to the length of the inverse's row.
FEASIBLE = 1e-13
SMALLEST_PIVOT = 1e-12
LARGEST_RESIDUAL = 1e-11
PRICE_SLACK = 1e-14
NEARLY_TIED = 1e-8


class Start(NamedTuple):
    """A dual feasible basis B₀, with its prices, B₀⁻¹Q both ways round, and B₀⁻¹B₀⁻ᵀ."""

    columns: Integers
    signs: Floats
    prices: Floats
    tableau: Floats
    by_column: Floats
    metric: Floats


class Work(NamedTuple):
    """One problem's state. Row k of `changed` is the column of E that `replaced[k]` numbers."""

    prices: Floats
    lengths: Floats
    changed: Floats
    replaced: Integers
    row: Floats
    scores: Floats
    vectors: Floats


def workspace(size: int, count: int) -> Work:
    prices, row, scores = (aligned_zeros(count) for _ in range(3))
    changed, vectors = aligned_zeros((size, size)), aligned_zeros((5, size))
    return Work(
        prices, aligned_zeros(size), changed, np.empty(size, np.int64), row, scores, vectors
    )


@finite_kernel
def solve(
    start: Start,
    work: Work,
    atoms: Floats,
    inputs: Floats,
    nonnegative: bool,
    limit: int,
    values: Floats,
    columns: Integers,
    signs: Floats,
    status: Integers,
) -> None:
    """Solve each input (input, N), given B₀⁻¹y in `values`, and `atoms` = Qᵀ.

    Each problem's basis is left in `columns` and `signs`, and its coefficients in `values`.
    """
    size, count = start.tableau.shape
    prices, lengths, vectors = work.prices, work.lengths, work.vectors
    starts_tied = _is_tied(start.prices, start.columns, nonnegative)
    for problem in range(len(inputs)):
        x, basis, sign = values[problem], columns[problem], signs[problem]
        scale = 0.0
        for i in range(size):
            basis[i], sign[i], lengths[i] = start.columns[i], start.signs[i], start.metric[i, i]
            scale += inputs[problem, i] ** 2
        # A literal 0 would have numba compile `_pivot` twice.
        outcome, used = TIED if starts_tied else SOLVED, int(np.int64(0))
        leaving = _most_infeasible(x, sign, lengths, FEASIBLE**2 * scale, vectors[4])
        if leaving >= 0:
            for j in range(count):
                prices[j] = start.prices[j]
            outcome = PIVOT_LIMIT
            for _ in range(limit):
                used = _pivot(start, work, x, basis, sign, leaving, used, nonnegative)
                if used < 0:
                    outcome = INFEASIBLE
                    break
                leaving = _most_infeasible(x, sign, lengths, FEASIBLE**2 * scale, vectors[4])
                if leaving < 0:
                    outcome = TIED if _is_tied(prices, basis, nonnegative) else SOLVED
                    break
        for i in range(size):
            vectors[0, i] = inputs[problem, i]
        for i in range(size):
            if x[i] * sign[i] <= 0 or x[i] ** 2 <= FEASIBLE**2 * scale:
                x[i] = 0.0
            else:
                atom, value = np.uint64(basis[i]), x[i]
                for k in range(size):
                    vectors[0, k] -= value * atoms[atom, k]
        residual = 0.0
        for i in range(size):
            residual += vectors[0, i] ** 2
        status[problem] = max(outcome, INACCURATE * (residual > LARGEST_RESIDUAL**2 * scale))


@finite_kernel
def _place_of(best: float, scores: Floats) -> int:
    found = len(scores)
    for j in range(len(scores)):
        found = min(found, j if scores[j] == best else len(scores))
    return found


@finite_kernel
def _most_infeasible(
    x: Floats, signs: Floats, lengths: Floats, tolerance: float, scores: Floats
) -> int:
    """Choose by steepest edge: the largest wrong value, over the length of its inverse's row."""
    worst = 0.0
    for i in range(len(x)):
        scores[i] = x[i] * x[i] / lengths[i] * (x[i] * signs[i] <= 0)
        worst = max(worst, scores[i])
    return _place_of(worst, scores) if worst > tolerance else -1


@finite_kernel
def _is_tied(prices: Floats, columns: Integers, nonnegative: bool) -> bool:
    """Tell whether a column outside the basis is priced at its cost."""
    tight = 0
    for j in range(len(prices)):
        tight += (prices[j] if nonnegative else abs(prices[j])) > 1 - NEARLY_TIED
    for i in range(len(columns)):
        tight -= columns[i] != ARTIFICIAL
    return tight > 0


@finite_kernel
def _entering(row: Floats, prices: Floats, scores: Floats, least: float, nonnegative: bool) -> int:
    """Return the column whose price first reaches a bound, or among ties the largest pivot."""
    best = 0.0
    for j in range(len(row)):
        pivot = row[j] if nonnegative else abs(row[j])
        room = max(1 - (prices[j] if row[j] > 0 else -prices[j]), 0.0)
        scores[j] = pivot * (pivot > least) / (room + PRICE_SLACK)
        best = max(best, scores[j])
    return _place_of(best, scores) if best > 0 else -1


@finite_kernel
def _combine(weights: Floats, rows: Integers, used: int, matrix: Floats, out: Floats) -> None:
    """Set `out` to a weighted sum of a matrix's rows, four at a time to spare the stores."""
    for j in range(len(out)):
        out[j] = 0.0
    for k in range(0, used - 3, 4):
        a, b, c, d = (
            np.uint64(rows[k]),
            np.uint64(rows[k + 1]),
            np.uint64(rows[k + 2]),
            np.uint64(rows[k + 3]),
        )
        p, q, r, s = weights[k], weights[k + 1], weights[k + 2], weights[k + 3]
        for j in range(len(out)):
            out[j] += p * matrix[a, j] + q * matrix[b, j] + r * matrix[c, j] + s * matrix[d, j]
    for k in range(used - used % 4, used):
        a, p = np.uint64(rows[k]), weights[k]
        for j in range(len(out)):
            out[j] += p * matrix[a, j]


@finite_kernel
def _pivot(
    start: Start,
    work: Work,
    x: Floats,
    columns: Integers,
    signs: Floats,
    leaving: int,
    used: int,
    nonnegative: bool,
) -> int:
    """Replace one row's column. Return how many columns of E are now stored, or −1 if none fits."""
    prices, lengths, changed, replaced, row, scores, vectors = work
    size = len(x)
    weights, overlap, column, inner = vectors[0], vectors[1], vectors[2], vectors[3]
    is_new = True
    for k in range(used):
        is_new &= replaced[k] != leaving
    if is_new:
        for i in range(size):
            changed[used, i] = 1.0 * (i == leaving)
        replaced[used] = leaving
        used += 1
    side = 1.0 if x[leaving] > 0 else -1.0
    for k in range(used):
        weights[k] = side * changed[k, leaving]
    _combine(weights, replaced, used, start.tableau, row)
    for i in range(size):
        if columns[i] != ARTIFICIAL:
            row[np.uint64(columns[i])] = side * (i == leaving)
    entering = _entering(
        row, prices, scores, SMALLEST_PIVOT * np.sqrt(lengths[leaving]), nonnegative
    )
    if entering < 0:
        return -1
    sign = 1.0 if row[entering] > 0 else -1.0
    step = max(1 - sign * prices[entering], 0.0) / abs(row[entering])
    for j in range(len(prices)):
        prices[j] += step * row[j]
    prices[entering], columns[leaving], signs[leaving] = sign, entering, sign

    # The entering column, and each row's inner product with the leaving one, both through E.
    _combine(weights, replaced, used, start.metric, overlap)
    for i in range(size):
        column[i], inner[i] = start.by_column[entering, i], overlap[i]
    for k in range(used):
        column[replaced[k]] = inner[replaced[k]] = 0.0
    for k in range(used):
        first, second = start.by_column[entering, replaced[k]], overlap[replaced[k]]
        for i in range(size):
            column[i] += first * changed[k, i]
            inner[i] += second * changed[k, i]
    pivot, length, value = column[leaving], side * inner[leaving], x[leaving]
    column[leaving] -= 1
    for i in range(size):
        column[i] /= pivot
        x[i] -= column[i] * value
        lengths[i] = max(lengths[i] + column[i] * (column[i] * length - 2 * side * inner[i]), 1.0)
    for k in range(used):
        factor = side * weights[k]
        for i in range(size):
            changed[k, i] -= factor * column[i]
    return used
