"""What recorded neurons say about a signal: bounds, coherence, averages and shares."""

from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike, NDArray

from sensillum._utils.arguments import checked_positive
from sensillum._utils.arrays import Floats, Integers, Singles
from sensillum._utils.errors import InputError, tallied
from sensillum._utils.labels import described
from sensillum._utils.threads import one_blas_thread
from sensillum.information.band import stimulus_band
from sensillum.information.coherence import coherences, information, spectra
from sensillum.information.estimate import FEWEST_SEGMENTS
from sensillum.information.multiple import Jackknife, Rates, alone, together
from sensillum.information.options import SEGMENT
from sensillum.information.stretches import originals, segment_starts, stretches
from sensillum.information.triggered import lagged_sums
from sensillum.spikes.paired import Paired

USUAL_SEGMENT_BINS, FEWEST_SEGMENT_BINS = 32, 4
# The pieces of the signal that each neuron and dimension needs, for the bias to be measurable.
PIECES_FOR_EACH = 4
MOST_COMPONENTS = 200
GAUSSIAN_KURTOSIS = 1
LONGEST_LAG_BINS = 50
BLOCK_VALUES = 2**21


def recorded_bounds(
    counts: ArrayLike,
    signal: ArrayLike,
    bin: float,
    *,
    trial: ArrayLike | None = None,
    band: float | None = None,
    segment: float | None = None,
) -> xr.Dataset:
    """Bound the information rate of recorded neurons about a signal of any dimension.

    The lower bound is −∫ log₂(1 − C) df, with C the coherence between the signal and its best
    linear prediction from all neurons (Borst and Theunissen, Nature Neuroscience 2:947, 1999).
    With several dimensions, it is a ratio of determinants. It assumes a Gaussian signal. Its bias
    is measured by a jackknife over blocks of time and subtracted. If every trial repeats one
    signal, each neuron also gets the upper bound of `bounds`.

    Parameters
    ----------
    counts : (time, neuron)
        Spike counts, or other activity. NaN means not observed.
    signal : (time, dimension)
        On the same bins. NaN is a gap.
    bin
        The bins' width, in seconds.
    trial : (time,)
        A label for each bin. No segment or lag crosses a change of label.
    band
        The highest frequency to count, in Hz. By default, where the signal's spectrum ends.
    segment
        The length of the half-overlapping Hann windows, in seconds. By default 0.5 s or 32 bins,
        whichever is longer, and no more than the usual trial. It should be several times the
        neurons' latency.

    Returns
    -------
    xarray.Dataset
        In bit/s: ``information(bound)``, the ``bias`` already taken from the lower one, its
        ``standard_error``, ``shifted_information`` with the activity shifted in time, and
        ``neuron_information(bound, neuron)`` of each alone. ``share(neuron)`` is a neuron's part
        of the sum of those. Also ``coherence(frequency, dimension)``, uncorrected, and
        ``triggered_average(neuron, lag, dimension)``: the signal less its mean, at each lag after
        a spike, or its covariance with other activity over that activity's standard deviation.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> signal = rng.choice([-1, 1], 20_000)
    >>> counts = rng.poisson(0.5 + np.outer(signal, [0.2, -0.2, 0]))
    >>> found = recorded_bounds(counts, signal, bin=0.01)
    >>> found.information.values[0].round(), found.share.values.round(1)
    (np.float64(11.0), array([0.5, 0.5, 0. ]))
    """
    given, bin = Paired.of(counts, signal, trial), checked_positive(bin, "bin")
    runs = stretches(given.known, given.starts)
    if not len(runs):
        raise InputError("No bin has both activity and a signal. Check that both are on one clock.")
    known = given.signal[given.known]
    if not np.ptp(known, axis=0).all():
        raise InputError("A dimension of the signal is constant. Leave it out.")
    centred = np.nan_to_num(given.signal - known.mean(axis=0))
    values, length = centred / known.std(axis=0), _segment_bins(runs, bin, segment)
    long = runs[np.diff(runs)[:, 0] >= length]
    original = originals(values, long)
    starts, pieces = segment_starts(long, original, length) if len(long) else (long[:, 0],) * 2
    distinct, dimensions = len(np.unique(pieces)), values.shape[1]
    if distinct < (needed := max(FEWEST_SEGMENTS, PIECES_FOR_EACH * (dimensions + 1))):
        raise InputError(
            f"The signal has {distinct} different segments of {length * bin:g} s without a gap, "
            f"and needs {needed}. Shorten segment."
        )
    band = _checked_band(band, values, long[np.unique(original)], bin, length)

    with one_blas_thread():
        activity, mean, spread = _standardised(given)
        frequencies, heard = _transforms(values, starts, length, bin, band)
        fired = _transforms(activity, starts, length, bin, band)[1]
        active = np.count_nonzero(np.abs(fired).max(axis=0) > 1e-4, axis=0) >= FEWEST_SEGMENTS
        if not active.any():
            raise InputError(f"No neuron's activity varies in {FEWEST_SEGMENTS} segments or more.")
        jackknife = Jackknife(pieces, frequencies[0])
        room = min(distinct // PIECES_FOR_EACH - dimensions, MOST_COMPONENTS)
        mixing = _components(fired, active, room)
        # A shift by half the pieces gives each segment another piece's activity, also in repeats.
        order = np.argsort(pieces, kind="stable")
        shifted = np.roll(order, len(order) // 2)[np.argsort(order)]
        lower, coherence = _population(jackknife, fired, heard, mixing)
        control = _population(jackknife, fired, heard[:, shifted], mixing)[0]
        nats = sum(
            alone(jackknife, r.astype(complex), s) for r, s in zip(fired, heard, strict=True)
        )
        own = np.where(active, jackknife.rates(np.asarray(nats), 1, dimensions).information, np.nan)
        upper = np.full(len(own), np.nan)
        if len(long) > 1 and not original.any():
            upper[active] = [_upper(one, len(long), frequencies) for one in fired.T[active]]
        reach = min(LONGEST_LAG_BINS, length // 2)
        offset = mean / spread if given.are_counts(given.known) else None
        average = _triggered(activity, centred, runs, reach, offset)

    notes = tallied(
        (
            np.sum(~active),
            "neuron varies in too few segments, and was left out",
            "neurons vary in too few segments, and were left out",
        ),
        (
            given.known.sum() - np.diff(long).sum(),
            "bin lies in a stretch shorter than a segment",
            "bins lie in stretches shorter than a segment",
        ),
    )
    if room < active.sum():
        notes.append(
            f"The lower bound reads only the activity's first {room} principal components."
        )
    kurtosis = np.mean(values[given.known] ** 4, axis=0) - 3
    if abs(farthest := max(kurtosis, key=abs)) > GAUSSIAN_KURTOSIS:
        notes.append(
            f"The signal's excess kurtosis is {farthest:.1f}, far from a Gaussian's 0. The rate is "
            "that of a Gaussian signal with the same coherence, and need not be a lower bound."
        )
    positive = np.maximum(own, 0)
    share = positive / (np.nansum(positive) or np.nan)
    bounds = [lower.information, upper[0] if len(upper) == 1 else np.nan]
    in_bits: dict[str, tuple[Any, Any, str]] = {
        "information": ("bound", bounds, "information rate, less its bias"),
        "bias": ((), lower.bias, "bias that was subtracted from the lower bound"),
        "standard_error": ((), lower.error, "of the lower bound"),
        "shifted_information": ((), control.information, "lower bound, with activity shifted"),
        "neuron_information": (("bound", "neuron"), [own, upper], "of each neuron alone"),
    }
    return xr.Dataset(
        {
            **{name: described(*parts, "bit/s") for name, parts in in_bits.items()},
            "share": described("neuron", share, "share of the neurons' summed lower bounds"),
            "band": described((), band, "highest frequency counted", "Hz"),
            "coherence": described(("frequency", "dimension"), coherence, "with all neurons"),
            "triggered_average": described(
                ("neuron", "lag", "dimension"),
                average,
                "signal around a spike, less its mean",
                getattr(signal, "attrs", {}).get("units", "1"),
            ),
        },
        {
            "bound": described("bound", ["lower", "upper"], "bound"),
            "frequency": described("frequency", frequencies, "frequency", "Hz"),
            "lag": described("lag", bin * np.arange(-reach, reach + 1), "time after a spike", "s"),
            **given.coordinates("neuron", "dimension"),
        },
        {"bin": bin, "segment": length * bin, "segments": len(starts), "notes": "\n".join(notes)},
    )


def _segment_bins(runs: Integers, bin: float, segment: float | None) -> int:
    if segment is None:
        lengths = np.diff(runs)[:, 0]
        usual = int(np.quantile(lengths, 0.25, weights=lengths, method="inverted_cdf"))
        wanted = min(max(round(SEGMENT / bin), USUAL_SEGMENT_BINS), usual)
        return max(wanted, FEWEST_SEGMENT_BINS)
    length = round(min(checked_positive(segment, "segment") / bin, 1e15))
    if length < FEWEST_SEGMENT_BINS:
        raise InputError(f"segment must last {FEWEST_SEGMENT_BINS} bins or more. It is in seconds.")
    return length


def _checked_band(
    band: float | None, signal: Floats, runs: Integers, bin: float, length: int
) -> float:
    if band is None:
        # Whole segments, so that none in the joined signal straddles more than one seam.
        bins = np.hstack([np.arange(start, stop - (stop - start) % length) for start, stop in runs])
        return max(stimulus_band(values[bins], bin, length * bin) for values in signal.T)
    lowest, highest = 1 / (length * bin), 0.5 / bin
    if not lowest * (1 - 1e-9) <= checked_positive(band, "band") <= highest * (1 + 1e-9):
        raise InputError(
            f"band must lie between 1 / segment, {lowest:g} Hz, and half the rate of the bins, "
            f"{highest:g} Hz, not at {band:g}."
        )
    return float(band)


def _standardised(given: Paired) -> tuple[Singles, Floats, Floats]:
    activity, mean, variance = given.centred(np.arange(len(given.known)), given.known)
    spread = np.sqrt(np.where(variance > 0, variance, 1))
    activity /= spread.astype(np.float32)
    return activity, mean, spread


def _transforms(
    values: NDArray[Any], starts: Integers, length: int, bin: float, band: float
) -> tuple[Floats, NDArray[Any]]:
    """Return the frequencies and (frequency, segment, column), at the values' own precision."""
    count = int(band * length * bin * (1 + 1e-9))
    found = np.empty((count, len(starts), values.shape[1]), np.result_type(values, np.complex64))
    size = max(BLOCK_VALUES // (length * values.shape[1]), 1)
    for first in range(0, len(starts), size):
        windows = values[starts[first : first + size, None] + np.arange(length)].swapaxes(1, 2)
        frequencies, transforms = spectra(windows, bin, band, length * bin)
        found[:, first : first + size] = transforms[:, :, 0].transpose(2, 0, 1)
    return frequencies, found


def _components(fired: NDArray[Any], active: NDArray[np.bool_], room: int) -> Singles:
    """Return (neuron, component): the active neurons, or the axes of most power in the band."""
    chosen = np.eye(len(active), dtype=np.float32)[:, active]
    if active.sum() <= room:
        return chosen
    power = sum((one.conj().T @ one).real for one in fired)
    return np.asarray(chosen @ np.linalg.eigh(chosen.T @ power @ chosen)[1][:, -room:])


def _population(
    jackknife: Jackknife, fired: NDArray[Any], heard: NDArray[Any], mixing: Singles
) -> tuple[Rates, Floats]:
    nats, coherence = zip(
        *(
            together(jackknife, (r @ mixing).astype(complex), s)
            for r, s in zip(fired, heard, strict=True)
        ),
        strict=True,
    )
    return jackknife.rates(np.sum(nats, axis=0), mixing.shape[1], heard.shape[2]), np.array(
        coherence
    )


def _upper(transforms: NDArray[Any], repeats: int, frequencies: Floats) -> float:
    responses = transforms.astype(complex).reshape(repeats, -1, len(frequencies))
    return float(information(coherences(responses, responses[0]), frequencies, repeats)[0][1])


def _triggered(
    activity: Singles, signal: Floats, runs: Integers, reach: int, offset: Floats | None
) -> Floats:
    """With `offset`, the mean that was taken from spike counts, give the average for a spike.

    Centred activity already takes off the signal's mean over the bins that each lag can reach.
    """
    products, totals, pairs = lagged_sums(activity, signal, runs, reach)
    weights = pairs if offset is None else totals + offset[:, None] * pairs
    return np.asarray(products / np.where(weights > 1e-3, weights, np.nan)[..., None])
