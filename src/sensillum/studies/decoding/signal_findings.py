"""What the page says about a reconstructed signal."""

import xarray as xr

from sensillum._utils.errors import counted
from sensillum.decoding.options import SIGNAL_DECODERS
from sensillum.pipeline.findings import Findings
from sensillum.stats.intervals import Interval
from sensillum.stats.verdicts import judge
from sensillum.studies.references import with_references

ACTIVITY = {"spikes": "spike counts", "counts": "spike counts", "continuous": "mean activity"}


def signal_findings(signal: xr.Dataset, scores: xr.Dataset) -> Findings:
    evidence, name = signal.attrs["evidence"], scores.attrs["recommended"]
    best, bin, delay = scores.sel(decoder=name), scores.attrs["bin"], scores.attrs["delay"]
    claim = judge(
        "A smooth prior decodes better than a rough one.",
        evidence,
        "With one linear likelihood, held-out R² under a Matérn prior, minus that under the "
        "Ornstein–Uhlenbeck prior or 0 if that is more, is above 0.",
        {"gain": Interval.over(scores["smooth_gain"])},
        above=0,
        if_untestable="The test is too short for independent blocks, or the filters were left out.",
    )
    description = (
        f"{counted(signal.sizes['neuron'], 'neuron')} and a signal of "
        f"{counted(signal.sizes['dimension'], 'dimension')}, over {signal.sizes['time'] * bin:.4g} "
        f"s in bins of {1000 * bin:.4g} ms."
    )
    r2 = Interval.over(best["block_r2"])
    result = (
        f"The {SIGNAL_DECODERS[name]}, which validation chose, reconstructs held-out time with "
        f"R² = {best['r2'].item():.2f} and a correlation of {best['correlation'].item():.2f}, "
        f"{_timing(delay)}."
    )
    notes = [*signal.attrs["notes"].splitlines(), *scores.attrs["notes"].splitlines()]
    if not r2.low > 0:
        result += " That is not reliably better than guessing the mean."
    if (proposed := scores.attrs["proposed_delay"]) > 2 * delay:
        result += " The signal comes before the activity, which calls for a longer delay."
        notes.append(f"The decoders miss the activity that follows, so set delay: {proposed:g}.")
    if not 0.9 <= (coverage := best["coverage"].item()) <= 0.98:
        notes.append(
            f"The 95% intervals held the signal {coverage:.0%} of the test time, so the test "
            "differs from the validation time."
        )
    return Findings(
        "decoding",
        signal.attrs["dataset"],
        evidence,
        description,
        notes,
        [claim.shown_in("reconstruction", "B")],
        methods=_methods(signal, scores),
        downloads=("methods.txt",),
        result=result,
    )


def _timing(delay: float) -> str:
    if not delay:
        return "using no activity after each bin's end"
    return f"using activity up to {1000 * delay:.4g} ms after each bin"


def _methods(signal: xr.Dataset, scores: xr.Dataset) -> str:
    stretches = int(signal["trial"][-1]) + 1
    sentences = [
        f"The signal was reconstructed from the {ACTIVITY[signal.attrs['kind']]} of "
        f"{counted(signal.sizes['neuron'], 'neuron')} in bins of {1000 * scores.attrs['bin']:.4g} "
        f"ms, {_timing(scores.attrs['delay'])}.",
        f"No decoder read across the ends of the {stretches:,} trials or unbroken stretches."
        if stretches > 1
        else "",
        "Decoders were fitted on the first 50% of the time and tuned on the next 20%, then "
        "refitted on both and scored on the last 30%.",
        "The linear filter was a ridge regression on lagged activity (after Bialek et al., 1991), "
        "with its lags and penalty tuned.",
        "Two Kalman filters modelled activity as linear in the signal at several leads and lags, "
        "with correlated Gaussian noise, under an Ornstein–Uhlenbeck or a Matérn prior (after Huys "
        "et al., 2007)."
        if "gp_ou" in scores["decoder"]
        else "",
        "A cascade passed the best linear estimate through a piecewise-linear function.",
        f"The {SIGNAL_DECODERS[scores.attrs['recommended']]} had the least validation error.",
        "Intervals were scaled to hold 95% of the validation time. R² is one minus the squared "
        "error over the variance, averaged over the signal's dimensions.",
    ]
    return with_references(" ".join(filter(None, sentences)), signal.attrs["evidence"])
