"""The laws and the summary table of Asari, Biot and Zador's poster."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import xarray as xr

from sensillum.pipeline.findings import Findings
from sensillum.sparse.contrasts import at_reference, by_level, contrasts, overall_gain_ratio
from sensillum.sparse.options import ACTIVE, CODES, LASSO
from sensillum.sparse.power_laws import departures
from sensillum.stats.verdicts import Claim, by_construction, judge_repeats
from sensillum.studies.sparse import text

EXPONENT_MARGIN = {"above": -0.1, "below": 0.1}
# Equal codes differ by rounding and broken ties, with one sign in every repeat.
ROUNDING = 1e-6
# Two repeats of two inputs.
LEAST_INPUTS = 4


def findings(study: xr.Dataset, exponents: xr.Dataset) -> Findings:
    reference = at_reference(study)
    compared, judge = contrasts(reference), _Judge(study.attrs["inputs"])
    laws = _laws(judge, departures(reference, at_reference(exponents)))
    claims = [
        *(laws if study.attrs["kind"] else []),
        *_objectives(judge, compared),
        *_cells(judge, compared),
        *_switching(judge, study),
        *_pairs(judge, compared),
        *_population(judge, compared),
    ]
    return Findings(
        "sparse",
        study.attrs["dataset"],
        "simulated",
        text.description(study),
        text.notes(study),
        claims,
        methods=text.methods(study),
        result=text.result(study),
    )


@dataclass(frozen=True)
class _Judge:
    """Judges repeats, and says what would make an untestable claim testable."""

    inputs: int

    def __call__(
        self,
        statement: str,
        quantity: str,
        repeats: Mapping[str, xr.DataArray],
        lacking: str = "Too few neurons vary.",
        **limits: float,
    ) -> Claim:
        claim = judge_repeats(statement, "simulated", quantity, repeats, **limits)
        if self.inputs < LEAST_INPUTS:
            lacking = f"Give more inputs: this needs at least {LEAST_INPUTS}, and 20 are better."
        return replace(claim, measured=lacking) if claim.verdict == "untestable" else claim


def _laws(judge: _Judge, departure: xr.Dataset) -> list[Claim]:
    laws = {
        "The dense code's gain goes as N / M, for M ≥ 8 N.": {
            f"exponent of {base}": departure["dense"].sel(of=base) for base in "NM"
        },
        "The sparse code's gain goes as √(M / N), as our copy of the poster prints it.": by_level(
            departure["root"], "dimensions"
        ),
        "The sparse code's gain goes as M^(1/(N − 1)), as we read the poster.": by_level(
            departure["spacing"], "dimensions"
        ),
        "In the limit of small noise, the sparse code's gain goes as M^(1/(N − 1)).": by_level(
            departure["small_noise"], "dimensions"
        ),
    }
    quantity = "The fitted exponent (of M, unless named) minus the law's"
    lacking = "Too few sizes give a gain. List more dimensions and neurons, or lower the noise."
    return [
        judge(law, quantity, fits, lacking, **EXPONENT_MARGIN).shown_in("sparse_single_cell", panel)
        for (law, fits), panel in zip(laws.items(), "FCCC", strict=True)
    ]


def _objectives(judge: _Judge, compared: xr.Dataset) -> list[Claim]:
    noiseless = judge(
        "Representations are noiseless at the population level, in both codes.",
        "The largest error of the decoded noisy input",
        {code: compared["largest_residual"].sel(code=code) for code in CODES},
        below=ACTIVE,
    )
    least = judge(
        "The sparse code has the least L1 norm, and the dense code the least L2 norm.",
        "log₂ of the other code's norm over its own",
        {"L1": compared["mean_l1_ratio"], "L2": compared["mean_l2_ratio"]},
        above=ROUNDING,
    )
    return [
        by_construction(noiseless).shown_in("sparse_population", "E"),
        by_construction(least).shown_in("sparse_summary"),
    ]


def _cells(judge: _Judge, compared: xr.Dataset) -> list[Claim]:
    dependent = judge(
        "The sparse code's variability depends on the stimulus.",
        "The coefficient of variation of a neuron's gain across inputs",
        by_level(compared["gain_variation"].sel(code="sparse"), "dimensions"),
        above=0.1,
    )
    independent = judge(
        "The dense code's variability does not depend on the stimulus.",
        "The coefficient of variation of a neuron's gain across inputs",
        by_level(compared["gain_variation"].sel(code="dense"), "dimensions"),
        below=0.1,
    )
    variable = judge(
        "Single cells vary more in the sparse code.",
        "log₂ of its gain over the dense code's",
        by_level(compared["gain_ratio"], "dimensions"),
        "At this noise no neuron of one code keeps its sign in every trial. See the next claim.",
        above=ROUNDING,
    )
    return [
        dependent.shown_in("sparse_summary"),
        by_construction(independent).shown_in("sparse_summary"),
        variable.shown_in("sparse_single_cell", "A"),
    ]


def _switching(judge: _Judge, study: xr.Dataset) -> list[Claim]:
    """The poster counts only steady neurons, and has no lasso, so these two claims are ours."""
    quantity = "log₂ of its overall gain over the dense code's"
    claims = [
        judge(
            "Counting those that switch on and off, cells vary more in the sparse code (our "
            "extension).",
            quantity,
            by_level(overall_gain_ratio(at_reference(study, "noise"), "sparse"), "noise"),
            above=ROUNDING,
        )
    ]
    if LASSO in study["code"]:
        lasso = judge(
            "Cells also vary more in the lasso's code than in the dense one (our extension).",
            quantity,
            by_level(overall_gain_ratio(at_reference(study, "penalty"), LASSO), "penalty"),
            "The lasso activates no neuron. Lower the penalty.",
            above=ROUNDING,
        )
        claims.append(lasso)
    swept = study["noise"].size > 1 or study.sizes.get("penalty", 1) > 1
    place = ("sparse_sweep", "A") if swept else ("sparse_summary",)
    return [claim.shown_in(*place) for claim in claims]


def _pairs(judge: _Judge, compared: xr.Dataset) -> list[Claim]:
    def tails(code: str) -> dict[str, xr.DataArray]:
        own = compared.sel(code=code)
        return {"per input": own["input_tails"], "pooled": own["pooled_tails"]}

    tail = "log₂ of Mardia's kurtosis of pairs over a Gaussian's, which is 1 for a Laplacian,"
    laplacian = judge(
        "Pairwise variability is Laplacian in the sparse code.", tail, tails("sparse"), above=0.5
    )
    gaussian = judge(
        "Pairwise variability is Gaussian in the dense code.",
        tail,
        tails("dense"),
        above=-0.1,
        below=0.1,
    )
    claims = laplacian, by_construction(gaussian, "each input's changes Gaussian")
    return [claim.shown_in("sparse_pairwise", "F") for claim in claims]


def _population(judge: _Judge, compared: xr.Dataset) -> list[Claim]:
    turnover = judge(
        "The active population varies more in the sparse code.",
        "The dense code's overlap between trials, minus the sparse code's,",
        by_level(compared["turnover"], "dimensions"),
        above=ROUNDING,
    )
    quiet = judge(
        "The sparse code needs less intrinsic noise (the poster's question mark).",
        "The share of an observed variance that input noise leaves unexplained in the dense "
        "code, minus that in the sparse code,",
        by_level(compared["mean_spared_noise"], "observed"),
        "Input noise alone exceeds every observed variability. Lower the noise.",
        above=ROUNDING,
    )
    return [
        by_construction(turnover, "the dense code's overlap 1").shown_in("sparse_population", "D"),
        quiet.shown_in("sparse_population", "F"),
    ]
