"""Activity and signal on one row of bins, split in time and laid out for filtering."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from sensillum._utils.arrays import Booleans, Floats, Integers, Singles
from sensillum._utils.errors import InputError, listing, tallied
from sensillum.spikes.paired import Paired

# The ends of the training and of the validation, as shares of the bins that have a signal.
ENDS = (0.5, 0.7)
FEWEST_BINS = 100
FEWEST_TRIALS = 5
MOST_DELAY_BINS = 500
LONGEST_HISTORY = 128


@dataclass(frozen=True, eq=False)
class Series:
    """Stretches of consecutive bins, with rows of zeros between them that no lag can span.

    A stretch ends with its trial, or where no neuron was observed. Means and scales come from
    the time before the test.

    Attributes
    ----------
    activity : (row, neuron)
        Centred, so that 0 says nothing. That is also its value where a neuron was not observed.
    target : (row, dimension)
        The standardised signal. It is 0 where it is not `known`, which includes the whole test.
    recorded : (row,)
        Whether a row is a bin of the recording.
    bins : (row,)
        Which bin it is, or −1.
    delay, history
        How many later and earlier bins a decoder may read.
    """

    activity: Singles
    target: Floats
    known: Booleans
    recorded: Booleans
    bins: Integers
    delay: int
    history: int
    training: slice
    validation: slice
    test: slice
    signal_mean: Floats
    signal_scale: Floats
    notes: tuple[str, ...]

    @classmethod
    def of(cls, given: Paired, delay: int) -> Self:
        if delay > MOST_DELAY_BINS:
            raise InputError(
                f"delay is {delay:,} bins, over the limit of {MOST_DELAY_BINS}. It is in seconds; "
                "shorten it, or widen bin."
            )
        signal, starts, observed, known = given.signal, given.starts, given.observed, given.known
        first, second = _split(known, starts)
        _check_variation(signal, known, first, second)

        bins = np.flatnonzero(observed)
        stretch = np.cumsum(starts[bins] | (np.diff(bins, prepend=-2) > 1))
        usual = len(bins) // int(stretch[-1])
        if delay >= usual:
            raise InputError(
                f"delay is {delay} bins, but trials or unbroken stretches last {usual} on "
                "average. Shorten it; it is in seconds."
            )
        history = min(LONGEST_HISTORY, usual - 1)
        padding = delay + history + 1
        rows = np.arange(len(bins)) + padding * stretch
        source = np.full(rows[-1] + 1 + padding, -1)
        source[rows] = bins

        fitted = known & (np.arange(len(known)) < second)
        mean, scale = signal[fitted].mean(axis=0), signal[fitted].std(axis=0)
        row_known = fitted[source] & (source >= 0)
        target = np.where(row_known[:, None], (signal[source] - mean) / scale, 0)
        activity, idle = _laid_out(given, source, fitted)
        cuts = [int(rows[np.searchsorted(bins, edge)]) for edge in (0, first, second)]
        notes = tallied(
            (
                np.sum(~observed),
                "bin without any observed neuron is a gap",
                "bins without any observed neuron are gaps",
            ),
            (
                np.sum(observed & ~known),
                "bin without a signal is neither fitted nor scored",
                "bins without a signal are neither fitted nor scored",
            ),
            (
                given.missing[observed].sum(),
                "value of an unobserved neuron counts as that neuron's mean",
                "values of unobserved neurons count as their neuron's mean",
            ),
            (
                idle,
                "neuron never varies before the test, and has no weight",
                "neurons never vary before the test, and have no weight",
            ),
        )
        return cls(
            activity,
            target,
            row_known,
            source >= 0,
            source,
            delay,
            history,
            slice(cuts[0], cuts[1]),
            slice(cuts[1], cuts[2]),
            slice(cuts[2], int(rows[-1]) + 1),
            mean,
            scale,
            tuple(notes),
        )

    def known_in(self, span: slice) -> Booleans:
        inside = np.zeros_like(self.known)
        inside[span] = self.known[span]
        return inside

    def error(self, estimate: Floats, span: slice) -> float:
        """Return the mean squared error, over the known rows of a span before the test."""
        return float(np.mean((estimate - self.target[span])[self.known[span]] ** 2))


def whole_bins(seconds: float, bin: float) -> int:
    """Round down, but not for the sake of a rounding error.

    >>> whole_bins(0.3, 0.1), whole_bins(0.39, 0.1)
    (3, 3)
    """
    return math.floor(min(seconds / bin, 1e18) + 1e-6)


def _split(known: Booleans, starts: Booleans) -> tuple[int, int]:
    """Return the first bins of the validation and the test: trials' first bins, if it can."""
    bins = np.flatnonzero(known)
    if len(bins) < FEWEST_BINS:
        raise InputError(
            f"Only {len(bins)} bins have both activity and a signal, and decoding needs "
            f"{FEWEST_BINS}. Narrow bin, and check that both are on one clock."
        )
    ranks = np.array([whole_bins(share * len(bins), 1) for share in ENDS])
    trials = np.unique(np.searchsorted(bins, np.flatnonzero(starts)))
    if len(trials) >= FEWEST_TRIALS:
        nearest = trials[np.abs(trials[:, None] - ranks).argmin(axis=0)]
        if np.diff([0, *nearest, len(bins)]).min() >= 0.1 * len(bins):
            ranks = nearest
    return int(bins[ranks[0]]), int(bins[ranks[1]])


def _check_variation(signal: Floats, known: Booleans, first: int, second: int) -> None:
    parts = {"first 50%": slice(first), "last 30%": slice(second, None)}
    for name, part in parts.items():
        values = signal[part][known[part]]
        constant = np.ptp(values, axis=0) <= 1e-12 * np.abs(values).max(axis=0)
        if constant.any():
            raise InputError(
                f"The signal is constant in the {name} of the time, in dimension "
                f"{listing(1 + np.flatnonzero(constant))} of {signal.shape[1]}. Leave that "
                "dimension out, or choose a time in which it varies."
            )


def _laid_out(given: Paired, source: Integers, fitted: Booleans) -> tuple[Singles, int]:
    """Return the centred activity by row, and how many neurons do not vary.

    Counts keep their relative sizes, as a spike is worth a spike. Other activity has no common
    scale, and is standardised.
    """
    activity, _, variance = given.centred(source, fitted)
    if not (varies := variance > 0).any():
        raise InputError(
            "No neuron's activity varies before the test. Check that the spikes and the signal "
            "are on one clock, in one unit of time."
        )
    common = variance[varies].mean()
    scale = common if given.are_counts(fitted) else np.where(varies, variance, common)
    activity /= np.sqrt(scale).astype(np.float32)
    return activity, int(np.sum(~varies))
