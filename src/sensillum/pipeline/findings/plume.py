"""The rankings of the poster behind Rigolli et al., eLife 11:e72196, 2022."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import xarray as xr

from sensillum.flow.case import Case
from sensillum.pipeline.claims import UNKNOWN, Claim, Findings, Interval, judge

MARGIN = 0.05
_BEST = "Each family's best is chosen on validation data."


def findings(field: xr.Dataset, skill: xr.Dataset | None, notes: Sequence[str]) -> Findings:
    """Describe the plume and, if distances were learnt, judge the claims."""
    planes = f"{field.sizes['z']} plane{'s' * (field.sizes['z'] > 1)}"
    description = (
        f"{field['frames'].item()} frames on {planes} of {field.sizes['x']} × {field.sizes['y']} "
        "points."
    )
    claims: list[Claim] = []
    caveats = []
    if solved := json.loads(field.attrs["settings"]).get("solve"):
        grid, height = " × ".join(map(str, solved["grid"])), solved["source"][2]
        description = (
            f"A coarse large-eddy simulation on {grid} cells, with the source at height "
            f"{height:g}. {description}"
        )
        if height == Case.source[2]:
            caveats.append("Weaker evidence: we chose the source's height after comparing three.")
    if skill is not None:
        description += (
            f" Windows of {skill['memory'].item()} frames; detection floor "
            f"{field['floor'].item():.3g}; near and far part at {skill['near'].item():.3g}."
        )
        notes = [*notes, *skill.attrs["notes"].splitlines()]
        claims = [
            replace(claim, criterion=" ".join([claim.criterion, *caveats]))
            for claim in _claims(skill, field.attrs["evidence"])
        ]
    return Findings(
        "plume", field.attrs["dataset"], field.attrs["evidence"], description, list(notes), claims
    )


def _gap(blocks: xr.DataArray, worse: str, better: str) -> xr.DataArray:
    return blocks.sel(family=worse) - blocks.sel(family=better)


def _interval(gap: xr.DataArray) -> Interval:
    """`gap` holds the whole test's value, then each block's."""
    estimate, *blocks = gap.to_numpy()
    return Interval.over(blocks, estimate) if np.isfinite(estimate) else UNKNOWN


def _claims(skill: xr.Dataset, evidence: str) -> list[Claim]:
    chi = xr.concat([skill["best_chi"].expand_dims("block"), skill["best_chi_by_block"]], "block")
    heights = (
        chi["z"].values[chi.sel(region="all").notnull().any(["family", "block"]).values].tolist()
    )
    ends = heights[:1] + heights[1:][-1:]

    def at(region: str, planes: Sequence[float]) -> dict[str, xr.DataArray]:
        name = "" if region == "all" else f"{region}, "
        return {f"{name}height {z:g}": chi.sel(z=z, region=region) for z in planes}

    def claim(
        statement: str, worse: str, better: str, places: Mapping[str, xr.DataArray], **limits: float
    ) -> Claim:
        bounds = [f"{side} {limit:g}" for side, limit in limits.items()]
        return judge(
            statement,
            evidence,
            f"χ of {worse} minus χ of {better} is {' and '.join(bounds)}. {_BEST}",
            {name: _interval(_gap(place, worse, better)) for name, place in places.items()},
            above=limits.get("above", -np.inf),
            below=limits.get("below", np.inf),
            if_untestable="Too few planes or distances have a cone.",
        )

    low, high = (at("all", [z]) for z in ends) if len(ends) == 2 else ({}, {})
    near, far = at("near", heights), at("far", heights)
    equal = {"above": -MARGIN, "below": MARGIN}

    def shift(first: xr.DataArray, second: xr.DataArray) -> Interval:
        return _interval(_gap(first, "timing", "intensity") - _gap(second, "timing", "intensity"))

    shifts = {"low against high": shift(*low.values(), *high.values())} if low else {}
    for z, close, distant in zip(heights, near.values(), far.values(), strict=True):
        shifts[f"near against far, height {z:g}"] = shift(close, distant)
    return [
        claim(
            "Low down, intensity predicts distance better than timing.",
            "timing",
            "intensity",
            low,
            above=0,
        ),
        claim(
            "High up, intensity and timing do equally well.", "timing", "intensity", high, **equal
        ),
        claim(
            "Near the source, intensity does better than timing.",
            "timing",
            "intensity",
            near,
            above=0,
        ),
        claim(
            "Far from the source, intensity and timing do equally well.",
            "timing",
            "intensity",
            far,
            **equal,
        ),
        claim(
            "Pairs of features beat single ones, low down and high up.",
            "single",
            "pair",
            at("all", ends),
            above=0,
        ),
        claim(
            "Pairs of features beat single ones, near and far.",
            "single",
            "pair",
            near | far,
            above=0,
        ),
        claim(
            "All five features do not improve on a pair.",
            "pair",
            "all",
            at("all", ends),
            below=MARGIN,
        ),
        judge(
            "The ranking of single features depends on the data.",
            evidence,
            "Intensity's advantage over timing in χ is larger low down than high up, and larger "
            f"near than far. {_BEST}",
            shifts,
            above=0,
            if_untestable="Too few planes or distances have a cone.",
        ),
        claim(
            "The best pair joins one intensity and one timing feature, in any condition.",
            "unmixed pair",
            "mixed pair",
            at("all", heights) | near | far,
            above=0,
        ),
    ]
