"""Lower and upper bounds on an information rate, from coherence."""

from collections.abc import Sequence

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike, NDArray

from sensillum.arrays import Floats
from sensillum.errors import InputError
from sensillum.information.options import BAND, SEGMENT
from sensillum.labels import described

FEWEST_SEGMENTS = 8
BLOCK_VALUES = 2**17

Spectra = NDArray[np.complex128]


def bounds(
    spike_trains: Sequence[ArrayLike],
    stimulus: ArrayLike,
    step: float,
    *,
    band: float = BAND,
    segment: float = SEGMENT,
) -> xr.Dataset:
    """Bound the information rate of spikes about a stimulus that was played repeatedly.

    The lower bound is −∫ log₂(1 − C) df with C the stimulus-response coherence: what a linear
    decoder could get. The upper bound uses the root of the coherence between different repeats,
    and needs two of them (Borst and Theunissen, Nature Neuroscience 2:947, 1999). Both assume
    Gaussian statistics. The lower one is biased up by about 1.5 · band / (segments × repeats).

    Parameters
    ----------
    spike_trains
        For each repeat, spike times in seconds from the stimulus's first sample. For a
        population, merge its neurons' spikes.
    stimulus
        One value every `step` seconds.
    band
        The stimulus's highest frequency, in Hz.
    segment
        The length of the half-overlapping Hann windows, in seconds.

    Returns
    -------
    xarray.Dataset
        ``information(bound)`` in bit/s, and ``coherence(bound, frequency)``.
    """
    return signal_bounds(
        bin_spikes(spike_trains, step, np.size(stimulus)),
        stimulus,
        step,
        band=band,
        segment=segment,
    )


def signal_bounds(
    responses: ArrayLike,
    stimulus: ArrayLike,
    step: float,
    *,
    band: float = BAND,
    segment: float = SEGMENT,
) -> xr.Dataset:
    """As `bounds`, for responses (repeat, sample) that are sampled like the stimulus.

    Examples
    --------
    >>> signal, *noise = np.random.default_rng(0).standard_normal((9, 100_000))
    >>> signal_bounds(signal + np.array(noise), signal, 0.001).information.values.round(-1)
    array([40., 40.])
    """
    signal, given = (
        np.asarray(stimulus, dtype=float),
        np.atleast_2d(np.asarray(responses, dtype=float)),
    )
    if given.shape[1:] != signal.shape or not (
        np.isfinite(given).all() and np.isfinite(signal).all() and np.ptp(signal)
    ):
        raise InputError(
            "Give a finite stimulus that varies, and for each repeat a response as long."
        )
    frequencies, heard = spectra(signal, step, band, segment)
    found = coherences(spectra(given, step, band, segment)[1], heard)
    return xr.Dataset(
        {
            "information": described(
                "bound", information(found, frequencies), "information rate", "bit/s"
            ),
            "coherence": described(
                ("bound", "frequency"), found, "stimulus-response, and root of response-response"
            ),
        },
        {
            "bound": described("bound", ["lower", "upper"], "bound"),
            "frequency": described("frequency", frequencies, "frequency", "Hz"),
        },
    )


def bin_spikes(trains: Sequence[ArrayLike], step: float, samples: int) -> Floats:
    """Count each train's spikes in the step that follows each sample."""
    if not len(trains) or any(np.ndim(train) != 1 for train in trains):
        raise InputError("Give a list with one array of spike times for each repeat.")
    bins = [np.floor(np.asarray(train, dtype=float) / step + 1e-6) for train in trains]
    inside = [part[(part >= 0) & (part < samples)].astype(int) for part in bins]
    if 2 * sum(map(len, inside)) < sum(map(len, bins)):
        raise InputError(
            f"Most spikes lie outside the stimulus, 0 to {samples * step:g} s. Give times and "
            "step in seconds."
        )
    counts = np.zeros((len(inside), samples))
    for row, part in zip(counts, inside, strict=True):
        np.add.at(row, part, 1.0)
    return counts


def spectra(signals: Floats, step: float, band: float, segment: float) -> tuple[Floats, Spectra]:
    """Return the frequencies in the band, and the transforms (…, segment, frequency)."""
    length = round(segment / step)
    if not (
        1 / segment <= band <= 0.5 / step
        and signals.shape[-1] >= length * (FEWEST_SEGMENTS + 1) / 2
    ):
        raise InputError(
            f"band must lie between 1 / segment and {0.5 / step:g} Hz, and the record must last "
            f"{segment * (FEWEST_SEGMENTS + 1) / 2:g} s. Shorten segment, or check step."
        )
    pieces = np.lib.stride_tricks.sliding_window_view(signals, length, axis=-1)[
        ..., :: length - length // 2, :
    ]
    hann = np.sin(np.pi * np.arange(length) / length) ** 2
    frequencies = np.fft.rfftfreq(length, step).astype(np.float64)
    kept = (frequencies > 0) & (frequencies <= band * (1 + 1e-9))
    # A few segments at a time, since all frequencies of all segments would dwarf the result.
    blocks = np.array_split(pieces, min(pieces.size // BLOCK_VALUES + 1, pieces.shape[-2]), axis=-2)
    transforms = [
        np.fft.rfft((block - block.mean(axis=-1, keepdims=True)) * hann)[..., kept]
        for block in blocks
    ]
    return frequencies[kept], np.concatenate(transforms, axis=-2)


def coherences(responses: Spectra, stimulus: Spectra) -> Floats:
    """Return both bounds' spectra, for responses (repeat, segment, frequency).

    The second is the real part of the repeats' cross-spectrum over their power. It is the root of
    their coherence, but keeps its sign, so that noise averages to 0.
    """
    repeats, total = len(responses), responses.sum(axis=0)
    power = np.sum(np.abs(responses) ** 2, axis=(0, 1))
    scale = np.where(power > 0, power, 1)
    with_stimulus = np.abs(np.sum(total * stimulus.conj(), axis=0)) ** 2 / (
        repeats * scale * np.sum(np.abs(stimulus) ** 2, axis=0)
    )
    between = (np.sum(np.abs(total) ** 2, axis=0) - power) / ((repeats - 1 or np.nan) * scale)
    return np.array([with_stimulus, between])


def information(coherence: Floats, frequencies: Floats) -> Floats:
    """Integrate −log₂(1 − C). Responses without noise give infinity."""
    with np.errstate(divide="ignore"):
        bits = -np.log2(np.where(coherence > 1 - 1e-12, 0, 1 - coherence))
    return np.asarray(bits.sum(axis=-1) * frequencies[0])
