"""What the page says about the information in a recording."""

import math

import xarray as xr

from sensillum._utils.errors import counted
from sensillum.pipeline.findings import Findings
from sensillum.studies.references import with_references


def signal_findings(bounds: xr.Dataset) -> Findings:
    used, neurons = bounds.attrs, counted(bounds.sizes["neuron"], "neuron")
    lower, upper = bounds["information"].values
    error, band = bounds["standard_error"].item(), bounds["band"].item()
    result = (
        f"The lower bound on the information in {neurons} is {lower:.3g} bit/s up to "
        f"{band:.3g} Hz, with a standard error of {error:.2g}. Shifted in time, the activity gives "
        f"{bounds['shifted_information'].item():.2g} bit/s."
    )
    if not math.isnan(upper):
        result += f" The upper bound, from the repeats, is {upper:.3g} bit/s."
    repeated = bool(bounds["neuron_information"].sel(bound="upper").notnull().any())
    methods = (
        f"A lower bound on the information rate of {neurons} was computed from the coherence "
        "between the signal and its best linear prediction from the activity (Borst and "
        "Theunissen, 1999), which assumes a Gaussian signal. Spectra "
        f"were averaged over {used['segments']:,} half-overlapping Hann windows of "
        f"{used['segment']:.3g} s, in bins of {1000 * used['bin']:.4g} ms, and integrated up to "
        f"{band:.3g} Hz. A jackknife over blocks of time gave the standard error, and a bias of "
        f"{bounds['bias'].item():.2g} bit/s, which was subtracted."
    )
    if repeated:
        methods += " Each neuron's upper bound came from the coherence between its repeats."
    return Findings(
        "information",
        used["dataset"],
        used["evidence"],
        f"{neurons} and a signal of {counted(bounds.sizes['dimension'], 'dimension')}.",
        used["notes"].splitlines(),
        [],
        methods=with_references(methods, used["evidence"]),
        downloads=("methods.txt",),
        result=result,
    )
