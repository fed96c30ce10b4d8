"""The prediction of Asari, Biot and Zador's poster, on simultaneously recorded neurons."""

import xarray as xr

from sensillum.pipeline.findings import Findings
from sensillum.sparse.recorded import log_intervals
from sensillum.stats.verdicts import judge
from sensillum.studies.references import with_references

RATIO = "In each session, log₂ of the readout's held-out variance over that with shuffled trials"
SIMULTANEOUS = (
    "Each session's neurons are taken to have been recorded together. If they were not, give "
    "their sessions in a column: independent recordings have a ratio of 1 whatever the code."
)
METHODS = with_references(
    "We tested the prediction that a population is less noisy than its neurons (Asari, Biot and "
    "Zador, 2008) in each session, on responses from "
    "{start:g} to {end:g} s after onset. A ridge regression on the stimulus's identity, with its "
    "penalty chosen by leave-one-out error, was fitted on four fifths of the trials in turn. On "
    "the others, its variance within stimuli was divided by the variance expected if each "
    "neuron's trials were shuffled. This ratio, Fano factors and noise correlations were computed "
    "from differences between successive trials of one stimulus, to leave slow drift out. "
    "Intervals (95%) are over trials, by the delta method. Sessions were judged only if the "
    "interval of the readout's held-out R² lay above 0."
)


def findings(readout: xr.Dataset, models: xr.Dataset) -> Findings:
    evidence, (start, end) = readout.attrs["evidence"], readout.attrs["window"]
    notes = readout.attrs["notes"].splitlines()
    description = f"Responses from {start:g} to {end:g} s after onset."
    ratios, fano_factors = {}, {}
    result = no_ratio = no_counts = (
        "No session has enough simultaneous neurons and repeated trials."
    )
    if readout.sizes["session"]:
        informative = (readout["readout_r2"].sel(statistic="low") > 0).to_numpy()
        ratios = log_intervals(readout["readout_ratio"].isel(session=informative))
        if "fano_factor" in readout:
            fano_factors = log_intervals(readout["fano_factor"])
        no_ratio = "In no session does the readout tell the stimuli apart."
        no_counts = "Fano factors need spike counts."
        description += (
            f" Sessions tested: {len(informative)}, of {_span(readout['neurons'], ',')} neurons "
            f"and {_span(readout['trials'], ',')} trials."
        )
        result = _result(readout.isel(session=informative), models) if ratios else no_ratio
        notes.append(SIMULTANEOUS)
        if left := ", ".join(readout["session"].values[~informative]):
            notes.append(
                f"The readout does not tell the stimuli apart in {left}, so its variance there is "
                "not that of a representation, and is not judged."
            )
    claims = [
        judge(
            "Single neurons are highly variable.",
            evidence,
            "In each session, log₂ of the mean Fano factor is above -1: half a Poisson neuron's.",
            fano_factors,
            above=-1,
            if_untestable=no_counts,
        ).shown_in("sparse_readout", "C"),
        judge(
            "Neurons' fluctuations cancel in the population, at least in part.",
            evidence,
            f"{RATIO} is below 0.",
            ratios,
            below=0,
            if_untestable=no_ratio,
        ).shown_in("sparse_readout", "A"),
        judge(
            "Neurons' fluctuations mostly cancel, as a noiseless representation needs (the "
            "poster's prediction).",
            evidence,
            f"{RATIO} is below -1.",
            ratios,
            below=-1,
            if_untestable=no_ratio,
        ).shown_in("sparse_readout", "A"),
    ]
    about = "sparse", readout.attrs["dataset"], evidence, description, notes, claims
    return Findings(*about, methods=METHODS.format(start=start, end=end), result=result)


def _result(readout: xr.Dataset, models: xr.Dataset) -> str:
    ratio = readout["readout_ratio"].sel(statistic="estimate")
    sparse, dense = models["readout_ratio"].mean("repeat").sel(code=["sparse", "dense"]).values
    return (
        f"A readout of the stimulus has {_span(ratio, '.2f')} times the variance that it would "
        "have if the neurons were independent. Sparse coding predicts far under 1: the simulated "
        f"sparse code gives {sparse:.2f}, and the dense code {dense:.1f}."
    )


def _span(values: xr.DataArray, form: str) -> str:
    ends = (f"{value.item():{form}}" for value in (values.min(), values.max()))
    return " to ".join(dict.fromkeys(ends))
