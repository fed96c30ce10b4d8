"""What the page says of a plume's statistics, and of the built-in flow and its grid."""

from dataclasses import replace

import numpy as np
import xarray as xr

from sensillum.pipeline.findings import Findings
from sensillum.pipeline.job import Job
from sensillum.studies.plume.flow import PLUME

ONE_GRID = (
    "The verdicts are those of one coarse grid, and may change on another. The setting "
    "flow.second_grid, which the paper preset sets, runs another and marks those that do."
)


def with_statistics(job: Job, found: Findings) -> Findings:
    """Add what a job's inputs say of the plume, the flow, and the verdicts on a second grid."""
    texts = {"views": describe_flow, "statistics": describe_durations}
    added = [describe(job.load(name)) for name, describe in texts.items() if name in job.inputs]
    found = replace(found, description=" ".join([found.description, *filter(None, added)]))
    if "second" in job.inputs:
        return beside_second_grid(found, Findings.from_json(job.inputs["second"][0].read_bytes()))
    if "views" in job.inputs and found.dataset == PLUME and found.claims:
        return replace(found, notes=[*found.notes, ONE_GRID])
    return found


def describe_flow(views: xr.Dataset) -> str:
    """Put the flow's statistics in words, leaving out those that the run is too small to give."""
    budget = views["budget"]
    found = {
        "the inflow fluctuates by {:.0%}": views["inflow_intensity"],
        "the flow reattaches {:.1f} obstacle heights behind its centre": views["reattachment"],
        "the far wind near the floor is {:.2f} times the log law's": views["log_law_ratio"],
        "the spectrum's slope is {:.1f}, where Kolmogorov's is -1.7": views["spectral_slope"],
        "the walls absorb {:.0%} of the odour": budget.sel(fate="walls"),
        "{:.0%} leaves by the top and sides": budget.sel(fate=["top", "sides"]).sum(),
    }
    parts = [text.format(value.item()) for text, value in found.items() if np.isfinite(value)]
    return f"In this run {'; '.join(parts)}."


def describe_durations(statistics: xr.Dataset) -> str:
    decades = statistics["law_decades"].sel(z=statistics["source_plane"])
    if decades.isnull().any():
        return ""
    return (
        "On the source's plane, whiffs follow the −3/2 law over {:.1f} decades of duration and "
        "blanks over {:.1f}; exponential durations would over about 0.6."
    ).format(*decades.values)


def beside_second_grid(found: Findings, second: Findings) -> Findings:
    """Mark each claim whose verdict is another on the second grid, and count them in a note."""
    if not found.claims:
        return found
    verdicts = {claim.claim: claim.verdict for claim in second.claims}
    changed = [claim for claim in found.claims if verdicts[claim.claim] != claim.verdict]
    claims = [
        claim.remarking(f"on the second grid: {verdicts[claim.claim]}")
        if claim in changed
        else claim
        for claim in found.claims
    ]
    note = f"{len(changed)} of {len(claims)} verdicts change on the second grid, {second.dataset}."
    if changed:
        note += " That is another record too, so chance may be the cause as well as the grid."
    listed = [
        f"“{claim.claim}” Here: {claim.verdict}. There: {verdicts[claim.claim]}."
        for claim in changed
    ]
    return replace(found, claims=claims, notes=[*found.notes, " ".join([note, *listed])])
