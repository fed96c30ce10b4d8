"""Putting the samples of a signal, or of a track, on the spikes' clock."""

from typing import Literal, cast

import numpy as np

from sensillum._utils.arguments import checked_number, checked_positive
from sensillum._utils.arrays import Floats
from sensillum._utils.errors import InputError, listing
from sensillum.io.positions import Positions
from sensillum.spikes.sampling import PER_SECOND, SpikeTimeUnit, per_second

UNITS = {"position": tuple(PER_SECOND), "signal": (*PER_SECOND, "samples")}


def sample_times(
    found: Positions,
    kind: Literal["position", "signal"],
    *,
    stated_unit: str | None,
    spike_unit: str | None,
    frame_rate: float | None,
    start: float | None,
    sample_rate: float | None = None,
    longest_step: float = np.inf,
) -> tuple[Floats, list[str]]:
    """Return the samples' times in seconds, and notes on what was assumed.

    The file's unit comes before the stated one, and that before the spikes'. But a file's seconds
    yield to a finer unit if its samples would be over `longest_step` seconds apart.
    """
    setting = f"{kind}_time_unit"
    if stated_unit not in (None, *UNITS[kind]):
        raise InputError(f"{setting} is one of {listing(UNITS[kind])}.")
    notes, untimed = [], found.time_unit == "samples"
    if untimed and frame_rate is None:
        raise InputError(
            f"The {kind} samples have no times. Set frame_rate, or name their times with columns: "
            f"{{{kind}_time: YOUR_HEADER}}."
        )
    if frame_rate is not None and not untimed:
        raise InputError(f"The {kind} samples have times of their own. Leave frame_rate out.")

    unit: str | None = found.time_unit
    fallback = stated_unit or spike_unit
    if unit == "s" and fallback in ("ms", "us") and _usual_step(found.time) > longest_step:
        notes.append(f"The {kind} times cannot be seconds, and were read as {fallback}.")
        unit = fallback
    elif unit and stated_unit not in (None, unit):
        notes.append(f"The {kind} file says {unit}, which overrules {setting}.")
    unit = unit or fallback or "s"

    if frame_rate is not None:
        scale = checked_positive(frame_rate, "frame_rate")
    elif unit in UNITS[kind]:
        scale = per_second(cast(SpikeTimeUnit, unit), sample_rate)
    else:
        raise InputError(f"The {kind} times cannot be in {unit}. Set {setting}.")
    if start is None and (untimed or found.from_first_sample):
        notes.append(
            f"The {kind} samples were taken to start at 0 s on the spikes' clock; see {kind}_start."
        )
    return found.time / scale + checked_number(start or 0, f"{kind}_start"), notes


def _usual_step(times: Floats) -> float:
    steps = np.diff(times[np.isfinite(times)])
    return float(np.median(steps)) if len(steps) else 0.0
