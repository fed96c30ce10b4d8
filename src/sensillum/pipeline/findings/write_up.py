"""What a paper needs from the discrimination study: a table, warnings and methods."""

import json
from collections.abc import Iterator

import numpy as np
import xarray as xr

from sensillum.discrimination.options import ALPHA, CLASSIFIERS
from sensillum.errors import listing
from sensillum.pipeline.claims import safe_table

_COLUMNS = (
    "dataset stimulus_a stimulus_b trials_a trials_b neurons design decoder task scoring error "
    "low high p_value p_holm"
)
_DESIGNS = {
    "blocked": "Stimuli came in blocks, so drift is confounded with them: do not read "
    "these errors as evidence of stimulus coding.",
    "unknown": "The order of trials across stimuli is unknown. If they came in blocks, drift "
    "can pass for discrimination; set blocked to true or false.",
}


def summary_table(recording: xr.Dataset, statistics: xr.Dataset) -> str:
    """Return one row for each pair and decoder, at the whole population and window."""

    def rows() -> Iterator[list[object]]:
        for position in range(statistics.sizes["pair"]):
            pair = statistics.isel(pair=position)
            names = [
                statistics.attrs["dataset"],
                pair["stimulus_a"].item(),
                pair["stimulus_b"].item(),
            ]
            counts = [
                *pair["trials"].values.tolist(),
                recording.sizes["neuron"],
                recording.attrs["design"],
            ]
            for decoder, limits in zip(
                pair["decoder"].values.tolist(), pair["error"].values.T, strict=True
            ):
                task = "classification" if decoder in CLASSIFIERS else "same/different"
                numbers = [*limits, pair["p_value"].item(), pair["p_holm"].item()]
                yield [
                    *names,
                    *counts,
                    decoder,
                    task,
                    "held_out",
                    *("" if np.isnan(x) else float(f"{x:.6g}") for x in numbers),
                ]

    return safe_table(_COLUMNS.split(), rows())


def warnings(recording: xr.Dataset, statistics: xr.Dataset, overview: xr.Dataset) -> list[str]:
    notes = [_DESIGNS[design]] if (design := recording.attrs["design"]) in _DESIGNS else []
    if len(drifting := overview["stimulus"].values[overview["drift_p"].values <= ALPHA]):
        notes.append(
            f"Early and late trials differ for {listing(map(repr, drifting.tolist()))}: the "
            "responses drift or adapt."
        )
    if early := int((overview["before_p"] <= ALPHA).sum()):
        notes.append(
            f"{early} pair(s) of stimuli already differ before onset, which the stimuli cannot "
            "have caused."
        )
    if statistics["least_p"].min() * statistics.sizes["pair"] > ALPHA:
        notes.append(
            f"There are too few trials for any pair to reach p ≤ {ALPHA} after Holm's correction."
        )
    return notes


def methods(recording: xr.Dataset, statistics: xr.Dataset, sizes: str, subsample: str) -> str:
    used = json.loads(statistics.attrs["settings"])
    rates, own = used["convolve"], used["statistics"]
    step, (start, end) = rates["step"] or rates["tau"] / 2, rates["window"]
    root = " We took the rates' square root." * (rates["transform"] == "sqrt")
    cut = f" Spike-train metrics used a random subsample of {subsample}." * bool(subsample)
    blocked = " Stimuli were presented in blocks, so drift is a confound." * (
        recording.attrs["design"] == "blocked"
    )
    return (
        f"We analysed {sizes} with sensillum {statistics.attrs['sensillum_version']} (seed "
        f"{own['seed']}). "
        f"Spike trains were convolved with an alpha kernel (τ = {rates['tau'] * 1e3:g} ms) and "
        "sampled every "
        f"{step * 1e3:g} ms, from {start:g} to {end:g} s after stimulus onset.{root} For each "
        "pair of stimuli, "
        f"trials were split {own['splits']} times at random into two halves with equal counts of "
        "both. Decoders "
        f"({', '.join(own['decoders'])}; after Marsat, Daly and Drew, 2023) were fitted on one "
        "half and scored on "
        "the other, both ways round. Distance decoders judged pairs of trials same or different, "
        "at a threshold "
        "that did not use the labels, and classifiers named single trials; chance is 0.5 for "
        "both. The 95% "
        f"intervals are Wilson intervals, with the variance taken over {own['half_samples']} "
        "random halves of the "
        "trials. Whether two stimuli differ was tested with the energy distance between "
        "unweighted responses "
        f"({statistics.attrs['permutations']:,} permutations), with Holm's correction over "
        f"{statistics.sizes['pair']} "
        "pair(s). The confusion matrix comes from a linear support vector machine, with "
        f"{statistics.attrs['folds']}-fold "
        f"cross-validation.{cut}{blocked}"
    )
