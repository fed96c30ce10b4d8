"""What the page says about a plume: what it is, what was found, and how."""

import xarray as xr

from sensillum._utils.errors import counted
from sensillum.plume.gaps import USELESS
from sensillum.plume.options import CONE_SHARE, OWN
from sensillum.plume.orientation import CALM
from sensillum.studies.references import with_references

FAMILY_NAMES = {
    "intensity": "the best intensity feature",
    "timing": "the best timing feature",
    "pair": "the best pair",
    "all": "all five features",
    OWN: "the best of your own",
}


def description(field: xr.Dataset, skill: xr.Dataset | None) -> str:
    sentences = [f"{_extent(field)}."]
    if "flow_grid" in field.attrs:
        grid, height = " × ".join(map(str, field.attrs["flow_grid"])), field.attrs["flow_source"][2]
        sentences.insert(
            0,
            f"A coarse large-eddy simulation on {grid} cells, with the source at "
            f"height {height:g}.",
        )
    if sensor := field.attrs.get("sensor_model"):
        sentences.append(f"Read through a simulated sensor, with {sensor}.")
    if skill is not None:
        sentences.append(
            f"Windows last {skill['memory'].item()} frames, the detection floor is "
            f"{field['floor'].item():.3g}, and “near” means within {skill['near'].item():.3g} of "
            "the source."
        )
    return " ".join(sentences)


def _extent(field: xr.Dataset) -> str:
    frames, planes = counted(field["frames"].item(), "frame"), counted(field.sizes["z"], "plane")
    if "sensor" in field.dims:
        return f"{frames} in {counted(field['x'].count().item(), 'sensor trace')}, on {planes}"
    return f"{frames} on {planes} of {field.sizes['x']} × {field.sizes['y']} points"


def survey_result(field: xr.Dataset) -> str:
    """Say what is known of a plume that nothing was learnt from."""
    mean = field["time_mean"]
    found = f"The field's time mean peaks at {mean.max().item():.3g}."
    if "cone" not in field:
        return f"{found} No source was given, so there is no cone, and no distance was learnt."
    cone = field["cone"].sel(floor_factor=1)
    extent = "No point is above the detection floor often enough to form a cone."
    if cone.any():
        extent = (
            f"The cone holds {cone.sum().item():,} of the {counted(mean.count().item(), 'point')} "
            f"with data, up to {field['downwind'].where(cone).max().item():.3g} from the source."
        )
    return f"{found} {extent} No distance was learnt, since this plume has learn: false."


def result(skill: xr.Dataset) -> str:
    here = skill["best_chi"].sel(z=skill["source_plane"].item(), region="all")
    where = "On the source's plane" if skill.sizes["z"] > 1 else "Over the whole cone"
    if here.isnull().all():
        return f"{where} there was too little odour to learn from."
    if here.min() >= USELESS:
        return f"{where} no feature predicts distance: the lowest χ is {here.min().item():.2f}."
    *first, last = (
        f"{here.sel(family=family).item():.2f} from {name}"
        for family, name in FAMILY_NAMES.items()
        if family in here["family"]
    )
    return f"{where}, the error χ of the predicted distance is {', '.join(first)} and {last}."


def methods(field: xr.Dataset, skill: xr.Dataset | None) -> str:
    sentences = [_origin(field)]
    if sensor := field.attrs.get("sensor_model"):
        sentences.append(f"It was read through a simulated sensor, with {sensor}.")
    if "floor" in field:
        sentences.append(_cone_methods(field))
    else:
        sentences.append("Each point was averaged over the frames in which it had a value.")
    if skill is not None:
        sentences.append(_learning_methods(skill))
    return with_references(" ".join(sentences))


def _origin(field: xr.Dataset) -> str:
    kind = "simulated plume" if field.attrs["evidence"] == "simulated" else "plume"
    analysed = f"We analysed a {kind} of {_extent(field)}."
    if "flow_grid" not in field.attrs:
        return analysed
    return (
        f"{analysed} It came from a coarse large-eddy simulation of a channel with an obstacle, "
        "laid out as in a published direct simulation (Rigolli et al., 2022). The flow was solved "
        f"on {' × '.join(map(str, field.attrs['flow_grid']))} cells by the lattice Boltzmann "
        "method, with Smagorinsky's model of the smaller eddies."
    )


def _cone_methods(field: xr.Dataset) -> str:
    points = "points" if field.attrs.get("wind") == CALM else "points downwind of the source"
    return (
        f"The cone held the {points} where the odour exceeded {field['floor'].item():.3g} for "
        f"more than {CONE_SHARE:.0%} of the time (after Rigolli et al., 2022). At each distance, "
        "the odour's time mean and fluctuations were taken at the point with the largest mean. "
        "Durations of whiffs and blanks, where there were enough, were pooled over the cone and "
        "compared with a power law of exponent −3/2 "
        "(Celani, Villermaux and Vergassola, 2014)."
    )


def _learning_methods(skill: xr.Dataset) -> str:
    kind = "Radial" if skill.attrs.get("wind") == CALM else "Downwind"
    learner = skill.attrs.get("learner", "KernelRidgeCV")
    if learner == "KernelRidgeCV":
        learner = "Gaussian-kernel ridge regression on Nyström centres"
    return (
        f"{kind} distance to the source was predicted from windows of {skill['memory'].item()} "
        "frames at single points of the cone. Each window gave two "
        "intensity features (mean concentration in whiffs, and slope at their onsets) and three "
        "timing features (blank duration, whiff duration and intermittency). The learner, "
        f"{learner}, was trained on the first half of the record, where consecutive folds chose "
        "each family's best features, and was scored on the second half by χ, the mean squared "
        "error over the variance of the distance. Intervals come from blocks of test time, and "
        "allow for the plume's correlation time."
    )
