"""What the page says of a dictionary's codes, in words."""

import xarray as xr

from sensillum._utils.errors import counted
from sensillum.sparse.contrasts import at_reference, by_level, overall_gain_ratio
from sensillum.sparse.options import LASSO
from sensillum.studies.references import with_references


def description(study: xr.Dataset) -> str:
    used, reference = study.attrs, at_reference(study)
    sizes = reference["span"].notnull().any("repeat").sum().item()
    origin = (
        f"{used['kind'].capitalize()} dictionaries in {counted(sizes, 'size')}"
        if used["kind"]
        else f"Your dictionary of {study['dimensions'].item()} × {study['neurons'].item()}"
    )
    text = (
        f"{origin}; {counted(used['inputs'], 'input')} with {used['trials']:,} trials each, and "
        f"noise of {reference['noise'].item():g} times the input's length."
    )
    if study["noise"].size > 1:
        text += f" The sweep has {study['noise'].size} levels, and claims name any others they use."
    if study.sizes.get("penalty", 1) > 1:
        text += f" Outside the sweep, figures show the lasso at {reference['penalty'].item():g}."
    return text


def result(study: xr.Dataset) -> str:
    reference = at_reference(study)
    overlap = reference["overlap"].sel(code="sparse").mean().item()
    ratio = 2 ** overall_gain_ratio(reference, "sparse").mean().item()
    lead = (
        "Averaged over the sizes (as a geometric mean), input" if study.attrs["kind"] else "Input"
    )
    text = (
        f"{lead} noise moves an active neuron {ratio:.1f} times as much in the sparse code as in "
        f"the dense one, and two trials share {overlap:.0%} of their active sparse neurons."
    )
    if LASSO in study["code"] and (ratios := overall_gain_ratio(reference, LASSO)).count():
        text += (
            f" In the lasso's code, at a penalty of {reference['penalty'].item():g}, it is "
            f"{2 ** ratios.mean().item():.1f} times."
        )
    return text


def methods(study: xr.Dataset) -> str:
    used = study.attrs
    text = (
        "In a simulation of a published model (Asari, Biot and Zador, 2008), we encoded "
        f"{counted(used['inputs'], 'input')} of unit length, each "
        f"on {used['trials']:,} trials with independent Gaussian noise of standard deviation "
        f"{_levels(study['noise'])} in every component. The sparse code had the least sum of "
        f"absolute coefficients{', none negative,' if used['nonnegative'] else ''} that "
        "reproduced the noisy input (basis pursuit; Chen, Donoho and Saunders, 2001), and "
        "the dense code the least sum of squares. "
    )
    if LASSO in study["code"]:
        text += (
            "The lasso (Tibshirani, 1996) minimised half the squared error plus the sum of "
            f"absolute coefficients times {_levels(study['penalty'])}. "
        )
    return with_references(
        f"{text}A neuron's gain was its standard deviation over trials divided by the noise's, for "
        "neurons active with one sign in every trial. The overall gain was the root of all "
        "neurons' summed variance per active neuron, divided by the noise. Intervals are "
        f"Student's, over {counted(study.sizes['repeat'], 'repeat')} with separate inputs"
        f"{' and dictionaries' if used['kind'] else ''}."
    )


def notes(study: xr.Dataset) -> list[str]:
    reference = at_reference(study)
    found: list[str] = study.attrs.get("notes", "").splitlines()
    if not study.attrs["kind"]:
        found.append("One dictionary has one size, so the laws of gain and size are not judged.")
    if (study["span"] < study["dimensions"]).any():
        found.append(
            "A dictionary lacks full rank, so inputs and noise were projected onto its span."
        )
    if tied := reference["tied"].sel(code="sparse").mean().item():
        found.append(
            f"In {100 * tied:.2g}% of trials the sparse optimum may not be unique; a fixed rule "
            "chose one."
        )
    lacking = {
        code: _shares(at_reference(study, "noise")["without_steady_neuron"].sel(code=code), "noise")
        for code in study["code"].values
    }
    found += [
        f"Some inputs have no {code} neuron that is active with one sign in every trial, and give "
        f"no gain ({shares}). The overall gain counts every input and neuron."
        for code, shares in lacking.items()
        if shares
    ]
    if LASSO in study["code"]:
        silent = at_reference(study, "penalty")["silent"].sel(code=LASSO)
        if shares := _shares(silent, "penalty"):
            found.append(f"For some inputs the lasso activates no neuron ({shares}).")
    return found


def _shares(values: xr.DataArray, axis: str) -> str:
    """List the levels at which a share of inputs is above 0."""
    means = {level: share.mean().item() for level, share in by_level(values, axis).items()}
    return ", ".join(f"{100 * share:.3g}% at {level}" for level, share in means.items() if share)


def _levels(values: xr.DataArray) -> str:
    *others, last = (f"{value:g}" for value in values.values.ravel())
    return f"{', '.join(others)} or {last}" if others else last
