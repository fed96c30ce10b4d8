"""What the page says about a movement, and about position decoded from cells."""

import numpy as np
import xarray as xr

from sensillum._utils.errors import counted
from sensillum.pipeline.findings import Findings
from sensillum.stats.intervals import Interval
from sensillum.stats.verdicts import Claim, judge
from sensillum.studies.references import with_references

# The OU and smooth covariances miss each other by a quarter of their fall, and must not pass.
GOOD_FIT = 0.1
RAT_CREDIT = (
    "The path of a rat that foraged for 10 minutes was recorded at the Kavli Institute (Sargolini "
    "et al., 2006), and taken from RatInABox."
)
MOVEMENT_METHODS = (
    "Ornstein–Uhlenbeck, Matérn and quadratic exponential covariances were fitted to the "
    "movement's autocorrelation, and compared by their misfit and by their likelihood of each next "
    "sample in held-out time (after Huys et al., 2007)."
)


def track_findings(
    movement: xr.Dataset | None = None,
    track: xr.Dataset | None = None,
    scores: xr.Dataset | None = None,
    *,
    has_epochs: bool = False,
) -> Findings:
    """Judge what the movement and the cells can show, whichever there are."""
    origin = next(result for result in (movement, track) if result is not None).attrs
    claims, notes = ([], []) if movement is None else _movement_findings(movement)
    methods = [] if movement is None else [MOVEMENT_METHODS]
    description, result = RAT_CREDIT, "" if movement is None else _movement_result(movement)
    if track is not None and scores is not None:
        description = (
            f"{counted(track.sizes['unit'], 'unit')} and {track.sizes['spike']:,} spikes, over "
            f"{np.ptp(track['time'].values):.0f} s."
        )
        claims += _prior_claims(scores, origin["evidence"])
        notes += [*track.attrs["notes"].splitlines(), *_warnings(scores.sel(decoder="grid_filter"))]
        methods, result = [_methods(scores), *methods], _result(scores)
    else:
        methods.insert(0, RAT_CREDIT)
    return Findings(
        "decoding",
        origin["dataset"],
        origin["evidence"],
        description,
        notes,
        claims,
        methods=with_references(" ".join(methods), origin["evidence"]),
        downloads=("methods.txt", "epochs.nc") if has_epochs else ("methods.txt",),
        result=result,
    )


def _prior_claims(scores: xr.Dataset, evidence: str) -> list[Claim]:
    comparisons = {
        "prior_gain": ("A prior over time improves decoding.", "no prior", "a prior on movement"),
        "smooth_gain": (
            "A smooth prior decodes movement better than a rough one.",
            "a random walk",
            "a prior that holds velocity",
        ),
    }
    return [
        judge(
            statement,
            evidence,
            f"With the same rate maps, the held-out error under {rival}, or without spikes if that "
            f"is less, minus the error under {winner}, is above 0.",
            {"error saved": Interval.over(scores[name])},
            above=0,
            if_untestable="The test time is too short to give independent blocks.",
        ).shown_in("tracking", "C")
        for name, (statement, rival, winner) in comparisons.items()
    ]


def _distance(value: xr.DataArray) -> str:
    unit = value.attrs["units"]
    number = np.format_float_positional(value.item(), 3, fractional=False, trim="-")
    return number if unit == "1" else f"{number} {unit}"


def _result(scores: xr.Dataset) -> str:
    error = {
        name: _distance(scores["mean_error"].sel(decoder=name)) for name in scores["decoder"].values
    }
    return (
        f"Position is decoded with a mean held-out error of {error['grid_filter']}, where chance "
        f"is {_distance(scores['chance_error'].sel(decoder='grid_filter'))}. The same rate maps "
        f"give {error['without_prior']} with no prior, {error['random_walk']} with a random walk "
        f"and {error['smooth_prior']} with a smooth prior."
    )


def _warnings(best: xr.Dataset) -> list[str]:
    notes = []
    if best["mean_error"] >= best["least_chance_error"]:
        notes.append("The grid filter does no better than with spikes shifted in time.")
    if not 0.9 <= (coverage := best["coverage"].item()) <= 0.98:
        notes.append(
            f"The grid filter's 95% regions held the position {coverage:.0%} of the test time, so "
            "the test differs from the validation time."
        )
    if (share := best["region_share"].item()) > 0.5:
        notes.append(
            f"The grid filter's 95% regions span {share:.0%} of the visited area, and so say "
            "little."
        )
    return notes


def _methods(scores: xr.Dataset) -> str:
    folds, speed = scores.attrs["folds"], _distance(scores["running_speed"])
    grid = " × ".join(str(scores.sizes[name]) for name in scores["rate_map"].dims[1:])
    split = (
        f"Each of {folds} consecutive blocks of the tracked time was the test in turn. Decoders "
        "were fitted on five sevenths of the rest, tuned on the other two, and refitted on both."
        if folds
        else "Decoders were fitted on the first 50% of the tracked time and tuned on the next 20%, "
        "then refitted on both and scored on the last 30%."
    )
    rest = (
        f"Only time at speeds above {speed} was scored, or used for the units' common rate maps."
        if scores.attrs["min_speed"]
        else f"Time at speeds above {speed} counted as running."
    )
    return (
        f"Position was decoded causally from {counted(scores.sizes['unit'], 'unit')}, in bins of "
        f"{scores.attrs['bin']:g} s on a grid of {grid} cells, with a Poisson likelihood from "
        "smoothed rate maps (Zhang et al., 1998). Validation "
        "chose the smoothing, whether each heading had its own maps, whether counts were "
        "square-rooted, and the likelihood's weight. The maps were decoded with no prior on a "
        "trailing window, under a random walk, and under a prior that holds velocity as a hidden "
        "state. Both walks were kept near the visited area if validation favoured that. The grid "
        "filter was the better of them, with velocities that could also depend on place. "
        f"{split} {rest} The estimate was the posterior's median, and chance was the mean error "
        "over 39 shifts of the decoded path in time. Regions were calibrated to hold 95% of the "
        "validation positions."
    )


def _movement_result(movement: xr.Dataset) -> str:
    if not movement["resolved"].all():
        return "The positions are too far apart in time to tell which prior suits the movement."
    misfit = movement["relative_misfit"].mean("tenth")
    return (
        "The fitted smooth prior misses the movement's autocorrelation by "
        f"{misfit.sel(prior='smooth').item():.0%} of how far that falls, and the rough prior by "
        f"{misfit.sel(prior='ou').item():.0%}."
    )


def _movement_findings(movement: xr.Dataset) -> tuple[list[Claim], list[str]]:
    evidence = movement.attrs["evidence"]
    fits = movement[["log_likelihood", "block_misfit", "relative_misfit"]].where(
        movement["resolved"]
    )
    smooth, rough = fits.sel(prior="smooth"), fits.sel(prior="ou")
    unresolved = "Positions lose half their correlation within three samples, too few to fit."
    claims = [
        judge(
            "Natural movements are smooth: the quadratic exponential describes them better than "
            "the OU covariance.",
            evidence,
            "Its advantage, in log misfit to the autocorrelation and in held-out log likelihood "
            "per sample, is above 0.",
            {
                "autocorrelation": Interval.over(
                    np.log(rough["block_misfit"] / smooth["block_misfit"])
                ),
                "likelihood": Interval.over(smooth["log_likelihood"] - rough["log_likelihood"]),
            },
            above=0,
            if_untestable=unresolved,
        ).shown_in("gp_priors", "D"),
        judge(
            "The quadratic exponential fits natural movements well.",
            evidence,
            f"Its misfit to the autocorrelation, over that curve's fall, is below {GOOD_FIT:g}.",
            {"relative misfit": Interval.over(smooth["relative_misfit"])},
            below=GOOD_FIT,
            if_untestable=unresolved,
        ).shown_in("gp_priors", "C"),
    ]
    materns = {"matern32": "3/2", "matern52": "5/2"}
    leads = {
        order: Interval.over(
            fits["log_likelihood"].sel(prior=name) - smooth["log_likelihood"]
        ).among(len(materns))
        for name, order in materns.items()
    }
    notes = [
        f"The Matérn {order} prior, which the poster does not consider, predicts held-out movement "
        f"better than the quadratic exponential, by {lead} nat per sample."
        for order, lead in leads.items()
        if lead.low > 0
    ]
    return claims, notes
