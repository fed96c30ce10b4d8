"""The laws and the summary table of Asari, Biot and Zador's poster."""

import json
from typing import Any

import numpy as np
import xarray as xr

from sensillum.pipeline.claims import Claim, Findings, judge_repeats
from sensillum.sparse.options import ACTIVE

EXPONENT_MARGIN = {"above": -0.1, "below": 0.1}


def findings(study: xr.Dataset, exponents: xr.Dataset) -> Findings:
    used = json.loads(study.attrs["settings"])["study"]
    sizes = study["span"].notnull().any("repeat")
    origin = f"{used['kind'].capitalize()} dictionaries" if used["kind"] else "Your dictionary"
    description = (
        f"{origin}, in {sizes.sum().item()} size(s); {used['trials']:,} trials of each input, "
        f"with noise of {used['noise']:g} times its length."
    )
    notes = []
    if (study["span"] < study["dimensions"]).any():
        notes.append(
            "A dictionary lacks full rank, so inputs and noise were projected onto its span."
        )
    if tied := study["tied"].sel(code="sparse").mean().item():
        notes.append(
            f"In {100 * tied:.2g}% of trials the sparse optimum may not be unique; a fixed rule "
            "chose one."
        )
    if lacking := study["without_steady_neuron"].sel(code="sparse").mean().item():
        notes.append(
            f"{100 * lacking:.2g}% of inputs have no sparse neuron that is active in every trial, "
            "and give no gain."
        )
    return Findings(
        "sparse",
        study.attrs["dataset"],
        "simulated",
        description,
        notes,
        [*_laws(exponents), *_table(study)],
    )


def _by_dimensions(values: xr.DataArray) -> dict[str, xr.DataArray]:
    """Each N is a condition, averaged over M within each repeat."""
    values = values.mean("neurons") if "neurons" in values.dims else values
    return {f"N = {n}": values.sel(dimensions=n) for n in values["dimensions"].values}


def _laws(exponents: xr.Dataset) -> list[Claim]:
    def misses(code: str, law: tuple[float, float]) -> dict[str, xr.DataArray]:
        fitted = exponents["joint_exponent"].sel(measure="gain", code=code)
        return {
            f"exponent of {base}": fitted.sel(of=base) - power
            for base, power in zip("NM", law, strict=True)
        }

    spacing = exponents["exponent"].sel(code="sparse") - 1 / (exponents["dimensions"] - 1)
    laws = {
        "The dense code's gain goes as N / M, for M ≥ 8 N.": misses("dense", (1, -1)),
        "The sparse code's gain goes as √(M / N), as our copy of the poster prints it.": misses(
            "sparse", (-0.5, 0.5)
        ),
        "The sparse code's gain goes as M^(1/(N − 1)), as we read the poster.": _by_dimensions(
            spacing.sel(measure="gain")
        ),
        "It does so in the limit of small noise.": _by_dimensions(
            spacing.sel(measure="small_noise_gain")
        ),
    }
    return [
        judge_repeats(
            law, "simulated", "The fitted exponent minus the law's", fits, **EXPONENT_MARGIN
        )
        for law, fits in laws.items()
    ]


def _table(study: xr.Dataset) -> list[Claim]:
    sparse, dense = (study.sel(code=code, drop=True) for code in ("sparse", "dense"))

    def advantage(name: str) -> Any:
        return np.log2(dense[name] / sparse[name])

    def overall(values: Any) -> Any:
        return values.mean(["dimensions", "neurons"])

    def tails(code: xr.Dataset) -> dict[str, Any]:
        names = {"per input": "kurtosis", "pooled": "pooled_kurtosis"}
        return {label: overall(np.log2(1 + code[name] / 3)) for label, name in names.items()}

    def claim(
        statement: str,
        quantity: str,
        repeats: dict[str, Any],
        evidence: str = "simulated",
        **limits: float,
    ) -> Claim:
        return judge_repeats(statement, evidence, quantity, repeats, **limits)

    tail = "log₂ of the kurtosis over a Gaussian's, which is 1 for a Laplacian,"
    error = overall(advantage("decoding_error"))
    return [
        claim(
            "Representations are noiseless at the population level, in both codes.",
            "The largest error of the decoded noisy input",
            {
                code: study["residual"].sel(code=code).max(["dimensions", "neurons"])
                for code in study["code"].values
            },
            "by construction",
            below=ACTIVE,
        ),
        claim(
            "The sparse code has the least L1 norm, and the dense code the least L2 norm.",
            "log₂ of the other code's norm over its own",
            {"L1": overall(advantage("l1_norm")), "L2": -overall(advantage("l2_norm"))},
            "by construction",
            above=0,
        ),
        claim(
            "The sparse code's variability depends on the stimulus.",
            "The coefficient of variation of a neuron's gain across inputs",
            _by_dimensions(sparse["gain_variation"]),
            above=0.1,
        ),
        claim(
            "The dense code's variability does not.",
            "The same coefficient of variation",
            _by_dimensions(dense["gain_variation"]),
            "by construction",
            below=0.1,
        ),
        claim(
            "Single cells vary more in the sparse code.",
            "log₂ of its gain over the dense code's",
            _by_dimensions(-advantage("gain")),
            above=0,
        ),
        claim(
            "Pairwise variability is Laplacian in the sparse code.", tail, tails(sparse), above=0.5
        ),
        claim(
            "Pairwise variability is Gaussian in the dense code.",
            tail,
            tails(dense),
            above=-0.1,
            below=0.1,
        ),
        claim(
            "The active population varies more in the sparse code.",
            "The dense code's overlap between trials, minus the sparse code's,",
            _by_dimensions(dense["overlap"] - sparse["overlap"]),
            above=0,
        ),
        claim(
            "Intrinsic noise costs the sparse code less (the poster's question mark).",
            "log₂ of the dense code's squared decoding error over the sparse code's",
            {kind: error.sel(neuron_noise=kind) for kind in error["neuron_noise"].values},
            above=0,
        ),
    ]
