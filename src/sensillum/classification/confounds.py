"""Ways in which a label is tied to time or to another column, so that they decode alike."""

import numpy as np
from scipy.special import chdtrc, ndtr

from sensillum._utils.arrays import Floats, Integers
from sensillum.classification.sessions import ORDER_COLUMNS, Session, as_text

# Strict, since every column of every session is looked at.
TIED = 0.001
RUNS = 0.01
MOST_CATEGORIES = 30
NUMBERING = ("trial", "trial_label", *ORDER_COLUMNS)


def run_numbers(labels: Integers) -> Integers:
    """Number the runs of equal labels.

    >>> run_numbers(np.array([2, 2, 0, 2]))
    array([0, 0, 1, 2])
    """
    return np.concatenate([[0], np.cumsum(labels[1:] != labels[:-1])])


def wholly_blocked(labels: Integers) -> bool:
    return bool(run_numbers(labels)[-1] + 1 == len(np.unique(labels)))


def comes_in_runs(labels: Integers) -> bool:
    """Whether labels in order of time repeat more often than a shuffled sequence would."""
    trials, counts = len(labels), np.bincount(labels).astype(float)
    pairs, triples = counts @ (counts - 1), counts @ ((counts - 1) * (counts - 2))
    expected = pairs / trials
    # The exact variance of the number of repeats (Barton and David, 1957).
    variance = (pairs * (trials - 3) + pairs**2 / trials - 2 * triples) / (trials * (trials - 1))
    excess = np.sum(labels[1:] == labels[:-1]) - expected - 0.5
    return bool(variance > 0 and ndtr(-excess / np.sqrt(variance)) < RUNS)


def follows_time(labels: Integers) -> bool:
    """Whether some labels came earlier than others, counting each run once."""
    firsts = np.unique(run_numbers(labels), return_index=True)[1]
    kept = labels[firsts] if comes_in_runs(labels) else labels
    return _ranks_differ(kept, np.arange(len(kept), dtype=float))


def tied_columns(session: Session, labels: Integers, skipped: set[str]) -> list[str]:
    """Name the other columns of trials that tell about the label."""
    tied = []
    for name, values in session.trials.items():
        if name in skipped or name in NUMBERING:
            continue
        text = as_text(values)
        known = text != ""
        levels, codes = np.unique(text[known], return_inverse=True)
        if len(levels) < 2:
            continue
        table = np.zeros((len(levels), labels.max() + 1))
        np.add.at(table, (codes, labels[known]), 1)
        # A recording's stimulus may be the label under another name, or be made from it.
        if name == "stimulus" and ((table > 0).sum(axis=1) == 1).all():
            continue
        # And where the stimulus is the label, it may have been copied from this column.
        if "stimulus" in skipped and np.array_equal(text, as_text(session.trials["stimulus"])):
            continue
        if len(levels) > MOST_CATEGORIES and values.dtype.kind in "iuf":
            found = _ranks_differ(labels[known], values[known].astype(float))
        else:
            found = _associated(table[:, table.any(axis=0)])
        if found:
            tied.append(name)
    if "stimulus" in tied and len(tied) > 1:
        stimulus = as_text(session.trials["stimulus"])
        if sum(np.array_equal(stimulus, as_text(session.trials[name])) for name in tied) > 1:
            tied.remove("stimulus")
    return tied


def _associated(table: Floats) -> bool:
    """Pearson's test of a table of counts."""
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    freedom = (table.shape[0] - 1) * (table.shape[1] - 1)
    return bool(freedom and chdtrc(freedom, ((table - expected) ** 2 / expected).sum()) < TIED)


def _ranks_differ(labels: Integers, values: Floats) -> bool:
    """The test of Kruskal and Wallis."""
    _, codes, repeats = np.unique(values, return_inverse=True, return_counts=True)
    ranks = (np.cumsum(repeats) - repeats / 2)[codes]
    ranks -= ranks.mean()
    counts = np.bincount(labels)
    between = (np.bincount(labels, ranks)[counts > 0] ** 2 / counts[counts > 0]).sum()
    freedom = np.count_nonzero(counts) - 1
    return bool(freedom and chdtrc(freedom, between / ranks.var(ddof=1)) < TIED)
