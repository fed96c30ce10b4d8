"""The rankings of the poster behind Rigolli et al., eLife 11:e72196, 2022."""

from collections.abc import Sequence
from dataclasses import replace

import xarray as xr

from sensillum.pipeline.findings import Findings
from sensillum.plume.gaps import (
    MARGIN,
    USELESS,
    Places,
    equality_margin,
    family_chi,
    family_gaps,
    ranking_shift,
)
from sensillum.stats.verdicts import Claim, judge
from sensillum.studies.plume import text

_BEST = (
    f"Each family's best is chosen on validation data, and contends only if its χ is under "
    f"{USELESS:g}."
)
_NO_CONE = "No plane has enough of a cone to learn from."
_TOO_SHORT = "The record is too short to give an interval."
_FAMILIES = {
    "single": "the best single feature",
    "mixed pair": "the best mixed pair",
    "unmixed pair": "the best unmixed pair",
    **text.FAMILY_NAMES,
}
_RIVALS = ("intensity", "timing")
_REGIONS = {"all": "", "near": "near the source ", "far": "far from the source "}
_ONE_PLANE = "It is about two heights, and only one plane has a cone."


def findings(field: xr.Dataset, skill: xr.Dataset | None, notes: Sequence[str]) -> Findings:
    """Describe the plume and, if distances were learnt, judge the claims."""
    dataset, evidence = field.attrs["dataset"], field.attrs["evidence"]
    return Findings(
        "plume",
        dataset,
        evidence,
        text.description(field, skill),
        [*notes, *([] if skill is None else skill.attrs["notes"].splitlines())],
        [] if skill is None else _claims(skill, evidence),
        methods=text.methods(field, skill),
        result=text.survey_result(field) if skill is None else text.result(skill),
    )


def _claims(skill: xr.Dataset, evidence: str) -> list[Claim]:
    chi = family_chi(skill)
    heights = chi.sel(region="all").dropna("z", how="all")["z"].values.tolist()

    def at(region: str, planes: Sequence[float]) -> dict[str, xr.DataArray]:
        name = "" if region == "all" else f"{region}, "
        return {f"{name}height {z:g}": chi.sel(z=z, region=region) for z in planes}

    ends = at("all", heights[:1] + heights[1:][-1:])
    low, high = (at("all", heights[:1]), at("all", heights[-1:])) if len(ends) == 2 else ({}, {})
    # The paper parts near from far on the source's plane alone.
    near, far = (at(region, [skill["source_plane"].item()]) for region in ("near", "far"))

    def beats(statement: str, better: str, worse: str, places: Places) -> Claim:
        criterion = f"χ of {worse} minus χ of {better} is above 0. {_BEST}"
        gaps = family_gaps(places, worse, better)
        claim = judge(statement, evidence, criterion, gaps, above=0)
        return _explained(claim, skill, places, better, worse)

    def equal(statement: str, places: Places) -> Claim:
        return _explained(_equal(statement, evidence, places), skill, places, *_RIVALS)

    shifts = {
        name: ranking_shift(*first.values(), *second.values())
        for name, first, second in (
            ("low against high", low, high),
            ("near against far", near, far),
        )
        if first
    }

    no_gain = judge(
        "All five features do not improve on a pair.",
        evidence,
        f"χ of pair minus χ of all is below {MARGIN:g}. {_BEST}",
        family_gaps(ends, "pair", "all"),
        below=MARGIN,
    )
    depends = judge(
        "The ranking of single features depends on the data.",
        evidence,
        "Intensity's advantage over timing in χ is larger near than far and, if there are "
        f"several planes, larger low down than high up. {_BEST}",
        shifts,
        above=0,
    )

    def by_height(claim: Claim) -> Claim:
        if len(heights) == 1:
            claim = Claim(claim.claim, evidence, _ONE_PLANE, claim.criterion, "untestable")
        return claim.shown_in("plume_height")

    return [
        by_height(
            beats(
                "Low down, intensity predicts distance better than timing.",
                "intensity",
                "timing",
                low,
            )
        ),
        by_height(equal("High up, intensity and timing do equally well.", high)),
        beats(
            "Near the source, intensity does better than timing.", "intensity", "timing", near
        ).shown_in("plume_distance", "A"),
        equal("Far from the source, intensity and timing do equally well.", far).shown_in(
            "plume_distance", "B"
        ),
        by_height(
            beats(
                "Pairs of features beat single ones, low down and high up.", "pair", "single", ends
            )
        ),
        beats(
            "Pairs of features beat single ones, near and far.", "pair", "single", near | far
        ).shown_in("plume_distance"),
        _explained(no_gain, skill, ends, "pair", "all").shown_in("plume_height"),
        _explained(depends, skill, low | high | near | far, *_RIVALS).shown_in("plume_distance"),
        by_height(
            beats(
                "The best pair joins one intensity and one timing feature, "
                "high, low, near and far.",
                "mixed pair",
                "unmixed pair",
                at("all", heights) | near | far,
            )
        ),
    ]


def _equal(statement: str, evidence: str, places: Places) -> Claim:
    margin, gaps = equality_margin(places), family_gaps(places, "timing", "intensity")
    claim = judge(
        statement,
        evidence,
        f"χ of timing minus χ of intensity is within ±{margin:.2g}: half the best pair's lead "
        f"over the best single feature, and at least {MARGIN:g}. {_BEST}",
        gaps,
        above=-margin,
        below=margin,
    )
    too_wide = any(gap.high - gap.low >= 2 * margin for gap in gaps.values())
    if claim.verdict == "inconclusive" and too_wide:
        return claim.remarking("the record is too short to show equality")
    return claim


def _explained(claim: Claim, skill: xr.Dataset, places: Places, *families: str) -> Claim:
    """Say where these families could not be compared, and why."""
    reasons = "; ".join(
        reason for place in places.values() for reason in _obstacles(skill, place, families)
    )
    if claim.verdict != "untestable":
        return claim.remarking(reasons) if reasons else claim
    if reasons:
        return replace(claim, measured=f"{reasons[0].upper()}{reasons[1:]}.")
    return replace(claim, measured=_TOO_SHORT if places else _NO_CONE)


def _obstacles(skill: xr.Dataset, place: xr.DataArray, families: Sequence[str]) -> list[str]:
    height, region = place["z"].item(), place["region"].item()
    where = f"{_REGIONS[region]}at height {height:g}"
    # The place's own χ is cut off at 1.
    chi = skill["best_chi"].sel(z=height, region=region, family=list(families))
    if chi.isnull().any():
        return [f"{where}, there is too little odour to learn from"]
    return [
        f"{where}, nothing is predicted by {_FAMILIES[family]} (χ = {value:.3f}, and the limit "
        f"is {USELESS:g})"
        for family, value in zip(families, chi.values, strict=True)
        if value >= USELESS
    ]
