"""Our own hypothesis about receptors."""

from dataclasses import replace

import xarray as xr

from sensillum.pipeline.findings import Findings
from sensillum.receptors.advantage import mix_advantage
from sensillum.stats.intervals import Interval
from sensillum.stats.verdicts import judge
from sensillum.studies.references import with_references

METHODS = with_references(
    "Simulated Poisson receptors read the plume, at 10 ms a frame. Intensity receptors saturate "
    "with concentration, and adapting ones compare it with its mean over the last 20 frames; both "
    "fire at 2 to 202 Hz. Distance was predicted from the mean and spread of each class's pooled "
    "spike counts by Gaussian-kernel ridge regression, trained on the first half of the record and "
    "scored on the second by χ, the mean squared error over the variance of the distance (Rigolli "
    "et al., 2022)."
)


def receptor_findings(skill: xr.Dataset) -> Findings:
    chosen = {"receptors": skill.attrs["chosen_receptors"], "memory": skill.attrs["chosen_memory"]}
    lowest = skill.isel(z=skill.attrs["lowest_plane"])

    def advantages(place: xr.Dataset, name: str) -> dict[str, Interval]:
        return {f"{name}, against {kind}": gap for kind, gap in mix_advantage(place).items()}

    by_height: dict[str, Interval] = {}
    by_resources: dict[str, Interval] = {}
    for height in skill["z"].values:
        by_height |= advantages(skill.sel(chosen | {"z": height}), f"height {height:g}")
    for key, unit in (("receptors", "receptors"), ("memory", "frames")):
        for value in sorted(set(skill[key].values[[0, -1]].tolist()) - {chosen[key]}):
            by_resources |= advantages(lowest.sel(chosen | {key: value}), f"{value} {unit}")
    statements = {
        "Our hypothesis: an equal mix of intensity and adapting receptors reads distance "
        "better than as many of either class.": by_height,
        "The mix does better with the fewest and most receptors, and the shortest and longest "
        "memory.": by_resources,
    }
    criterion = "χ of the single class minus χ of the mix is above 0."
    claims = [
        judge(
            text,
            "simulated",
            criterion,
            found,
            above=0,
            if_untestable="No plane has enough of a cone.",
        ).shown_in("receptor_skill")
        for text, found in statements.items()
    ]
    description = (
        f"A model of ours, in none of the sources: {chosen['receptors']} Poisson receptors, "
        f"windows of {chosen['memory']} frames, and 10 ms a frame."
    )
    found = Findings("receptors", skill.attrs["dataset"], "simulated", description, [], claims)
    return replace(found, result=_result(lowest.sel(chosen)["chi"]), methods=METHODS)


def _result(chi: xr.DataArray) -> str:
    if chi.isnull().all():
        return "No plane has enough of a cone to read distance in."
    return (
        "On the lowest plane, the error χ of distance read from spikes is {:.2f} with intensity "
        "receptors, {:.2f} with adapting ones and {:.2f} with an equal mix."
    ).format(*chi.sel(reader=["intensity", "adapting", "mix"]).values)
