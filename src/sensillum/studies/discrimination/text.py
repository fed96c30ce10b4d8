"""What the discrimination study says of a recording: its warnings and methods."""

from collections.abc import Iterator

import xarray as xr

from sensillum._utils.errors import counted, listing
from sensillum.discrimination.decoders import DECODERS, classifies
from sensillum.discrimination.options import ALPHA
from sensillum.discrimination.significance import can_pass, passes
from sensillum.spikes.pooling import PSEUDO_POPULATION
from sensillum.spikes.recording import KINDS
from sensillum.studies.references import with_references

CITATIONS = {"som": " (Kohonen, 2013)"}


def decoder_name(decoder: str) -> str:
    """Return a decoder's label as it stands within a sentence."""
    label = DECODERS[decoder].label
    return label if label[1].isupper() else label[0].lower() + label[1:]


def warnings(statistics: xr.Dataset, overview: xr.Dataset) -> list[str]:
    notes = []
    if blocked := _pairs_among(overview, overview["pair_design"] == "blocked"):
        notes.append(
            f"Stimuli came in blocks for {blocked}, so drift is confounded with them: do not read "
            "those errors as evidence of stimulus coding."
        )
    if unknown := _pairs_among(overview, overview["pair_design"] == "unknown"):
        notes.append(
            f"The order of trials across stimuli is unknown for {unknown}. If they came in blocks, "
            "drift can pass for discrimination; set blocked to true or false."
        )
    if drifting := _drifting(overview):
        notes.append(f"Early and late trials differ for {drifting}: the responses drift or adapt.")
    if early := _pairs_among(overview, passes(overview["before_p"])):
        notes.append(
            f"Responses already differ before onset for {early}, which the stimuli cannot have "
            "caused."
        )
    if not can_pass(statistics):
        notes.append(
            f"There are too few trials for any pair to reach p ≤ {ALPHA} after Holm's correction."
        )
    return notes


def population(recording: xr.Dataset) -> str:
    neurons, sessions = (
        counted(recording.sizes["neuron"], "neuron"),
        recording.attrs.get("sessions", 1),
    )
    return f"A pseudo-population of {neurons} from {sessions} sessions" if sessions > 1 else neurons


def left_out(recording: xr.Dataset) -> list[str]:
    if (kind := recording.attrs.get("kind", "spikes")) == "spikes":
        return []
    return [
        "The van Rossum and Victor-Purpura metrics and the rasters need spike times, and were "
        f"left out, because the recording holds {KINDS[kind]}."
    ]


def _smoothed(recording: xr.Dataset) -> str:
    if "activity" not in recording:
        return "Spike trains were"
    width = f"{recording['activity'].attrs['bin'] * 1e3:.3g} ms"
    if recording.attrs["kind"] == "counts":
        return f"Spike counts, spread evenly over their bins of {width}, were"
    return f"Continuous activity, held constant over its samples of {width}, was"


def methods(
    recording: xr.Dataset, statistics: xr.Dataset, overview: xr.Dataset, sizes: str, subsample: str
) -> str:
    used = statistics.attrs
    step, (start, end) = used["step"], used["window"]
    sentences = [
        f"We analysed {sizes} using sensillum {statistics.attrs['sensillum_version']} (seed "
        f"{used['seed']}).",
        f"{_smoothed(recording)} convolved with an alpha kernel (τ = {used['tau'] * 1e3:g} ms) "
        f"and sampled every {step * 1e3:g} ms, from {start:g} to {end:g} s after stimulus onset.",
    ]
    if (sessions := recording.attrs.get("sessions", 1)) > 1:
        pooling = PSEUDO_POPULATION.format(sessions=sessions, by=recording.attrs["paired_by"])
        sentences.insert(1, pooling)
    if used["transform"] == "sqrt":
        sentences.append("We took the rates' square root.")
    sentences += [*_decoder_methods(statistics), *_test_methods(statistics)]
    if not left_out(recording):
        sentences.append(
            "Two spike-train metrics, one with the same τ (van Rossum, 2001) and one with a cost "
            "of 1 / τ (Victor and Purpura, 1996), were scored as held-out distances."
        )
    if subsample:
        sentences.append(f"They used a random subsample of {subsample}.")
    sentences += [*left_out(recording), *_design_methods(overview), *_drift_methods(overview)]
    return with_references(" ".join(sentences))


def _decoder_methods(statistics: xr.Dataset) -> Iterator[str]:
    decoders, splits = statistics["decoder"].values.tolist(), statistics.attrs["splits"]
    yield (
        f"For each pair of stimuli, we made {counted(splits, 'random split')} of the trials into "
        "two halves with equal counts of both. Decoders were fitted on one half and scored on the "
        "other, both ways round, and chance is 0.5."
    )
    if distances := [decoder_name(name) for name in decoders if not classifies(name)]:
        yield (
            "Two trials were judged same or different by the Euclidean distance between their "
            "responses (Marsat, Daly and Drew, 2023), calling as many of the smallest distances "
            f"same as was best on the other half. The weightings were: {'; '.join(distances)}."
        )
    if any(getattr(DECODERS[name], "weights", None) for name in decoders):
        yield (
            "Weights came from the Kullback-Leibler (KL) divergence, or the area, between the two "
            "stimuli's histograms of rates."
        )
    if classifiers := [name for name in decoders if classifies(name)]:
        named = " and by the ".join(
            decoder_name(name) + CITATIONS.get(name, "") for name in classifiers
        )
        yield f"Single trials were classified by the {named}."


def _test_methods(statistics: xr.Dataset) -> Iterator[str]:
    used, pairs = statistics.attrs, statistics.sizes["pair"]
    if statistics["error"].sel(limit="low").notnull().any():
        yield (
            "The 95% intervals are score intervals (Wilson, 1927), with the variance taken over "
            f"{used['half_samples']} random halves of the trials, and the effective sample size "
            "bounded by the number of trials."
        )
        if statistics.sizes["contrast"]:
            yield (
                "A difference between decoders combines two such intervals with their correlation "
                "(Zou and Donner, 2008)."
            )
    correction = f", and corrected over {pairs} pairs (Holm, 1979)" if pairs > 1 else ""
    yield (
        "Whether two stimuli differ was tested by the energy distance between unweighted "
        f"responses (Székely and Rizzo, 2013), with {used['permutations']:,} permutations"
        f"{correction}. The confusion matrix comes from a linear support vector machine, with "
        f"{used['folds']}-fold cross-validation."
    )


def _design_methods(overview: xr.Dataset) -> Iterator[str]:
    if blocked := _pairs_among(overview, overview["pair_design"] == "blocked"):
        yield f"Stimuli were presented in blocks for {blocked}, so drift is a confound there."
    if unknown := _pairs_among(overview, overview["pair_design"] == "unknown"):
        yield f"The order of presentation was unknown for {unknown}."
    if not (blocked or unknown):
        yield "Stimuli were interleaved."


def _drift_methods(overview: xr.Dataset) -> Iterator[str]:
    """Say what each control found. One that could not be run is not one that found nothing."""
    stimuli, tested = overview["stimulus"].values, overview["drift_p"].notnull().values
    if tested.any():
        yield (
            f"By the same permutation test (p ≤ {ALPHA} after Holm's correction), early and late "
            f"trials differed for {_drifting(overview) or 'no stimulus'}."
        )
    if not tested.all():
        untested = listing(map(repr, stimuli[~tested].tolist()))
        yield f"There were too few trials of {untested} to compare early with late ones."
    if overview["before_p"].isnull().all():
        yield "There were no data before onset with which to test for drift."
    else:
        early = _pairs_among(overview, passes(overview["before_p"]))
        yield f"Before onset, responses differed for {early or 'no pair'}."


def _drifting(overview: xr.Dataset) -> str:
    drifts = passes(overview["drift_p"]).values
    return listing(map(repr, overview["stimulus"].values[drifts].tolist()))


def _pairs_among(overview: xr.Dataset, marked: xr.DataArray) -> str:
    """Name the marked pairs, or return nothing if there are none."""
    names, total = overview["pair"].values[marked.values], overview.sizes["pair"]
    if not len(names):
        return ""
    if len(names) == total:
        return "every pair"
    return f"{len(names)} of {total} pairs ({listing(names)})"
