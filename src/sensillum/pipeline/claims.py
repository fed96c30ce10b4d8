"""Claims of a source, their verdicts, and the findings of one data set."""

import csv
import io
import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

Verdict = Literal["holds", "partly", "fails", "untestable"]


class Interval(NamedTuple):
    """An estimate and its 95% interval."""

    estimate: float
    low: float
    high: float

    @classmethod
    def around(cls, estimate: float, standard_error: float, repeats: int) -> Self:
        """Return Student's interval, for a standard error taken from this many repeats."""
        reach = float(stdtrit(repeats - 1, 0.975) * standard_error)
        return cls(float(estimate), float(estimate) - reach, float(estimate) + reach)

    @classmethod
    def over(cls, repeats: ArrayLike, estimate: float | None = None) -> Self:
        """Return Student's interval for the mean of independent repeats."""
        values = np.asarray(repeats, dtype=float)
        values = values[~np.isnan(values)]
        if len(values) < 2:
            return cls(math.nan, math.nan, math.nan)
        centre = values.mean() if estimate is None else estimate
        return cls.around(centre, values.std(ddof=1) / math.sqrt(len(values)), len(values))

    def __str__(self) -> str:
        """Show the digits that the interval's width makes meaningful."""
        if math.isnan(self.low):
            return "not measurable"
        if 0 < max(map(abs, self)) < 1e-5:
            return "{:z.1e} [{:z.1e}, {:z.1e}]".format(*self)
        reach = (self.high - self.low) / 2
        digits = min(6, max(0, 1 - math.floor(math.log10(reach)))) if 0 < reach < math.inf else 3
        return "{:z.{n}f} [{:z.{n}f}, {:z.{n}f}]".format(*self, n=digits)


UNKNOWN = Interval(math.nan, math.nan, math.nan)


@dataclass(frozen=True)
class Claim:
    claim: str
    evidence: str
    measured: str
    criterion: str
    verdict: Verdict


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
    """Give the verdict: in how many conditions does the whole interval lie within the limits?

    >>> judge("", "", "", {"a": Interval(2, 1, 3), "b": Interval(1, -1, 3)}, above=0).verdict
    'partly'
    """
    if all(math.isnan(interval.low) for interval in conditions.values()):
        return Claim(claim, evidence, if_untestable, criterion, "untestable")
    met = [above < interval.low and interval.high < below for interval in conditions.values()]
    measured = "; ".join(f"{name}: {interval}" for name, interval in conditions.items())
    return Claim(
        claim,
        evidence,
        measured,
        criterion,
        "holds" if all(met) else "partly" if any(met) else "fails",
    )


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


@dataclass(frozen=True)
class Findings:
    """What the page says about one data set in one study."""

    study: str
    dataset: str
    evidence: str
    description: str
    notes: list[str]
    claims: list[Claim]
    methods: str = ""
    downloads: tuple[str, ...] = ()

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, indent=1)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        stored = json.loads(text)
        return cls(
            **stored
            | {
                "claims": [Claim(**claim) for claim in stored["claims"]],
                "downloads": tuple(stored["downloads"]),
            }
        )


def claims_table(findings: Iterable[Findings]) -> str:
    headers = ["study", "dataset", "claim", "evidence", "measured", "criterion", "verdict"]
    return safe_table(
        headers,
        (
            [found.study, found.dataset, *asdict(claim).values()]
            for found in findings
            for claim in found.claims
        ),
    )


def safe_table(headers: list[str], rows: Iterable[list[Any]]) -> str:
    """Return CSV with no text that a spreadsheet would run as a formula."""
    table = io.StringIO()
    writer = csv.writer(table)
    for row in (headers, *rows):
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell
            for cell in row
        )
    return table.getvalue()
