"""Errors of judging two trials same or different from their distance."""

import numpy as np

from sensillum.arrays import Floats
from sensillum.compiled import kernel
from sensillum.discrimination.options import Scoring

# Distances this close, relatively, are equal but for the order in which they were summed.
TIE = 1e-11


def same_different_error(within: Floats, between: Floats, scoring: Scoring) -> Floats:
    """Return the mean of the miss and false-alarm rates, for each row of distances.

    ``held_out`` calls the smallest distances "same", as many as there are within pairs, and
    shares ties in proportion. That threshold sees no labels, so the expectation is 0.5 when the
    stimuli do not differ. ``in_sample`` takes the best threshold, and so is biased low.

    Parameters
    ----------
    within, between : (row, comparison)
        Distances or their squares. They are sorted in place.

    Examples
    --------
    >>> same_different_error(np.array([[1.0, 3.0]]), np.array([[2.0, 4.0, 5.0, 6.0]]), "held_out")
    array([0.375])
    """
    within.sort(axis=1)
    between.sort(axis=1)
    errors = np.empty(len(within))
    score = _at_matched_count if scoring == "held_out" else _at_best_threshold
    score(within, between, errors)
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
def _at_matched_count(within: Floats, between: Floats, errors: Floats) -> None:
    same, different = within.shape[1], between.shape[1]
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


@kernel
def _at_best_threshold(within: Floats, between: Floats, errors: Floats) -> None:
    same, different = within.shape[1], between.shape[1]
    for row in range(len(errors)):
        # Only a threshold on a within distance can be the best.
        best, misses = same * different, 0
        for i in range(same):
            high = within[row, i] * (1 + TIE)
            while misses < different and between[row, misses] <= high:
                misses += 1
            best = min(best, (same - 1 - i) * different + misses * same)
        errors[row] = best / (2 * same * different)
