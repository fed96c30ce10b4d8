"""The paragraph of methods of one question, from what its results record."""

from typing import Any

import xarray as xr

from sensillum.classification import options
from sensillum.studies.references import with_references

CLASSIFIERS = {
    "lda": (
        "linear discriminant analysis with equal priors, its covariance shrunk by the amount that "
        "is best for the total covariance (Ledoit and Wolf, 2004)"
    ),
    "poisson": "a naive Bayes classifier of Poisson counts, with equal priors",
    "nearest_mean": "the nearest class mean",
}
DIFFERENCE_TESTS = {
    "regrouping neurons": "dealing each session's neurons to the groups at random and refitting",
    "regrouping trials": "dealing each class's trials to the groups at random and refitting",
    "regrouping sessions": "dealing whole sessions to the groups at random and refitting",
    "sign flips": "flipping the sign of each replicate's difference",
    "regrouping replicates": "dealing the replicates to the groups at random",
}


def methods(
    accuracy: xr.Dataset,
    curve: xr.Dataset,
    noise: xr.Dataset,
    decoders: xr.Dataset | None = None,
    **_: xr.Dataset,
) -> str:
    about = accuracy.attrs
    sentences = [
        _features(accuracy),
        *_sampling(about),
        _folds(about),
        *_generalisation(accuracy),
        *_inference(accuracy),
        f"For the response as one bin, we classified {curve.attrs['subsets']} random subsets of "
        "neurons of each size, ranked neurons by their term in the linear discriminant's held-out "
        "log-odds, and estimated cross-validated Mahalanobis (crossnobis) distances "
        "(Walther et al., 2016).",
    ]
    if "shuffled" in noise:
        sentences.append(
            f"Noise correlations were removed by {noise.sizes['shuffle']} shuffles of each "
            "neuron's trials within classes."
        )
    if decoders is not None:
        sentences.append(
            "The decoders of population spike trains (Marsat, Daly and Drew, 2023) "
            "were scored on held-out halves of the trials, with the same matching and kind of test."
        )
    sentences.append(f"We used sensillum {about['sensillum_version']}, with seed {about['seed']}.")
    return with_references(" ".join(sentences), about["evidence"])


def _features(accuracy: xr.Dataset) -> str:
    about, time = accuracy.attrs, accuracy["time"].values
    bins = f"one bin of {about['bin']:g} s, centred at {time[0]:g} s"
    if len(time) > 1:
        bins = (
            f"{len(time)} bins of {about['bin']:g} s, centred every {time[1] - time[0]:.6g} s "
            f"from {time[0]:g} to {time[-1]:g} s"
        )
    if about["kind"] != "counts":
        prepared = f"Activity was averaged in {bins}, and standardised on the training trials."
    elif about["classifier"] == "poisson":
        prepared = f"Spikes were counted in {bins}."
    else:
        prepared = f"Spikes were counted in {bins}, and the counts' square roots taken."
    classifier = CLASSIFIERS.get(about["classifier"], f"scikit-learn's {about['classifier']}")
    return f"{prepared} In each bin, {about['decode']} was decoded by {classifier}."


def _sampling(about: dict[Any, Any]) -> list[str]:
    sentences = []
    if about["pooled"]:
        sentences.append(
            f"The {about['sessions']} sessions were pooled into a pseudo-population, by pairing "
            "trials within classes afresh in each repeat."
        )
    if "balance" in about:
        sentences.append(
            f"Classes were subsampled to equal numbers within each {about['balance']}."
        )
    if "compare" in about:
        sentences.append(
            f"The levels of {about['compare']} were subsampled to equal numbers of neurons and "
            "trials, within sessions where they shared them."
        )
    return sentences


def _folds(about: dict[Any, Any]) -> str:
    folds = "drawn at random without regard to the labels, since the order of trials was unknown"
    if about["blocked"] or (about["ordered"] and about["pooled"]):
        folds = "contiguous in time within each class and session"
    elif about["ordered"]:
        folds = "contiguous in time"
    return (
        f"We report balanced accuracy on held-out trials, averaged over {about['repeats']} repeats "
        f"of {about['folds']}-fold cross-validation, with folds {folds}."
    )


def _generalisation(accuracy: xr.Dataset) -> list[str]:
    sentences = []
    if "generalisation" in accuracy:
        sentences.append(
            "Each bin's classifier was also tested in every other bin (King and Dehaene, 2014)."
        )
    if "transfer" in accuracy:
        sentences.append(
            f"Classifiers were also trained on each {accuracy.attrs['across']} alone, and tested "
            "on each."
        )
    return sentences


def _inference(accuracy: xr.Dataset) -> list[str]:
    about = accuracy.attrs
    count, sentences = about["permutations"], []
    if unit := about.get("replicate"):
        sentences.append(
            f"Each of the {about['sessions']} sessions was classified alone, and sessions were "
            f"averaged within each {unit} (n = {accuracy.sizes[unit]}). Intervals are Student's, "
            "over those means."
        )
    else:
        sentences.append(
            "Intervals of accuracy are score intervals (Wilson, 1927), with the variance raised "
            "for the overlap of training sets. They describe these neurons, and not other animals."
        )
    if not count:
        return [*sentences, "No test was made."]
    strata = [about[role] for role in ("across", "balance") if role in about]
    strata += ["stretches of time"] if about["ordered"] else []
    within = f" within {' and '.join(dict.fromkeys(strata))}" if strata else ""
    runs = ", moving runs of equal labels together" if about["runs"] else ""
    sentences.append(
        f"The classifier was refitted to {count} permutations of the labels{within}{runs}."
    )
    if unit:
        sentences.append(
            f"Those tested each {unit}; their mean was tested by flipping the signs of their "
            "differences from chance."
        )
    matrices = [name for name in ("generalisation", "transfer") if name in accuracy]
    sentences.append(
        "P-values of accuracy are one-sided, and corrected by the maximum statistic (Nichols and "
        "Holmes, 2002) over time"
        f"{' or over all entries of a matrix' if matrices else ''}. The "
        f"latency is the centre of the first bin with p ≤ {options.ALPHA}; a bin reaches "
        f"{about['bin'] / 2:g} s ahead of its centre."
    )
    if "difference_test" in about:
        times = "" if unit else f", {min(count, options.REGROUPINGS)} times"
        spread = "" if unit else " Their intervals come from the spread of those differences."
        sentences.append(
            f"Differences were tested by {DIFFERENCE_TESTS[about['difference_test']]}{times}, "
            f"two-sided and corrected over time and pairs.{spread}"
        )
    return sentences
