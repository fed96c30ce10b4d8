"""Claims of a source, and their verdicts."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Self, get_args

from numpy.typing import ArrayLike

from sensillum.stats.intervals import Interval, Status

Verdict = Literal["holds", "partly", "fails", "inconclusive", "untestable"]


class Condition(NamedTuple):
    name: str
    interval: str
    status: Status


@dataclass(frozen=True)
class Claim:
    """A statement and its verdict. `figure` names a figure that shows it, and `panel` the panel."""

    claim: str
    evidence: str
    measured: str
    criterion: str
    verdict: Verdict
    conditions: tuple[Condition, ...] = ()
    figure: str = ""
    panel: str = ""
    remark: str = ""

    def remarking(self, remark: str) -> Self:
        """Add what the conditions alone do not say, to `measured` too."""
        return replace(
            self,
            measured=f"{self.measured}; {remark}",
            remark="; ".join(filter(None, [self.remark, remark])),
        )

    def shown_in(self, figure: str, panel: str = "") -> Self:
        return replace(self, figure=figure, panel=panel)


def judge(
    claim: str,
    evidence: str,
    criterion: str,
    conditions: Mapping[str, Interval],
    *,
    above: float = -math.inf,
    below: float = math.inf,
    if_untestable: str = "",
) -> Claim:
    """Give the verdict, from where each condition's interval lies beside the limits.

    A claim holds only if every condition is met, which chance does not favour. But one condition
    is enough for "partly" or "fails", so for those the intervals are widened for their number.

    >>> judge("", "", "", {"a": Interval(2, 1, 3), "b": Interval(1, -1, 3)}, above=0).verdict
    'partly'
    """
    measurable = sum(not math.isnan(interval.low) for interval in conditions.values())
    if not measurable:
        return Claim(claim, evidence, if_untestable, criterion, "untestable")
    if all(interval.status(above, below) == "met" for interval in conditions.values()):
        measured = "; ".join(f"{name}: {interval}" for name, interval in conditions.items())
        met = (Condition(str(name), str(interval), "met") for name, interval in conditions.items())
        return Claim(claim, evidence, measured, criterion, "holds", tuple(met))

    widened = {name: interval.among(measurable) for name, interval in conditions.items()}
    statuses = {name: interval.status(above, below) for name, interval in widened.items()}
    counts = Counter(statuses.values())
    parts = [f"{name}: {widened[name]}, {status}" for name, status in statuses.items()]
    if len(conditions) > 1:
        tally = ", ".join(f"{counts[status]} {status}" for status in get_args(Status))
        parts.insert(0, f"{tally}, with intervals widened for their number")
    verdict: Verdict = "inconclusive"
    if counts["met"]:
        verdict = "partly"
    elif counts["contradicted"]:
        verdict = "fails"
    each = (Condition(str(name), str(widened[name]), status) for name, status in statuses.items())
    return Claim(claim, evidence, "; ".join(parts), criterion, verdict, tuple(each))


def judge_repeats(
    claim: str, evidence: str, quantity: str, repeats: Mapping[str, ArrayLike], **limits: Any
) -> Claim:
    """Judge the mean of independent repeats in each condition, against `above` and `below`."""
    bounds = " and ".join(f"{side} {limit:g}" for side, limit in limits.items())
    intervals = {name: Interval.over(values) for name, values in repeats.items()}
    return judge(
        claim,
        evidence,
        f"{quantity} is {bounds}.",
        intervals,
        **limits,
        if_untestable="The data have too few sizes or repeats.",
    )


def by_construction(claim: Claim, built_in: str = "this true") -> Claim:
    """Mark a claim whose answer the model has built in, wholly or in the part named."""
    criterion = f"{claim.criterion} The model makes {built_in} by construction."
    return replace(claim, evidence="by construction", criterion=criterion)
