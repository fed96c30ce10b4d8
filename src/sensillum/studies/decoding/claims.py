"""The statements of the poster "Fast population coding", by Huys, Zemel, Natarajan and Dayan."""

import math
from collections.abc import Mapping

import xarray as xr

from sensillum.pipeline.findings import Findings
from sensillum.stats.intervals import Interval
from sensillum.stats.verdicts import (
    Claim,
    Condition,
    Verdict,
    by_construction,
    judge_repeats,
)
from sensillum.studies.references import with_references

# One standard serves both ways: within it a code matches the exact posterior, and beyond it not.
MATCH_NATS = 0.1
FLAT_INDEX = 0.05
SIMILAR_COSINE = 0.9
EXACT = 1e-6
RECODERS = ("tracking", "whitening")
NAMES = {
    "ou": "OU prior",
    "smooth": "smooth prior",
    "sliding_window": "sliding window",
    "wrong_prior": "decoding with the other prior",
}


def _each(values: xr.DataArray, dimension: str, suffix: str = "") -> dict[str, xr.DataArray]:
    return {
        f"{NAMES.get(name, name)}{suffix}": values.sel({dimension: name})
        for name in values[dimension].values
    }


def _both(values: xr.DataArray, dimension: str) -> Mapping[str, xr.DataArray]:
    return {
        name: part
        for prior in values["prior"].values
        for name, part in _each(values.sel(prior=prior), dimension, f", {NAMES[prior]}").items()
    }


def _claim(
    statement: str, quantity: str, repeats: Mapping[str, xr.DataArray], **limits: float
) -> Claim:
    return judge_repeats(statement, "simulated", quantity, repeats, **limits)


def _some_recoding(statement: str, needs: Mapping[str, tuple[xr.DataArray, float]]) -> Claim:
    """Judge whether any one recoder keeps every measure (code, run) below its limit.

    One recoder is enough to hold, and one measure to rule a recoder out, so intervals are widened.
    """
    statuses: dict[str, set[str]] = {code: set() for code in RECODERS}
    conditions = []
    for code in RECODERS:
        for name, (values, limit) in needs.items():
            interval = Interval.over(values.sel(code=code)).among(max(len(RECODERS), len(needs)))
            status = interval.status(-math.inf, limit)
            statuses[code].add(status)
            conditions.append(Condition(f"{code} recoder, {name}", str(interval), status))
    verdict: Verdict = "inconclusive"
    if {"met"} in statuses.values():
        verdict = "holds"
    elif all("contradicted" in found for found in statuses.values()):
        verdict = "fails"
    bounds = ", and ".join(f"the {name} is below {limit:g}" for name, (_, limit) in needs.items())
    criterion = (
        f"For one of our {len(RECODERS)} recoders under the smooth prior, {bounds}. Intervals are "
        "widened for that choice."
    )
    measured = "; ".join(f"{name}: {interval}, {status}" for name, interval, status in conditions)
    return Claim(statement, "simulated", measured, criterion, verdict, tuple(conditions))


def _inference_claims(study: xr.Dataset) -> list[Claim]:
    rmse, coverage = (study["score"].sel(measure=name) for name in ("rmse", "coverage"))
    lost = rmse.sel(decoder=["sliding_window", "wrong_prior"]) - rmse.sel(
        decoder="exact", drop=True
    )
    needs_prior = _claim(
        "Decoding in time needs the right prior.",
        "Root mean square error minus the exact decoder's, after tuning,",
        _both(lost, "decoder"),
        above=0,
    )
    gaussian = _claim(
        "The posterior is a simple Gaussian.",
        "The coverage of its 95% interval",
        _each(coverage.sel(decoder="exact"), "prior"),
        above=0.94,
        below=0.96,
    )
    correlated = _claim(
        "Neurons predict each other over time.",
        "The correlation index minus its shuffled floor",
        _each(_excess_correlation(study).sel(code="independent"), "prior"),
        above=FLAT_INDEX,
    )
    return [
        by_construction(needs_prior).shown_in("gp_posterior"),
        by_construction(gaussian).shown_in("gp_posterior", "B"),
        correlated.shown_in("gp_correlations", "D"),
    ]


def _excess_correlation(study: xr.Dataset) -> xr.DataArray:
    return study["correlation_index"] - study["shuffled_index"]


def _kernel_claims(study: xr.Dataset) -> list[Claim]:
    rough, smooth = (study.sel(prior=name, age=0.02) for name in ("ou", "smooth"))
    summarising = "The KL, in nats, of summarising spikes older than 20 ms"
    times_alone = _claim(
        "The kernel depends on spike times, and not on which neurons fired.",
        "The error of the posterior mean when the same weights are used for other neurons",
        _each(study["kernel_miss"], "prior"),
        below=EXACT,
    )
    duplets = _claim(
        "Under the OU prior the kernel is a product over spike duplets, and between spikes "
        "only shrinks.",
        "The product's largest error, and 1 − cosine between weights 30 ms apart,",
        {"product": rough["duplet_miss"], "change of shape": rough["shape_change"]},
        below=EXACT,
    )
    reshaping = _claim(
        "Under the smooth prior the kernel changes shape between spikes.",
        "1 − cosine between weights 30 ms apart",
        {NAMES["smooth"]: smooth["shape_change"]},
        above=EXACT,
    )
    compact = _claim(
        "The OU prior gives a recursive, compact decoder.",
        summarising,
        {NAMES["ou"]: rough["kl_of_summary"]},
        below=EXACT,
    )
    non_local = _claim(
        "Under the smooth prior, decoding is non-local in time.",
        summarising,
        {NAMES["smooth"]: smooth["kl_of_summary"]},
        above=MATCH_NATS,
    )
    return [
        by_construction(times_alone).shown_in("gp_kernels", "A"),
        by_construction(duplets).shown_in("gp_kernels", "C"),
        reshaping.shown_in("gp_kernels", "B"),
        by_construction(compact).shown_in("gp_kernels", "D"),
        non_local.shown_in("gp_kernels", "D"),
    ]


def _recoding_claims(smooth: xr.Dataset) -> list[Claim]:
    kl = smooth["score"].sel(measure="kl").rename(decoder="code")
    added = smooth["combined_score"].sel(measure="kl").rename(combination="code")
    shape = _claim(
        "The best independent reading of spikes has a similar shape under very different priors.",
        "The cosine between its parabolas over the stimulus, under the smooth prior and a matched "
        "OU prior,",
        {"shape": smooth["shape_similarity"]},
        above=SIMILAR_COSINE,
    )
    return [
        _claim(
            "Neglecting the smooth code's structure is a bad approximation.",
            "The KL, in nats, of the best independent decoder",
            {NAMES["smooth"]: kl.sel(code="independent")},
            above=MATCH_NATS,
        ).shown_in("gp_independent", "F"),
        by_construction(shape).shown_in("gp_independent", "D"),
        _claim(
            "The best independent reading of spikes has a similar time course too.",
            "The cosine between its time courses, under the smooth prior and the OU prior whose "
            "timescale best decodes the smooth stimulus,",
            {"precision": smooth["precision_similarity"], "mean": smooth["mean_similarity"]},
            above=SIMILAR_COSINE,
        ).shown_in("gp_independent", "E"),
        _some_recoding(
            "Recoded spikes carry the same information, and can be read one by one.",
            {"KL in nats": (kl, MATCH_NATS)},
        ).shown_in("gp_recoding", "E"),
        _some_recoding(
            "Recoding flattens the correlations.",
            {
                "correlation index above its shuffled floor": (
                    _excess_correlation(smooth),
                    FLAT_INDEX,
                ),
                # Random spikes are flat too, but recode nothing.
                "KL in nats": (kl, MATCH_NATS),
            },
        ).shown_in("gp_recoding", "I"),
        _some_recoding(
            "Independently decodable codes combine by simple addition.",
            {"KL in nats from two populations' merged spikes": (added, MATCH_NATS)},
        ).shown_in("gp_combination", "D"),
    ]


def model_findings(study: xr.Dataset) -> Findings:
    claims = [
        *_inference_claims(study),
        *_kernel_claims(study),
        *_recoding_claims(study.sel(prior="smooth")),
    ]
    used = study.attrs
    description = (
        f"81 Poisson neurons, {used['rate']:g} Hz in all; stimulus timescale "
        f"{used['timescale']:g} s; {used['runs']} held-out runs of {used['duration']:g} s for each "
        "prior. The poster gives no parameters or algorithms: these, and both recoders, are ours."
    )
    kl = study["score"].sel(prior="smooth", measure="kl").mean("run")
    result = (
        "For a smooth stimulus, reading each spike alone loses "
        f"{kl.sel(decoder='independent').item():.2g} nat against the exact posterior. After "
        "the better of our two recoders, it loses "
        f"{kl.sel(decoder=list(RECODERS)).min().item():.2g} nat."
    )
    methods = with_references(
        "In a simulation of a published model (Huys et al., 2007), 81 Poisson neurons with "
        f"Gaussian tuning of width {used['tuning_width']:g} and a summed rate of {used['rate']:g} "
        f"Hz encoded a Gaussian-process stimulus of variance {used['variance']:g} and timescale "
        f"{used['timescale']:g} s, with an Ornstein–Uhlenbeck or a quadratic exponential "
        "covariance. The exact causal posterior was computed by Kalman filtering on a 1 ms grid. "
        f"In each of {used['runs']} repeats, simpler decoders and two recoders were fitted on one "
        f"run of {used['duration']:g} s, and scored on another by their mean Kullback–Leibler "
        "divergence from that posterior."
    )
    return Findings(
        "decoding", used["dataset"], "simulated", description, [], claims, methods, result=result
    )
