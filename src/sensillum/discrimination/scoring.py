"""Errors of judging two trials same or different from their distance."""

import numpy as np

from sensillum.arrays import Floats, Singles
from sensillum.compiled import kernel
from sensillum.discrimination.options import Scoring

# Distances this close, relatively, are equal but for the order in which they were summed.
TIE = 1e-11
GUESSES = 32


def same_different_error(distances: Floats, same: int, scoring: Scoring) -> Floats:
    """Return the mean of the miss and false-alarm rates, for each row of distances.

    ``held_out`` calls the smallest distances "same", as many as there are within pairs, and
    shares ties in proportion. That threshold sees no labels, so the expectation is 0.5 when the
    stimuli do not differ. ``in_sample`` takes the best threshold, and so is biased low.

    Parameters
    ----------
    distances : (row, comparison)
        Distances or their squares.
    same
        The first so many of each row are within a stimulus, and the rest between two.

    Examples
    --------
    >>> same_different_error(np.array([[1.0, 3.0, 2.0, 4.0, 5.0, 6.0]]), 2, "held_out")
    array([0.375])
    """
    errors = np.full(len(distances), np.nan)
    if scoring == "held_out":
        _at_clear_gap(distances, same, errors)
    if len(left := np.flatnonzero(np.isnan(errors))):
        within, between = distances[left, :same], distances[left, same:]
        within.sort(axis=1)
        between.sort(axis=1)
        score = _at_matched_count if scoring == "held_out" else _at_best_threshold
        errors[left] = score(within, between)
    return errors


def roc(within: Floats, between: Floats) -> tuple[Floats, Floats]:
    """Return the false-alarm and hit rates of calling "different" above each threshold."""
    thresholds = np.concatenate([[-np.inf], np.sort(np.concatenate([within, between]))])
    false_alarm, hit = (
        1 - np.searchsorted(np.sort(distances), thresholds * (1 + TIE), "right") / len(distances)
        for distances in (within, between)
    )
    return false_alarm, hit


@kernel
def _at_clear_gap(distances: Floats, same: int, errors: Floats) -> None:
    """Score the rows in which a few guesses find a gap just above the `same` smallest distances.

    Counting vectorises, so this is twice as quick as sorting. Other rows are left as they are.
    """
    total = distances.shape[1]
    # Rounding keeps the order, and padding to whole vectors spares the loops their remainder.
    keys = np.full(-(-total // 64) * 64, np.inf, np.float32)
    for row in range(len(distances)):
        for i in range(total):
            keys[i] = distances[row, i]
        guess = 0.0
        for i in range(16):
            guess += distances[row, np.uint64(i * total // 16)] / 16
        low, high, below_low, below_high = 0.0, 2.2 * guess, 0, total
        for attempt in range(GUESSES):
            below = _count_up_to(keys, guess)
            if below == same:
                if guess > 1e-30 and _count_up_to(keys, guess * (1 + 1e-6)) == same:
                    false_alarms = same - _count_up_to(keys[:same], guess)
                    errors[row] = (false_alarms / same + false_alarms / (total - same)) / 2
                break
            if below < same:
                low, below_low = guess, below
            else:
                high, below_high = guess, below
            if high - low < 1e-6 * high:
                break
            # Interpolation alone creeps when the distances fall into two clumps.
            share = 0.5 if attempt % 3 == 2 else (same - below_low) / (below_high - below_low)
            guess = low + (high - low) * share


@kernel
def _count_up_to(keys: Singles, limit: float) -> int:
    count, key = np.int32(0), np.float32(limit)
    for i in range(len(keys)):
        count = np.int32(count + (keys[i] <= key))
    return int(count)


@kernel
def _at_matched_count(within: Floats, between: Floats) -> Floats:
    same, different = within.shape[1], between.shape[1]
    errors = np.empty(len(within))
    for row in range(len(errors)):
        # The `same` smallest distances are the first i within and the first j between.
        j = 0
        for k in range(min(same, different)):
            j += between[row, k] < within[row, np.uint64(same - 1 - k)]
        i = same - j
        cut = max(within[row, i - 1] if i else 0.0, between[row, j - 1] if j else 0.0)
        low, high = cut * (1 - TIE), cut * (1 + TIE)
        i_below, j_below = i, j
        while i_below and within[row, i_below - 1] >= low:
            i_below -= 1
        while j_below and between[row, j_below - 1] >= low:
            j_below -= 1
        while i < same and within[row, i] <= high:
            i += 1
        while j < different and between[row, j] <= high:
            j += 1
        share = (same - i_below - j_below) / (i - i_below + j - j_below)
        false_alarms = same - i_below - share * (i - i_below)
        errors[row] = (false_alarms / same + false_alarms / different) / 2
    return errors


@kernel
def _at_best_threshold(within: Floats, between: Floats) -> Floats:
    same, different = within.shape[1], between.shape[1]
    errors = np.empty(len(within))
    for row in range(len(errors)):
        # Only a threshold on a within distance can be the best.
        best, misses = same * different, 0
        for i in range(same):
            high = within[row, i] * (1 + TIE)
            while misses < different and between[row, misses] <= high:
                misses += 1
            best = min(best, (same - 1 - i) * different + misses * same)
        errors[row] = best / (2 * same * different)
    return errors
